// The player that steps through a call's life. It loads its frames when Play is first pressed.
(() => {
  const PLAYER = `
    <div class="fg-toolbar">
      <div class="fg-switch" role="group" aria-label="How the call ends"></div>
      <div class="fg-scrubber">
        <button type="button" data-play></button>
        <input type="range" min="0" aria-label="Frame">
      </div>
    </div>
    <div class="fg-frames">
      <div class="fg-canvas"><iframe title="The card at this frame"></iframe></div>
      <figure class="fg-code">
        <figcaption><span></span><button type="button" data-copy>Copy</button></figcaption>
        <pre class="highlight" data-language="json" tabindex="0"></pre>
      </figure>
    </div>
    <p class="fg-problem" hidden></p>`;
  const [DELTA_MS, EVENT_MS] = [350, 1200];

  async function open(root, isPlaying) {
    const url = new URL(root.dataset.fgReplay, location.href);
    const response = await fetch(url);
    const { page, replays, frames, cards } = await response.json();
    root.innerHTML = PLAYER;
    const [choices, play, scrubber, frame, caption, json, problem] = [
      ...[".fg-switch", "[data-play]", "input", "iframe"],
      ...["figcaption span", "pre", ".fg-problem"],
    ].map((selector) => root.querySelector(selector));
    let numbers, timer, shownCard;

    function show() {
      const { chunk, part, view, card, problem: why } = frames[numbers[scrubber.value]];
      if (card !== shownCard) frame.contentDocument.querySelector(".fable-preview").innerHTML = cards[card];
      shownCard = card;
      caption.textContent = scrubber.ariaValueText = `${chunk} → ${view}`;
      json.textContent = JSON.stringify(part, null, 2);
      fableGallery.colour(json);
      Object.assign(problem, { textContent: why ?? "", hidden: !why });
    }

    function setPlaying(isOn) {
      clearTimeout(timer);
      const isLast = scrubber.value === scrubber.max;
      isPlaying = isOn && !isLast && root.isConnected;
      play.textContent = isPlaying ? "Pause" : isLast ? "Again" : "Play";
      if (!isPlaying) return;
      const isWriting = frames[numbers[scrubber.value]].part.state === "input-streaming";
      timer = setTimeout(() => goTo(scrubber.valueAsNumber + 1, true), isWriting ? DELTA_MS : EVENT_MS);
    }

    function goTo(at, isOn) {
      scrubber.value = at;
      show();
      setPlaying(isOn);
    }

    function choose(name) {
      const chosen = replays.find(([each]) => each === name) ?? replays[0];
      numbers = chosen[1];
      scrubber.max = numbers.length - 1;
      for (const button of choices.children) button.ariaPressed = button.textContent === chosen[0];
    }

    for (const [name] of replays) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
      button.addEventListener("click", () => {
        choose(name);
        fableGallery.remember("replay", name);
        fableGallery.remember("frame", "");
        goTo(0, true);
      });
      choices.append(button);
    }
    play.addEventListener("click", () => {
      if (scrubber.value === scrubber.max) goTo(0, true);
      else setPlaying(!isPlaying);
    });
    scrubber.addEventListener("input", () => goTo(scrubber.value, false));
    scrubber.addEventListener("change", () => {
      fableGallery.remember("replay", choices.querySelector("[aria-pressed=true]").textContent);
      fableGallery.remember("frame", scrubber.value);
    });

    const asked = new URLSearchParams(location.search);
    choose(asked.get("replay"));
    root.inert = true;
    frame.src = new URL(page, url);
    await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    root.inert = false;
    if (isPlaying) play.focus({ preventScroll: true });
    else root.scrollIntoView({ block: "center" });
    goTo(asked.get("frame") ?? 0, isPlaying);
  }

  document$.subscribe(() => {
    for (const root of document.querySelectorAll("[data-fg-replay]")) {
      const start = (isPlaying) =>
        open(root, isPlaying).catch(() => {
          root.innerHTML = '<p class="fg-nothing">The replay could not be loaded. It needs the site to be served.</p>';
        });
      root.innerHTML = '<p class="fg-nothing"><button type="button" class="fg-start">Play the call</button></p>';
      root.querySelector("button").addEventListener("click", () => start(true));
      if (new URLSearchParams(location.search).has("replay")) start(false);
    }
  });
})();
