// Puts a streamed update in the page, keeps what the person was doing there, and wakes its cards.
(() => {
  if (fable.update) return;
  const own = document.currentScript;
  const CARD = "[data-fable-view]";
  const STATEFUL = "input, textarea, select, button, a, details, summary, [tabindex]";

  /** Elements by their id or, without one, by their tag and their order among its kind. */
  function byName(root) {
    const counts = {};
    const name = ({ id, tagName }) => id || `${tagName} ${(counts[tagName] = (counts[tagName] ?? 0) + 1)}`;
    return new Map([...root.querySelectorAll(STATEFUL)].map((element) => [name(element), element]));
  }

  function carryOver(old, fresh, hasFocus) {
    if (old.matches("details")) fresh.open = old.open;
    if (hasFocus) fresh.focus({ preventScroll: true });
    if (!fresh.matches(":enabled:not([readonly], [type=hidden])")) return;
    if (old.matches("[type=checkbox], [type=radio]")) {
      if (old.checked !== old.defaultChecked) fresh.checked = old.checked;
    } else if (old.matches("select")) {
      const first = Math.max([...old.options].findIndex((option) => option.defaultSelected), 0);
      const isSame = old.options[old.selectedIndex]?.value === fresh.options[old.selectedIndex]?.value;
      if (old.selectedIndex !== first && isSame) fresh.selectedIndex = old.selectedIndex;
    } else if (old.matches("input:not([type=file]), textarea")) {
      // New text from the server wins, unless the person is in the middle of typing.
      const isEdited = old.value !== old.defaultValue;
      if (isEdited && (hasFocus || old.defaultValue === fresh.defaultValue)) fresh.value = old.value;
      if (hasFocus && old.selectionStart !== null) fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
    }
  }

  function replace(old, fresh) {
    const [before, after, focused] = [byName(old), byName(fresh), document.activeElement];
    const scrolled = [...before].map(([name, box]) => [name, box.scrollLeft, box.scrollTop]);
    old.replaceWith(fresh);
    for (const [name, left, top] of scrolled) {
      const [was, is] = [before.get(name), after.get(name)];
      if (was.tagName !== is?.tagName || was.type !== is.type) continue;
      carryOver(was, is, was === focused);
      if (left || top) is.scrollTo(left, top);
    }
  }

  /** An MCP App keeps its frame, and is told what is new. */
  function advanceApp(old, fresh) {
    const [app, later] = [old, fresh].map((card) => card.querySelector(":scope > fable-mcp-app"));
    if (!later || !app?.advanceTo?.(later)) return false;
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    return true;
  }

  // Waking a card

  const CLASSIC = /^\s*((text|application)\/(x-)?(java|ecma)script)?\s*$/i;
  const isModule = (script) => script.type === "module";
  const isRun = (script) => isModule(script) || (CLASSIC.test(script.type) && !script.noModule);
  const isDeferred = (script) => isModule(script) || (script.src && (script.defer || script.async));
  const loaded = (target) => new Promise((end) => ["load", "error"].forEach((type) => target.addEventListener(type, end)));

  /** A script that was parsed from a string never runs, and its copy does. */
  function copyOf(script, text = script.textContent) {
    const copy = document.createElementNS(script.namespaceURI, "script");
    for (const attribute of script.attributes) copy.setAttributeNode(attribute.cloneNode());
    return Object.assign(copy, { nonce: script.nonce, async: false, textContent: text });
  }

  /** Hush the error of a `const` that is declared again. The result stops that, and says if one came. */
  function watchDeclarations() {
    let isDeclared = false;
    function notice(event) {
      if (event.error?.name !== "SyntaxError" || !/been declared|redeclaration|duplicate var/.test(event.message)) return;
      isDeclared = true;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    addEventListener("error", notice, true);
    return () => (removeEventListener("error", notice, true), isDeclared);
  }

  /** A card that is drawn again declares its `const`s again, which only a block allows. */
  function runInline(script) {
    const [copy, wasDeclared] = [copyOf(script), watchDeclarations()];
    script.replaceWith(copy);
    if (wasDeclared()) copy.replaceWith(copyOf(script, `{${script.textContent}\n}`));
  }

  /** The files that set a global which an inline script of their card uses. Each runs once. */
  const libraries = new Set();
  let reruns = 0;

  async function runFile(script) {
    if (libraries.has(script.src)) return;
    const inline = [...script.closest(CARD).querySelectorAll("script:not([src])")].filter(isRun);
    const words = new Set(inline.flatMap((each) => each.textContent.match(/[\w$]+/g) ?? []));
    const property = (name) => Object.getOwnPropertyDescriptor(window, name) ?? {};
    const before = [...words].map((name) => [name, property(name).value]);
    const [copy, wasDeclared] = [copyOf(script), watchDeclarations()];
    script.replaceWith(copy);
    await loaded(copy);
    if (wasDeclared()) return runScoped(copy);
    const isExported = ([name, old]) => {
      const { value, configurable } = property(name); // A plain `function f() {}` is not configurable.
      return value !== old && (typeof value === "function" ? configurable : typeof value === "object");
    };
    if (before.some(isExported)) libraries.add(script.src);
  }

  /** A file cannot be put in a block, but as a module at a new address it has a scope of its own. */
  async function runScoped(script) {
    if (!script.isConnected) return;
    const copy = Object.assign(copyOf(script), { type: "module", src: `${script.src}#${++reruns}` });
    const get = () => Reflect.get(Document.prototype, "currentScript", document) ?? copy;
    Object.defineProperty(document, "currentScript", { get, configurable: true });
    script.replaceWith(copy);
    await loaded(copy);
    delete document.currentScript;
  }

  /** Run a script, and give a promise if it has not ended yet. */
  function run(script) {
    if (!script.isConnected) return;
    // Under 'strict-dynamic' the copy would inherit this file's trust, so the nonce is checked here.
    if (own?.nonce && script.nonce !== own.nonce) return console.error("A card's script lacks the page's nonce.", script);
    if (!isModule(script)) return script.src ? runFile(script) : runInline(script);
    const copy = copyOf(script);
    script.replaceWith(copy);
    if (script.src) return loaded(copy);
    // An inline module fires no event. This file, which does nothing a second time, queues behind it.
    if (!own?.src.includes("_fable/chat.")) return;
    const marker = document.head.appendChild(copyOf(own));
    return loaded(marker).then(() => marker.remove());
  }

  /** Run scripts in a page load's order, and give them the events of a load, which they have missed. */
  async function runAll(scripts) {
    if (document.readyState !== "complete") await loaded(window);
    const missed = [...(globalThis.Alpine ? ["alpine:init"] : []), "DOMContentLoaded", "load"];
    const late = new EventTarget();
    const restorers = [window, document].map((target) => {
      const listen = target.addEventListener;
      const isMissed = (type) => missed.includes(type) && (type !== "load" || target === window);
      target.addEventListener = (type, ...rest) => listen.call(isMissed(type) ? late : target, type, ...rest);
      return () => (target.addEventListener = listen);
    });
    // A card that is drawn again defines its elements again, which would throw.
    const { define } = customElements;
    customElements.define = (name, ...rest) => customElements.get(name) || define.call(customElements, name, ...rest);
    restorers.push(() => (customElements.define = define));
    for (const script of scripts.toSorted((a, b) => !!isDeferred(a) - !!isDeferred(b))) {
      const running = run(script);
      if (running) await running;
    }
    for (const type of missed) late.dispatchEvent(new Event(type));
    for (const restore of restorers) restore();
  }

  function announce(root) {
    if (!root.isConnected) return;
    globalThis.htmx?.process(root);
    for (const card of root.matches(CARD) ? [root] : root.querySelectorAll(CARD)) {
      const { fableCall: toolCallId, fableTool: toolName } = card.dataset;
      card.dispatchEvent(new CustomEvent("fable:updated", { bubbles: true, detail: { toolCallId, toolName } }));
    }
  }

  /** The last wake that has not ended. Cards take turns, as one may load what the next one uses. */
  let waking;

  function wake(root) {
    const scripts = [...root.querySelectorAll(`${CARD} script:not(noscript *)`)].filter(isRun);
    if (!scripts.length) return announce(root);
    const before = waking;
    async function inTurn() {
      // Alpine would start on the card before the scripts that define its data have run.
      const ignore = globalThis.Alpine?.prefixed("ignore");
      if (ignore) root.setAttribute(ignore, "");
      if (before) await before;
      await runAll(scripts);
      if (ignore && root.isConnected) {
        await root.removeAttribute(ignore); // Alpine's observer sees this before the next line.
        Alpine.initTree(root);
      }
      announce(root);
    }
    const turn = inTurn().catch(reportError);
    waking = turn;
    turn.then(() => waking === turn && (waking = null));
  }

  /** The HTML that each element was made from, which a patch refers to. */
  const sources = new WeakMap();

  function patched(source = "", { html, keep, base }) {
    const [old, added] = [[...source], [...html]]; // The server counts code points.
    if (old.length !== base) return null;
    let done = 0;
    const pieces = keep.flatMap(([at, start, end]) => [added.slice(done, (done = at)), old.slice(start, end)]);
    return [...pieces, added.slice(done)].map((piece) => piece.join("")).join("");
  }

  /** Apply `{id, parent, html}`. A new message goes at the end of `chat`; no HTML removes. */
  fable.update = (update, chat) => {
    const { id, parent } = update;
    const old = document.getElementById(id);
    const html = update.keep ? patched(sources.get(old), update) : update.html;
    if (html === null && update.keep) return; // The page missed an update. The part will come whole.
    const template = document.createElement("template");
    template.setHTMLUnsafe(html); // Unlike `innerHTML`, this attaches declared shadow roots.
    const fresh = template.content.firstElementChild;
    if (!fresh) return old?.remove();
    if (old && advanceApp(old, fresh)) return void (sources.set(old, html), announce(old));
    sources.set(fresh, html);
    if (old) replace(old, fresh);
    else (document.getElementById(parent) ?? chat).append(fresh);
    wake(fresh);
  };
})();
