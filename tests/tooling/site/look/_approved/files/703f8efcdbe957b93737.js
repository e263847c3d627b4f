// Fires a card's handlers, and shows what came of them.
// The listeners are on the window, so cards added later work too.
(() => {
  const FIELDS = "input:not([type=button], [type=submit], [type=image]), select, textarea";
  const CONTROLS =
    "button, input, select, textarea, [role=button], [role=checkbox], [role=radio], [role=slider], [role=switch]";
  const DISCLOSURES = "[aria-expanded]:not(input, [aria-haspopup]), [role=tab]";
  const CHANGING_KEYS = /^(Arrow.*|Page.*|Home|End|Enter| )$/;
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

  /** A custom element is a field if it has a value and is not, by its name, something to press. */
  function isField(element) {
    const isCustom = element.localName.includes("-") && !/-(button|item|option|radio|tab)$/.test(element.localName);
    return element.matches(FIELDS) || (isCustom && ("checked" in element || "value" in element));
  }

  function isTrigger({ type }, element) {
    if (element.matches("form")) return type === "submit";
    return isField(element) ? type.endsWith("change") : type === "click";
  }

  function typedIn(element, submitter) {
    if (element.matches("form")) {
      const data = new FormData(element, submitter);
      const valueOf = (name) => (data.getAll(name).length > 1 ? data.getAll(name) : data.get(name));
      return { values: Object.fromEntries([...data.keys()].map((name) => [name, valueOf(name)])) };
    }
    if (!isField(element)) return {};
    const isTicked = element.matches(FIELDS) ? element.type === "checkbox" : "checked" in element;
    return { value: isTicked ? element.checked : element.value };
  }

  function fireFrom(event) {
    const element = event.target.closest?.("[data-fable-on]");
    if (!element || !isTrigger(event, element)) return;
    if (event.type === "submit") event.preventDefault();
    const { fableOn: name, fablePayload: payload = "null" } = element.dataset;
    fire(element, name, JSON.parse(payload), typedIn(element, event.submitter));
  }

  /** The control that an event is on, which may be inside a custom element's shadow. */
  function controlOf(event) {
    const isControl = (node) => node.matches?.(CONTROLS) && !(node.getRootNode().host && node.matches(DISCLOSURES));
    return event.composedPath().find(isControl);
  }

  // The server disables what it can see. This stops controls that a script adds, hides or switches on.
  function blockIfDisabled(event) {
    const { type, target } = event;
    const control = type === "submit" || type === "beforeinput" ? target : controlOf(event);
    if (!control || !target.closest(`[data-fable-disabled], ${LOCKED}`)) return;
    if ([control, target].some((element) => element.matches("[data-fable-local]"))) return;
    if (type === "keydown" && (!CHANGING_KEYS.test(event.key) || event.ctrlKey || event.metaKey)) return;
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
  function waitFrom(event) {
    const { type, target } = event;
    const element = target.closest?.("button") ?? target;
    const isPress = controlOf(event)?.matches("button") && !element.matches("form *, [data-fable-local]");
    if ((type === "submit" || isPress) && element.closest("[data-fable-waits]")) enter("pending", element);
  }

  /** The server has taken the action of an element, and will not draw its card again. */
  function succeed(element, text) {
    if (element.isConnected) enter("succeeded", element, text || element.dataset.fableSucceeded);
  }

  /** The action of an element has failed. A card that was drawn again hears only if it still has that handler. */
  function fail(element, text) {
    const card = element.closest?.("[data-fable-view]");
    if (!card) return;
    const twin = document.getElementById(card.id)?.querySelector(`[data-fable-on="${CSS.escape(element.dataset.fableOn)}"]`);
    const present = element.isConnected ? element : twin;
    if (present) enter("failed", present, text);
  }

  for (const type of ["click", "pointerdown", "keydown", "submit", "beforeinput"]) {
    addEventListener(type, blockIfDisabled, true);
  }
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

  // A library may name its event after its tags, as Shoelace does with `sl-change`.
  wake("[data-fable-on]", ({ localName }) => {
    if (localName.includes("-")) addEventListener(`${localName.split("-")[0]}-change`, fireFrom);
  });

  globalThis.fable = { fire, wake, succeed, fail };
})();
