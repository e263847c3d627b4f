// JSON-RPC over `postMessage`, which an MCP App and its host both speak.

/**
 * Talk to the window `peer`: a view's `parent`, or a frame's `contentWindow`.
 *
 * `methods` has a function of the params for each request or notification that this side takes.
 * What it returns or resolves to is the result. What it throws is the error, with its `code`.
 */
globalThis.fableBridge ??= Object.assign(
  (peer, methods) => {
    const [NO_SUCH_METHOD, INTERNAL_ERROR] = [-32601, -32603];
    const waiting = new Map();
    let lastId = 0;

    // A sandboxed frame has no origin to name, so each side knows the other by its window.
    const send = (message) => peer.postMessage({ jsonrpc: "2.0", ...message }, "*");

    async function answer({ id, method, params }) {
      const isRequest = id !== undefined;
      if (!Object.hasOwn(methods, method)) {
        if (isRequest) send({ id, error: { code: NO_SUCH_METHOD, message: `Method not found: ${method}` } });
        return;
      }
      try {
        const result = await methods[method](params ?? {});
        if (isRequest) send({ id, result: result ?? {} });
      } catch (error) {
        const code = Number.isInteger(error?.code) ? error.code : INTERNAL_ERROR;
        if (isRequest) send({ id, error: { code, message: String(error?.message ?? error) } });
        else reportError(error);
      }
    }

    function hear({ source, data }) {
      if (source !== peer || data?.jsonrpc !== "2.0") return;
      if (typeof data.method === "string") return answer(data);
      const asked = waiting.get(data.id);
      waiting.delete(data.id);
      if (data.error) asked?.reject(Object.assign(new Error(data.error.message), { code: data.error.code }));
      else asked?.resolve(data.result);
    }
    addEventListener("message", hear);

    return {
      notify: (method, params = {}) => send({ method, params }),
      request: (method, params = {}) =>
        new Promise((resolve, reject) => {
          waiting.set(++lastId, { resolve, reject });
          send({ id: lastId, method, params });
        }),
      close() {
        removeEventListener("message", hear);
        for (const { reject } of waiting.values()) reject(new Error("The connection was closed."));
        waiting.clear();
      },
    };
  },
  { protocolVersion: "2026-01-26" },
);
