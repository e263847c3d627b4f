// This script runs the report's controls. It is a classic script, because modules do not load from disk.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const command = document.getElementById("command");
  if (!command) return;
  const copy = document.getElementById("copy");
  const tickAll = document.getElementById("all");
  const leads = all(".entry[data-lead]");
  const ticks = all("input[data-component]:not([value=''])");
  const wholeNames = new Map(all(".component").map(({ dataset }) => [dataset.componentName, dataset.whole]));

  // A browser may refuse storage, and the report then works without it.
  function stored(key, value) {
    try {
      const name = `fable-gallery-report:${key}`;
      if (value === undefined) return localStorage.getItem(name);
      if (value) localStorage.setItem(name, value);
      else localStorage.removeItem(name);
    } catch {}
  }

  function press(button) {
    for (const other of button.parentElement.children) other.ariaPressed = other === button;
  }

  function showMode(mode) {
    press(document.querySelector(`button[data-mode=${mode}]`));
    document.body.dataset.mode = mode;
  }

  function showCell(button) {
    press(button);
    for (const shown of all("div[data-cell]", button.closest(".body"))) {
      shown.hidden = shown.dataset.cell !== button.dataset.cell;
    }
  }

  // On a phone, a wide shot would be too small to read.
  function chooseFitting(root) {
    for (const body of all(".body", root)) {
      const fitting = all("button[data-cell]", body).find((button) => button.dataset.cell.split("-")[1] <= innerWidth);
      if (fitting) showCell(fitting);
    }
  }

  function setOpen(entry, isOpen) {
    const waiting = entry.querySelector(":scope > template");
    if (isOpen && waiting) {
      chooseFitting(waiting.content);
      waiting.replaceWith(waiting.content);
    }
    entry.querySelector(":scope > .body")?.toggleAttribute("hidden", !isOpen);
    entry.querySelector(":scope > header > .fold")?.setAttribute("aria-expanded", isOpen);
    nearing.unobserve(entry);
  }

  // Entries open as they come near, so that a long report starts quickly.
  const nearing = new IntersectionObserver(
    (changes) => changes.forEach(({ target, isIntersecting }) => isIntersecting && setOpen(target, true)),
    { rootMargin: "0px 0px 300px" },
  );
  leads.filter((entry) => entry.querySelector(":scope > template")).forEach((entry) => nearing.observe(entry));

  function showCommand() {
    const words = [];
    for (const [name, own] of Map.groupBy(ticks, (tick) => tick.dataset.component)) {
      const ticked = own.filter((tick) => tick.checked).map((tick) => tick.value);
      const whole = ticked.length === own.length && wholeNames.get(name);
      words.push(...(whole ? [whole] : ticked));
    }
    // Once someone has approved a removal, its id names nothing.
    if (ticks.some((tick) => tick.checked && "removal" in tick.dataset)) words.push("--ignore-missing");
    command.value = words.length ? `${command.dataset.start} ${words.join(" ")}` : "";
    copy.disabled = !words.length;
    copy.textContent = "Copy";
  }

  function showTicks() {
    for (const group of all("input[data-component][value='']")) {
      const own = all("figure [data-component]", group.closest(".entry"));
      group.checked = own.every((tick) => tick.checked);
      group.indeterminate = !group.checked && own.some((tick) => tick.checked);
    }
    // A fold must not hide that some of its ticks differ from the one that stands for them.
    for (const fold of all(".alike")) {
      const lead = fold.parentElement.querySelector("[data-component]");
      lead.indeterminate = all("[data-component]", fold).some((tick) => tick.checked !== lead.checked);
    }
    tickAll.textContent = ticks.length && ticks.every((tick) => tick.checked) ? "Untick all" : "Tick all";
    showCommand();
  }

  function setTicks(chosen, isOn) {
    for (const tick of chosen.filter(({ value }) => value)) {
      tick.checked = isOn;
      stored(tick.dataset.version, isOn && "ticked");
    }
    showTicks();
  }

  function restoreTicks() {
    for (const tick of ticks) tick.checked = Boolean(stored(tick.dataset.version));
    showTicks();
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-component]")) return;
    // An entry's own tick also covers what is folded into it.
    const entry = target.closest("header")?.parentElement;
    setTicks(entry ? all("[data-component]", entry) : [target], target.checked);
  });

  document.addEventListener("input", ({ target }) => {
    if (target.type === "range") target.parentElement.style.setProperty("--split", `${target.value}%`);
  });

  document.addEventListener("click", async ({ target }) => {
    if (target.matches(".fold")) setOpen(target.closest(".entry"), target.ariaExpanded !== "true");
    if (target.matches("button[data-mode]")) {
      showMode(target.dataset.mode);
      stored("slider", target.dataset.mode === "slider");
    }
    if (target.matches("button[data-cell]")) showCell(target);
    if (target === tickAll) setTicks(ticks, !ticks.every((tick) => tick.checked));
    if (target === copy) {
      command.select();
      await navigator.clipboard?.writeText(command.value).then(() => (copy.textContent = "Copied"), () => {});
    }
  });

  // A reviewer who has scrolled away from the focus, or has reloaded, moves on from what is in view.
  function neighbour(focused, step) {
    const lead = focused.closest(".entry[data-lead]");
    const box = lead?.getBoundingClientRect();
    if (box && box.bottom > 0 && box.top < innerHeight) return leads[leads.indexOf(lead) + step];
    const isBelow = (entry) => entry.getBoundingClientRect().top >= 0;
    return step > 0 ? leads.find(isBelow) : leads.findLast((entry) => !isBelow(entry));
  }

  document.addEventListener("keydown", ({ key: typed, target, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey) return;
    const key = typed.toLowerCase();
    const next = (key === "j" || key === "k") && neighbour(target, key === "j" ? 1 : -1);
    if (next) {
      setOpen(next, true);
      next.tabIndex = -1;
      next.focus({ preventScroll: true });
      next.scrollIntoView();
    }
    if (key === "x") target.closest(".views figure, .entry")?.querySelector(":scope > :is(header, figcaption) input")?.click();
    if (key === "s") document.querySelector("button[data-mode][aria-pressed=false]").click();
  });

  addEventListener("storage", restoreTicks); // The report is also open in another tab.
  if (stored("slider")) showMode("slider");
  chooseFitting(document);
  restoreTicks();
})();
