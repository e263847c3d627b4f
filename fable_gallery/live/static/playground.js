// The playground: a tab under the preview. The server draws the card and describes the controls.
(() => {
  const PANEL = `
    <div class="fg-playground">
      <div class="fg-controls"></div>
      <figure class="fg-code">
        <figcaption>
          <label for="fg-editor">The sample as JSON</label>
          <span><button type="button" data-reset>Reset</button><button type="button" data-sample>Copy as sample</button></span>
        </figcaption>
        <textarea id="fg-editor" spellcheck="false"></textarea>
      </figure>
    </div>
    <div role="status"></div>`;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  /** The payload with one place set, or removed if the value is undefined. */
  function edited(payload, path, value) {
    const [holder, last] = [path.slice(0, -1).reduce((inner, step) => inner[step], payload), path.at(-1)];
    if (value !== undefined) holder[last] = value;
    else if (Array.isArray(holder)) holder.splice(last, 1);
    else delete holder[last];
    return payload;
  }

  function field(control, set) {
    const { kind, choices, hint, isOptional } = control;
    if (kind === "choice") {
      const options = [hint ? `Default: ${hint}` : "Not set", ...choices.map(([label]) => label)];
      const select = make("select", {}, ...options.map((label) => new Option(label)));
      select.options[0].hidden = !isOptional;
      select.oninput = () => set(choices[select.selectedIndex - 1]?.[1]);
      return select;
    }
    const input = make(kind === "lines" ? "textarea" : "input", { placeholder: hint });
    if (kind === "number") Object.assign(input, { type: "number" }, control.limits);
    input.oninput = () => {
      if (input.value === "" && isOptional) set(undefined);
      else set(kind !== "number" ? input.value : input.value === "" ? null : input.valueAsNumber);
    };
    return input;
  }

  function row(control, number, change, current) {
    const { path, kind, about, hint, isOptional } = control;
    const set = (value) => change(path, value);
    const isItem = typeof path.at(-1) === "number";
    const [id, name] = [`fg-control-${number}`, path.join(" ")];
    const button = (text, onclick, label = text) => make("button", { type: "button", onclick, ariaLabel: `${label}: ${name}` }, text);
    const inputs = [];
    if (kind !== "group") inputs.push(Object.assign(field(control, set), { id, ariaLabel: name }));
    if (control.others?.length) {
      const select = make("select", { id, ariaLabel: name }, ...[hint || "Not set", ...control.others.map(([label]) => label)].map((label) => new Option(label)));
      select.oninput = () => select.selectedIndex && set(control.others[select.selectedIndex - 1][1]);
      inputs.push(select);
    }
    for (const [label, value] of control.offers ?? []) inputs.push(button(label, () => set(value)));
    if (control.item) inputs.push(button("Add an item", () => change([...path, current(path).length], current(path).at(-1) ?? control.item[0])));
    if (isItem || (isOptional && kind === "group" && !control.offers.length)) inputs.push(button("×", () => set(undefined), "Remove"));
    const label = make("label", { htmlFor: id, title: about }, isItem ? `#${path.at(-1) + 1}` : path.at(-1));
    label.style.setProperty("--fg-depth", Math.max(path.length - 2, 0));
    const element = make("div", { className: `fg-control fg-${kind}-control` }, label, make("div", {}, ...inputs), make("p", { id: `${id}-error` }));
    element.dataset.path = name;
    return element;
  }

  function showValue(element, { kind, value, choices, error }) {
    const input = element.querySelector("input, select, textarea");
    const note = Object.assign(element.querySelector("p"), { textContent: error ?? "" });
    if (!input || kind === "group") return;
    input.ariaInvalid = Boolean(error);
    input.setAttribute("aria-describedby", note.id);
    if (input === document.activeElement) return;
    if (kind === "choice") input.selectedIndex = choices.findIndex(([, each]) => each === value) + 1;
    else input.value = typeof value === "object" && value ? JSON.stringify(value) : (value ?? "");
  }

  async function open(bench) {
    const url = new URL("fable-playground", new URL(document.querySelector("[data-fg-replay]").dataset.fgReplay, location.href));
    async function ask(preview, text) {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify({ preview, text }) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    }
    const originals = {};
    const originalOf = async (preview) => (originals[preview] ??= await ask(preview));
    await originalOf(bench.dataset.preview); // With no server to answer, no control is shown.

    const tab = make("button", { type: "button", role: "tab", id: "fg-tab-play", name: "tab", value: "play" }, "Playground");
    const panel = make("div", { role: "tabpanel", id: "fg-panel-play", innerHTML: PANEL });
    tab.setAttribute("aria-controls", panel.id);
    panel.setAttribute("aria-labelledby", tab.id);
    bench.querySelector(".fg-tabs").prepend(tab);
    bench.append(panel);
    const [list, editor, status, reset, copy] = [".fg-controls", "textarea", "[role=status]", "[data-reset]", "[data-sample]"].map((s) => panel.querySelector(s));
    let shape, sample, original, latest = 0;
    // A draft outlives the reload after an edit, until the sample that it came from is changed.
    const draftKey = () => `${url} ${original}`;

    function showControls(controls, more) {
      const now = JSON.stringify(controls.map((c) => [c.path, c.kind === "lines" ? "text" : c.kind, c.hint, c.offers?.length, !c.item]));
      if (now !== shape) {
        const focused = document.activeElement.closest(".fg-control")?.dataset.path;
        const current = (path) => path.reduce((inner, step) => inner[step], JSON.parse(editor.value));
        list.replaceChildren(...controls.map((control, number) => row(control, number, change, current)));
        if (more) list.append(make("p", { className: "fg-nothing" }, `${more} more values are in the JSON.`));
        [...list.children].find((each) => focused && each.dataset.path === focused)?.querySelector("input, select, textarea, button")?.focus();
      }
      shape = now;
      controls.forEach((control, number) => showValue(list.children[number], control));
    }

    function paint(html, isEdited) {
      const stage = bench.querySelector(".fg-stage iframe").contentDocument?.querySelector(".fable-preview");
      if (!stage || (!isEdited && !stage.painted) || stage.painted === html) return;
      stage.innerHTML = stage.painted = html;
    }

    async function draw() {
      const [ticket, { preview }] = [++latest, bench.dataset];
      let reply = await originalOf(preview);
      if (ticket !== latest) return;
      original = reply.original;
      const draft = panel.hidden ? null : sessionStorage.getItem(draftKey());
      if (editor.value !== (draft ?? original)) editor.value = draft ?? original;
      if (draft !== null) reply = await ask(preview, draft || " ").catch((error) => ({ mistakes: [error.message] }));
      if (ticket !== latest) return;
      status.replaceChildren(...reply.mistakes.map((text) => make("p", { className: "fg-problem" }, text)));
      ({ sample } = reply);
      reset.disabled = draft === null;
      list.inert = copy.disabled = !reply.controls;
      if (!reply.controls) return;
      showControls(reply.controls, reply.more);
      paint(reply.html, draft !== null);
    }

    function keep(text) {
      sessionStorage.setItem(draftKey(), text);
      editor.value === text || (editor.value = text);
      draw();
    }
    const change = (path, value) => keep(JSON.stringify(edited(JSON.parse(editor.value), path, value), null, 2));

    editor.oninput = () => keep(editor.value);
    reset.onclick = () => (sessionStorage.removeItem(draftKey()), draw());
    copy.onclick = () => fableGallery.copy(copy, sample, editor);
    bench.addEventListener("fg-chosen", draw);
    bench.addEventListener("load", draw, true);
    fableGallery.refresh();
  }

  document$.subscribe(() => {
    for (const bench of document.querySelectorAll(".fg-bench")) open(bench).catch(() => {});
  });
})();
