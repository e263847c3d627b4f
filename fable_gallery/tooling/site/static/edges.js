// Shows a component's edge cases. They are fetched when asked for, and drawn as they come into view.
(() => {
  const { make, remember, say, onDemand } = fableGallery;
  const CELL = `
    <figure class="fg-cell">
      <figcaption><strong></strong><span class="fg-chip"></span></figcaption>
      <div class="fg-canvas"><iframe loading="lazy"></iframe></div>
      <div>
        <p class="fg-problem" hidden></p>
        <details class="fg-payload">
          <summary>Payload</summary>
          <figure class="fg-code">
            <figcaption><span>A line for samples.yaml</span><button type="button" data-copy>Copy</button></figcaption>
            <pre tabindex="0"></pre>
          </figure>
        </details>
      </div>
    </figure>`;

  function cell({ name, sample, view, html, problem }, page) {
    const figure = make("div", { innerHTML: CELL }).firstElementChild;
    const find = (selector) => figure.querySelector(selector);
    find("strong").textContent = name;
    find(".fg-chip").textContent = view;
    find("pre").textContent = `${JSON.stringify(name)}: ${JSON.stringify(sample)}`;
    Object.assign(find(".fg-problem"), { textContent: problem ?? "", hidden: !problem });
    Object.assign(find("iframe"), { src: page, title: `Edge case: ${name}`, fableCard: html });
    return figure;
  }

  async function open(root, isPressed) {
    if (isPressed) remember("edges", "shown");
    const url = new URL(root.dataset.fgEdges, location.href);
    const { page, cases } = await (await fetch(url)).json();
    if (!cases.length) return say(root, "This schema leaves nothing to vary.");
    root.className = "fg-grid";
    root.replaceChildren(...cases.map((each) => cell(each, new URL(page, url))));
    if (isPressed) root.querySelector("summary").focus({ preventScroll: true });
  }

  const failure = "The edge cases could not be loaded. They need the site to be served.";
  onDemand("[data-fg-edges]", { choice: "edges", label: "Show the edge cases", failure }, open);
})();
