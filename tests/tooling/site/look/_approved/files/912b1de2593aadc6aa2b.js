// Fires a card's handlers. The listeners are on the window, so cards added later work too.
(() => {
  const FIELDS = "input:not([type=button], [type=submit], [type=image]), select, textarea";

  /** Dispatch `fable:NAME` from an element of a card, unless that card is disabled. */
  function fire(element, name, payload = null, extra = {}) {
    const card = element.closest("[data-fable-view]");
    if (!card || card.closest("[data-fable-disabled]")) return;
    const { fableCall: toolCallId, fableTool: toolName } = card.dataset;
    const detail = { toolCallId, toolName, payload, ...extra };
    element.dispatchEvent(new CustomEvent(`fable:${name}`, { bubbles: true, detail }));
  }

  function trigger(element) {
    return element.matches("form") ? "submit" : element.matches(FIELDS) ? "change" : "click";
  }

  function typedIn(element, submitter) {
    if (element.matches("form")) {
      const data = new FormData(element, submitter);
      const valueOf = (name) => (data.getAll(name).length > 1 ? data.getAll(name) : data.get(name));
      return { values: Object.fromEntries([...data.keys()].map((name) => [name, valueOf(name)])) };
    }
    if (!element.matches(FIELDS)) return {};
    return { value: element.type === "checkbox" ? element.checked : element.value };
  }

  function fireFrom(event) {
    const element = event.target.closest?.("[data-fable-on]");
    if (!element || trigger(element) !== event.type) return;
    if (event.type === "submit") event.preventDefault();
    const { fableOn: name, fablePayload: payload = "null" } = element.dataset;
    fire(element, name, JSON.parse(payload), typedIn(element, event.submitter));
  }

  // The server disables what it can see. This stops controls that a script adds or switches on.
  function blockIfDisabled(event) {
    const control = event.target.closest?.("button, input, select, textarea, [role=button]");
    const target = event.type === "click" ? control : event.target;
    if (!target?.closest("[data-fable-disabled]") || target.matches("[data-fable-local]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  for (const type of ["click", "submit", "beforeinput"]) addEventListener(type, blockIfDisabled, true);
  for (const type of ["click", "submit", "change"]) addEventListener(type, fireFrom);

  /** Call `setUp` once for each element that matches, now and whenever one is added. */
  function wake(selector, setUp) {
    const awake = new WeakSet();
    function search(root) {
      const found = [...root.querySelectorAll(selector), ...(root.matches(selector) ? [root] : [])];
      for (const element of found.filter((each) => !awake.has(each))) {
        awake.add(element);
        try {
          setUp(element);
        } catch (error) {
          reportError(error); // One card's failure must not leave the others asleep.
        }
      }
    }
    new MutationObserver((changes) => {
      const added = changes.flatMap((change) => [...change.addedNodes]);
      added.filter((node) => node instanceof Element).forEach(search);
    }).observe(document, { childList: true, subtree: true });
    search(document.documentElement);
  }

  globalThis.fable = { fire, wake };
})();
