// The index's filter and a component's switches. Every choice is kept in the address.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const asked = (name) => new URLSearchParams(location.search).get(name);
  const LONGEST_LOG = 100;

  function remember(name, value) {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    url.hash = "";
    history.replaceState(history.state, "", url);
  }

  fableGallery.remember = remember;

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
    const item = document.createElement("li");
    for (const [tag, text] of [["strong", name], ["code", detail]]) {
      item.append(Object.assign(document.createElement(tag), { textContent: text }));
    }
    const list = one(".fg-log");
    list.prepend(item);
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
      tab: choice("tab", "part"),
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
    bench.addEventListener("change", ({ target }) => choose(target.name, target.value));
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
    one(".md-search")?.setAttribute("aria-label", one(".md-search__input").ariaLabel);
    for (const copy of all(".md-code__nav")) copy.role = "none";
    all(".fg-bench").forEach(setUpBench);
    all(".fg-filter input").forEach(setUpFilter);
    refresh();
  });
})();
