// This function runs first in each page, frame and worker, and takes over its clock and its chance.
function holdClock(start) {
  if (self.fableClock) return;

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
  const realFrame = self.requestAnimationFrame?.bind(self);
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

  // A worker is told to play in a message, so it answers after all the work that it was given before.

  const workers = new Set();
  const RealWorker = Worker;
  const ours = (handle) => (event) => {
    if (!event.data?.fableClock) return;
    event.stopImmediatePropagation();
    handle(event.data.fableClock);
  };

  // The server puts this function before a worker's file, but never sees a blob or a data address.
  function withClock(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    const code = `(${holdClock})(${start});${request.responseText}`;
    if (address.startsWith("data:")) return `data:text/javascript,${encodeURIComponent(code)}`;
    return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  }

  self.Worker = class extends RealWorker {
    constructor(address, options) {
      super(/^(blob|data):/.test(address) ? withClock(String(address)) : address, options);
      const state = { worker: this, isBusy: true, answer() {} };
      const end = () => workers.delete(state) && state.answer({});
      const { promise: started, resolve: onStart } = Promise.withResolvers();
      const hear = (reply) => (reply.hasStarted ? onStart() : reply.isClosed ? end() : state.answer(reply));
      let isStopped = false;
      workers.add(state);
      this.addEventListener("message", ours(hear));
      this.addEventListener("message", (event) => (isStopped ? event.stopImmediatePropagation() : (state.isBusy = true)));
      this.addEventListener("error", end);
      // The request for a worker that is stopped before it starts is never reported to have ended.
      this.terminate = () => {
        isStopped = true;
        end();
        started.then(() => super.terminate());
      };
    }
  };

  async function playWorker(state, ms) {
    state.isBusy = false;
    RealWorker.prototype.postMessage.call(state.worker, { fableClock: { ms } });
    const reply = await new Promise((resolve) => (state.answer = resolve));
    state.isBusy ||= reply.isBusy;
  }

  async function play(ms) {
    if (ms) await runTimers(ms);
    for (const state of [...workers]) if (workers.has(state)) await playWorker(state, ms);
  }
  const isBusy = () => timers.size > 0 || [...workers].some((state) => state.isBusy);

  if (self.DedicatedWorkerGlobalScope) {
    const { postMessage: post, close: realClose } = self;
    const reply = (fableClock) => post({ fableClock });
    addEventListener("message", ours(({ ms }) => play(ms).then(() => reply({ isBusy: isBusy() }))));
    self.close = () => (reply({ isClosed: true }), realClose());
    reply({ hasStarted: true });
  }

  Object.defineProperty(self, "fableClock", { value: { play, isBusy, release, realFrame } });
}
