// Shows a component's edge cases. They are fetched when asked for, and drawn as they come into view.
(() => {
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
    const figure = Object.assign(document.createElement("div"), { innerHTML: CELL }).firstElementChild;
    const find = (selector) => figure.querySelector(selector);
    find("strong").textContent = name;
    find(".fg-chip").textContent = view;
    find("pre").textContent = `${JSON.stringify(name)}: ${JSON.stringify(sample)}`;
    Object.assign(find(".fg-problem"), { textContent: problem ?? "", hidden: !problem });
    const frame = Object.assign(find("iframe"), { src: page, title: `Edge case: ${name}` });
    frame.addEventListener("load", () => {
      const stage = frame.contentDocument.querySelector(".fable-preview");
      if (stage) stage.innerHTML = html;
    });
    return figure;
  }

  async function open(root) {
    const url = new URL(root.dataset.fgEdges, location.href);
    const { page, cases } = await (await fetch(url)).json();
    if (!cases.length) return (root.firstElementChild.textContent = "This schema leaves nothing to vary.");
    root.className = "fg-grid";
    root.replaceChildren(...cases.map((each) => cell(each, new URL(page, url))));
  }

  document$.subscribe(() => {
    for (const root of document.querySelectorAll("[data-fg-edges]")) {
      const start = () =>
        open(root).catch(() => {
          root.firstElementChild.textContent = "The edge cases could not be loaded. They need the site to be served.";
        });
      root.innerHTML = '<p class="fg-nothing"><button type="button" class="fg-start">Show the edge cases</button></p>';
      root.querySelector("button").addEventListener("click", async () => {
        fableGallery.remember("edges", "shown");
        await start();
        root.querySelector("summary")?.focus({ preventScroll: true });
      });
      if (new URLSearchParams(location.search).has("edges")) start();
    }
  });
})();
