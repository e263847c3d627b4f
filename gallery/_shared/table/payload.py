"""The shapes that the table and the data browser share."""

from typing import Annotated, Any, Literal

from pydantic import Field

from fable_gallery.resources.shapes import ColumnType, Direction, FilterType

from ..wire import WHOLE, Omittable, Payload, Text

Rows = Annotated[list[dict[str, Any]], Field(max_length=200)]
PageSize = Annotated[int, Field(ge=1, le=100), WHOLE]


class Column(Payload):
    key: Text = Field(description="Its key in each row, or a path with dots.")
    label: Text
    description: Omittable[str] = None
    type: Omittable[ColumnType] = Field(None, description="Send numbers bare, and dates as ISO.")
    align: Omittable[Literal["left", "center", "right"]] = None
    width: Omittable[Annotated[float, Field(gt=0)] | Text] = Field(
        None, description="In pixels, or such as `20%`."
    )
    sortable: Omittable[bool] = Field(None, description="True by default.")
    filterable: Omittable[bool] = Field(None, description="Gives it a filter.")
    hidden: Omittable[bool] = None


class FilterOption(Payload):
    label: Text
    value: str | int | float | bool


class Filter(Payload):
    key: Text
    label: Text
    type: FilterType
    options: Omittable[list[str | FilterOption]] = Field(
        None, description="The values in the rows by default."
    )


class SortOption(Payload):
    key: Text
    label: Text
    directions: Omittable[list[Direction]] = Field(None, description="Both by default.")


class SortState(Payload):
    key: Text
    direction: Direction


class Detail(Payload):
    """A dialog that shows one row."""

    title: Omittable[str] = None
    description: Omittable[str] = None
    fields: Omittable[list[str]] = Field(None, description="Column keys. All by default.")


class Intent(Payload):
    """What to browse: rows that you send, or a resource that the host has registered."""

    title: Text
    description: Omittable[str] = None
    resource_id: Omittable[Text] = Field(
        None, description="With it, the columns, rows, filters and sort options are the host's."
    )
    entity_label: Omittable[Text] = Field(None, description="What rows are called, in the plural.")
    columns: Omittable[list[Column]] = None
    visible_columns: Omittable[list[Text]] = Field(
        None, description="A resource's columns to show."
    )
    filters: Omittable[list[Filter]] = Field(None, description="Made from the columns by default.")
    sort_options: Omittable[list[SortOption]] = None
    search_placeholder: Omittable[str] = None
    initial_search: Omittable[str] = None
    initial_filters: Omittable[dict[str, Any]] = Field(
        None, description="By column key: a value, a list of values, or `{min, max}`."
    )
    initial_sort: Omittable[SortState] = None
    page_size: Omittable[PageSize] = Field(None, description="8 by default.")
    detail: Omittable[Detail] = Field(None, description="Lets a row be opened. `{}` is enough.")
    rows: Omittable[Rows] = None
