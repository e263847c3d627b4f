"""The resource in memory, and the functions that filter and sort its rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.protocol import Described, Page, Query, Row
from fable_gallery.resources.shapes import Sort
from fable_gallery.resources.values import as_text, sort_key


@dataclass(kw_only=True)
class MemoryResource(Described):
    """A resource whose rows are searched, filtered and sorted in Python.

    Args:
        rows: A function from the host's context to the rows that the context may see.
        id, label, description, key, columns, filters, actions, sort: See `Resource`.
    """

    rows: Callable[[Any], Iterable[Row]]

    def list(self, query: Query, context: Any) -> Page:
        tests = query.search, query.search_keys, query.conditions
        found = [row for row in self.rows(context) if matches(row, *tests)]
        page = in_order(found, query.sort)[query.offset : query.offset + query.limit]
        return Page([found[index] for index in page], len(found))

    def get(self, row_id: str, context: Any) -> Row | None:
        return next((row for row in self.rows(context) if as_text(row[self.key]) == row_id), None)


def matches(row: Row, search: str, keys: Sequence[str], conditions: Sequence[Condition]) -> bool:
    if search and not any(search in as_text(row.get(key)).lower() for key in keys):
        return False
    return all(condition.holds(row.get(condition.key)) for condition in conditions)


def in_order(rows: Sequence[Row], sort: Sort | None) -> list[int]:
    """The rows' positions, sorted. Blanks come last in both directions."""
    if sort is None:
        return list(range(len(rows)))
    values = [row.get(sort.key) for row in rows]
    blank = [at for at, value in enumerate(values) if value in (None, "")]
    filled = [at for at, value in enumerate(values) if value not in (None, "")]
    filled.sort(key=lambda at: sort_key(values[at]), reverse=sort.direction == "desc")
    return filled + blank
