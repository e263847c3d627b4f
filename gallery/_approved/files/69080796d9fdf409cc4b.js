// Reads a table's toolbar, and applies it to rows that are all in the page.

const lower = (value) => String(value ?? "").toLowerCase();
const isTrue = (value) => ["true", "yes", "y", "t", "on", "1"].includes(lower(value).trim());
const order = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function between(low, high, read) {
  return (value) => {
    const point = read(value);
    return point !== null && (low == null || low <= point) && (high == null || point <= high);
  };
}
const day = (value) => /^\d{4}-\d\d-\d\d/.exec(value)?.[0] ?? null;
const number = (value) => (lower(value).trim() && Number.isFinite(Number(value)) ? Number(value) : null);

/** A filter's value as the host takes it, and its test of a cell. Nothing if it is not set. */
function readFilter(control) {
  const { kind } = control.dataset;
  const inputs = [...control.querySelectorAll("input")];
  if (kind === "multi-select") {
    const value = inputs.filter((box) => box.checked).map((box) => box.value);
    return value.length && { value, test: (cell) => value.map(lower).includes(lower(cell)) };
  }
  if (kind === "number" || kind === "date") {
    const read = kind === "number" ? number : day;
    const [min, max] = inputs.map((input) => read(input.value));
    return (min ?? max) !== null && { value: { min, max }, test: between(min, max, read) };
  }
  const value = control.value.trim();
  if (!value) return null;
  if (kind === "text") return { value, test: (cell) => lower(cell).includes(lower(value)) };
  if (kind === "boolean") return { value: isTrue(value), test: (cell) => isTrue(cell) === isTrue(value) };
  const days = control.selectedOptions[0].dataset.days?.split(" ");
  return { value, test: days ? between(...days, day) : (cell) => lower(cell).trim() === lower(value) };
}

export function readQuery(toolbar) {
  const filters = [...toolbar.querySelectorAll("[data-filter]")]
    .map((control) => ({ control, key: control.dataset.filter, ...(readFilter(control) || {}) }))
    .filter((filter) => filter.test);
  const [sort] = toolbar.querySelector(".table-sort").selectedOptions;
  return {
    search: toolbar.querySelector("[type=search]").value.trim(),
    filters,
    sort: sort.value ? { key: sort.dataset.key, direction: sort.value } : null,
  };
}

function compare(a, b) {
  const [x, y] = [number(a), number(b)];
  if (x !== null && y !== null) return x - y;
  return (x === null) - (y === null) || order.compare(a, b);
}

/** The rows that match, in order. `values` has each column's values, by a row's number. */
export function select(rows, { values, searched }, { search, filters, sort }) {
  const cell = (row, key) => values[key][row.dataset.row];
  const wanted = lower(search);
  // Both what was sent and what is shown: 1200.5 is also found by "1,200".
  const has = (row) =>
    searched.some((key) => lower(cell(row, key)).includes(wanted)) ||
    [...row.cells].some((shown) => lower(shown.textContent).includes(wanted));
  const found = rows.filter(
    (row) => (!wanted || has(row)) && filters.every(({ key, test }) => test(cell(row, key))),
  );
  found.sort((a, b) => a.dataset.row - b.dataset.row);
  if (!sort) return found;
  const isBlank = (row) => lower(cell(row, sort.key)) === "";
  const sign = sort.direction === "desc" ? -1 : 1;
  const filled = found.filter((row) => !isBlank(row));
  filled.sort((a, b) => sign * compare(cell(a, sort.key), cell(b, sort.key)));
  return [...filled, ...found.filter(isBlank)];
}
