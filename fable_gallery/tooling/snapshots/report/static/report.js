// This script runs the report's controls. It is a classic script, because modules do not load from disk.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const command = document.getElementById("command");
  if (!command) return;
  const copy = document.getElementById("copy");
  const leads = all(".entry[data-lead]");
  const ticks = all("input[data-component]:not([value=''])");
  const wholeNames = new Map(all(".component").map(({ dataset }) => [dataset.componentName, dataset.whole]));

  function press(button) {
    for (const other of button.parentElement.children) other.ariaPressed = other === button;
  }

  function showCell(button) {
    press(button);
    for (const shown of all("div[data-cell]", button.closest(".body"))) {
      shown.hidden = shown.dataset.cell !== button.dataset.cell;
    }
  }

  // On a phone, a wide shot would be too small to read.
  function chooseFitting(root) {
    for (const body of all(".body", root)) {
      const fitting = all("button[data-cell]", body).find((button) => button.dataset.cell.split("-")[1] <= innerWidth);
      if (fitting) showCell(fitting);
    }
  }

  function setOpen(entry, isOpen) {
    const waiting = entry.querySelector(":scope > template");
    if (isOpen && waiting) {
      chooseFitting(waiting.content);
      waiting.replaceWith(waiting.content);
    }
    entry.querySelector(":scope > .body")?.toggleAttribute("hidden", !isOpen);
    entry.querySelector(":scope > header > .fold")?.setAttribute("aria-expanded", isOpen);
    nearing.unobserve(entry);
  }

  // Entries open as they come near, so that a long report starts quickly.
  const nearing = new IntersectionObserver(
    (changes) => changes.forEach(({ target, isIntersecting }) => isIntersecting && setOpen(target, true)),
    { rootMargin: "0px 0px 300px" },
  );
  leads.filter((entry) => entry.querySelector(":scope > template")).forEach((entry) => nearing.observe(entry));

  function showCommand() {
    const words = [];
    for (const [name, own] of Map.groupBy(ticks, (tick) => tick.dataset.component)) {
      const ticked = own.filter((tick) => tick.checked).map((tick) => tick.value);
      const whole = ticked.length === own.length && wholeNames.get(name);
      words.push(...(whole ? [whole] : ticked));
    }
    // Once someone has approved a removal, its id names nothing.
    if (ticks.some((tick) => tick.checked && "removal" in tick.dataset)) words.push("--ignore-missing");
    command.value = words.length ? `${command.dataset.start} ${words.join(" ")}` : "";
    copy.disabled = !words.length;
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-component]")) return;
    // An entry's own tick also covers what is folded into it.
    const entry = target.closest("header")?.parentElement;
    for (const tick of entry ? all("[data-component]", entry) : []) tick.checked = target.checked;
    showCommand();
  });

  document.addEventListener("input", ({ target }) => {
    if (target.type === "range") target.parentElement.style.setProperty("--split", `${target.value}%`);
  });

  document.addEventListener("click", async ({ target }) => {
    if (target.matches(".fold")) setOpen(target.closest(".entry"), target.ariaExpanded !== "true");
    if (target.matches("button[data-mode]")) {
      press(target);
      document.body.dataset.mode = target.dataset.mode;
    }
    if (target.matches("button[data-cell]")) showCell(target);
    if (target.id === "all") {
      const isOn = !ticks.every((tick) => tick.checked);
      for (const tick of all("[data-component]")) tick.checked = isOn;
      showCommand();
    }
    if (target === copy) {
      command.select();
      await navigator.clipboard?.writeText(command.value).catch(() => {});
    }
  });

  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey) return;
    const at = leads.indexOf(target.closest(".entry[data-lead]"));
    const next = leads[{ j: at + 1, k: at - 1 }[key]];
    if (next) {
      setOpen(next, true);
      next.tabIndex = -1;
      next.focus({ preventScroll: true });
      next.scrollIntoView();
    }
    if (key === "x") target.closest(".entry")?.querySelector("header input")?.click();
    if (key === "s") document.querySelector("button[data-mode][aria-pressed=false]").click();
  });

  chooseFitting(document);
  showCommand();
})();
