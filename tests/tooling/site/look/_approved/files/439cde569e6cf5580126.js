// Puts a streamed update in the page, keeps what the person was doing there, and wakes its cards.
// In a chat on the AI SDK's `useChat`, `fable.connect` brings the updates and sends what the person did.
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

  // Cards in a page that React draws

  /** For each call of each message, its cards and its `<fable-card>`s. A later step may repeat a call's id. */
  const slots = new Map();
  /** Each card by its root's id. Its node outlives a `<fable-card>`, and so does what was typed there. */
  const cards = new Map();

  function slotOf(message, call) {
    const key = JSON.stringify([message, call]);
    if (!slots.has(key)) slots.set(key, { cards: [], hosts: new Set() });
    return slots.get(key);
  }

  function fill(slot) {
    const hosts = [...slot.hosts].sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    for (const [at, host] of hosts.entries()) {
      const card = slot.cards[at];
      if (host.firstElementChild?.id !== card?.id) {
        host.replaceChildren(card?.node ?? "");
        if (document.activeElement === document.body) card?.focused?.focus({ preventScroll: true });
      }
      if (!card || card.drawn === card.html) continue;
      fable.update({ id: card.id, html: card.html }, host);
      Object.assign(card, { drawn: card.html, node: host.firstElementChild });
    }
  }

  const cardAt = (element) => cards.get(element.closest?.("fable-card")?.firstElementChild?.id);

  // An element that React takes out of the page loses the focus, and gets it back when it returns.
  addEventListener("focusin", ({ target }) => cardAt(target) && (cardAt(target).focused = target));
  addEventListener("focusout", ({ target }) => {
    const card = cardAt(target);
    queueMicrotask(() => card?.focused === target && target.isConnected && (card.focused = null));
  });

  class CardHost extends HTMLElement {
    static observedAttributes = ["message", "call"];
    #slot;

    #move() {
      this.#slot?.hosts.delete(this);
      this.#slot = this.isConnected ? slotOf(this.getAttribute("message"), this.getAttribute("call")) : null;
      this.#slot?.hosts.add(this);
      queueMicrotask(() => this.#slot && fill(this.#slot)); // React has finished its changes by then.
    }

    connectedCallback() {
      this.#move();
    }

    disconnectedCallback() {
      this.#move();
    }

    attributeChangedCallback() {
      this.#move();
    }
  }
  customElements.define("fable-card", CardHost);

  /** Take an update. A reload draws only the cards that differ, so the others keep what they say. */
  function keep(chat, message, update, isReload) {
    const { id, call } = update;
    if (!cards.has(id) && call === undefined) return;
    if (!cards.has(id)) {
      cards.set(id, { id, message, call, chat, slot: slotOf(message, call) });
      cards.get(id).slot.cards.push(cards.get(id));
    }
    const card = cards.get(id);
    card.html = (update.keep ? patched(card.html, update) : update.html) ?? card.html;
    if (!isReload) card.drawn = null;
    if (update.html === "" && !update.keep) {
      card.slot.cards.splice(card.slot.cards.indexOf(card), 1);
      cards.delete(id);
    }
    fill(card.slot);
  }

  // Talking to a `StoredChat`

  const ANSWERS = {
    onFormSubmit: ({ payload }) => payload,
    onConfirm: () => ({ confirmed: true }),
    onCancel: () => ({ confirmed: false }),
  };
  const CUT_OFF = "The connection was lost before this arrived.";
  const chats = new Map();

  function open(Chat, { transport, answers, onFinish, ...options }) {
    /** The user's message that is about to be posted, or a card's response that is. */
    let saying, response;
    /** Whether the page may show other messages than the server has, and whether the last reply ended well. */
    let isStale, isComplete;
    let ending, loading;

    /** Show the server's messages, and after them what the person is saying, or failed to say. */
    function restore(stored, keepsUnsent) {
      const last = saying ?? chat.messages.at(-1);
      const at = stored.findIndex(({ id }) => id === last?.id);
      isStale = !saying && keepsUnsent && last?.role === "user" && at < 0;
      chat.messages = saying || isStale ? [...(at < 0 ? stored : stored.slice(0, at)), last] : stored;
    }

    /** Make a request, and take the cards out of its stream. */
    async function post(request, onMessages) {
      function transform(chunk, rest) {
        if (chunk.type !== "data-fable") return rest.enqueue(chunk);
        const { message, updates = [], changed, messages } = chunk.data;
        for (const update of updates) keep(chat, message, update, Boolean(onMessages));
        if (changed) chat.messages = chat.messages.map((each) => (each.id === message ? changed : each));
        if (messages) onMessages(messages);
      }
      return (await transport.sendMessages(request)).pipeThrough(new TransformStream({ transform }));
    }

    /** Make a request that adds no message, so that `useChat` need not know of it. */
    async function ask(what, onMessages) {
      const request = { chatId: chat.id, trigger: "submit-message", messages: [], body: { fable: what } };
      const chunks = [];
      await (await post(request, onMessages)).pipeTo(new WritableStream({ write: (chunk) => chunks.push(chunk) }));
      if (chunks[0]?.type !== "finish") throw new Error(chunks[0]?.errorText ?? CUT_OFF);
    }

    /** Show the chat as the server has it. If the server cannot say, nothing may seem to be at work. */
    function load({ keepsUnsent = true } = {}) {
      const loaded = Promise.resolve(loading).then(() => ask({ name: "load" }, (stored) => restore(stored, keepsUnsent)));
      loading = loaded.catch(() => {
        isStale = true;
        for (const { id, message, chat: owner, html } of cards.values()) {
          if (owner !== chat || !/^[^>]* data-fable-view="loading"/.test(html)) continue;
          keep(chat, message, { id, html: `<p id="${id}" class="fable-description">${CUT_OFF}</p>` });
        }
      });
      return loaded;
    }

    /** Post only the last message, since the server has the others. */
    async function sendMessages(request) {
      const last = response ?? request.messages.at(-1);
      [saying, response, isComplete] = [last?.role === "user" ? last : null, null, false];
      try {
        await loading;
        if (isStale && saying) await load();
      } finally {
        saying = null;
      }
      function transform(chunk, rest) {
        isComplete = chunk.type === "finish";
        rest.enqueue(chunk);
      }
      return (await post({ ...request, messages: [last] })).pipeThrough(new TransformStream({ transform }));
    }

    const chat = new Chat({
      ...options,
      transport: { sendMessages, reconnectToStream: () => load().then(() => null) },
      onFinish(result) {
        isComplete &&= !result.isAbort && !result.isError;
        if (!isComplete) load(); // The server's last word on the cards did not arrive.
        ending?.resolve();
        onFinish?.(result);
      },
    });

    /** Post a copy of the card's message. The page's own copy changes only when the server agrees. */
    async function respond({ message, call, slot, id }, change) {
      const last = chat.messages.at(-1);
      if (last?.id !== message) throw new Error("The chat has moved on.");
      const calls = last.parts.filter(({ toolCallId }) => toolCallId === call);
      const own = calls[slot.cards.indexOf(cards.get(id))];
      const parts = calls.map(({ type, toolCallId, state }, at) => ({ type, toolCallId, state, ...(calls[at] === own && change) }));
      response = { id: message, role: "assistant", parts };
      await chat.sendMessage();
      if (!isComplete) throw chat.error;
    }

    let queue = Promise.resolve();
    const queued = new WeakSet();

    /** Do what a handler asks once the chat is at rest, and tell its card what came of that. */
    function on(name, act, { repeats } = {}) {
      document.addEventListener(`fable:${name}`, ({ target, detail }) => {
        const card = cardAt(target);
        if (card?.chat !== chat || (queued.has(target) && !repeats)) return;
        queued.add(target);
        queue = queue.then(async () => {
          try {
            await loading;
            while (chat.status === "submitted" || chat.status === "streaming") {
              await (ending = Promise.withResolvers()).promise;
              await loading;
            }
            if (isStale) await load({ keepsUnsent: false });
            await act(card, detail);
            fable.succeed(target);
          } catch {
            await loading; // The server may have taken it, and then a receipt replaces the card.
            fable.fail(target);
          }
          queued.delete(target);
        });
      });
    }

    for (const name of ["approve", "deny"]) {
      on(name, (card, { payload }) => respond(card, { state: "approval-responded", approval: payload }));
    }
    for (const [name, answer] of Object.entries({ ...ANSWERS, ...answers })) {
      if (answer) on(name, (card, detail) => respond(card, { state: "output-available", output: answer(detail) }));
    }
    for (const name of ["onQuery", "onRowAction"]) {
      on(name, ({ id }, { payload }) => ask({ name, card: id, payload }), { repeats: name === "onQuery" });
    }
    on("onSuggestedAction", async (_, { payload }) => {
      await chat.sendMessage({ text: payload.prompt });
      await loading;
      if (!isComplete && isStale) throw chat.error; // A suggestion has gone through even if its reply was stopped.
    });

    load().catch(() => chat.resumeStream()); // The second try reports its failure as the chat's `error`.
    return chat;
  }

  /** The AI SDK's `Chat` for a `StoredChat`, with its cards. Each `id` is connected once, so a render may call this. */
  fable.connect = (Chat, { id = "chat", ...options } = {}) => {
    if (!options.transport) throw new TypeError("fable.connect needs a `transport`, such as `new DefaultChatTransport()`.");
    if (!chats.has(id)) chats.set(id, open(Chat, { id, ...options }));
    return chats.get(id);
  };
})();
