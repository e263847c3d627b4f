// Lets a keyboard past the theme's navigation, and into its menu in a narrow window.
(() => {
  const { make } = fableGallery;
  const one = (selector) => document.querySelector(selector);
  const drawer = one("#__drawer");
  const menu = one(".md-header [data-md-component=drawer]") ?? asButton(one(".md-header label[for=__drawer]"));
  const sidebar = () => one(".md-sidebar--primary");

  /** Material opens its menu with a label, which no key can reach. Zensical has a button. */
  function asButton(label) {
    if (!label) return null;
    const { className, childNodes } = label;
    const button = make("button", { type: "button", className, ariaLabel: "Menu", onclick: () => drawer.click() }, ...childNodes);
    button.setAttribute("for", drawer.id); // The theme's stylesheet goes by this.
    label.replaceWith(button);
    return button;
  }

  function moveTo(element) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  }
  Object.assign(fableGallery, { moveTo });

  // The theme links to a page's first Markdown heading, and the gallery's pages have none.
  function addSkipLink() {
    const target = one(".fg-bench") ?? one(".fg-title");
    if (!target) return;
    target.id ||= "fg-content";
    const label = target.matches(".fg-bench") ? "Skip to the preview" : "Skip to content";
    const link = make("a", { className: "md-skip", href: `#${target.id}` }, label);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
      moveTo(target);
    });
    one("[data-md-component=skip]")?.replaceChildren(link);
  }

  /** In Material's menu, each open section is a panel that covers the one before. */
  function frontPanel() {
    let panel = one(".md-nav--primary");
    if (getComputedStyle(panel).position !== "absolute") return null;
    const inner = ":scope > ul > li > .md-nav__toggle:checked ~ .md-nav";
    while (panel.querySelector(inner)) panel = [...panel.querySelectorAll(inner)].at(-1);
    return panel;
  }

  /** Leave in the order of Tab only what can be seen, and give the first of it. */
  function arrangeMenu() {
    if (!one(".md-nav--primary")) return;
    const isNarrow = menu.checkVisibility();
    const front = isNarrow && frontPanel();
    sidebar().inert = isNarrow && !drawer.checked;
    menu.ariaExpanded = drawer.checked;
    const stops = [...sidebar().querySelectorAll("a, label:not([for=__drawer])")];
    for (const stop of stops) {
      stop.dataset.tabindex ??= stop.tabIndex;
      stop.tabIndex = front ? (stop.closest(".md-nav") === front ? 0 : -1) : stop.dataset.tabindex;
    }
    return stops.find((stop) => stop.tabIndex === 0 && stop.checkVisibility());
  }

  document$.subscribe(() => {
    addSkipLink();
    // Material leaves its search dialog unnamed, and makes each Copy button a landmark.
    for (const input of document.querySelectorAll(".md-search__input")) input.closest(".md-search").ariaLabel = input.ariaLabel;
    for (const copy of document.querySelectorAll(".md-code__nav")) copy.role = "none";
    if (menu) arrangeMenu();
  });

  // The arrow keys reach the results, and Tab would stop at their box while it is closed.
  one(".md-search__scrollwrap")?.setAttribute("tabindex", -1);

  if (!menu) return;
  addEventListener("resize", arrangeMenu);

  document.addEventListener("change", ({ target }) => {
    if (target !== drawer && !target.matches(".md-sidebar--primary .md-nav__toggle")) return;
    const hadFocus = sidebar().contains(document.activeElement);
    const first = arrangeMenu();
    if (!menu.checkVisibility()) return;
    if (!drawer.checked) hadFocus && menu.focus();
    else if (target === drawer || frontPanel()) first?.focus({ preventScroll: true });
  });

  // The theme itself presses a label on Enter.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && drawer.checked) drawer.click();
    if (event.key !== " " || !event.target.matches(".md-sidebar--primary label")) return;
    event.preventDefault();
    event.target.click();
  });

  // The open menu covers the page, so it closes when the focus moves on.
  document.addEventListener("focusin", ({ target }) => {
    if (drawer.checked && target !== menu && !sidebar().contains(target)) drawer.click();
  });
})();
