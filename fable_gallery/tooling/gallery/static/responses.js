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
