"""How a resource is described, what may be asked of it, and what a card gets back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

ColumnType: TypeAlias = Literal[
    "text", "number", "currency", "date", "datetime", "boolean", "badge"
]
FilterType: TypeAlias = Literal[
    "text", "select", "multi-select", "date", "date-preset", "number", "boolean"
]
Direction: TypeAlias = Literal["asc", "desc"]

T = TypeVar("T")
# A listing is read by the model, which gains nothing from nulls.
Maybe: TypeAlias = Annotated[T | None, Field(exclude_if=lambda value: value is None)]


class _Shape(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        frozen=True,
        # A misspelt `hidden` must not pass in silence.
        extra="forbid",
    )


class Column(_Shape):
    key: str
    label: str
    type: ColumnType = "text"
    description: Maybe[str] = None
    align: Maybe[Literal["left", "center", "right"]] = None
    width: Maybe[float | str] = None
    currency: Maybe[str] = None
    sortable: bool = True
    hidden: bool = False


class Option(_Shape):
    label: str
    value: str


class Filter(_Shape):
    key: str
    label: str
    type: FilterType = "select"
    options: Sequence[str | Option] = ()

    @property
    def choices(self) -> list[Option]:
        return [o if isinstance(o, Option) else Option(label=o, value=o) for o in self.options]


class ActionField(_Shape):
    name: str
    label: str
    type: Literal["text", "textarea", "date", "number", "select", "toggle"] = "text"
    required: bool = False
    options: Sequence[Option] = ()


class ActionResult(_Shape):
    ok: bool
    message: str = ""


class Action(_Shape):
    """Something that a person can do to one row."""

    id: str
    label: str
    description: Maybe[str] = None
    variant: Literal["default", "warning", "destructive"] = "default"
    requires_confirmation: bool = False
    fields: Sequence[ActionField] = ()
    run: SkipJsonSchema[Callable[[Mapping[str, Any], dict[str, Any], Any], ActionResult] | None] = (
        Field(default=None, exclude=True)
    )
    """Takes the row, the checked values and the host's context."""


class Sort(_Shape):
    key: str
    direction: Direction


class Request(_Shape):
    """What a model or a person asks to see. None of it is trusted."""

    resource_id: str
    search: str = ""
    filters: dict[str, Any] = {}
    sort: Sort | None = None
    columns: Sequence[str] = ()
    page: int = Field(default=1, ge=1, le=1_000_000)
    page_size: int = Field(default=8, ge=1, le=100)


class ActionCall(_Shape):
    action_id: str
    row_id: str
    values: dict[str, Any] = {}


class Listing(_Shape):
    """One page of a resource, with only what the model and the person may see."""

    request: Request
    entity_label: str
    columns: Sequence[Column]
    filters: Sequence[Filter] = ()
    actions: Sequence[Action] = ()
    rows: Sequence[dict[str, Any]]
    row_ids: Sequence[str] = Field(
        default=(), description="One for each row, if there are actions."
    )
    total: int = Field(description="How many rows match, on all pages.")
    ignored: Sequence[str] = Field(
        default=(), description="Keys that were asked for and not applied."
    )
    notice: Maybe[ActionResult] = Field(default=None, description="How the last action went.")
