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
  let shown = new URL(location.href);

  /** Write choices into the address. `place` is the id that the link opens at, if that is to change. */
  function remember(choices, place) {
    shown = new URL(location.href);
    for (const [name, value] of Object.entries(choices)) {
      if (value) shown.searchParams.set(name, value);
      else shown.searchParams.delete(name);
    }
    if (place !== undefined) shown.hash = place;
    history.replaceState(history.state, "", shown);
  }

  // Back, Forward and a link within the page change the address and load nothing.
  const followers = [];
  const onAddress = (follow) => followers.push(follow);

  function followAddress() {
    const before = shown;
    shown = new URL(location.href);
    if (before.pathname !== shown.pathname) return;
    for (const follow of followers) follow((name) => before.searchParams.get(name) !== asked(name));
  }
  addEventListener("popstate", followAddress);
  globalThis.location$?.subscribe(followAddress); // Instant navigation pushes its own entries.
  document$.subscribe(() => (shown = new URL(location.href)));

  globalThis.fableGallery = { make, asked, remember, onAddress };
})();

// Lets a keyboard past the theme's navigation, and into its menu in a narrow window.
(() => {
  const { make } = fableGallery;
  const one = (selector) => document.querySelector(selector);
  const drawer = one("#__drawer");
  const menu = one(".md-header [data-md-component=drawer]") ?? asButton(one(".md-header label[for=__drawer]"));
  const sidebar = () => one(".md-sidebar--primary");

  /** Material opens its menu with a label, which no key can reach. Zensical has a button. */
  function asButton(label) {
    if (!label) return null;
    const { className, childNodes } = label;
    const button = make("button", { type: "button", className, ariaLabel: "Menu", onclick: () => drawer.click() }, ...childNodes);
    button.setAttribute("for", drawer.id); // The theme's stylesheet goes by this.
    label.replaceWith(button);
    return button;
  }

  function moveTo(element) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  }
  Object.assign(fableGallery, { moveTo });

  // The theme links to a page's first Markdown heading, and the gallery's pages have none.
  function addSkipLink() {
    const target = one(".fg-bench") ?? one(".fg-title");
    if (!target) return;
    target.id ||= "fg-content";
    const label = target.matches(".fg-bench") ? "Skip to the preview" : "Skip to content";
    const link = make("a", { className: "md-skip", href: `#${target.id}` }, label);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
      moveTo(target);
    });
    one("[data-md-component=skip]")?.replaceChildren(link);
  }

  /** In Material's menu, each open section is a panel that covers the one before. */
  function frontPanel() {
    let panel = one(".md-nav--primary");
    if (getComputedStyle(panel).position !== "absolute") return null;
    const inner = ":scope > ul > li > .md-nav__toggle:checked ~ .md-nav";
    while (panel.querySelector(inner)) panel = [...panel.querySelectorAll(inner)].at(-1);
    return panel;
  }

  /** Leave in the order of Tab only what can be seen, and give the first of it. */
  function arrangeMenu() {
    if (!one(".md-nav--primary")) return;
    const isNarrow = menu.checkVisibility();
    const front = isNarrow && frontPanel();
    sidebar().inert = isNarrow && !drawer.checked;
    menu.ariaExpanded = drawer.checked;
    const stops = [...sidebar().querySelectorAll("a, label:not([for=__drawer])")];
    for (const stop of stops) {
      stop.dataset.tabindex ??= stop.tabIndex;
      stop.tabIndex = front ? (stop.closest(".md-nav") === front ? 0 : -1) : stop.dataset.tabindex;
    }
    return stops.find((stop) => stop.tabIndex === 0 && stop.checkVisibility());
  }

  document$.subscribe(() => {
    addSkipLink();
    // Material leaves its search dialog unnamed, and makes each Copy button a landmark.
    for (const input of document.querySelectorAll(".md-search__input")) input.closest(".md-search").ariaLabel = input.ariaLabel;
    for (const copy of document.querySelectorAll(".md-code__nav")) copy.role = "none";
    if (menu) arrangeMenu();
  });

  // The arrow keys reach the results, and Tab would stop at their box while it is closed.
  one(".md-search__scrollwrap")?.setAttribute("tabindex", -1);

  if (!menu) return;
  addEventListener("resize", arrangeMenu);

  document.addEventListener("change", ({ target }) => {
    if (target !== drawer && !target.matches(".md-sidebar--primary .md-nav__toggle")) return;
    const hadFocus = sidebar().contains(document.activeElement);
    const first = arrangeMenu();
    if (!menu.checkVisibility()) return;
    if (!drawer.checked) hadFocus && menu.focus();
    else if (target === drawer || frontPanel()) first?.focus({ preventScroll: true });
  });

  // The theme itself presses a label on Enter.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && drawer.checked) drawer.click();
    if (event.key !== " " || !event.target.matches(".md-sidebar--primary label")) return;
    event.preventDefault();
    event.target.click();
  });

  // The open menu covers the page, so it closes when the focus moves on.
  document.addEventListener("focusin", ({ target }) => {
    if (drawer.checked && target !== menu && !sidebar().contains(target)) drawer.click();
  });
})();

// The sections of a component's page that are fetched when they are asked for.
(() => {
  const { make, asked, onAddress } = fableGallery;
  const sections = [];

  function say(root, ...content) {
    Object.assign(root, { className: "fg-player", inert: false });
    root.replaceChildren(make("p", { className: "fg-nothing" }, ...content));
  }

  async function download(url) {
    if (url.protocol === "file:") throw new Error("A page that is opened from disk cannot fetch it. Serve the site.");
    const response = await fetch(url, { cache: "no-cache" }).catch(() => {
      throw new Error("The server did not answer.");
    });
    if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
    return response.json().catch(() => {
      throw new Error("The server sent something else, or stopped part of the way.");
    });
  }

  function offer(root, section, label, ...notes) {
    const button = make("button", { type: "button", className: "fg-start" }, label);
    button.onclick = () => button.ariaDisabled || load(root, section, true);
    say(root, ...notes, button);
    return button;
  }

  async function load(root, section, isPressed) {
    const button = root.querySelector(".fg-start");
    Object.assign(button, { textContent: "Loading…", ariaDisabled: true });
    const url = new URL(root.getAttribute(section.attribute), location.href);
    try {
      const data = await download(url);
      if (button.isConnected) await section.open(root, { ...data, page: new URL(data.page, url) }, isPressed);
    } catch ({ message }) {
      const note = make("span", { role: "alert" }, `${section.title} could not be loaded. ${message}`);
      const again = offer(root, section, "Try again", note);
      if (isPressed) again.focus({ preventScroll: true });
    }
  }

  const isAsked = ({ choices }) => choices.some((name) => asked(name) !== null);

  async function show(section) {
    const root = document.querySelector(`[${section.attribute}]`);
    if (!root) return;
    offer(root, section, section.label);
    if (isAsked(section)) await load(root, section, false);
  }

  /** An address that asks for a section opens at it, unless it names another place. */
  async function openAtPlace() {
    const place = document.getElementById(location.hash.slice(1) || sections.find(isAsked)?.place);
    // After a reload, as at each save of a served site, the reader stays where they were.
    const [{ type, name }] = performance.getEntriesByType("navigation");
    const isMoved = sections.some(isAsked) && (type === "navigate" || name !== location.href);
    if (isMoved) place?.scrollIntoView();
    await Promise.all(sections.map(show));
    if (isMoved) place?.scrollIntoView();
  }

  document$.subscribe(() => queueMicrotask(openAtPlace)); // The sections may still have to be added.
  onAddress((isChanged) => sections.filter(({ choices }) => choices.some(isChanged)).forEach(show));

  Object.assign(fableGallery, {
    say,
    onDemand: (section) => sections.push(section),
    /** The place for a link to the preview, which must outrank a section that is open. */
    topPlace: () => (sections.some(isAsked) ? "top" : ""),
  });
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
  const { make, asked, remember, onAddress, topPlace, moveTo } = fableGallery;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const LONGEST_LOG = 100;

  Object.assign(fableGallery, { refresh });

  // Frames

  const siteTheme = () => (getComputedStyle(document.body).colorScheme === "dark" ? "dark" : "light");
  const theme = () => (["light", "dark"].includes(asked("theme")) ? asked("theme") : siteTheme());

  /** Whether the header's switch is not where a new visitor would find it. */
  function isSiteThemeChosen() {
    const options = all("[name=__palette]");
    const usual = options.find(({ dataset }) => matchMedia(dataset.mdColorMedia).matches) ?? options[0];
    const { mdColorMedia, mdColorScheme } = document.body.dataset;
    return usual && mdColorMedia !== "(prefers-color-scheme)" && mdColorScheme !== usual.dataset.mdColorScheme;
  }

  document.addEventListener("change", ({ target }) => {
    if (target.name !== "__palette" || !one(".fg iframe")) return;
    remember({ theme: siteTheme() });
    refresh();
  });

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

  function showChoices(isRestarted) {
    const chosen = {
      preview: choice("preview", one(".fg-bench button[name=preview]").value),
      width: choice("width", "full"),
      theme: theme(),
      tab: choice("tab", one(".fg-tabs button").value),
    };
    for (const button of all(".fg-bench .fg-switch button")) {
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
    if (isRestarted || frame.src !== src) {
      // A new frame, because a new address in the old one would be a step for the Back button.
      const old = frame;
      frame = Object.assign(old.cloneNode(), { src });
      old.replaceWith(frame);
    }
    frame.style.setProperty("--fg-width", parseInt(chosen.width) || "");
    frame.toggleAttribute("data-sized", chosen.width !== "full");
    for (const link of all("[data-inspect]")) {
      const kept = ["width", "theme", "tab"].filter(asked).map((name) => [name, asked(name)]);
      link.search = new URLSearchParams([["preview", link.closest(".fg-cell").dataset.key], ...kept]);
    }
    one(".fg-alone").href = `${src}?theme=${chosen.theme}`;
    one(".fg-bench").dataset.preview = chosen.preview;
    one(".fg-bench").dispatchEvent(new Event("fg-chosen"));
  }

  function choose(name, value) {
    remember({ [name]: value }, topPlace());
    refresh(name === "preview");
  }

  // A preview that is wider than the stage is scaled to fit.
  const stages = new ResizeObserver(([{ target }]) => target.style.setProperty("--fg-room", target.clientWidth));

  function setUpBench(bench) {
    if (!asked("theme") && isSiteThemeChosen()) remember({ theme: siteTheme() });
    stages.disconnect();
    stages.observe(one(".fg-stage"));
    one(".fg-restart").addEventListener("click", () => refresh(true));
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
        moveTo(bench);
      });
    }
  }

  // The index

  function applyFilter(text) {
    // A name is found however its words are joined: `lookup_order` is `lookupOrder`.
    const plain = (words) => words.normalize("NFD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();
    const wanted = text.split(/[\s_-]+|(?<=\p{Ll})(?=\p{Lu})/u).map(plain);
    for (const group of all(".fg-group")) {
      for (const tile of group.querySelectorAll(".fg-tile")) {
        const about = plain(`${tile.textContent} ${group.dataset.group} ${tile.dataset.folder ?? ""}`);
        tile.hidden = !wanted.every((word) => about.includes(word));
      }
      group.hidden = !group.querySelector(".fg-tile:not([hidden])");
    }
    const count = all(".fg-tile:not([hidden])").length;
    one(".fg-filter output").value = `${count.toLocaleString("en")} component${count === 1 ? "" : "s"}`;
    one("[data-no-match]").hidden = count > 0;
  }

  function setUpFilter(input) {
    input.addEventListener("input", () => {
      remember({ filter: input.value }, "");
      applyFilter(input.value);
    });
  }

  function refresh(isRestarted = false) {
    if (one(".fg-bench")) showChoices(isRestarted);
    for (const input of all(".fg-filter input")) applyFilter((input.value = asked("filter") ?? ""));
    all(".fg iframe").forEach(tellTheme);
  }

  onAddress(() => refresh());
  new MutationObserver(() => refresh()).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

  // Material announces each page here, also when instant navigation swaps one in.
  document$.subscribe(() => {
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

// Shows a component's edge cases. They are fetched when asked for, and drawn as they come into view.
(() => {
  const { make, remember, say, onDemand } = fableGallery;
  const place = "edge-cases";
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

  function open(root, { page, cases }, isPressed) {
    if (isPressed) remember({ edges: "shown" }, place);
    if (cases.length) {
      root.className = "fg-grid";
      root.replaceChildren(...cases.map((each) => cell(each, page)));
    } else say(root, "This schema leaves nothing to vary.");
    if (isPressed) Object.assign(root, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  onDemand({ attribute: "data-fg-edges", place, choices: ["edges"], title: "The edge cases", label: "Show the edge cases", open });
})();
}
