// What the site's other scripts share. It is loaded first.
(() => {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // Every choice is kept in the address.
  const asked = (name) => new URLSearchParams(location.search).get(name);

  function remember(name, value) {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    url.hash = "";
    history.replaceState(history.state, "", url);
  }

  const say = (root, ...content) => root.replaceChildren(make("p", { className: "fg-nothing" }, ...content));

  /** A section that is fetched once its button is pressed, or at once if the address has `choice`. */
  function onDemand(selector, { choice, label, failure }, open) {
    document$.subscribe(() => {
      for (const root of document.querySelectorAll(selector)) {
        const start = (isPressed) => open(root, isPressed).catch(() => say(root, failure));
        say(root, make("button", { type: "button", className: "fg-start", onclick: () => start(true) }, label));
        if (asked(choice) !== null) start(false);
      }
    });
  }

  globalThis.fableGallery = { make, asked, remember, say, onDemand };
})();
