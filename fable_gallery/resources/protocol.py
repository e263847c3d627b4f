"""The protocol of a resource, whose methods are `list`, `get` and `act`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import Action, ActionResult, Column, Filter, Sort

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Query:
    """A request once it has been checked: every key that was asked for is a visible column.

    Args:
        keys: The columns that each row must hold. Other columns are dropped.
        search, search_keys: A lower-case text, and the columns of which one must contain it.
        conditions: The tests that a row must all pass.
        sort, offset, limit: The rows' order, how many rows to skip, and the most to return.
        readers: How each column reads to this person, by its key.
    """

    keys: Sequence[str]
    search: str
    search_keys: Sequence[str]
    conditions: Sequence[Condition]
    sort: Sort | None
    offset: int
    limit: int
    readers: Mapping[str, Reader] = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    """The `rows` that a query asked for, and the `total` of the rows that match on all pages."""

    rows: Sequence[Row]
    total: int


class Resource(Protocol):
    """A source of rows. Each method must keep to the rows that the host's context allows.

    Attributes:
        id, label, description: The name for the model, the rows' plural noun, and when to use it.
        key, sort: The column that tells rows apart, and the order when none is asked for.
        columns, filters, actions: The table's columns, the toolbar's controls and a row's forms.
    """

    id: str
    label: str
    description: str
    key: str
    columns: Sequence[Column]
    filters: Sequence[Filter]
    actions: Sequence[Action]
    sort: Sort | None

    def list(self, query: Query, context: Any) -> Page: ...

    def get(self, row_id: str, context: Any) -> Row | None: ...

    def act(
        self, action: Action, row: Row, values: dict[str, Any], context: Any
    ) -> ActionResult: ...


@dataclass(kw_only=True)
class Described:
    """The part of a resource that is the same wherever its rows are kept."""

    id: str
    label: str
    columns: Sequence[Column]
    description: str = ""
    key: str = "id"
    filters: Sequence[Filter] = ()
    actions: Sequence[Action] = ()
    sort: Sort | None = None

    def act(self, action: Action, row: Row, values: dict[str, Any], context: Any) -> ActionResult:
        if action.run is None:
            raise NotImplementedError(f"the action {action.id!r} of {self.id!r} has no `run`")
        return action.run(row, values, context)
