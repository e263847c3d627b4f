// Runs first in every preview: applies the theme, and reports to the gallery page around it.
(() => {
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  let chosenTheme = new URLSearchParams(location.search).get("theme");

  function applyTheme() {
    const isChosen = chosenTheme === "light" || chosenTheme === "dark";
    root.dataset.theme = isChosen ? chosenTheme : prefersDark.matches ? "dark" : "light";
  }
  applyTheme();
  prefersDark.addEventListener("change", applyTheme);

  // No app stands behind a preview to take a form.
  addEventListener("submit", (event) => {
    if (event.target.getAttribute("method") !== "dialog") event.preventDefault();
  });

  if (parent === self) return;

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

  function contentHeight() {
    const body = document.body;
    // Unlike the root's, the main element's scroll height can be less than the frame's.
    const main = body.querySelector(".fable-preview");
    const inFlow = main.offsetTop + main.scrollHeight;
    const floating = [...body.querySelectorAll("dialog[open], :popover-open")];
    const overflow = root.scrollHeight > innerHeight ? root.scrollHeight : 0;
    return Math.max(inFlow, overflow, ...floating.map((box) => box.scrollHeight + 64));
  }

  let last = {};
  function reportHeight() {
    if (!document.querySelector(".fable-preview")) return; // Not parsed yet, or cut short.
    const scrollbar = innerHeight - root.clientHeight;
    const height = contentHeight() + scrollbar;
    // Content that is sized in `vh` grows with the frame, and would never be caught up with.
    const followsFrame = innerHeight > last.frame && height - innerHeight >= last.excess;
    if (height !== last.height && !(followsFrame && last.excess > 0)) report({ height });
    last = { height, frame: innerHeight, excess: height - innerHeight };
  }

  addEventListener("DOMContentLoaded", () => {
    const changes = { subtree: true, childList: true, attributes: true };
    const resizes = new ResizeObserver(reportHeight);
    for (const main of document.querySelectorAll(".fable-preview")) resizes.observe(main);
    new MutationObserver(reportHeight).observe(root, changes);
    addEventListener("toggle", reportHeight, true);
    reportHeight();
  });
})();
