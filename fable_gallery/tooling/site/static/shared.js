// What the site's other scripts share. It is loaded first.
(() => {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // Every choice is kept in the address.
  const asked = (name) => new URLSearchParams(location.search).get(name);
  let shown = new URL(location.href);

  /** Write choices into the address. `place` is the id that the link opens at, if that is to change. */
  function remember(choices, place) {
    shown = new URL(location.href);
    for (const [name, value] of Object.entries(choices)) {
      if (value) shown.searchParams.set(name, value);
      else shown.searchParams.delete(name);
    }
    if (place !== undefined) shown.hash = place;
    history.replaceState(history.state, "", shown);
  }

  // Back, Forward and a link within the page change the address and load nothing.
  const followers = [];
  const onAddress = (follow) => followers.push(follow);

  function followAddress() {
    const before = shown;
    shown = new URL(location.href);
    if (before.pathname !== shown.pathname) return;
    for (const follow of followers) follow((name) => before.searchParams.get(name) !== asked(name));
  }
  addEventListener("popstate", followAddress);
  globalThis.location$?.subscribe(followAddress); // Instant navigation pushes its own entries.
  document$.subscribe(() => (shown = new URL(location.href)));

  globalThis.fableGallery = { make, asked, remember, onAddress };
})();
