// Shows one card in an MCP host, and passes on what the person does with it.
(async () => {
  const settings = JSON.parse(document.body.dataset.settings);
  const [page, main, notice] = ["html", "main", "#fable-notice"].map((selector) => document.querySelector(selector));
  const STREAMING_MS = 200;
  let capabilities = {};
  let input = {};
  let key;
  let saved;
  let shown;
  /** "loading", then "stopped" or "ended". */
  let stage = "loading";

  // Drawing

  function show(html) {
    if (html !== shown) fable.update({ id: main.firstElementChild?.id, html: (shown = html) }, main);
  }

  function showError(text) {
    const escaped = text.replace(/[^\w ]/gu, (character) => `&#${character.codePointAt(0)};`);
    show(settings.error.replaceAll(settings.errorSlot, escaped));
  }

  /** Put on or take off a selector such as `html.dark` or `body[data-mode=dark]`. */
  function mark(selector, isOn) {
    const element = selector.startsWith("body") ? document.body : page;
    for (const [, name, attribute, value = ""] of selector.matchAll(/\.([\w-]+)|\[([\w-]+)(?:=["']?([^\]"']*)["']?)?\]/g)) {
      if (name) element.classList.toggle(name, isOn);
      else if (isOn) element.setAttribute(attribute, value);
      else element.removeAttribute(attribute);
    }
  }

  function followHost({ theme }) {
    if (theme !== "light" && theme !== "dark") return;
    mark(settings.marks[theme === "dark" ? "light" : "dark"], false);
    page.dataset.theme = page.style.colorScheme = theme;
    mark(settings.marks[theme], true);
  }

  let height;

  /** A menu or a dialog takes no room in the page, and the frame's edge would cut it off. */
  function reportSize() {
    const dialogs = [...document.querySelectorAll("dialog[open]")].map((dialog) => dialog.scrollHeight + 48);
    const needed = Math.ceil(Math.max(document.body.getBoundingClientRect().height, document.body.scrollHeight, ...dialogs));
    if (needed !== height) host.notify("ui/notifications/size-changed", { height: (height = needed) });
  }

  // The server

  const textOf = (result) => result.content?.find((block) => block.type === "text")?.text ?? "";

  async function callTool(name, given) {
    const result = await host.request("tools/call", { name, arguments: given });
    const card = result._meta?.[settings.metaKey];
    if (result.isError || !card) throw Object.assign(new Error(), { text: result.isError && textOf(result), ...card });
    key = card.key ?? key;
    return card;
  }

  const ask = (action, rest) => callTool(settings.cardTool, { action, tool: settings.tool, key, ...rest });

  /** If the server has forgotten a call that only reads, the call is made again. */
  async function askOrRepeat(action, rest) {
    try {
      return await ask(action, rest);
    } catch (error) {
      if (!error.expired || !settings.canRepeat) throw error;
      await callTool(settings.tool, input);
      return ask(action, rest);
    }
  }

  // The call

  let isDrawing = false;

  /** Have the server draw the input so far. One request is under way at a time. */
  async function drawInput() {
    if (isDrawing || !settings.drawsInput[stage]) return;
    isDrawing = true;
    const [view, drawn] = [stage, input];
    const card = await ask(view, { input }).catch(() => null);
    if (card && stage === view) show(card.html);
    await new Promise((resolve) => setTimeout(resolve, STREAMING_MS));
    isDrawing = false;
    if (stage !== view || input !== drawn) drawInput();
  }

  function takeInput({ arguments: given = {} }) {
    input = given;
    drawInput();
  }

  function start(params) {
    if (stage === "loading" && !settings.drawsInput.loading) show(settings.running);
    takeInput(params);
  }

  function stop() {
    if (stage !== "loading") return;
    stage = "stopped";
    show(settings.stopped);
    drawInput();
  }

  async function takeResult(result) {
    stage = "ended";
    const card = saved ?? result._meta?.[settings.metaKey] ?? {};
    key = card.key;
    if (card.html) show(card.html);
    else if (result.isError) return showError(textOf(result) || "An error occurred.");
    // When a chat is opened again, its result still shows a question that may have been answered.
    try {
      if (!card.html) show((await askOrRepeat("show")).html);
      else if (card.waits) await inTurn(async () => show((await ask("show")).html));
    } catch (error) {
      if (!card.html) showError(error.text || "This card could not be loaded.");
    }
  }

  // The person

  async function demand(method, params) {
    if ((await host.request(method, params))?.isError) throw new Error(`The host refused ${method}.`);
  }

  const asContent = (text) => [{ type: "text", text }];
  const say = (text) => demand("ui/message", { role: "user", content: asContent(text) });

  /** Tell the model. Data goes in the person's message only if the host has no other way. */
  async function tell({ message, data, isAnswer }) {
    const update = () => demand("ui/update-model-context", { content: asContent(data) }).then(() => true, () => false);
    const isKnown = !data || (capabilities.updateModelContext && (await update()));
    if (message) await say(isKnown || isAnswer ? message : `${message}\n\n${data}`);
  }

  function remember({ html, waits }) {
    if (capabilities.viewState) demand("ui/set-view-state", { state: { card: { key, html, waits } } }).catch(() => {});
  }

  async function fire(name, element, { payload, value, values }) {
    if (typeof payload?.prompt === "string" && !settings.asks) {
      await say(payload.prompt);
      return fable.succeed(element);
    }
    const isDecision = name === "approve" || name === "deny";
    if (isDecision && !element.isConnected) return; // A second press has waited behind a slow run.
    const card = await askOrRepeat("fire", { fired: { name, payload, value, values } });
    // A decision has taken effect whatever the host does next. An answer has not, until it is sent.
    if (isDecision) show(card.html);
    await tell(card).catch((error) => {
      if (!isDecision) throw error;
      notice.textContent = "The assistant has not been told of this. Tell it in your next message.";
    });
    if (name === "onQuery" || name === "onRowAction") shown = null; // The card waits for a new one.
    show(card.html);
    fable.succeed(element);
    if (isDecision || card.isAnswer) remember(card);
    if (card.isAnswer) await ask("delivered").catch(() => {});
  }

  let queue = Promise.resolve();

  /** Requests take turns, so that a slow answer cannot replace a later one. */
  function inTurn(job) {
    const turn = queue.then(job);
    queue = turn.catch(() => {});
    return turn;
  }

  for (const name of settings.handlers) {
    document.addEventListener(`fable:${name}`, ({ target, detail }) => {
      inTurn(() => fire(name, target, detail)).catch((error) => fable.fail(target, error.text));
    });
  }

  function attempt(job, failure) {
    notice.textContent = "";
    job().catch(() => (notice.textContent = failure));
  }

  async function open(url) {
    if (!/^(https?|mailto|tel):/i.test(url)) throw new Error("Only the web, mail and calls are opened.");
    await demand("ui/open-link", { url });
  }

  async function download(name, blob) {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType: blob.type || "application/octet-stream" };
    try {
      resource.text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      resource.blob = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    }
    await demand("ui/download-file", { contents: [{ type: "resource", resource }] });
  }

  fableSandbox({
    open: (url) => attempt(() => open(url), "The link was not opened."),
    download: (name, blob) => attempt(() => download(name, blob), "The file was not saved."),
  });

  // Starting

  await fableModules.start();
  followHost({ theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light" });
  show(settings.loading);
  const host = fableBridge(parent, {
    "ui/notifications/tool-input-partial": takeInput,
    "ui/notifications/tool-input": start,
    "ui/notifications/tool-result": takeResult,
    "ui/notifications/tool-cancelled": stop,
    "ui/notifications/host-context-changed": followHost,
    "ui/resource-teardown": () => queue.then(() => ({})),
    ping: () => ({}),
  });
  const { hostCapabilities = {}, hostContext = {} } = await host.request("ui/initialize", {
    appInfo: { name: "fable-gallery", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"] },
    protocolVersion: fableBridge.protocolVersion,
  });
  [capabilities, saved] = [hostCapabilities, hostContext.viewState?.card];
  followHost(hostContext);
  host.notify("ui/notifications/initialized");
  new ResizeObserver(reportSize).observe(document.body);
  new MutationObserver(reportSize).observe(document.body, { subtree: true, childList: true, attributes: true });
})();
