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
  const place = "replay";

  const loaded = (element) =>
    new Promise((resolve, reject) => {
      element.onload = resolve;
      element.onerror = () => reject(new Error("A script that it needs did not arrive."));
    });

  async function open(root, { page, replays, frames, cards }, isPlaying) {
    root.innerHTML = PLAYER;
    const [choices, play, scrubber, frame, caption, json, problem] = [
      ...[".fg-switch", "[data-play]", "input", "iframe"],
      ...["figcaption span", "pre", ".fg-problem"],
    ].map((selector) => root.querySelector(selector));
    const { pathname } = location;
    let replay, numbers, timer, shownCard;
    const keep = (at) => remember({ replay, frame: scrubber.value }, at);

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
      isPlaying = isOn && !isLast && frame.isConnected;
      play.textContent = isPlaying ? "Pause" : isLast ? "Again" : "Play";
      if (!isPlaying) return;
      const isWriting = frames[numbers[scrubber.value]].part.state === "input-streaming";
      timer = setTimeout(advance, isWriting ? DELTA_MS : EVENT_MS);
    }

    function advance() {
      if (!frame.isConnected || location.pathname !== pathname) return;
      goTo(scrubber.valueAsNumber + 1, true);
      keep();
    }

    function goTo(at, isOn) {
      scrubber.value = at;
      show();
      setPlaying(isOn);
    }

    function choose(name) {
      [replay, numbers] = replays.find(([each]) => each === name) ?? replays[0];
      scrubber.max = numbers.length - 1;
      for (const button of choices.children) button.ariaPressed = button.textContent === replay;
    }

    for (const [name] of replays) {
      const button = make("button", { type: "button" }, name);
      button.addEventListener("click", () => {
        choose(name);
        goTo(0, true);
        keep(place);
      });
      choices.append(button);
    }
    play.addEventListener("click", () => {
      if (scrubber.value === scrubber.max) goTo(0, true);
      else setPlaying(!isPlaying);
      keep(place);
    });
    scrubber.addEventListener("input", () => goTo(scrubber.value, false));
    scrubber.addEventListener("change", () => keep(place));

    choose(asked("replay"));
    scrubber.value = Number(asked("frame")) || 0;
    root.inert = true;
    frame.src = page;
    await loaded(frame);
    // Frames go in as an app's stream puts them in, with a script that a preview does not load.
    const runtime = frame.contentDocument?.querySelector("script[src$='_fable/fable.js']");
    if (!runtime || !frame.contentWindow.fable) throw new Error("The card's page did not arrive.");
    await loaded(frame.contentDocument.head.appendChild(make("script", { src: new URL("chat.js", runtime.src) })));
    root.inert = false;
    const isPressed = isPlaying;
    goTo(scrubber.value, isPressed);
    if (!isPressed) return;
    play.focus({ preventScroll: true });
    keep(place);
  }

  onDemand({ attribute: "data-fg-replay", place, choices: ["replay", "frame"], title: "The replay", label: "Play the call", open });
})();
