from functools import partial

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.table.payload import Column, Intent, PageSize, Rows
from .._shared.table.view import build
from .._shared.wire import Omittable, Payload, Text


class Table(Payload):
    """Rows that you already have."""

    title: Text = Field(description="What the rows are.")
    description: Omittable[str] = Field(None, description="One line under the title.")
    columns: list[Column] = Field(min_length=1, max_length=12)
    page_size: Omittable[PageSize] = Field(None, description="8 by default.")
    rows: Rows = Field(description="One object for each row, by column key.")


show_table = Component(
    name="show_table",
    title="Table",
    group="Data",
    schema=Table,
    tool=Tool(description="Show up to 200 rows that you already have, as a sortable table."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda table: {
            "table": partial(build, Intent.model_construct(**dict(table)), None)
        },
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=lambda table: not table.rows,
    ),
)
