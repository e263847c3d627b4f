// Runs ahead of Material's search worker, and puts first the pages that have the query as a phrase.
// Material weighs each word alone, and a word that begins a title a thousand times more.
(() => {
  const BLOCK_END = /<\/(?:p|li|pre)>/g;
  const ENTITY = /&(?:#\w+|\w+);/g;
  const APART = "[^\\p{L}\\p{N}]*";
  const LEAD = 80;
  let [pages, query] = [[], ""];

  // An entity becomes as many spaces, so that a place in `words` is the same place in `shown`.
  function readable(html = "") {
    const shown = html.replace(/\s+/g, " ").replace(BLOCK_END, "\n").replace(/<[^>]*>/g, "");
    return { shown, words: shown.replace(ENTITY, (entity) => " ".repeat(entity.length)) };
  }

  function marked({ shown }, { index, 0: { length } }) {
    const [before, after] = [shown.slice(0, index).split("\n").at(-1), shown.slice(index + length).split("\n")[0]];
    const lead = before.length > LEAD ? before.slice(-LEAD).replace(/^\S*/, "…") : before;
    return `${lead}<mark>${shown.slice(index, index + length)}</mark>${after}`;
  }

  /** The pages with these words in a row, however they are joined: `initial_sort` is `initialSort`. */
  function* withPhrase(words) {
    const phrase = words.join(APART);
    const [within, whole] = [`(?<![\\p{L}\\p{N}])${phrase}`, `^${APART}${phrase}${APART}$`].map((source) => new RegExp(source, "iu"));
    for (const page of pages) {
      const { doc } = page;
      const [title, text] = (page.read ??= [doc.title, doc.text].map(readable));
      const [inTitle, inText] = [within.exec(title.words), within.exec(text.words)];
      if (!inTitle && !inText) continue;
      const rank = whole.test(title.words) ? 3 : words.length === 1 ? 0 : inTitle ? 2 : 1;
      const excerpt = inText ? `<p>${marked(text, inText)}</p>` : doc.text.split(/(?<=<\/p>)/)[0];
      yield [rank, { ...doc, title: inTitle ? marked(title, inTitle) : doc.title, text: excerpt, terms: {} }];
    }
  }

  function ranked(groups) {
    const words = query.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{N}]+/gu);
    // These are Material's operators, such as `-word` and `title:word`.
    if (!words || /(^|\s)([+-]\p{L}|(title|text|tags):\S)/u.test(query)) return groups;
    // After a phrase come the pages that have the most of its words.
    const step = (groups[0]?.[0].score ?? 0) + 1;
    const byWords = (item) => ({ ...item, score: item.score + step * Object.values(item.terms).filter(Boolean).length });
    const found = new Map(groups.flat().map((item) => [item.location, byWords(item)]));
    for (const [rank, item] of withPhrase(words)) {
      const score = found.get(item.location)?.score ?? 0;
      if (rank || !score) found.set(item.location, { ...item, score: score + rank * step * (query.length + 1) });
    }
    const items = [...found.values()].sort((a, b) => b.score - a.score);
    // Material draws the sections of a page under the page's own entry.
    return Array.from(Map.groupBy(items, ({ location }) => location.split("#")[0]), ([location, group]) =>
      found.has(location) ? group : [...group, { ...pages.find(({ doc }) => doc.location === location).doc, text: "", score: 0, terms: {} }],
    );
  }

  const [SETUP, QUERY, RESULT] = [0, 2, 3];
  addEventListener("message", ({ data: { type, data } }) => {
    if (type === SETUP) pages = data.docs.map((doc) => ({ doc }));
    if (type === QUERY) query = data;
  });
  const post = postMessage;
  self.postMessage = (message, ...rest) => {
    if (message.type === RESULT) message.data.items = ranked(message.data.items);
    post(message, ...rest);
  };
})();
