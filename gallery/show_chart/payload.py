"""What the model sends to draw a chart."""

from typing import Annotated, Literal

from pydantic import Field

from .._shared.wire import Omittable, Payload, Text

ChartType = Literal["line", "bar", "pie"]
Cell = str | float | bool | None


class Series(Payload):
    """One line, or one set of bars."""

    key: Text = Field(description="The key in `data` that holds its numbers.")
    label: Omittable[Text] = Field(None, description="Its name. The key, in words, by default.")
    color: Omittable[Text] = Field(None, description="A CSS colour. Best left to the theme.")


class NumberFormat(Payload):
    """How numbers are written."""

    value: Omittable[Literal["number", "currency", "percent"]] = Field(
        None, description="`percent` multiplies by 100, so send 0.38 for 38%."
    )
    locale: Omittable[Text] = Field(None, description="A tag such as `de-DE`. `en-US` by default.")
    currency: Omittable[Text] = Field(None, description="An ISO 4217 code. `USD` by default.")
    compact: Omittable[bool] = Field(None, description="Write 12,400 as 12.4K.")


class EmptyState(Payload):
    """What to say when there is nothing to draw."""

    title: Text
    description: Omittable[str] = None


class Chart(Payload):
    """Rows of data, and how to draw them."""

    title: Text = Field(description="What the chart shows.")
    description: Omittable[str] = Field(None, description="One line under the title.")
    context: Omittable[str] = Field(None, description="A footnote, such as the data's source.")
    data: list[dict[str, Cell]] = Field(max_length=200, description="Flat rows, in drawing order.")
    x_key: Omittable[Text] = Field(
        None, description="The key along a line or bar chart. The first with text by default."
    )
    series: Omittable[Annotated[list[Series], Field(min_length=1, max_length=8)]] = Field(
        None, description="What to plot. The keys with numbers by default."
    )
    category_key: Omittable[Text] = Field(
        None, description="The key that names a pie's slices, if not `xKey`."
    )
    value_key: Omittable[Text] = Field(
        None, description="The key that sizes a pie's slices, if not the first series."
    )
    available_chart_types: Omittable[
        Annotated[list[ChartType], Field(min_length=1, max_length=3)]
    ] = Field(None, description="The types that the person can switch between.")
    default_chart_type: Omittable[ChartType] = Field(None, description="The type shown first.")
    format: Omittable[NumberFormat] = None
    empty_state: Omittable[EmptyState] = None
