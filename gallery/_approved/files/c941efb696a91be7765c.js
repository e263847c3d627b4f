// Search, filters, sort and paging. With every row in the page they happen here; otherwise the
// host is asked, and draws the card again.
import { onSubmit } from "../form/fields.js";
import { setUpDetail } from "./detail.js";
import { readQuery, select } from "./query.js";

const TYPING_MS = 250;
const requests = new WeakMap();
// The cards that have asked the host, by their root's id, to hand over to the one that answers.
const asking = new Map();
const RANGE = "[type=number], [type=date]";

onSubmit(".table-toolbar", (form) => requests.get(form)());

function placeMenu({ target: menu }) {
  const list = menu.lastElementChild;
  list.style.left = `${Math.min(menu.offsetLeft, menu.offsetParent.clientWidth - list.offsetWidth)}px`;
}

fable.wake(".table-card[data-table]", (card) => {
  const data = JSON.parse(card.dataset.table);
  const one = (selector) => card.querySelector(selector);
  const all = (selector) => [...card.querySelectorAll(selector)];
  const [toolbar, body, sorts, search] = [".table-toolbar", "tbody", ".table-sort", "[type=search]"].map(one);
  const rows = [...body.rows];
  const isLocal = data.local !== null;
  const isDisabled = Boolean(card.closest("[data-fable-disabled]"));
  const size = data.request.pageSize;
  let page = data.request.page;
  const rootId = card.parentElement.id;
  const handOver = { toolbar, focused: "" };
  let timer;

  function request() {
    const query = readQuery(toolbar);
    const filters = Object.fromEntries(query.filters.map(({ key, value }) => [key, value]));
    return { ...data.request, search: query.search, filters, sort: query.sort, page };
  }
  requests.set(toolbar, request);

  function showRows(query) {
    const found = select(rows, data.local, query);
    // With its pager off, a disabled card scrolls through all of its rows.
    const shown = isDisabled ? found : found.slice((page - 1) * size, page * size);
    for (const row of rows) row.hidden = !shown.includes(row);
    if (found.some((row, index) => row !== body.rows[index])) body.prepend(...found);
    return [found.length, shown.length];
  }

  function showToolbar({ search: text, filters }) {
    for (const control of all("[data-filter]")) {
      const { value } = filters.find((filter) => filter.control === control) ?? {};
      control.toggleAttribute("data-set", value !== undefined);
      const note = Array.isArray(value) ? value.length : value && `${value.min ?? "…"} – ${value.max ?? "…"}`;
      control.querySelector("summary span")?.replaceChildren(note ? `: ${note}` : "");
    }
    one(".table-clear").hidden = !text && !filters.length;
  }

  function showSort({ sort }) {
    for (const heading of all("th[data-key]")) {
      heading.ariaSort = sort?.key === heading.dataset.key ? `${sort.direction}ending` : null;
    }
  }

  function showFooter(total, count) {
    const first = isDisabled && isLocal ? 1 : (page - 1) * size + 1;
    const pages = Math.ceil(total / size);
    const range = count < total ? `${first}–${first + count - 1} of ` : "";
    const noun = total === 1 ? "result" : data.entityLabel;
    one(".table-footer [role=status]").textContent = `${range}${total.toLocaleString()} ${noun}`;
    one(".table-nothing").hidden = total > 0;
    one(".table-pager").hidden = pages < 2 || isDisabled;
    one(".table-pager span").textContent = `${page} of ${pages.toLocaleString()}`;
    const [previous, next] = all("[data-turn]");
    const focused = document.activeElement;
    previous.disabled = isDisabled || page <= 1;
    next.disabled = isDisabled || page >= pages;
    if (focused?.disabled && focused.matches("[data-turn]")) (focused === next ? previous : next).focus();
  }

  function show() {
    const query = readQuery(toolbar);
    showToolbar(query);
    showSort(query);
    showFooter(...(isLocal ? showRows(query) : [data.total, rows.length]));
  }

  function change(newPage, delay = 0) {
    page = newPage;
    if (isLocal) return show();
    showToolbar(readQuery(toolbar));
    // Until the host answers, the rows and their count are not those that the controls describe.
    card.toggleAttribute("data-stale", true);
    one(".table-footer [role=status]").textContent = "Loading…";
    asking.set(rootId, handOver);
    clearTimeout(timer);
    timer = setTimeout(() => toolbar.isConnected && toolbar.requestSubmit(), delay);
  }

  /** Go to the heading's next direction, and after its last to no sort at all. */
  function sortBy(key) {
    const own = [...sorts.options].filter((option) => option.dataset.key === key);
    sorts.selectedIndex = own[own.findIndex((option) => option.selected) + 1]?.index ?? 0;
    change(1);
  }

  function clear() {
    for (const field of toolbar.querySelectorAll("input, select:not(.table-sort)")) {
      if (field.type === "checkbox") field.checked = false;
      else field.value = "";
    }
    search.focus();
    change(1);
  }

  /** Keep what the person typed while the host was answering, and their place in it. */
  function takeOver({ toolbar: old, focused }) {
    const twin = (field) => old.querySelector(`#${CSS.escape(field.id)}`);
    const typed = all(".table-toolbar input[id]:not([type=checkbox])").filter(twin);
    const isStale = typed.some((field) => !field.matches(RANGE) && twin(field).value.trim() !== field.value);
    const field = document.getElementById(focused);
    if (document.activeElement === document.body) {
      field?.closest("details")?.toggleAttribute("open", true);
      (field?.disabled ? one("[data-turn]:enabled") : (field ?? one(".fable-scroll")))?.focus();
    }
    for (const each of typed) {
      const { value, selectionStart: start, selectionEnd: end } = twin(each);
      each.value = ""; // Setting it afresh puts the caret at the end.
      each.value = value;
      if (start !== null) each.setSelectionRange(start, end);
    }
    if (isStale) change(1, TYPING_MS);
  }

  card.addEventListener("focusin", ({ target }) => {
    handOver.focused = target.closest("dialog") ? "" : target.id;
  });
  card.addEventListener("submit", () => asking.set(rootId, handOver));
  toolbar.addEventListener("input", ({ target }) => {
    if (isLocal || !target.matches(RANGE)) change(1, target.matches("select, [type=checkbox]") ? 0 : TYPING_MS);
  });
  // Half a number or a date is not worth asking the host about.
  for (const type of ["focusout", "keydown"]) {
    toolbar.addEventListener(type, ({ target, key = "Enter" }) => {
      if (!isLocal && key === "Enter" && target.matches(RANGE) && target.value !== target.defaultValue) change(1);
    });
  }
  toolbar.addEventListener("toggle", placeMenu, true);
  card.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches("th button")) sortBy(button.parentElement.dataset.key);
    if (button?.matches(".table-clear")) clear();
    // A page that the host has not answered yet does not count.
    if (button?.dataset.turn) change((isLocal ? page : data.request.page) + Number(button.dataset.turn));
  });
  setUpDetail(card, data.rowIds, request);
  card.toggleAttribute("data-awake", true);
  show();

  const earlier = asking.get(rootId);
  asking.delete(rootId);
  if (earlier) takeOver(earlier);
});

// An open filter closes on Escape, or on a click anywhere else.
const openMenus = () => document.querySelectorAll(".table-menu[open]");
document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target);
});
document.addEventListener("keydown", ({ key, target }) => {
  for (const menu of key === "Escape" ? openMenus() : []) {
    menu.open = false;
    if (menu.contains(target)) menu.firstElementChild.focus();
  }
});
