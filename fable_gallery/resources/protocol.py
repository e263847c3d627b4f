"""What a resource must offer: list, get and act."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.shapes import Action, ActionResult, Column, Filter, Sort

Row: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Query:
    """A request once it has been checked: every key that was asked for is a visible column."""

    keys: Sequence[str]
    """What each row must hold. More is harmless, and is dropped."""
    search: str
    """In lower case. A row matches if any of `search_keys` contains it."""
    search_keys: Sequence[str]
    conditions: Sequence[Condition]
    sort: Sort | None
    offset: int
    limit: int


@dataclass(frozen=True)
class Page:
    rows: Sequence[Row]
    total: int


class Resource(Protocol):
    """Each method gets the host's context, and must keep to the rows that it allows."""

    id: str
    label: str
    description: str
    key: str
    """The column that tells rows apart."""
    columns: Sequence[Column]
    filters: Sequence[Filter]
    actions: Sequence[Action]
    sort: Sort | None
    """The order when none is asked for."""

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
    """What its rows are called, in the plural."""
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
