// Copy and Download for a content card.

function say(card, text, isProblem) {
  const status = card.querySelector(".content-status");
  status.className = `content-status ${isProblem ? "fable-problem" : "fable-visually-hidden"}`;
  status.textContent = text;
}

async function copy(card, button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return say(card, "It could not be copied. Select the text, and copy it yourself.", true);
  }
  say(card, "Copied.");
  button.toggleAttribute("data-done", true);
  setTimeout(() => {
    button.removeAttribute("data-done");
    say(card, "");
  }, 2000);
}

function download(name, text) {
  // With a text type, a browser may add an ending of its own to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `textOf` is asked at each click, so the person's edits are included. */
export function offerText(selector, textOf) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest?.(`${selector} [data-content]`);
    if (!button) return;
    const card = button.closest(selector);
    if (button.dataset.content === "copy") copy(card, button, textOf(card));
    else download(button.dataset.filename, textOf(card));
  });
}
