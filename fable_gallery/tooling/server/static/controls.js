// Draws the controls that the server describes, and says what each one changes.
(() => {
  const { make } = fableGallery;

  /** A long id would lose digits as a JavaScript number. */
  const parse = (text) =>
    JSON.parse(text, (key, value, found) =>
      /^-?\d{16,}$/.test(found?.source) ? JSON.rawJSON(found.source) : value,
    );

  function select(labels, onChoice) {
    const element = make("select", {}, ...labels.map((label) => new Option(label)));
    element.oninput = () => onChoice(element.selectedIndex);
    return element;
  }

  function field({ kind, choices, hint, limits, isOptional, isLong }, set) {
    if (kind === "choice") {
      const labels = [hint ? `Default: ${hint}` : "Not set", ...choices.map(([label]) => label)];
      const element = select(labels, (at) => set(choices[at - 1]?.[1]));
      element.options[0].hidden = !isOptional;
      return element;
    }
    const input = make(isLong ? "textarea" : "input", { placeholder: hint });
    if (kind === "number") Object.assign(input, { type: "number" }, limits);
    input.oninput = () => {
      const text = input.value;
      const isJson = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false|null)$/.test(text);
      if (text === "" && isOptional) set(undefined);
      else if (kind !== "text" && isJson) set(parse(text));
      else set(kind !== "number" ? text : text === "" ? null : input.valueAsNumber);
    };
    return input;
  }

  function row(control, id, change) {
    const { path, kind, about, hint, isOptional, first, added, others } = control;
    const [name, step] = [path.join(" "), path.at(-1)];
    const isItem = typeof step === "number";
    const set = (value) => change(path, value);
    const button = (text, onclick, label = text) =>
      make("button", { type: "button", onclick, ariaLabel: `${label}: ${name}` }, text);
    // The row outlives a redraw, so what it offers is read from the latest description.
    const element = make("div", { className: `fg-control fg-${kind}-control`, control });
    const inputs = [];
    if (kind !== "group") inputs.push(field(control, set));
    if (others?.length) {
      const labels = [hint || "Not set", ...others.map(([label]) => label)];
      inputs.push(select(labels, (at) => at && set(element.control.others[at - 1][1])));
    }
    for (const input of inputs) Object.assign(input, { id, ariaLabel: name });
    if (first !== undefined) inputs.push(button("Add", () => set(first)));
    if (added) {
      inputs.push(button("Add an item", () => change([...path, added[0]], element.control.added[1])));
    }
    if (isItem || (isOptional && kind === "group" && first === undefined)) {
      inputs.push(button("×", () => set(undefined), "Remove"));
    }
    const label = make("label", { htmlFor: id, title: about }, isItem ? `#${step + 1}` : step);
    label.style.setProperty("--fg-depth", Math.max(path.length - 2, 0));
    element.append(label, make("div", {}, ...inputs), make("p", { id: `${id}-error` }));
    element.dataset.path = name;
    return element;
  }

  function update(element, control) {
    const { kind, text, choices, error } = (element.control = control);
    const note = Object.assign(element.querySelector("p"), { textContent: error ?? "" });
    if (kind === "group") return;
    const input = element.querySelector("input, select, textarea");
    input.ariaInvalid = Boolean(error);
    input.setAttribute("aria-describedby", note.id);
    if (input === document.activeElement) return;
    if (kind === "choice") input.selectedIndex = choices.findIndex(([label]) => label === text) + 1;
    else input.value = text;
  }

  /** Rows are made again only when the payload changes shape, so that typing keeps its caret. */
  function showControls(list, controls, more, change) {
    const outline = controls.map((c) => [c.path, c.kind, c.hint, c.first, c.added?.[0]]);
    const shape = JSON.stringify([outline, more]);
    if (shape !== list.shape) {
      const focused = document.activeElement.closest(".fg-control")?.dataset.path;
      const rows = controls.map((control, at) => row(control, `fg-control-${at}`, change));
      list.replaceChildren(...rows);
      if (more) list.append(make("p", { className: "fg-nothing" }, `${more} more are in the JSON.`));
      rows.find((each) => each.dataset.path === focused)?.querySelector("div > div > *")?.focus();
    }
    list.shape = shape;
    controls.forEach((control, at) => update(list.children[at], control));
  }

  Object.assign(fableGallery, { parse, showControls });
})();
