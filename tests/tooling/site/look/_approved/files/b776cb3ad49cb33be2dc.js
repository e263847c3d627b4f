// Runs first in every preview: applies the theme, and reports to the gallery page around it.
(() => {
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  let chosenTheme = new URLSearchParams(location.search).get("theme");

  const ownAddress = document.currentScript.src;
  const { darkMode, lightMode, ownTheme, ownPage, ownScripts } = document.currentScript.dataset;

  const written = {}; // The page's own value of each attribute that a mark replaces.

  /** Make a selector such as `body.dark` or `[data-mode=dark]` match, or stop matching. */
  function mark(selector = "", isOn) {
    const element = selector.startsWith("body") ? document.body : root;
    const pieces = selector.matchAll(/\.([\w-]+)|\[([\w-]+)(?:=["']?([^\]"']*))?/g);
    for (const [, name, attribute, value] of element ? pieces : []) {
      if (name) element.classList.toggle(name, isOn);
      else if (isOn) {
        written[attribute] ??= element.getAttribute(attribute);
        element.setAttribute(attribute, value ?? "");
      } else if (element.getAttribute(attribute) === (value ?? "")) {
        if (written[attribute] && written[attribute] !== value) element.setAttribute(attribute, written[attribute]);
        else element.removeAttribute(attribute);
      }
    }
  }

  function applyTheme() {
    const isDark = chosenTheme === "dark" || (chosenTheme !== "light" && prefersDark.matches);
    mark(isDark ? lightMode : darkMode, false);
    // An app that says how its themes work gets nothing else, as in its own pages.
    if (ownTheme === undefined) {
      root.dataset.theme = isDark ? "dark" : "light";
      // The app's mark may itself be a `data-theme`, with names that our stylesheet does not know.
      if (darkMode || lightMode) root.style.colorScheme = root.dataset.theme;
    }
    mark(isDark ? darkMode : lightMode, true);
  }
  applyTheme();
  document.addEventListener("readystatechange", applyTheme, { once: true }); // Now there is a body.
  prefersDark.addEventListener("change", applyTheme);

  // No app stands behind a preview to take a form.
  addEventListener("submit", (event) => {
    if (event.target.getAttribute("method") !== "dialog") event.preventDefault();
  });

  // A link opens beside the preview, not in place of it.
  addEventListener("click", ({ target }) => {
    const link = target.closest?.("a[href]:not([href^='#'], [download], [target])");
    link?.setAttribute("target", "_blank");
  });

  // A library may find its folder by its own tag, and take that address to start at the root.
  // Screenshot tests have the assets at the root, and give a static file its real address.
  function rootScripts() {
    if (location.protocol === "file:" || new URL("../..", location).pathname === "/") return;
    for (const script of document.querySelectorAll('script[src^="../"]:not([src*="/_fable/"])')) {
      script.src = script.src.slice(location.origin.length);
    }
  }
  document.addEventListener("readystatechange", rootScripts, { once: true });

  // These scripts of a card run once the page's deferred ones have, as when the card is streamed.
  const waiting = [];
  function runWaiting() {
    removeEventListener("error", waitIfEarly, true);
    for (const script of waiting.filter((each) => each.isConnected)) {
      const copy = Object.assign(document.createElement("script"), { async: false });
      for (const attribute of script.attributes) copy.setAttributeNode(attribute.cloneNode());
      // Only a block may declare a `const` again.
      copy.text = `{${script.text}\n}`;
      script.replaceWith(copy);
    }
  }
  // The app's `scripts` are deferred, so a card's script that uses one fails while the page is parsed.
  // To run every script late would break those that set a library up before it starts.
  function waitIfEarly(event) {
    if (document.readyState !== "loading" || !document.currentScript || /\bfable\b/.test(event.message)) return;
    if (!(event.error instanceof ReferenceError || event.error instanceof TypeError)) return;
    waiting.push(document.currentScript);
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  if (ownScripts !== undefined) addEventListener("error", waitIfEarly, true);
  addEventListener("DOMContentLoaded", runWaiting, { capture: true, once: true });

  if (parent === self) return;

  // The page around may have another card for this frame. It goes in before the scripts run.
  document.addEventListener("readystatechange", () => {
    const card = document.readyState === "interactive" && frameElement?.fableCard;
    if (!card) return;
    const stage = document.querySelector(".fable-preview");
    stage.innerHTML = card;
    if (!stage.querySelector("script")) return;
    // The card's own scripts do not run from `innerHTML`, so it goes in again as a stream's would.
    const onload = () => fable.update({ id: stage.firstElementChild.id, html: card });
    const src = new URL("chat.js", ownAddress);
    addEventListener("load", () => document.head.append(Object.assign(document.createElement("script"), { src, onload })));
  });

  // Taking the focus would scroll the page around, so a card may move it only once it has it.
  const { focus } = HTMLElement.prototype;
  HTMLElement.prototype.focus = function (options) {
    if (document.hasFocus()) focus.call(this, options);
  };
  new MutationObserver(() => {
    for (const field of document.querySelectorAll("[autofocus]:not(dialog *, [popover] *)")) {
      if (document.hasFocus()) return;
      // Losing the attribute is not enough: the browser has already queued the element.
      const { inert } = field;
      Object.assign(field, { autofocus: false, inert: true });
      requestAnimationFrame(() => (field.inert = inert));
    }
  }).observe(root, { subtree: true, childList: true });

  // `mkdocs serve` gives each page a long poll, and six of them use up the connections.
  Object.defineProperty(self, "livereload", { value() {} });

  // Opened from disk, the pages have no origin in common.
  const report = (message) => parent.postMessage({ fablePreview: message }, "*");

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || !data?.fableTheme) return;
    chosenTheme = data.fableTheme;
    applyTheme();
    // The page around may not have been listening yet when the height was first sent.
    last.height = null;
    reportHeight();
  });

  // There is no listening for `fable:*`, and a card's script may fire any name.
  const dispatch = EventTarget.prototype.dispatchEvent;
  EventTarget.prototype.dispatchEvent = function (event) {
    if (event.type.startsWith("fable:")) {
      report({ fired: event.type, detail: JSON.stringify(event.detail ?? null) });
    }
    return dispatch.call(this, event);
  };

  const WINDOW_HEIGHT = 600;
  let last = {};
  let [followsFrame, floatingFollows] = [false, false];
  const FLOATING = "dialog[open], :popover-open";

  /** A fixed panel takes no room, and is laid out for a window. A tooltip must not move the page. */
  function isPanel(box) {
    const style = getComputedStyle(box);
    if (style.position !== "fixed" || style.pointerEvents === "none" || box.closest(`${FLOATING}, [role=tooltip]`)) return false;
    const { left, right, width } = box.getBoundingClientRect();
    return width > 1 && right > 0 && left < innerWidth && box.checkVisibility({ visibilityProperty: true });
  }

  function reportHeight() {
    const main = document.querySelector(".fable-preview");
    if (!main) return; // Not parsed yet, or cut short.
    // Unlike the root's, this scroll height can be less than the frame's.
    const content = ownPage === undefined ? main.offsetTop + main.scrollHeight : root.offsetHeight;
    const floating = Math.max(0, ...Array.from(document.querySelectorAll(FLOATING), (box) => box.scrollHeight + 64));
    // A card sized in `vh` changes with its frame. Fitting it would never end, so it gets a window.
    if (innerHeight !== last.frame && innerWidth === last.width) {
      [followsFrame, floatingFollows] = [content !== last.content, floating !== last.floating];
    }
    floatingFollows &&= floating > 0;
    const hasPanel = [...(ownPage === undefined ? document.body : main).querySelectorAll("*")].some(isPanel);
    const overflow = root.scrollHeight > innerHeight ? root.scrollHeight : 0;
    const needed = Math.max(content, overflow, floatingFollows ? WINDOW_HEIGHT : floating, hasPanel ? WINDOW_HEIGHT : 0);
    const scrollbar = innerHeight - root.clientHeight;
    const height = followsFrame ? WINDOW_HEIGHT : needed + scrollbar;
    if (height !== last.height) report({ height });
    last = { height, content, floating, frame: innerHeight, width: innerWidth };
  }

  addEventListener("DOMContentLoaded", () => {
    const changes = { subtree: true, childList: true, attributes: true };
    const resizes = new ResizeObserver(reportHeight);
    for (const main of document.querySelectorAll(ownPage === undefined ? ".fable-preview" : "html")) resizes.observe(main);
    new MutationObserver(reportHeight).observe(root, changes);
    for (const type of ["toggle", "change", "transitionend", "animationend"]) addEventListener(type, reportHeight, true);
    addEventListener("resize", reportHeight);
    reportHeight();
  });
})();
