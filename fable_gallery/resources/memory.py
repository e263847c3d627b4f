"""The resource in memory, and the functions that filter and sort its rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.order import directed, ranks
from fable_gallery.resources.protocol import Described, Page, Query, Row
from fable_gallery.resources.reader import Reader, reader_of
from fable_gallery.resources.shapes import Sort
from fable_gallery.resources.values import as_text, fold


@dataclass(kw_only=True)
class MemoryResource(Described):
    """A resource whose rows are searched, filtered and sorted in Python.

    Args:
        rows: A function from the host's context to the rows that the context may see.
        id, label, description, key, columns, filters, actions, sort: See `Resource`.
    """

    rows: Callable[[Any], Iterable[Row]]

    def list(self, query: Query, context: Any) -> Page:
        rows = list(self.rows(context))
        tests = query.search, query.search_keys, query.conditions, query.readers
        order = in_order(rows, query.sort, query.readers)
        found = [rows[at] for at in order if matches(rows[at], *tests)]
        return Page(found[query.offset : query.offset + query.limit], len(found))

    def get(self, row_id: str, context: Any) -> Row | None:
        return next((row for row in self.rows(context) if as_text(row[self.key]) == row_id), None)


def matches(
    row: Row,
    search: str,
    keys: Sequence[str],
    conditions: Sequence[Condition],
    readers: Mapping[str, Reader] | None = None,
) -> bool:
    if not all(condition.holds(row.get(condition.key)) for condition in conditions):
        return False
    wanted = fold(search)
    return not wanted or any(reader_of(key, readers).contains(row.get(key), wanted) for key in keys)


def in_order(
    rows: Sequence[Row], sort: Sort | None, readers: Mapping[str, Reader] | None = None
) -> list[int]:
    """The rows' positions, sorted. Blanks come last in both directions."""
    if sort is None:
        return list(range(len(rows)))
    places = ranks([row.get(sort.key) for row in rows], reader_of(sort.key, readers))
    return sorted(range(len(rows)), key=lambda at: directed(places[at], sort.direction))
