// The sections of a component's page that are fetched when they are asked for.
(() => {
  const { make, asked, onAddress } = fableGallery;
  const sections = [];

  function say(root, ...content) {
    Object.assign(root, { className: "fg-player", inert: false });
    root.replaceChildren(make("p", { className: "fg-nothing" }, ...content));
  }

  async function download(url) {
    if (url.protocol === "file:") throw new Error("A page that is opened from disk cannot fetch it. Serve the site.");
    const response = await fetch(url, { cache: "no-cache" }).catch(() => {
      throw new Error("The server did not answer.");
    });
    if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
    return response.json().catch(() => {
      throw new Error("The server sent something else, or stopped part of the way.");
    });
  }

  function offer(root, section, label, ...notes) {
    const button = make("button", { type: "button", className: "fg-start" }, label);
    button.onclick = () => button.ariaDisabled || load(root, section, true);
    say(root, ...notes, button);
    return button;
  }

  async function load(root, section, isPressed) {
    const button = root.querySelector(".fg-start");
    Object.assign(button, { textContent: "Loading…", ariaDisabled: true });
    const url = new URL(root.getAttribute(section.attribute), location.href);
    try {
      const data = await download(url);
      if (button.isConnected) await section.open(root, { ...data, page: new URL(data.page, url) }, isPressed);
    } catch ({ message }) {
      const note = make("span", { role: "alert" }, `${section.title} could not be loaded. ${message}`);
      const again = offer(root, section, "Try again", note);
      if (isPressed) again.focus({ preventScroll: true });
    }
  }

  const isAsked = ({ choices }) => choices.some((name) => asked(name) !== null);

  async function show(section) {
    const root = document.querySelector(`[${section.attribute}]`);
    if (!root) return;
    offer(root, section, section.label);
    if (isAsked(section)) await load(root, section, false);
  }

  /** An address that asks for a section opens at it, unless it names another place. */
  async function openAtPlace() {
    const place = document.getElementById(location.hash.slice(1) || sections.find(isAsked)?.place);
    // After a reload, as at each save of a served site, the reader stays where they were.
    const [{ type, name }] = performance.getEntriesByType("navigation");
    const isMoved = sections.some(isAsked) && (type === "navigate" || name !== location.href);
    if (isMoved) place?.scrollIntoView();
    await Promise.all(sections.map(show));
    if (isMoved) place?.scrollIntoView();
  }

  document$.subscribe(() => queueMicrotask(openAtPlace)); // The sections may still have to be added.
  onAddress((isChanged) => sections.filter(({ choices }) => choices.some(isChanged)).forEach(show));

  Object.assign(fableGallery, {
    say,
    onDemand: (section) => sections.push(section),
    /** The place for a link to the preview, which must outrank a section that is open. */
    topPlace: () => (sections.some(isAsked) ? "top" : ""),
  });
})();
