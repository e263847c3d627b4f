// Reads a table's toolbar, and applies it to rows that are all in the page. The server has read
// their cells, so that the page and a resource give the same rows in the same order.

/** The twin of `fold` in fable_gallery.resources.values. */
const fold = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f\u061c\u200e\u200f]/g, "")
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/[\u2212\u2013]/g, "-")
    .replaceAll("\u2019", "'")
    .replaceAll("\u03c2", "\u03c3");

const between = (low, high) => (point) =>
  point !== null && (low == null || low <= point) && (high == null || point <= high);

const oneOf = (texts) => (point) =>
  texts.some((text) =>
    typeof point === "number" ? text !== "" && Number(text) === point : text.trim().toLowerCase() === point?.trim(),
  );

/** A filter's value as the host takes it, and its test of a cell's point. Nothing if it is not set. */
function readFilter(control) {
  const { kind } = control.dataset;
  const inputs = [...control.querySelectorAll("input")];
  if (kind === "multi-select") {
    const value = inputs.filter((box) => box.checked).map((box) => box.value);
    return value.length && { value, test: oneOf(value) };
  }
  if (kind === "number" || kind === "date") {
    const [min, max] = inputs.map(({ value }) => (!value ? null : kind === "number" ? Number(value) : value));
    return (min ?? max) !== null && { value: { min, max }, test: between(min, max) };
  }
  const value = control.value.trim();
  if (!value) return null;
  if (kind === "text") return { value, test: (texts) => texts.some((text) => fold(text).includes(fold(value))) };
  if (kind === "boolean") return { value: value === "true", test: (point) => point === (value === "true") };
  const days = control.selectedOptions[0].dataset.days?.split(" ");
  return { value, test: days ? between(...days) : oneOf([value]) };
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

/** The rows that match, in order. `unshown`, `points` and `ranks` go by a row's number. */
export function select(rows, { searched, unshown, points, ranks }, { search, filters, sort }) {
  const wanted = fold(search);
  const shown = (row) => searched.map((at) => row.cells[at].querySelector("bdi")?.textContent ?? "");
  const has = (row) => [unshown[row.dataset.row], ...shown(row)].some((text) => fold(text).includes(wanted));
  const found = rows.filter(
    (row) => (!wanted || has(row)) && filters.every(({ key, test }) => test(points[key][row.dataset.row])),
  );
  found.sort((a, b) => a.dataset.row - b.dataset.row);
  if (!sort) return found;
  // A stray has a negative rank and a blank has none. They come last in both directions.
  const rank = (row) => ranks[sort.key][row.dataset.row];
  const tier = (row) => (rank(row) === null ? 2 : Number(rank(row) < 0));
  const sign = sort.direction === "desc" ? -1 : 1;
  return found.sort((a, b) => tier(a) - tier(b) || sign * (Math.abs(rank(a)) - Math.abs(rank(b))));
}
