"""The models that describe a resource, a request to it, and the listing that a card gets back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

ColumnType = Literal["text", "number", "currency", "date", "datetime", "boolean", "badge"]
FilterType = Literal["text", "select", "multi-select", "date", "date-preset", "number", "boolean"]
Direction = Literal["asc", "desc"]
type _Run = Callable[[Mapping[str, Any], dict[str, Any], Any], "ActionResult"]

# A listing is read by the model, which gains nothing from nulls.
# Pydantic ignores a `Field` in an alias that the `type` statement makes.
T = TypeVar("T")
Maybe = Annotated[T | None, Field(exclude_if=lambda value: value is None)]


def _drop_arguments(schema: dict[str, Any], shape: type) -> None:
    """Keep these docstrings out of a tool's schema, which a model reads and a baseline stores."""
    if shape.__module__ == __name__:
        summary = schema.pop("description", "").partition("\n")[0]
        if shape in (Action, Request, Listing):
            schema["description"] = summary


class _Shape(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        frozen=True,
        extra="forbid",  # A misspelt `hidden` must not pass in silence.
        json_schema_extra=_drop_arguments,
    )


class Column(_Shape):
    """A column of a resource.

    Args:
        key, label, description: The column's key in a row, its heading, and a note for the model.
        type, currency, align, width: How the column's cells are formatted and laid out.
        sortable, hidden: Whether the column can be sorted by, and whether it is kept secret.
    """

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
    """One choice in a list, with the `label` that is shown and the `value` that is sent."""

    label: str
    value: str


class Filter(_Shape):
    """A toolbar's control for the column `key`, with its `label`, `type` and `options`."""

    key: str
    label: str
    type: FilterType = "select"
    options: Sequence[str | Option] = ()

    @property
    def choices(self) -> list[Option]:
        return [o if isinstance(o, Option) else Option(label=o, value=o) for o in self.options]


class ActionField(_Shape):
    """A field of an action's form, with its `name`, `label`, `type`, `required` and `options`."""

    name: str
    label: str
    type: Literal["text", "textarea", "date", "number", "select", "toggle"] = "text"
    required: bool = False
    options: Sequence[Option] = ()


class ActionResult(_Shape):
    """An action's outcome: whether it went `ok`, and the `message` that the person sees."""

    ok: bool
    message: str = ""


class Action(_Shape):
    """Something that a person can do to one row.

    Args:
        id, label, description: The action's name in payloads, its button's text, and a note.
        variant, requires_confirmation: The button's look, and whether the person is asked again.
        fields, run: The form, and a function of the row, the checked values and the context.
    """

    id: str
    label: str
    description: Maybe[str] = None
    variant: Literal["default", "warning", "destructive"] = "default"
    requires_confirmation: bool = False
    fields: Sequence[ActionField] = ()
    run: SkipJsonSchema[_Run | None] = Field(default=None, exclude=True)


class Sort(_Shape):
    """An order of rows, by the column `key` in a `direction`."""

    key: str
    direction: Direction


class Request(_Shape):
    """What a model or a person asks to see. None of it is trusted.

    Args:
        resource_id, columns: The resource, and the keys to show in place of all its columns.
        search, filters, sort, page, page_size: Which rows to show, and in which order.
    """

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
    """One page of a resource, with only what the model and the person may see.

    Args:
        request, ignored, notice: What was applied, what was not, and the last action's result.
        entity_label, columns, filters, actions: The resource's label and its visible description.
        rows, row_ids, total: The page's rows, their keys, and how many rows match on all pages.
    """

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
