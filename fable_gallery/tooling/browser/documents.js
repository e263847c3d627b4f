// Reads a settled page: its elements, their styles, and their styles in states that are not showing.
({ action, properties, toggled, selectors, state: wanted }) => {
  if (action === "leave") return self.fableLeaveState?.();

  const FIELD = "input, select, textarea, button, fieldset, form, option";
  const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
  // Each state, with the elements that can be in it.
  const STATES = {
    "hover|active": "*",
    "focus|focus-visible": FOCUSABLE,
    "focus-within": `${FOCUSABLE}, :has(${FOCUSABLE})`,
    "(user-)?(in)?valid|(dis|en)abled|placeholder-shown|autofill|(in|out-of)-range|read-(only|write)": FIELD,
    "checked|indeterminate": "input, option, progress",
    "open|modal": "details, dialog, select",
    "popover-open": "[popover]",
    visited: "a[href]",
    target: "[id]",
    fullscreen: "video, [allowfullscreen]",
  };
  const TOKEN = /\\.|"(?:\\.|[^"])*"|::?[\w-]+\(?|\[(?:"(?:\\.|[^"])*"|[^\]])*\]|\.(?:\\.|[\w-])+|[^]/g;
  // Each pseudo-element whose style can be read, with the elements that have it.
  const PSEUDO_ELEMENTS = {
    ...Object.fromEntries(["", "::before", "::after", "::selection", "::first-line", "::first-letter"].map((name) => [name, "*"])),
    "::marker": "li, summary",
    "::placeholder": "[placeholder]",
    "::backdrop": "dialog, [popover]",
    "::file-selector-button": "input[type=file]",
    "::details-content": "details",
  };
  const REFERENCES = /^(for|form|list|headers|popovertarget|commandfor|aria-(\w+by|controls|owns|activedescendant|details|errormessage|flowto))$/;

  // Selectors

  const hostsOf = new Map();
  function stateHosts(token, isAnchored) {
    if (token[0] === ":") {
      const named = ([names]) => new RegExp(`^:(${names})$`).test(token);
      if (!hostsOf.has(token)) hostsOf.set(token, Object.entries(STATES).find(named)?.[1]);
      return hostsOf.get(token);
    }
    // An attribute or a class is a state only beside something else that picks the element.
    if (token[0] === ".") return isAnchored && toggled.includes(token.slice(1)) && "*";
    const [, name] = /^\[(open|disabled|hidden|data-state|aria-(?!label|hidden)[a-z]+)[\]=]/.exec(token) ?? [];
    if (name === "open") return STATES["open|modal"];
    return name === "disabled" ? FIELD : name && (isAnchored ? "*" : `[${name}]`);
  }

  /** Give `change` each state in a selector, whether it is under `:not`, and who can be in it. */
  function withStates(selector, change) {
    const isNegated = [false];
    let last = " ";
    return selector.replace(TOKEN, (token) => {
      const hosts = token.length > 1 && stateHosts(token, !/[\s,(>+~]$/.test(last));
      last = token;
      if (token.endsWith("(") && token[0] !== "\\") isNegated.push(isNegated.at(-1) !== (token === ":not("));
      if (token === ")") isNegated.pop();
      return hosts ? change(token, isNegated.at(-1), hosts) : token;
    });
  }

  // `:nth-child(n)` always matches, and weighs as much as the state that it replaces.
  const forced = (selector, state) =>
    withStates(selector, (token, _, hosts) =>
      token in state ? `:nth-child(n):where(${state[token] ? hosts : ":not(*)"})` : token,
    );

  function split(list) {
    const items = [""];
    let depth = 0;
    for (const token of list.match(TOKEN) ?? []) {
      if (token[0] !== "\\") depth += token.endsWith("(") - (token === ")");
      if (token === "," && !depth) items.push("");
      else items[items.length - 1] += token;
    }
    return items.map((item) => item.trim());
  }

  function withoutPseudoElement(selector) {
    const [, subject, pseudo = ""] = /^((?:\\.|"[^"]*"|[^])*?)(::.*|:(?:before|after))?$/.exec(selector);
    return [subject.replace(/(^|[\s>+~])$/, "$1*"), pseudo.replace(/^:(?!:)/, "::")];
  }

  function select(root, selector) {
    const inside = root.host ? selector.replace(/^:host(\(.*?\))?\s*>?/, "") : selector;
    try {
      return inside ? [...root.querySelectorAll(inside)] : [root.host];
    } catch {
      return []; // The selector is another browser's.
    }
  }

  /** The elements that a selector reaches, and the state that they must be in for it. */
  function reach(root, selector) {
    const [on, off] = [{}, {}];
    withStates(selector, (token, isNegated) => ((isNegated ? off : on)[token] = !isNegated));
    const elements = select(root, forced(selector, on));
    if (elements.length || !Object.keys(off).length) return { elements, state: on };
    const state = { ...off, ...on };
    return { elements: select(root, forced(selector, state)), state };
  }

  // Elements

  const roots = [document];
  const elements = [];
  const numbers = new Map();
  const parents = [];
  function collect(element, parent) {
    if (element.matches("head, style, link")) return;
    const number = elements.push(element) - 1;
    numbers.set(element, number);
    parents.push(parent);
    if (element.shadowRoot) roots.push(element.shadowRoot);
    for (const child of childrenOf(element)) if (child.nodeType === 1) collect(child, number);
  }
  const childrenOf = (element) => [
    ...(element.shadowRoot?.childNodes ?? []),
    ...(element instanceof HTMLTemplateElement ? element.content : element).childNodes,
  ];
  collect(document.documentElement, -1);

  if (action === "match") {
    const reaches = (item) => roots.some((root) => reach(root, withoutPseudoElement(item)[0]).elements.length);
    return selectors.filter(reaches);
  }

  // Rules

  const rules = [];
  const mediaLists = [];
  const keyframes = {};
  let isAllRead = true;
  function readSheet(sheet, context) {
    try {
      if (sheet && !sheet.disabled) readRules(sheet.cssRules, underMedia(sheet.media, context));
    } catch {
      isAllRead = false; // It is from another origin.
    }
  }
  function underMedia(list, context) {
    if (!list?.mediaText || list.mediaText === "all") return context;
    mediaLists.push(list);
    return { ...context, media: [...context.media, list.mediaText] };
  }
  function readRules(list, context) {
    for (const rule of list) {
      let inner = underMedia(rule.media, context);
      if (rule instanceof CSSImportRule) readSheet(rule.styleSheet, inner);
      else if (rule instanceof CSSKeyframesRule) {
        keyframes[rule.name] = [...rule.cssRules].map((frame) => frame.cssText).join(" ");
      } else if (!(rule instanceof CSSPageRule)) {
        const own = rule.selectorText ?? rule.start;
        if (own) inner = { ...inner, selectors: nested(split(own), context.selectors) };
        // No script can make these conditions true, so their rules are compared as they are written.
        const [fixed] = /^@(container|supports|starting-style)[^{]*/.exec(rule.cssRules && !own ? rule.cssText : "") ?? [];
        if (fixed && !(rule instanceof CSSSupportsRule && CSS.supports(rule.conditionText))) {
          inner = { ...inner, written: [...inner.written, fixed.trim()] };
        }
        if (rule.selectorText || (rule.style && inner.selectors)) rules.push({ rule, ...inner });
        if (rule.cssRules) readRules(rule.cssRules, inner);
      }
    }
  }
  function nested(items, outer) {
    if (!outer) return items;
    const under = (item, [subject, pseudo]) =>
      (/&|:scope/.test(item) ? item : `& ${item}`).replace(/&|:scope/g, () => `:is(${subject})`) + pseudo;
    return outer.flatMap((parent) => items.map((item) => under(item, withoutPseudoElement(parent))));
  }
  for (const root of roots) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      readSheet(sheet, { root, media: [], written: [] });
    }
  }

  const animations = () => roots.flatMap((root) => root.getAnimations());
  /** Put the whole page in a state, and give the function that undoes that. */
  function enter(state) {
    const undo = [];
    const set = (owner, key, value) => {
      if (owner[key] === value) return;
      undo.push(Reflect.set.bind(null, owner, key, owner[key]));
      owner[key] = value;
    };
    const before = new Set(animations());
    const skipMotion = () => animations().forEach((animation) => before.has(animation) || animation.cancel());
    const tokens = Object.keys(state);
    for (const { rule } of rules) {
      const text = rule.selectorText;
      if (tokens.some((token) => text?.includes(token))) set(rule, "selectorText", forced(text, state));
    }
    for (const list of mediaLists) {
      const condition = `@media ${list.mediaText}`;
      if (condition in state) set(list, "mediaText", state[condition] ? "all" : "not all");
    }
    skipMotion();
    return () => {
      undo.reverse().forEach((step) => step());
      skipMotion();
    };
  }

  if (action === "enter") {
    for (const element of elements.filter((each) => each.matches("details, dialog"))) {
      if (wanted["[open]"] && !element.open) element.open = true;
    }
    self.fableLeaveState = enter(wanted);
    return null;
  }

  // Styles

  const byId = (element, id) => {
    const number = numbers.get(element.getRootNode().getElementById?.(id));
    return number === undefined ? id : `\0${number}\0`;
  };
  const withIds = (element, text) => text.replace(/(?<=#)[\w%-]+/g, (id) => byId(element, id));
  function valuesOf(element, pseudo, names) {
    const values = {};
    const style = pseudo ? getComputedStyle(element, pseudo) : element.computedStyleMap();
    if (/::(before|after)/.test(pseudo) && style.content === "none") return values;
    for (const name of names) {
      let value = pseudo ? style.getPropertyValue(name) : style.getAll(name).join(", ");
      if (name === "animation-name") value = value.replace(/[\w-]+/g, (word) => keyframes[word] ?? word);
      values[name] = value.includes("#") ? withIds(element, value) : value;
    }
    return values;
  }

  const isStandard = (name) => !name.startsWith("--");
  const declared = elements.map((element) => new Set([...(element.style ?? [])].filter(isStandard)));
  const matched = elements.map(() => []);
  const states = new Map();
  /** For one state, the properties to read and those to take as written, by element and pseudo-element. */
  function targetsIn(state) {
    const key = JSON.stringify(Object.entries(state).sort());
    return states.get(key) ?? states.set(key, new Map()).get(key);
  }
  function note(state, number, pseudo, values) {
    const [targets, key] = [targetsIn(state), number + pseudo];
    targets.set(key, { number, pseudo, values: { ...targets.get(key)?.values, ...values } });
  }

  // A custom property that a state sets acts through the properties that read it, at any depth.
  const customSet = [];
  const readers = {};
  rules.forEach(({ rule, root, selectors: items, media, written }, ruleNumber) => {
    for (const item of items) {
      const [subject, pseudo] = withoutPseudoElement(item);
      const found = reach(root, subject);
      const owners = PSEUDO_ELEMENTS[pseudo] ?? (/-(search|inner|outer|slider|calendar|date|input|color|file)/.test(pseudo) ? "input" : "*");
      const reached = found.elements.filter((element) => numbers.has(element) && element.matches(owners));
      if (!reached.length) continue;
      const names = [...rule.style].filter(isStandard);
      for (const [, custom] of rule.style.cssText.matchAll(/var\((--[\w-]+)/g)) {
        (readers[custom] ??= []).push(...rule.style);
      }
      const isOn = Object.fromEntries(media.map((text) => [`@media ${text}`, matchMedia(text).matches]));
      const state = { ...found.state };
      for (const condition of [...written, ...Object.keys(isOn)]) if (!isOn[condition]) state[condition] = true;
      const isWritten = written.length || !(pseudo in PSEUDO_ELEMENTS);
      // A shorthand with `var()` has no longhands to read.
      const asWritten = (name) => rule.style.getPropertyValue(name) || rule.style.cssText;
      const values = Object.fromEntries(names.map((name) => [name, isWritten ? asWritten(name) : null]));
      const flipped = Object.keys(isOn).filter((condition) => isOn[condition]);
      for (const variant of [state, ...flipped.map((condition) => ({ ...state, [condition]: false }))]) {
        const isUsual = !Object.keys(variant).length;
        for (const element of isUsual && !pseudo ? [] : reached) note(variant, numbers.get(element), pseudo, values);
        if (!isUsual && !isWritten && names.length < rule.style.length) customSet.push({ variant, rule, reached });
      }
      for (const element of pseudo ? [] : reached) {
        names.forEach((name) => declared[numbers.get(element)].add(name));
        if (subject.startsWith(":host") || element.matches(subject)) matched[numbers.get(element)].push(ruleNumber);
      }
    }
  });
  for (const { variant, rule, reached } of customSet) {
    const affected = new Set([...rule.style].filter((name) => !isStandard(name)));
    for (const name of affected) readers[name]?.forEach((reader) => affected.add(reader));
    elements.forEach((element, number) => {
      const names = [...declared[number]].filter((name) => affected.has(name));
      if (names.length && reached.some((outer) => outer.contains(element))) {
        note(variant, number, "", Object.fromEntries(names.map((name) => [name, null])));
      }
    });
  }

  const longhands = new Set(declared.flatMap((names) => [...names]));
  for (const name of properties) {
    const { style } = document.createElement("div");
    style.setProperty(name, "inherit");
    for (const longhand of style) longhands.add(longhand);
  }
  const known = [...longhands].filter((name) => isStandard(name) && CSS.supports(name, "inherit"));

  // The rows of a table have the same rules and parents, so their styles are read once.
  const styles = [];
  const styleNumbers = new Map();
  const styleOf = [];
  elements.forEach((element, number) => {
    const attributes = element.getAttributeNames().map((name) => (/^(class|style|type|dir)$/.test(name) ? element.getAttribute(name) : name));
    const key = JSON.stringify([element.tagName, attributes, matched[number], [...declared[number]], styleOf[parents[number]]]);
    if (!styleNumbers.has(key)) {
      styleNumbers.set(key, styles.length);
      styles.push({ declared: isAllRead ? [...declared[number]] : known, values: valuesOf(element, "", known) });
    }
    styleOf.push(styleNumbers.get(key));
  });

  function readTargets(targets) {
    const read = ({ number, pseudo, values }) => {
      const names = Object.keys(values).filter((name) => values[name] === null);
      return names.length ? valuesOf(elements[number], pseudo, names) : {};
    };
    return [...targets.values()].map(read);
  }
  const usual = new Map([...states].map(([key, targets]) => [key, readTargets(targets)]));
  const inStates = [...states].map(([key, targets]) => {
    const leave = enter(Object.fromEntries(JSON.parse(key)));
    const read = readTargets(targets);
    leave();
    const changes = [...targets.values()].flatMap(({ number, pseudo, values }, at) =>
      Object.entries({ ...values, ...read[at] })
        .filter(([name, value]) => value !== null && (key === "[]" || value !== usual.get(key)[at][name]))
        .map(([name, value]) => [number, pseudo, name, value, usual.get(key)[at][name] ?? "unset"]),
    );
    return [JSON.parse(key), changes];
  });

  // Text and attributes

  // A `div` or `span` with no attribute means nothing, so its text counts as its parent's.
  const isPlain = (element) => element.matches("div, span") && !element.hasAttributes() && !element.shadowRoot;
  const textOf = (element) =>
    childrenOf(element)
      .map((child) => {
        if (child.nodeType !== 1) return child.nodeType === 3 ? child.data : "";
        if (!isPlain(child)) return " ";
        return child.localName === "div" ? ` ${textOf(child)} ` : textOf(child);
      })
      .join("");
  const tidy = (text) => text.replace(/[ \t\n\r]+/g, " ").trim();

  function attributesOf(element) {
    const attributes = {};
    for (const { name, value } of element.attributes) {
      if (/^(class|style|id|srcdoc)$/.test(name)) continue;
      const text = name === "value" ? value : tidy(value).replace(/^blob:.*/, "blob:");
      attributes[name] = REFERENCES.test(name) ? text.replace(/\S+/g, (id) => byId(element, id)) : withIds(element, text);
    }
    // A script or a step can change these without an attribute.
    if (element.matches("input, textarea") && element.value !== element.defaultValue) attributes["typed value"] = element.value;
    if (element.matches(":checked")) attributes.selected ??= "";
    if (element.matches("input:indeterminate")) attributes.indeterminate = "";
    if (element.matches(":focus")) attributes.focus = "";
    if (element.validity?.customError) attributes["validation message"] = element.validationMessage;
    return attributes;
  }

  function describe(element, number) {
    const keepsSpace = element.localName === "script" || /^(preserve|break-spaces)$/.test(getComputedStyle(element).whiteSpaceCollapse);
    const text = isPlain(element) ? "" : textOf(element);
    const isSmall = element.childElementCount < 4 && !element.matches("html, body, main, script, select");
    const shown = isSmall ? tidy(element.textContent.slice(0, 400)) : "";
    return {
      tag: element.localName,
      parent: parents[number],
      is_plain: isPlain(element),
      name: element.ariaLabel || element.labels?.[0]?.textContent.trim() || shown || element.getAttribute("name") || "",
      classes: [...element.classList],
      id: element.getAttribute("id") ?? "",
      attributes: attributesOf(element),
      text: keepsSpace && text.trim() ? text : tidy(text),
      style: styleOf[number],
    };
  }

  const fired = self.fableStill?.fired ?? [];
  // One string crosses to Python many times faster than the same objects.
  return JSON.stringify({ address: document.baseURI, elements: elements.map(describe), styles, states: inStates, fired });
}
