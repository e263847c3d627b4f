// This script runs before a photographed page's own scripts, and holds still whatever moves by itself.
(start) => {
  const isTop = self === top;
  if (isTop && location.protocol === "http:") {
    localStorage.clear();
    sessionStorage.clear();
    self.name = "";
  }

  // Random numbers come from xorshift with a fixed seed.

  let seed = 0x9e3779b9;
  Math.random = () => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return (seed >>> 0) / 2 ** 32;
  };
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.forEach((_, index) => (bytes[index] = Math.random() * 256));
    return array;
  };
  crypto.randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => ((Math.random() * 16) | 0).toString(16));

  // The clock moves only while `runTimers` plays the page's timers, in order and without waiting.

  let elapsed = 0;
  const now = () => start + elapsed;
  const RealDate = Date;
  RealDate.now = now;
  self.Date = new Proxy(RealDate, {
    construct: (_, given, subclass) => Reflect.construct(RealDate, given.length ? given : [now()], subclass),
    apply: () => new RealDate(now()).toString(),
  });
  performance.now = () => elapsed;
  const formats = Intl.DateTimeFormat.prototype;
  const formatOf = Object.getOwnPropertyDescriptor(formats, "format").get;
  const { formatToParts } = formats;
  Object.defineProperty(formats, "format", {
    get() {
      return (date = now()) => formatOf.call(this)(date);
    },
  });
  formats.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
  if (self.Temporal) {
    const instant = () => Temporal.Instant.fromEpochMilliseconds(now());
    const zoned = (zone = "UTC") => instant().toZonedDateTimeISO(zone);
    Object.assign(Temporal.Now, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (zone) => zoned(zone).toPlainDateTime(),
      plainDateISO: (zone) => zoned(zone).toPlainDate(),
      plainTimeISO: (zone) => zoned(zone).toPlainTime(),
    });
  }

  // A check that runs after the screenshot needs time to pass again.
  const release = Object.assign.bind(null, self, { setTimeout, clearTimeout });
  const realFrame = requestAnimationFrame.bind(self);
  const timers = new Map();
  let lastTimer = 0;
  function schedule(run, delay, repeats) {
    const wait = Math.max(Math.round(delay) || 0, 1);
    timers.set(++lastTimer, { run, wait, repeats, due: elapsed + wait });
    return lastTimer;
  }
  const call = (task, given) => () => (typeof task === "function" ? task(...given) : (0, eval)(task));
  self.setTimeout = (task, delay, ...given) => schedule(call(task, given), delay, false);
  self.setInterval = (task, delay, ...given) => schedule(call(task, given), delay, true);
  self.requestAnimationFrame = (task) => schedule(() => task(elapsed), 16, false);
  self.requestIdleCallback = (task) => schedule(() => task({ timeRemaining: () => 50 }), 1, false);
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"]) {
    self[name] = (id) => void timers.delete(id);
  }

  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }

  async function runTimers(ms) {
    const end = elapsed + ms;
    while (timers.size) {
      const [id, timer] = [...timers].reduce((a, b) => (b[1].due < a[1].due ? b : a));
      if (timer.due > end) break;
      elapsed = timer.due;
      timer.due += timer.wait;
      if (!timer.repeats) timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      await nextTask();
    }
    timers.clear();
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

  const frame = () => new Promise((resolve) => top.fableStill.realFrame(resolve));
  const inner = () => all("iframe").flatMap((f) => (f.contentDocument && f.contentWindow.fableStill) || []);

  async function load(playMs) {
    for (const lazy of all("[loading=lazy]")) lazy.loading = "eager";
    if (playMs) await runTimers(playMs);
    document.documentElement.getBoundingClientRect(); // Layout is what starts a font loading.
    const decoded = all("img").map((image) => image.decode().catch(() => {}));
    await Promise.all([document.fonts.ready, ...decoded, ...all("video").map(rewind)]);
    await Promise.all(inner().map((page) => page.load(playMs)));
  }

  const everywhere = () => [self.fableStill, ...inner().flatMap((page) => page.everywhere())];
  const isMoving = () => animations().some((animation) => animation.playState === "running");

  // An app's CSS can make the body scroll in place of the page, and a dialog is held to the window.
  function wholeSize() {
    const { documentElement: root, body } = document;
    const hidden = [body, ...all("dialog[open], :popover-open")].map((box) => {
      const clips = getComputedStyle(box).overflowY !== "visible";
      return clips ? box.scrollHeight - box.clientHeight : 0;
    });
    const height = Math.max(root.scrollHeight, body.scrollHeight, innerHeight + Math.max(...hidden));
    return { width: root.scrollWidth, height };
  }

  function swapTo(url, html) {
    document.head.querySelector("base")?.remove();
    document.head.append(Object.assign(document.createElement("base"), { href: url }));
    document.body.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  }

  async function settle(playMs, swap) {
    if (swap) swapTo(...swap);
    const hasTimers = () => everywhere().some((page) => page.timers.size > 0);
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
    return { ...wholeSize(), played, hasTimers: hasTimers() };
  }

  const value = { settle, fired, release, addStyle, load, freeze, isMoving, everywhere, realFrame, timers };
  Object.defineProperty(self, "fableStill", { value });
}
