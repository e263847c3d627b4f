// The playground: a tab under the preview. The server draws the card and describes the controls.
(() => {
  const { make, controlsIn } = fableGallery;
  const PANEL = `
    <div class="fg-playground">
      <fieldset class="fg-controls" aria-label="The sample's fields" tabindex="-1"></fieldset>
      <figure class="fg-code">
        <figcaption>
          <label for="fg-editor">The sample as JSON</label>
          <span>
            <button type="button" data-reset>Reset</button>
            <button type="button" data-sample>Copy as sample</button>
          </span>
        </figcaption>
        <textarea id="fg-editor" spellcheck="false"></textarea>
      </figure>
    </div>
    <div role="status"></div>`;
  const PAUSE_MS = 300;
  const STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

  /** JSON with each key changed by a function of its text, and with all else as it was. */
  const rekeyed = (json, change) => json.replace(STRING, (text, key, colon) => (colon ? change(key) + colon : text));

  /** JavaScript would sort the key "2026" and write 2.0 as 2, so keys get a mark and values stay text. */
  const parse = (json) =>
    JSON.parse(
      rekeyed(json, (key) => `"$${key.slice(1)}`),
      (key, value, { source }) => (source ? JSON.rawJSON(source) : value),
    );

  /** The JSON with one place set to other JSON, or removed if that is undefined. */
  function edited(json, path, value) {
    const [sample, steps] = [parse(json), path.map((step) => (typeof step === "number" ? step : `$${step}`))];
    const last = steps.pop();
    const holder = steps.reduce((inner, step) => inner[step], sample);
    if (value !== undefined) holder[last] = parse(value);
    else if (Array.isArray(holder)) holder.splice(last, 1);
    else delete holder[last];
    return rekeyed(JSON.stringify(sample, null, 2), (key) => `"${key.slice(2)}`);
  }

  /** The lines under a name that neither the file nor an earlier copy has, in any tab. */
  function named({ lines, stem, taken }, storageKey) {
    let number = Number(localStorage.getItem(storageKey) ?? 1) + 1;
    while (taken.includes(`${stem} ${number}`)) number++;
    localStorage.setItem(storageKey, number);
    return lines.replace(stem, `${stem} ${number}`);
  }

  function paint(frame, html, isEdited) {
    const page = frame.contentDocument;
    const stage = page?.querySelector(".fable-preview");
    if (!stage || frame.fableCard === html || !(isEdited || frame.fableCard)) return;
    stage.innerHTML = frame.fableCard = html;
    // A script such as htmx has set up only the card that the page loaded with.
    if (!page.querySelector("script[src]:not([src*='/_fable/']), .fable script:not([type*=json])")) return;
    clearTimeout(frame.reloading);
    frame.reloading = setTimeout(() => frame.contentWindow?.location.reload(), PAUSE_MS);
  }

  function addTab(bench) {
    const tab = make("button", { type: "button", role: "tab", id: "fg-tab-play" }, "Playground");
    const panel = make("div", { role: "tabpanel", id: "fg-panel-play", innerHTML: PANEL });
    Object.assign(tab, { name: "tab", value: "play" }).setAttribute("aria-controls", panel.id);
    panel.setAttribute("aria-labelledby", tab.id);
    bench.querySelector(".fg-tabs").prepend(tab);
    return bench.appendChild(panel);
  }

  async function open(bench) {
    const beside = new URL(document.querySelector("[data-fg-replay]").dataset.fgReplay, location);
    const url = new URL("fable-playground", beside);
    async function ask(preview, text) {
      const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ preview, text })];
      const response = await fetch(url, { method: "POST", headers, body });
      if (!response.ok) throw new Error(await response.json());
      return response.json();
    }
    const unedited = Object.create(null); // A sample may be named `constructor`.
    const savedAs = async (preview) => (unedited[preview] ??= await ask(preview));
    await savedAs(bench.dataset.preview); // With no server to answer, no control is shown.

    const panel = addTab(bench);
    const [list, editor, status, reset, copy] = [
      ...[".fg-controls", "#fg-editor", "[role=status]"],
      ...["[data-reset]", "[data-sample]"],
    ].map((selector) => panel.querySelector(selector));
    let [draftKey, sample, latest, drawing] = ["", null, 0, null];
    const controls = controlsIn(list, (path, value) => {
      editor.value = edited(editor.value, path, value);
      keep();
    });

    async function answer(ticket) {
      const { preview } = bench.dataset;
      let reply = await savedAs(preview);
      if (ticket !== latest) return;
      // A draft outlives the reload after an edit, until the sample that it came from is changed.
      draftKey = `${url} ${reply.original}`;
      const draft = panel.hidden ? null : sessionStorage.getItem(draftKey);
      if (editor.value !== (draft ?? reply.original)) {
        editor.value = draft ?? reply.original;
        controls.hold();
      }
      if (draft !== null) reply = await ask(preview, draft || " ");
      return { ...reply, isEdited: draft !== null };
    }

    async function draw() {
      const ticket = ++latest;
      drawing = answer(ticket).catch(({ message }) => ({ mistakes: [message], isEdited: true }));
      const reply = await drawing;
      if (ticket !== latest) return;
      status.replaceChildren(...reply.mistakes.map((text) => make("p", { className: "fg-problem" }, text)));
      ({ sample } = reply);
      // A button that is truly disabled would lose the focus.
      [reset.ariaDisabled, copy.ariaDisabled] = [!reply.isEdited, !sample];
      list.inert = list.disabled && !reply.controls;
      if (!reply.controls) return;
      controls.show(reply.controls, reply.more);
      paint(bench.querySelector(".fg-stage iframe"), reply.html, reply.isEdited);
    }

    function keep() {
      sessionStorage.setItem(draftKey, editor.value);
      draw();
    }

    editor.oninput = () => {
      controls.hold();
      keep();
    };
    reset.onclick = () => {
      sessionStorage.removeItem(draftKey);
      draw();
    };
    copy.onclick = async () => {
      for (let awaited; awaited !== drawing; ) await (awaited = drawing); // The last key counts too.
      if (!sample) return;
      const lines = make("pre", { className: "fg-copied" }, named(sample, `${url} ${sample.stem}`));
      if (!navigator.clipboard) status.replaceChildren(lines); // Plain HTTP has none, so they are selected.
      fableGallery.copy(copy, lines.textContent, lines);
    };
    bench.addEventListener("fg-chosen", draw);
    bench.addEventListener("load", draw, true);
    fableGallery.refresh();
  }

  document$.subscribe(() => {
    for (const bench of document.querySelectorAll(".fg-bench")) open(bench).catch(() => {});
  });
})();
