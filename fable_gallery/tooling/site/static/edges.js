// Shows a component's edge cases. They are fetched when asked for, and drawn as they come into view.
(() => {
  const { make, remember, say, onDemand } = fableGallery;
  const place = "edge-cases";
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

  function open(root, { page, cases }, isPressed) {
    if (isPressed) remember({ edges: "shown" }, place);
    if (cases.length) {
      root.className = "fg-grid";
      root.replaceChildren(...cases.map((each) => cell(each, page)));
    } else say(root, "This schema leaves nothing to vary.");
    if (isPressed) Object.assign(root, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  onDemand({ attribute: "data-fg-edges", place, choices: ["edges"], title: "The edge cases", label: "Show the edge cases", open });
})();
