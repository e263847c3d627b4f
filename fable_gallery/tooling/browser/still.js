// This script runs before a photographed page's own scripts, and holds still whatever moves by itself.
() => {
  const isTop = self === top;
  if (isTop && location.protocol === "http:") {
    localStorage.clear();
    sessionStorage.clear();
    self.name = "";
  }

  const { play, isBusy, release, realFrame } = fableClock;

  // A view transition goes straight to its end, as other animations do.
  for (const owner of [Document.prototype, Element.prototype]) {
    const { startViewTransition: begin } = owner;
    if (!begin) continue;
    owner.startViewTransition = function (...given) {
      const transition = begin.apply(this, given);
      transition.ready.catch(() => {});
      transition.skipTransition();
      return Object.defineProperty(transition, "ready", { value: transition.updateCallbackDone });
    };
  }

  const fired = [];
  const { dispatchEvent: dispatch } = EventTarget.prototype;
  EventTarget.prototype.dispatchEvent = function (event) {
    const [, handler] = /^fable:(.*)/.exec(event.type) ?? [];
    if (handler) fired.push({ handler, payload: event.detail?.payload ?? null });
    return dispatch.call(this, event);
  };

  // The rest finds what is on the page, waits for it and stops it.

  const shadowRoots = [];
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    shadowRoots.push(attachShadow.call(this, options));
    return shadowRoots.at(-1);
  };
  const roots = () => [document, ...shadowRoots];
  const all = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);
  const once = (target, ...types) =>
    new Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve)));

  async function rewind(video) {
    video.autoplay = false;
    video.pause();
    if (video.networkState === video.NETWORK_LOADING && video.readyState < 2 && video.preload !== "none") {
      await once(video, "loadeddata", "error", "suspend");
    }
    if (video.currentTime > 0) {
      video.currentTime = 0;
      await once(video, "seeked", "error");
    }
  }

  // An animation on another timeline is driven by scrolling, not by time.
  const animations = () =>
    roots()
      .flatMap((root) => root.getAnimations())
      .filter((animation) => animation.timeline === document.timeline);

  const sheets = {};
  function addStyle(css) {
    if (!sheets[css]) (sheets[css] = new CSSStyleSheet()).replaceSync(css);
    for (const { adoptedStyleSheets: adopted } of roots()) {
      if (!adopted.includes(sheets[css])) adopted.push(sheets[css]);
    }
  }

  function freeze() {
    // The browser's own parts of an element are not among the page's animations.
    addStyle("::placeholder, ::details-content, ::file-selector-button { transition: none !important }");
    for (const animation of animations()) {
      const ends = animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime);
      if (ends) animation.finish();
      else animation.cancel();
    }
    for (const svg of all("svg")) {
      svg.pauseAnimations();
      svg.setCurrentTime(0);
    }
    for (const marquee of all("marquee")) {
      const block = document.createElement("div");
      block.append(...marquee.childNodes);
      marquee.replaceWith(block);
    }
    // The browser runs its own endless animation on such a bar, out of any script's reach.
    for (const progress of all("progress:indeterminate")) progress.value = 0;
    for (const field of all(":focus")) field.style?.setProperty("caret-color", "transparent", "important");
  }

  const frame = () => new Promise(realFrame);
  const inner = () => all("iframe").flatMap((f) => (f.contentDocument && f.contentWindow.fableStill) || []);

  async function load(playMs) {
    for (const lazy of all("[loading=lazy]")) lazy.loading = "eager";
    await play(playMs);
    document.documentElement.getBoundingClientRect(); // Layout is what starts a font loading.
    const decoded = all("img").map((image) => image.decode().catch(() => {}));
    await Promise.all([document.fonts.ready, ...decoded, ...all("video").map(rewind)]);
    await Promise.all(inner().map((page) => page.load(playMs)));
  }

  const everywhere = () => [self.fableStill, ...inner().flatMap((page) => page.everywhere())];
  const isMoving = () => animations().some((animation) => animation.playState === "running");

  const hasTimers = () => everywhere().some((page) => page.isBusy());

  // The window is made as tall as the page needs, so that nothing has to be scrolled to.

  const pageHeight = () => Math.max(document.documentElement.scrollHeight, document.body.scrollHeight);

  /** The page and each box that the window may be cropping, with how many pixels are out of sight. */
  function cropped() {
    const found = new Map([[document, pageHeight() - innerHeight]]);
    const card = document.querySelector(".fable-preview > *");
    const floating = [];
    for (const box of all("body, body *, :host *")) {
      const { position, overflowY, maxHeight } = getComputedStyle(box);
      const floats = position === "fixed" || box.matches("dialog[open], :popover-open");
      if (!floats && overflowY === "visible") continue;
      if (!box.checkVisibility({ visibilityProperty: true })) continue;
      const inside = box.scrollHeight - box.clientHeight;
      if (floats) floating.push(box);
      if (position === "fixed") {
        const { top, bottom, left, right } = box.getBoundingClientRect();
        const isPutAway = top >= innerHeight || bottom < 0 || left >= innerWidth || right < 0;
        const below = Math.max(bottom + inside - innerHeight, overflowY === "visible" ? 0 : inside);
        if (!isPutAway) found.set(box, Math.ceil(Math.max(-top, 0) + below));
      } else if (overflowY !== "visible") {
        // A card's own box with a greatest height is meant to scroll, and a small one is no layout.
        const isLayout = maxHeight === "none" && box.clientHeight >= 300;
        const scrolls = /auto|scroll/.test(overflowY) && (isLayout || floating.some((f) => f.contains(box)));
        if (floats || scrolls || box === document.body || box.contains(card)) found.set(box, inside);
      }
    }
    return found;
  }

  // Each cropped box has what it hid, the share of a taller window that it gains, and the window it needs.
  const boxes = new Map();
  let measuredAt;

  // The gain is read before the page can draw more for having come into view.
  function measureGains() {
    const growth = innerHeight - measuredAt;
    for (const [box, hidden] of growth > 0 && boxes.size ? cropped() : []) {
      const known = boxes.get(box);
      if (known?.hidden && hidden > 0) known.gain = (known.hidden - hidden) / growth;
    }
  }
  if (isTop) addEventListener("resize", () => realFrame(measureGains));

  function neededWindow() {
    for (const known of boxes.values()) known.hidden = 0;
    for (const [box, hidden] of cropped()) {
      if (hidden <= 0) continue;
      const gain = boxes.get(box)?.gain ?? 1;
      // No window shows all of a box that keeps its size, or of a page that grows with the window.
      boxes.set(box, { hidden, gain, needs: gain < 0.1 ? 0 : innerHeight + Math.ceil(hidden / gain) });
    }
    measuredAt = innerHeight;
    return Math.max(0, ...[...boxes.values()].map(({ needs }) => needs));
  }

  /** Bring each part of a page that no window can hold into view once. */
  async function scrollThrough() {
    const [back, end] = [scrollY, pageHeight()];
    for (let top = 0; top < end; top += innerHeight / 2) {
      scrollTo({ top, behavior: "instant" });
      await frame();
      await frame();
    }
    scrollTo({ top: back, behavior: "instant" });
  }

  function swapTo(url, html) {
    boxes.clear();
    document.head.querySelector("base")?.remove();
    document.head.append(Object.assign(document.createElement("base"), { href: url }));
    document.body.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  }

  async function settle(playMs, swap) {
    if (swap) swapTo(...swap);
    else if (boxes.size && innerHeight !== measuredAt) await frame();
    const played = playMs > 0 && hasTimers();
    await load(playMs);
    await frame();
    await frame();
    // The end of one animation can start the next.
    for (let round = 0; round < 10; round++) {
      const wasMoving = everywhere().some((page) => page.isMoving());
      everywhere().forEach((page) => page.freeze());
      if (!wasMoving) break;
      await frame();
    }
    await Promise.all(everywhere().map((page) => page.play(0)));
    const size = { width: document.documentElement.scrollWidth, height: pageHeight(), window: neededWindow() };
    return { size, played, hasTimers: hasTimers() };
  }

  /** Settle a frame that its parent cannot reach into, and say whether it had timers to play. */
  async function settleApart(playMs) {
    if (frameElement) return false;
    const played = playMs > 0 && hasTimers();
    await load(playMs);
    everywhere().forEach((page) => page.freeze());
    return played;
  }

  let messages = 0;
  addEventListener("message", () => messages++, true);

  /** Whether a message has come since the last asking. The top page first lets its apps load and draw. */
  async function hasHeard() {
    if (isTop) {
      await Promise.all(all("fable-mcp-app").map((app) => app.loaded));
      await frame();
      await frame();
    }
    const count = messages;
    messages = 0;
    return count > 0;
  }

  const forFrames = { load, play, freeze, isMoving, isBusy, everywhere };
  const value = { settle, settleApart, hasHeard, scrollThrough, fired, release, addStyle, realFrame, ...forFrames };
  Object.defineProperty(self, "fableStill", { value });
}
