// The playground: a tab under the preview. The server draws the card and describes the controls.
(() => {
  const { make, parse, showControls } = fableGallery;
  const PANEL = `
    <div class="fg-playground">
      <div class="fg-controls"></div>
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

  /** The JSON with one place set, or removed if the value is undefined. */
  function edited(json, path, value) {
    const payload = parse(json);
    const holder = path.slice(0, -1).reduce((inner, step) => inner[step], payload);
    if (value !== undefined) holder[path.at(-1)] = value;
    else if (Array.isArray(holder)) holder.splice(path.at(-1), 1);
    else delete holder[path.at(-1)];
    return JSON.stringify(payload, null, 2);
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
      if (!response.ok) throw new Error(await response.text());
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
    let [draftKey, sample, latest] = ["", "", 0];

    async function draw() {
      const [ticket, { preview }] = [++latest, bench.dataset];
      let reply = await savedAs(preview);
      if (ticket !== latest) return;
      // A draft outlives the reload after an edit, until the sample that it came from is changed.
      draftKey = `${url} ${reply.original}`;
      const draft = panel.hidden ? null : sessionStorage.getItem(draftKey);
      if (editor.value !== (draft ?? reply.original)) editor.value = draft ?? reply.original;
      if (draft !== null) {
        reply = await ask(preview, draft || " ").catch(({ message }) => ({ mistakes: [message] }));
      }
      if (ticket !== latest) return;
      status.replaceChildren(...reply.mistakes.map((text) => make("p", { className: "fg-problem" }, text)));
      ({ sample } = reply);
      reset.disabled = draft === null;
      list.inert = copy.disabled = !reply.controls;
      if (!reply.controls) return;
      showControls(list, reply.controls, reply.more, change);
      paint(bench.querySelector(".fg-stage iframe"), reply.html, draft !== null);
    }

    function change(path, value) {
      editor.value = edited(editor.value, path, value);
      editor.oninput();
    }

    editor.oninput = () => {
      sessionStorage.setItem(draftKey, editor.value);
      draw();
    };
    reset.onclick = () => {
      sessionStorage.removeItem(draftKey);
      draw();
    };
    copy.onclick = () => fableGallery.copy(copy, sample, editor);
    bench.addEventListener("fg-chosen", draw);
    bench.addEventListener("load", draw, true);
    fableGallery.refresh();
  }

  document$.subscribe(() => {
    for (const bench of document.querySelectorAll(".fg-bench")) open(bench).catch(() => {});
  });
})();
