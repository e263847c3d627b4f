// Code blocks: colours, added when a block first comes into view, and the Copy button.
// Colouring here keeps builds fast and pages small. The classes are Pygments', which Material styles.
(() => {
  const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
  const NUMBER = /-?\b\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?/;
  const words = (list) => new RegExp(`\\b(?:${list.replaceAll(" ", "|")})\\b`);
  const markup = {
    c: /<!--[^]*?-->|\{#[^]*?#\}/,
    cp: /\{\{[^]*?\}\}|\{%[^]*?%\}/,
    nt: /<\/?[a-zA-Z][\w:-]*|\/?>/,
    na: /[\w:-]+(?==["'])/,
    s: /(?<==)"[^"{]*"/,
  };
  const GRAMMARS = {
    json: { nt: /"(?:[^"\\]|\\.)*"(?=:)/, s: STRING, m: NUMBER, kc: words("true false null") },
    py: {
      c: /#.*/,
      sd: /"""[^]*?"""/,
      s: STRING,
      m: NUMBER,
      k: words(
        "False None True and as async await class def elif else except for from if import in is " +
          "lambda not or raise return try while with yield",
      ),
    },
    js: {
      c: /\/\/.*|\/\*[^]*?\*\//,
      s: STRING,
      sb: /`[^`]*`/,
      m: NUMBER,
      k: words("async await class const else export for from function if import let new of return"),
    },
    css: { c: /\/\*[^]*?\*\//, s: STRING, k: /[\w-]+(?=: )/, nc: /[.@][a-zA-Z][\w-]*/, m: NUMBER },
    html: markup,
    jinja: markup,
  };
  const LONGEST = 200_000;

  function colour(block) {
    const grammar = GRAMMARS[block.dataset.language];
    const text = block.textContent;
    if (!grammar || text.length > LONGEST) return;
    const groups = Object.entries(grammar).map(([name, { source }]) => `(?<${name}>${source})`);
    const coloured = document.createDocumentFragment();
    let done = 0;
    for (const match of text.matchAll(new RegExp(groups.join("|"), "g"))) {
      const className = Object.keys(match.groups).find((name) => match.groups[name]);
      const token = Object.assign(document.createElement("span"), { className });
      token.textContent = match[0];
      coloured.append(text.slice(done, match.index), token);
      done = match.index + match[0].length;
    }
    block.replaceChildren(coloured, text.slice(done));
  }

  globalThis.fableGallery = { colour };

  const shown = new IntersectionObserver(
    (changes) => {
      for (const { target } of changes.filter((change) => change.isIntersecting)) {
        shown.unobserve(target);
        colour(target);
      }
    },
    { rootMargin: "5000px" },
  );

  document$.subscribe(() => {
    shown.disconnect();
    for (const fenced of document.querySelectorAll(".fg pre > code[class^=language-]")) {
      const language = fenced.className.replace("language-", "");
      fenced.dataset.language = { python: "py", javascript: "js" }[language] ?? language;
      fenced.parentElement.classList.add("highlight");
    }
    for (const block of document.querySelectorAll(".fg [data-language]")) shown.observe(block);
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.matches(".fg [data-copy]")) return;
    const block = target.closest(".fg-code").querySelector("pre");
    try {
      await navigator.clipboard.writeText(block.textContent);
      target.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard.
      getSelection().selectAllChildren(block);
      target.textContent = "Selected";
    }
    setTimeout(() => (target.textContent = "Copy"), 2000);
  });
})();
