// Links the ES modules that modules.py has turned into classic scripts.
globalThis.fableModules = (() => {
  const ROOT = "ui://files/";
  const modules = new Map();

  function find(specifier, from = ROOT) {
    const module = modules.get(new URL(specifier, from).href);
    if (!module) throw new TypeError(`The module ${specifier} is not in this page.`);
    return module;
  }

  const forward = (target, name, get) => Object.defineProperty(target, name, { get, enumerable: true, configurable: true });

  /** Run a module once. One that is among its own `importers` is in a cycle, and is not waited for. */
  async function load(module, importers = []) {
    if (!importers.includes(module)) await (module.done ??= Promise.resolve().then(() => run(module, importers)));
    return module.exports;
  }

  function run(module, importers) {
    const { url, exports, factory } = module;
    const imported = Object.create(null);
    async function link(own, statements) {
      for (const [name, get] of Object.entries(own)) forward(exports, name, get);
      for (const [verb, specifier, names] of statements) {
        const other = find(specifier, url);
        for (const [name, there] of Object.entries(names)) {
          const get = () => (there === "*" ? other.exports : other.exports[there]);
          if (name !== "*") forward(verb === "import" ? imported : exports, name, get);
        }
        await load(other, [...importers, module]);
        for (const name of "*" in names ? Object.keys(other.exports) : []) {
          if (name !== "default" && !(name in exports)) forward(exports, name, () => other.exports[name]);
        }
      }
    }
    return factory({ imported, link, meta: { url }, import: async (specifier) => load(find(specifier, url)) })();
  }

  let queue = Promise.resolve();
  return {
    define(address, factory) {
      const url = new URL(address, ROOT).href;
      modules.set(url, { url, factory, exports: Object.create(null) });
    },
    /** Run modules in turn, after those that were started before. */
    start(...addresses) {
      for (const address of addresses) queue = queue.then(() => load(find(address))).then(() => {}, reportError);
      return queue;
    },
  };
})();
