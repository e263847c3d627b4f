// The player that steps through a call's life. It loads its frames when Play is first pressed.
(() => {
  const { make, asked, remember, colour, onDemand } = fableGallery;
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
  const loaded = (element) => new Promise((resolve) => element.addEventListener("load", resolve, { once: true }));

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
      if (card !== shownCard) {
        const { id } = frame.contentDocument.querySelector("[data-fable-view]");
        frame.contentWindow.fable.update({ id, html: cards[card] });
      }
      shownCard = card;
      caption.textContent = scrubber.ariaValueText = `${chunk} → ${view}`;
      json.textContent = JSON.stringify(part, null, 2);
      colour(json);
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
      const button = make("button", { type: "button" }, name);
      button.addEventListener("click", () => {
        choose(name);
        remember("replay", name);
        remember("frame", "");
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
      remember("replay", choices.querySelector("[aria-pressed=true]").textContent);
      remember("frame", scrubber.value);
    });

    choose(asked("replay"));
    root.inert = true;
    frame.src = new URL(page, url);
    await loaded(frame);
    // Frames go in as an app's stream puts them in, with a script that a preview does not load.
    const { src } = frame.contentDocument.querySelector("script[src$='_fable/fable.js']");
    await loaded(frame.contentDocument.head.appendChild(make("script", { src: new URL("chat.js", src) })));
    root.inert = false;
    if (isPlaying) play.focus({ preventScroll: true });
    else root.scrollIntoView({ block: "center" });
    goTo(asked("frame") ?? 0, isPlaying);
  }

  const failure = "The replay could not be loaded. It needs the site to be served.";
  onDemand("[data-fg-replay]", { choice: "replay", label: "Play the call", failure }, open);
})();
