from typing import Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.wire import Omittable, Payload, Text


class Trend(Payload):
    """How the figure has moved."""

    direction: Literal["up", "down", "neutral"] = Field(description="Which way it moved.")
    delta: Text = Field(description='The change and what it is against: "+12% on last week".')


class Metric(Payload):
    """One figure, ready to show."""

    label: Text = Field(description="What is measured, in a few words.")
    value: Text = Field(description='The figure as text, with its unit: "€48,290", "99.2%".')
    trend: Omittable[Trend] = Field(None, description="Leave out if there is no comparison.")
    context: Omittable[Text] = Field(None, description="One line on the period or the source.")


show_metric = Component(
    name="show_metric",
    title="Metric",
    group="Data",
    schema=Metric,
    tool=Tool(description="Show one key figure, with its trend and a line of context."),
    renderer=Renderer(
        "view.html.jinja",
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=lambda metric: not (metric.label.strip() and metric.value.strip()),
    ),
)
