// Fires a card's handlers, and shows what came of them.
// The listeners are on the window, so cards added later work too.
(() => {
  const FIELDS = "input:not([type=button], [type=submit], [type=image]), select, textarea";
  const LOCKED = "[data-fable-action=pending], [data-fable-action=succeeded]";
  const PATIENCE_MS = 30_000;
  const WITHOUT_STATUS_LINE = {
    failed: "That did not go through. Try again.",
    unanswered: "There is no answer yet, so this may not have arrived.",
  };

  /** Dispatch `fable:NAME` from an element of a card, unless that card is disabled. */
  function fire(element, name, payload = null, extra = {}) {
    const card = element.closest("[data-fable-view]");
    if (!card || card.closest("[data-fable-disabled]")) return;
    if (!element.closest(LOCKED)) say(element, "");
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
    if (!target?.closest(`[data-fable-disabled], ${LOCKED}`) || target.matches("[data-fable-local]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** The status line that is nearest to an element, within its card. */
  function statusOf(element) {
    const status = element.querySelector("[data-fable-status]");
    if (status || element.matches("[data-fable-view]") || !element.parentElement) return status;
    return statusOf(element.parentElement);
  }

  function say(element, text, isProblem) {
    let status = statusOf(element);
    if (!status && text) {
      status = Object.assign(document.createElement("p"), { role: "alert" });
      status.toggleAttribute("data-fable-status");
      element.closest("dialog[open], .fable-card, [data-fable-view]")?.append(status);
    }
    if (!status) return;
    status.className = !text ? "fable-visually-hidden" : isProblem ? "fable-problem" : "fable-caption";
    status.textContent = text;
  }

  const undoLock = new WeakMap();

  function lock(group, status) {
    const controls = [...group.querySelectorAll(":enabled:not(option, optgroup, [data-fable-local])")];
    const focused = document.activeElement;
    // The browser reads a form's fields only after the event, and leaves out disabled ones.
    const soon = setTimeout(() => {
      if (group.contains(document.activeElement)) status?.focus({ preventScroll: true });
      for (const control of controls) control.disabled = true;
    });
    undoLock.set(group, () => {
      clearTimeout(soon);
      for (const control of controls) control.disabled = false;
      if (document.activeElement === status) focused.focus({ preventScroll: true });
    });
  }

  const deadlines = new WeakMap();

  /** Say how far an element's action has come, and lock or free the group that waits for it. */
  function enter(state, element, text) {
    const [group, status] = [element.closest("[data-fable-waits]"), statusOf(element)];
    const isProblem = state === "failed" || state === "unanswered";
    const usual = group || isProblem ? (status?.dataset[state] ?? WITHOUT_STATUS_LINE[state]) : "";
    say(element, text || usual || "", isProblem);
    if (!group) return;
    if (isProblem) undoLock.get(group)?.();
    else if (!group.matches(LOCKED)) lock(group, status);
    group.dataset.fableAction = state;
    // A host that never answers must not leave the card locked.
    const giveUp = () => group.dataset.fableAction === "pending" && enter("unanswered", element);
    clearTimeout(deadlines.get(group));
    if (state === "pending") deadlines.set(group, setTimeout(giveUp, PATIENCE_MS));
  }

  // This looks for a button or a form, not for `data-fable-on`, which a bound handler does not have.
  function waitFrom({ type, target }) {
    const element = type === "submit" ? target : target.closest?.("button:not(form *, [data-fable-local])");
    if (element?.closest("[data-fable-waits]")) enter("pending", element);
  }

  /** The server has taken the action of an element, and will not draw its card again. */
  function succeed(element, text) {
    if (element.isConnected) enter("succeeded", element, text || element.dataset.fableSucceeded);
  }

  /** The action of an element has failed. A card that was drawn again hears only if it still has that handler. */
  function fail(element, text) {
    const card = document.getElementById(element.closest("[data-fable-view]")?.id);
    const twin = card?.querySelector(`[data-fable-on="${CSS.escape(element.dataset.fableOn)}"]`);
    const present = element.isConnected ? element : twin;
    if (present) enter("failed", present, text);
  }

  for (const type of ["click", "submit", "beforeinput"]) addEventListener(type, blockIfDisabled, true);
  for (const type of ["click", "submit"]) addEventListener(type, waitFrom);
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

  globalThis.fable = { fire, wake, succeed, fail };
})();
