// The host of an MCP App: an element that sandboxes the app's page and speaks the protocol to it.
(() => {
  const TAG = "fable-mcp-app";
  if (customElements.get(TAG)) return;
  const FRAME = new URL("mcp-frame.html", document.currentScript.src);
  const SANDBOX = "allow-scripts allow-forms";
  const [FIRST_HEIGHT, MAX_HEIGHT] = [320, 6000];
  const HANDLERS = {
    "ui/message": "onMessage",
    "ui/open-link": "onOpenLink",
    "ui/download-file": "onDownloadFile",
    "ui/update-model-context": "onUpdateModelContext",
  };
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

  const pages = new Map();
  /** A chat may have many cards of one app, whose page is large. */
  function pageAt(address) {
    async function load() {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`${response.status} for ${address}`);
      return response.text();
    }
    if (!pages.has(address)) pages.set(address, load()).get(address).catch(() => pages.delete(address));
    return pages.get(address);
  }

  class McpApp extends HTMLElement {
    #frame;
    #bridge;
    #context;
    #stop;
    #result;
    /** The notifications that the app has had. It is null until the app is ready for them. */
    #sent = null;

    /** A promise that the app's page has loaded, or never will. */
    loaded;

    /** A promise of the call's own `CallToolResult`. */
    get result() {
      return this.#result.promise;
    }

    get #notifications() {
      return JSON.parse(this.dataset.notifications);
    }

    get #call() {
      return this.closest("[data-fable-view]").dataset;
    }

    connectedCallback() {
      const { promise, resolve: onLoad } = Promise.withResolvers();
      [this.loaded, this.#sent, this.#result] = [promise, null, Promise.withResolvers()];
      this.#frame = Object.assign(document.createElement("iframe"), {
        src: FRAME,
        sandbox: SANDBOX,
        allow: this.dataset.allow ?? "",
        title: this.#call.fableTool,
      });
      this.#frame.style.cssText = `display: block; width: 100%; height: ${FIRST_HEIGHT}px; border: 0`;
      const border = "border: 1px solid var(--fable-border); border-radius: var(--fable-radius-card)";
      this.style.cssText = `display: block; overflow: hidden; ${this.dataset.border ? border : ""}`;
      const status = Object.assign(document.createElement("p"), { role: "alert" });
      status.toggleAttribute("data-fable-status");
      status.style.cssText = "margin: 0; font-family: var(--fable-font)";
      this.replaceChildren(this.#frame, status);
      const bridge = (this.#bridge = fableBridge(this.#frame.contentWindow, this.#methods(onLoad)));

      const { page, policy, allow = "" } = this.dataset;
      const opened = new Promise((resolve) => (this.#frame.onload = resolve));
      Promise.all([pageAt(page), opened]).then(
        ([html]) => bridge.notify("ui/notifications/sandbox-resource-ready", { html, policy, allow, sandbox: SANDBOX, title: this.#frame.title }),
        (error) => {
          this.#frame.remove();
          fable.fail(this, `The app could not be loaded. ${location.protocol === "file:" ? "It needs the site to be served." : ""}`);
          reportError(error);
          onLoad();
        },
      );

      const follow = () => this.#followPage();
      const observers = [new ResizeObserver(follow), new MutationObserver(follow)];
      observers[0].observe(this);
      for (let outer = this.parentElement; outer; outer = outer.parentElement) observers[1].observe(outer, { attributes: true });
      prefersDark.addEventListener("change", follow);
      this.#stop = () => {
        observers.forEach((observer) => observer.disconnect());
        prefersDark.removeEventListener("change", follow);
        bridge.close();
        onLoad();
      };
    }

    disconnectedCallback() {
      this.#stop();
    }

    /** Take on a later moment of the same call, so that a stream does not load the app again and again. */
    advanceTo(later) {
      const [now, next] = [this.#notifications, JSON.parse(later.dataset.notifications)];
      const isSameApp = ["page", "policy", "allow", "border"].every((key) => this.dataset[key] === later.dataset[key]);
      const standing = Object.keys(now).filter((name) => name !== "tool-input-partial");
      if (!isSameApp || !standing.every((name) => isSame(now[name], next[name]))) return false;
      this.dataset.notifications = later.dataset.notifications;
      this.inert = later.inert;
      this.#send();
      return true;
    }

    #send() {
      if (!this.#sent) return;
      for (const [name, params] of Object.entries(this.#notifications)) {
        if (!isSame(this.#sent[name], params)) this.#bridge.notify(`ui/notifications/${name}`, params);
        if (name === "tool-result") this.#result.resolve(params);
        this.#sent[name] = params;
      }
    }

    #hostContext() {
      const schemes = getComputedStyle(this).colorScheme;
      const isDark = schemes.includes("dark") && (!schemes.includes("light") || prefersDark.matches);
      return {
        theme: isDark ? "dark" : "light",
        locale: this.closest("[lang]")?.lang || navigator.language,
        timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        platform: "web",
        displayMode: "inline",
        availableDisplayModes: ["inline"],
        containerDimensions: { width: this.clientWidth, maxHeight: MAX_HEIGHT },
      };
    }

    #followPage() {
      const context = this.#hostContext();
      // The app's `prefers-color-scheme` is that of its frame.
      this.#frame.style.colorScheme = context.theme;
      if (!this.#sent) return;
      const changes = Object.entries(context).filter(([key, value]) => !isSame(value, this.#context?.[key]));
      this.#context = context;
      if (changes.length) this.#bridge.notify("ui/notifications/host-context-changed", Object.fromEntries(changes));
    }

    /** Fire a handler, and give what a listener has passed to `respond`, if one has. */
    #ask(handler, params) {
      const { _meta, ...payload } = params;
      let answer;
      fable.fire(this, handler, payload, { respond: (given) => void (answer = given) });
      return answer;
    }

    #callTool(params) {
      const answer = this.#ask("onCallTool", params);
      if (answer) return answer;
      // Some apps ignore the result that they are sent, and ask for it.
      const asked = this.#notifications["tool-input"]?.arguments;
      if (params.name === this.#call.fableTool && (this.inert || isSame(params.arguments ?? {}, asked))) return this.result;
      throw new Error(`Nothing answers a call of ${params.name}.`);
    }

    #methods(onLoad) {
      const reported = Object.entries(HANDLERS).map(([method, name]) => [method, (params) => this.#ask(name, params)]);
      return {
        ...Object.fromEntries(reported),
        "tools/call": (params) => this.#callTool(params),
        "ui/initialize": () => ({
          protocolVersion: fableBridge.protocolVersion,
          hostInfo: { name: "fable-gallery", version: "1" },
          hostCapabilities: { openLinks: {}, downloadFile: {}, serverTools: {}, logging: {}, message: { text: {} }, updateModelContext: { text: {} } },
          hostContext: (this.#context = this.#hostContext()),
        }),
        "ui/notifications/initialized": () => {
          this.#sent = {};
          this.#followPage();
          this.#send();
        },
        "ui/notifications/size-changed": ({ height }) => {
          if (height > 0) this.#frame.style.height = `${Math.min(Math.ceil(height), MAX_HEIGHT)}px`;
        },
        "ui/request-display-mode": () => ({ mode: "inline" }),
        ping() {},
        "fable/loaded": () => onLoad(),
        "fable/error": ({ message }) => fable.fire(this, "onError", { message: String(message) }),
      };
    }
  }
  customElements.define(TAG, McpApp);
})();
