// Draws the controls that the server describes, and says what each one changes, as JSON text.
(() => {
  const { make } = fableGallery;
  const LITERAL = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|true|false|null)$/;
  const FIELDS = "input, textarea, select";
  let rowsMade = 0;

  function select(unset, labels, onChoice) {
    const element = make("select", {}, ...[unset, ...labels].map((label) => new Option(label)));
    element.oninput = () => onChoice(element.selectedIndex - 1);
    return element;
  }

  function typed(input, { kind, isOptional }) {
    const { value, saved } = input;
    if (value === "" && isOptional) return undefined;
    // Text that only looks like a number, such as a price of "12.50", stays text.
    const isText = kind === "text" || (kind === "any" && saved.json !== saved.text && LITERAL.test(saved.text));
    if (!isText && LITERAL.test(value)) return value;
    if (kind === "number") return JSON.stringify(input.valueAsNumber);
    // A field gives every line break as a line feed.
    const breaks = saved.text.match(/\r\n?|\n/g) ?? ["\n"];
    let at = 0;
    return JSON.stringify(value.replaceAll("\n", () => breaks[at++] ?? breaks[0]));
  }

  function field(form, set) {
    const { kind, choices, hint, limits, isOptional } = form;
    if (kind === "choice") {
      const labels = choices.map(([label]) => label);
      const element = select(hint ? `Default: ${hint}` : "Not set", labels, (at) => set(choices[at]?.[1]));
      element.options[0].hidden = !isOptional;
      return element;
    }
    // An `input` would drop the line breaks of a text.
    const input = kind === "number" ? make("input", { type: "number", ...limits }) : make("textarea", { rows: 1 });
    return Object.assign(input, { placeholder: hint, oninput: () => set(typed(input, form)) });
  }

  function row({ path, form }, change, reshape) {
    const { kind, about, members, adding, isRemovable } = form;
    const [id, name, step] = [`fg-control-${rowsMade++}`, path.join(" "), path.at(-1)];
    const button = (text, onclick, label = text) =>
      make("button", { type: "button", onclick, ariaLabel: `${label}: ${name}` }, text);
    const element = make("div", { className: `fg-control fg-${kind}-control` });
    const parts = {};
    if (kind !== "group") {
      parts.field = field(form, (json) => change(path, json, parts.field));
      Object.assign(parts.field, { id, ariaLabel: name }).setAttribute("aria-describedby", `${id}-error`);
    }
    if (members) {
      const choose = (at) => reshape(path, element.control.asMembers[at], () => partAt(path, "members"));
      parts.members = select("Not set", members, choose);
      parts.members.options[0].hidden = true;
      Object.assign(parts.members, parts.field ? { ariaLabel: `Type: ${name}` } : { id, ariaLabel: name });
    }
    if (adding) {
      parts.add = button(adding, () => {
        const [place, json] = element.control.added;
        reshape(place, json, () => firstFieldIn(place) ?? partAt(path, "add") ?? partAt(place, "remove"));
      });
    }
    if (isRemovable) {
      const holder = path.slice(0, -1);
      const next = () => partAt(path, "remove") ?? partAt(path, "add") ?? partAt([...holder, step - 1], "remove") ?? partAt(holder, "add");
      parts.remove = button("×", () => reshape(path, undefined, next), "Remove");
    }
    const label = make("label", { htmlFor: id, title: about }, typeof step === "number" ? `#${step + 1}` : step);
    label.style.setProperty("--fg-depth", Math.max(path.length - 2, 0));
    element.append(label, make("div", {}, ...Object.values(parts)), make("p", { id: `${id}-error` }));
    return Object.assign(element, { parts });
  }

  const rowsIn = (path) =>
    [...document.querySelectorAll(".fg-control")].filter(({ control }) => path.every((step, at) => control.path[at] === step));
  const partAt = (path, part) => rowsIn(path)[0]?.parts[part];
  const firstFieldIn = (path) => rowsIn(path).map((each) => each.querySelector(FIELDS)).find(Boolean);

  function update(element, control, typing) {
    const { form, text, json, member, error } = (element.control = control);
    const { field, members } = element.parts;
    element.lastChild.textContent = error ?? "";
    if (members) members.selectedIndex = (member ?? -1) + 1;
    if (!field) return;
    field.ariaInvalid = Boolean(error);
    if (field === typing) return;
    field.saved = { text, json };
    if (form.kind === "choice") field.selectedIndex = form.choices.findIndex(([, each]) => each === json) + 1;
    else if (field.value !== text) field.value = text;
  }

  /** Fills a fieldset with controls, which call `onEdit` with a path and its JSON, or with none to remove it. */
  function controlsIn(list, onEdit) {
    let [rows, typing, toFocus] = [new Map(), null, null];

    function change(path, json, field) {
      typing = field;
      onEdit(path, json);
    }

    /** The rows name places that have moved, so they take no edit until they are shown again. */
    function hold() {
      [list.disabled, typing] = [true, null];
    }

    function reshape(path, json, next) {
      toFocus = next;
      hold();
      onEdit(path, json);
    }

    /** A row is kept for as long as its form is the same, so that typing keeps its caret. */
    function show(controls, more) {
      const focused = [...rows.values()].find((each) => each.contains(document.activeElement));
      const earlier = rows;
      rows = new Map();
      for (const control of controls) {
        const key = JSON.stringify([control.path, control.form]);
        rows.set(key, earlier.get(key) ?? row(control, change, reshape));
        update(rows.get(key), control, typing);
      }
      const wanted = [...rows.values()];
      if (more) wanted.push(make("p", { className: "fg-nothing" }, `${more} more are in the JSON.`));
      for (const old of [...list.children]) if (!wanted.includes(old)) old.remove();
      wanted.forEach((each, at) => list.children[at] === each || list.insertBefore(each, list.children[at] ?? null));
      list.disabled = false;
      const hasLeft = document.activeElement !== document.body && !list.contains(document.activeElement);
      if (toFocus && !hasLeft) (toFocus() ?? list).focus();
      else if (focused && !focused.isConnected) firstFieldIn(focused.control.path)?.focus();
      toFocus = null;
    }

    return { show, hold };
  }

  Object.assign(fableGallery, { controlsIn });
})();
