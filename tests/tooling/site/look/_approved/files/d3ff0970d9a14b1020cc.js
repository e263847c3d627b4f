if (!globalThis.fableGallery) {
// What the site's other scripts share. It is loaded first.
(() => {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // Every choice is kept in the address.
  const asked = (name) => new URLSearchParams(location.search).get(name);

  function remember(name, value) {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    url.hash = "";
    history.replaceState(history.state, "", url);
  }

  const say = (root, ...content) => root.replaceChildren(make("p", { className: "fg-nothing" }, ...content));

  /** A section that is fetched once its button is pressed, or at once if the address has `choice`. */
  function onDemand(selector, { choice, label, failure }, open) {
    document$.subscribe(() => {
      for (const root of document.querySelectorAll(selector)) {
        const start = (isPressed) => open(root, isPressed).catch(() => say(root, failure));
        say(root, make("button", { type: "button", className: "fg-start", onclick: () => start(true) }, label));
        if (asked(choice) !== null) start(false);
      }
    });
  }

  globalThis.fableGallery = { make, asked, remember, say, onDemand };
})();

// Code blocks: colours, added when a block first comes into view, and the Copy button.
// Colouring here keeps builds fast and pages small. The classes are Pygments', which Material styles.
(() => {
  const { make } = fableGallery;
  const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
  const NUMBER = /-?\b\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?/;
  const words = (list) => new RegExp(`\\b(?:${list.replaceAll(" ", "|")})\\b`);
  const markup = {
    c: /<!--[^]*?-->|\{#[^]*?#\}/,
    cp: /\{\{[^]*?\}\}|\{%[^]*?%\}/,
    nt: /<\/?[a-zA-Z][\w:-]*|\/?>/,
    na: /[\w:-]+(?==["'])/,
    s: /(?<==)"[^"{]*"/,
  };
  const GRAMMARS = {
    json: { nt: /"(?:[^"\\]|\\.)*"(?=:)/, s: STRING, m: NUMBER, kc: words("true false null") },
    py: {
      c: /#.*/,
      sd: /"""[^]*?"""/,
      s: STRING,
      m: NUMBER,
      k: words(
        "False None True and as async await class def elif else except for from if import in is " +
          "lambda not or raise return try while with yield",
      ),
    },
    js: {
      c: /\/\/.*|\/\*[^]*?\*\//,
      s: STRING,
      sb: /`[^`]*`/,
      m: NUMBER,
      k: words("async await class const else export for from function if import let new of return"),
    },
    css: { c: /\/\*[^]*?\*\//, s: STRING, k: /[\w-]+(?=: )/, nc: /[.@][a-zA-Z][\w-]*/, m: NUMBER },
    html: markup,
    jinja: markup,
  };
  const LONGEST = 200_000;

  function colour(block) {
    const grammar = GRAMMARS[block.dataset.language];
    const text = block.textContent;
    if (!grammar || text.length > LONGEST) return;
    const groups = Object.entries(grammar).map(([name, { source }]) => `(?<${name}>${source})`);
    const coloured = document.createDocumentFragment();
    let done = 0;
    for (const match of text.matchAll(new RegExp(groups.join("|"), "g"))) {
      const className = Object.keys(match.groups).find((name) => match.groups[name]);
      coloured.append(text.slice(done, match.index), make("span", { className }, match[0]));
      done = match.index + match[0].length;
    }
    block.replaceChildren(coloured, text.slice(done));
  }

  Object.assign(fableGallery, { colour, copy });

  const shown = new IntersectionObserver(
    (changes) => {
      for (const { target } of changes.filter((change) => change.isIntersecting)) {
        shown.unobserve(target);
        colour(target);
      }
    },
    { rootMargin: "5000px" },
  );

  document$.subscribe(() => {
    shown.disconnect();
    for (const fenced of document.querySelectorAll(".fg pre > code[class^=language-]")) {
      const language = fenced.className.replace("language-", "");
      fenced.dataset.language = { python: "py", javascript: "js" }[language] ?? language;
      fenced.parentElement.classList.add("highlight");
    }
    for (const block of document.querySelectorAll(".fg [data-language]")) shown.observe(block);
  });

  async function copy(button, text, block) {
    button.dataset.label ??= button.textContent;
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard.
      block.select ? block.select() : getSelection().selectAllChildren(block);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".fg [data-copy]")) return;
    const block = target.closest(".fg-code").querySelector("pre");
    copy(target, block.textContent, block);
  });
})();

// The index's filter and a component's switches.
(() => {
  const { make, asked, remember } = fableGallery;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const LONGEST_LOG = 100;

  Object.assign(fableGallery, { refresh });

  // Frames

  function theme() {
    if (["light", "dark"].includes(asked("theme"))) return asked("theme");
    return getComputedStyle(document.body).colorScheme === "dark" ? "dark" : "light";
  }

  function tellTheme(frame) {
    frame.parentElement.style.colorScheme = theme();
    frame.contentWindow?.postMessage({ fableTheme: theme() }, "*");
  }

  addEventListener("message", ({ source, data }) => {
    const frame = data?.fablePreview && all(".fg iframe").find((f) => f.contentWindow === source);
    if (!frame) return;
    const { height, fired, detail } = data.fablePreview;
    if (height) frame.style.setProperty("--fg-height", `${height}px`);
    if (fired && one(".fg-log")) log(fired, detail);
  });

  document.addEventListener("load", ({ target }) => target.matches?.(".fg iframe") && tellTheme(target), true);

  // A component's page

  function log(name, detail) {
    const list = one(".fg-log");
    list.prepend(make("li", {}, make("strong", {}, name), make("code", {}, detail)));
    list.children[LONGEST_LOG]?.remove();
    const tab = one("#fg-tab-log");
    tab.dataset.count = Number(tab.dataset.count ?? 0) + 1;
  }

  /** The value in the address if it is one on offer, else the given one. */
  function choice(name, otherwise) {
    const offered = all(`.fg-bench button[name=${name}], .fg-bench [name=${name}] option`);
    return (offered.some((option) => option.value === asked(name)) && asked(name)) || otherwise;
  }

  function showChoices() {
    const chosen = {
      preview: choice("preview", one(".fg-bench button[name=preview]").value),
      width: choice("width", "full"),
      theme: theme(),
      tab: choice("tab", one(".fg-tabs button").value),
    };
    for (const button of all(".fg-toolbar button")) {
      button.setAttribute("aria-pressed", button.value === chosen[button.name]);
    }
    for (const tab of all(".fg-tabs button")) {
      const isChosen = tab.value === chosen.tab;
      tab.setAttribute("aria-selected", isChosen);
      tab.tabIndex = isChosen ? 0 : -1;
      one(`#fg-panel-${tab.value}`).hidden = !isChosen;
    }
    for (const block of all(".fg-bench [data-for]")) block.hidden = block.dataset.for !== chosen.preview;
    for (const samples of all(".fg-toolbar select")) {
      samples.value = chosen.preview;
      if (!samples.value) samples.value = "";
    }

    const { src } = one(`.fg-cell[data-key="${chosen.preview}"] iframe`);
    let frame = one(".fg-stage iframe");
    if (frame.src !== src) {
      // A new frame, because a new address in the old one would be a step for the Back button.
      const old = frame;
      frame = Object.assign(old.cloneNode(), { src });
      old.replaceWith(frame);
    }
    frame.style.width = chosen.width === "full" ? "" : `${chosen.width}px`;
    frame.toggleAttribute("data-sized", chosen.width !== "full");
    one(".fg-alone").href = `${src}?theme=${chosen.theme}`;
    one(".fg-bench").dataset.preview = chosen.preview;
    one(".fg-bench").dispatchEvent(new Event("fg-chosen"));
  }

  function choose(name, value) {
    remember(name, value);
    refresh();
  }

  function setUpBench(bench) {
    bench.addEventListener("click", ({ target }) => {
      const button = target.closest("button[name]");
      if (button) choose(button.name, button.value);
    });
    one(".fg-toolbar").addEventListener("change", ({ target }) => choose(target.name, target.value));
    one(".fg-tabs").addEventListener("keydown", (event) => {
      const tabs = all(".fg-tabs button");
      const at = tabs.indexOf(event.target);
      const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next).focus();
      tabs.at(next).click();
    });
    for (const link of all("[data-inspect]")) {
      link.addEventListener("click", (event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        event.stopPropagation();
        choose("preview", link.closest(".fg-cell").dataset.key);
        bench.scrollIntoView();
      });
    }
  }

  // The index

  function applyFilter(text) {
    const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const wanted = plain(text).split(/\s+/);
    for (const group of all(".fg-group")) {
      for (const tile of group.querySelectorAll(".fg-tile")) {
        const about = plain(`${tile.textContent} ${group.dataset.group}`);
        tile.hidden = !wanted.every((word) => about.includes(word));
      }
      group.hidden = !group.querySelector(".fg-tile:not([hidden])");
    }
    const count = all(".fg-tile:not([hidden])").length;
    one(".fg-filter output").value = `${count.toLocaleString("en")} component${count === 1 ? "" : "s"}`;
    one("[data-no-match]").hidden = count > 0;
  }

  function setUpFilter(input) {
    input.value = asked("filter") ?? "";
    applyFilter(input.value);
    input.addEventListener("input", () => {
      remember("filter", input.value);
      applyFilter(input.value);
    });
  }

  function refresh() {
    if (one(".fg-bench")) showChoices();
    all(".fg iframe").forEach(tellTheme);
  }

  new MutationObserver(refresh).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

  // Material announces each page here, also when instant navigation swaps one in.
  document$.subscribe(() => {
    // Material leaves its search dialog unnamed, and makes each Copy button a landmark.
    for (const input of all(".md-search__input")) input.closest(".md-search").ariaLabel = input.ariaLabel;
    for (const copy of all(".md-code__nav")) copy.role = "none";
    all(".fg-bench").forEach(setUpBench);
    all(".fg-filter input").forEach(setUpFilter);
    refresh();
  });
})();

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
    await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    root.inert = false;
    if (isPlaying) play.focus({ preventScroll: true });
    else root.scrollIntoView({ block: "center" });
    goTo(asked("frame") ?? 0, isPlaying);
  }

  const failure = "The replay could not be loaded. It needs the site to be served.";
  onDemand("[data-fg-replay]", { choice: "replay", label: "Play the call", failure }, open);
})();

// Shows a component's edge cases. They are fetched when asked for, and drawn as they come into view.
(() => {
  const { make, remember, say, onDemand } = fableGallery;
  const CELL = `
    <figure class="fg-cell">
      <figcaption><strong></strong><span class="fg-chip"></span></figcaption>
      <div class="fg-canvas"><iframe loading="lazy"></iframe></div>
      <div>
        <p class="fg-problem" hidden></p>
        <details class="fg-payload">
          <summary>Payload</summary>
          <figure class="fg-code">
            <figcaption><span>A line for samples.yaml</span><button type="button" data-copy>Copy</button></figcaption>
            <pre tabindex="0"></pre>
          </figure>
        </details>
      </div>
    </figure>`;

  function cell({ name, sample, view, html, problem }, page) {
    const figure = make("div", { innerHTML: CELL }).firstElementChild;
    const find = (selector) => figure.querySelector(selector);
    find("strong").textContent = name;
    find(".fg-chip").textContent = view;
    find("pre").textContent = `${JSON.stringify(name)}: ${JSON.stringify(sample)}`;
    Object.assign(find(".fg-problem"), { textContent: problem ?? "", hidden: !problem });
    Object.assign(find("iframe"), { src: page, title: `Edge case: ${name}`, fableCard: html });
    return figure;
  }

  async function open(root, isPressed) {
    if (isPressed) remember("edges", "shown");
    const url = new URL(root.dataset.fgEdges, location.href);
    const { page, cases } = await (await fetch(url)).json();
    if (!cases.length) return say(root, "This schema leaves nothing to vary.");
    root.className = "fg-grid";
    root.replaceChildren(...cases.map((each) => cell(each, new URL(page, url))));
    if (isPressed) root.querySelector("summary").focus({ preventScroll: true });
  }

  const failure = "The edge cases could not be loaded. They need the site to be served.";
  onDemand("[data-fg-edges]", { choice: "edges", label: "Show the edge cases", failure }, open);
})();
}
