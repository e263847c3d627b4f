from fable_gallery import Component, Renderer, Tool

from .._shared.formats import Formats
from .orders import Order, OrderQuery, find_order

lookup_order = Component(
    name="lookupOrder",
    title="Order",
    group="Orders",
    schema=OrderQuery,
    output_schema=Order,
    tool=Tool(
        description="Look up one order by its number, and show how far its delivery has come.",
        execute=find_order,
    ),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda order: {**dict(order), "formats": Formats.of},
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
    ),
)
