// Gives a card's requests the canned answers of its sample and of the settings. The first match wins.
(() => {
  const TYPES = { json: "application/json", html: "text/html", text: "text/plain" };
  const canned = JSON.parse(document.currentScript.dataset.responses);

  function fits(pattern, text) {
    const pieces = pattern.split("*").map((piece) => piece.replace(/\W/g, "\\$&"));
    return new RegExp(`^${pieces.join(".*")}$`).test(text);
  }

  function answerTo(method, address) {
    const url = new URL(address, location.href);
    const path = (url.origin === location.origin ? "" : url.origin) + url.pathname;
    const found = canned.find(([pattern]) => {
      const asked = `${method.toUpperCase()} ${path}${pattern.includes("?") ? url.search : ""}`;
      return fits(pattern, asked) || fits(encodeURI(pattern).replace("%20", " "), asked);
    });
    if (!found) return null;
    const { status = 200, ...bodies } = found[1];
    const [kind, body] = Object.entries(bodies)[0] ?? ["text", ""];
    const type = `${TYPES[kind]};charset=utf-8`;
    return { status, type, text: kind === "json" ? JSON.stringify(body) : body };
  }

  // An MCP App asks its host in place of a server. Its own tool is answered from the sample.
  addEventListener("fable:onCallTool", ({ target, detail: { payload, toolName, respond } }) => {
    const [, response] = canned.find(([pattern]) => fits(pattern, `tools/call ${payload?.name}`)) ?? [];
    if (response) respond?.(toolResult(response));
    else if (payload?.name === toolName) respond?.(target.result);
  });

  function toolResult({ status = 200, json, text, html }) {
    if (Array.isArray(json?.content) && json.content.every((block) => block?.type)) return json;
    const result = { content: [{ type: "text", text: text ?? html ?? JSON.stringify(json) ?? "" }] };
    return { ...result, ...(json?.constructor === Object && { structuredContent: json }), ...(status >= 400 && { isError: true }) };
  }

  // What an app throws may leave no trace in its frame. The first error is the cause of the rest.
  addEventListener("fable:onError", ({ target, detail }) => {
    if (target.matches("fable-mcp-app:not(:has(.fable-problem))")) fable.fail(target, `The app has an error: ${detail.payload.message}`);
  });

  const realFetch = fetch;
  self.fetch = async (resource, options) => {
    const answer = answerTo(options?.method ?? resource.method ?? "GET", resource.url ?? resource);
    if (!answer) return realFetch(resource, options);
    const { status, type, text } = answer;
    return new Response(text || null, { status, headers: { "Content-Type": type } });
  };

  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address, ...rest) {
    const answer = answerTo(method, address);
    delete this.status;
    if (!answer) return open.call(this, method, address, ...rest);
    Object.defineProperty(this, "status", { value: answer.status, configurable: true });
    return open.call(this, "GET", URL.createObjectURL(new Blob([answer.text], answer)), ...rest);
  };
})();
