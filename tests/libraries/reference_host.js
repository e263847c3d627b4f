// A chat with one card, on the reference host. `callTool` is the test's MCP client.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";
const CAPABILITIES = { serverTools: {}, openLinks: {}, downloadFile: {}, message: { text: {} }, updateModelContext: { text: {} } };

globalThis.load = async ({ html, theme, viewState }) => {
  await globalThis.bridge?.close();
  Object.assign(globalThis, { heard: [], refuses: false, state: null });
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", allow: "clipboard-write *" });
  frame.style = "display: block; width: 100%; height: 40px; border: 0";
  document.documentElement.style.colorScheme = theme;
  document.body.replaceChildren(frame);

  const capabilities = { ...CAPABILITIES, viewState: { maxBytes: 100_000 } };
  const bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext: { theme, viewState } });
  const hear = (kind) => async (params) => (refuses ? { isError: true } : (heard.push([kind, params]), {}));
  Object.assign(bridge, {
    oncalltool: (params) => callTool(params.name, params.arguments),
    onmessage: hear("message"),
    onopenlink: hear("link"),
    ondownloadfile: hear("download"),
    onupdatemodelcontext: hear("context"),
    onsetviewstate: async (params) => ((state = params.state), {}),
    onsizechange: ({ height }) => (frame.style.height = `${height}px`),
  });
  const started = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await started;
  globalThis.bridge = bridge;
};
