import re
from typing import Any, Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.wire import Omittable, Payload, Text

# The sign that a change starts with, as in "+12%", "-€40" or "▼ 3". "+/-2" has none.
_SIGN = re.compile(r"\s*(?:(?P<up>[+↑▲])|(?P<down>[-−–↓▼]))\s*[^\d\s/+-]{0,3}\s?\d")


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


def to_props(metric: Metric) -> dict[str, Any]:
    return {
        "label": metric.label.strip() or "Metric",
        "value": metric.value,
        "trend": metric.trend and _badge(metric.trend),
        "context": (metric.context or "").strip(),
    }


def _badge(trend: Trend) -> dict[str, str]:
    """The arrow follows the change's own sign, so that the badge cannot contradict itself."""
    sign = _SIGN.match(trend.delta)
    moved = (sign and sign.lastgroup) or trend.direction
    word = {"up": "Up", "down": "Down"}.get(moved, "")
    delta = trend.delta.strip().lstrip("↑▲↓▼ " if sign else "")
    tones = {"up": "success", "down": "danger"} if moved == trend.direction else {}
    return {
        "tone": tones.get(moved, "neutral"),
        "arrow": word and f"arrow-{moved}",
        "spoken": delta and word,
        "text": delta or word or "Steady",
    }


show_metric = Component(
    name="show_metric",
    title="Metric",
    group="Data",
    schema=Metric,
    tool=Tool(description="Show one key figure, with its trend and a line of context."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=to_props,
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=lambda metric: not metric.value.strip(),
    ),
)
