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
