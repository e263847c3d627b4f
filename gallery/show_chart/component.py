from fable_gallery import Component, Renderer, Tool

from .figures import is_empty, to_props
from .payload import Chart

show_chart = Component(
    name="show_chart",
    title="Chart",
    group="Data",
    schema=Chart,
    tool=Tool(description="Draw rows of data that you already have as a line, bar or pie chart."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=to_props,
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=is_empty,
    ),
)
