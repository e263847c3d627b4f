from fable_gallery import Component, Renderer, Tool

from .orders import Order, OrderQuery, find_order

lookup_order = Component(
    name="lookupOrder",
    title="Order",
    group="Data",
    schema=OrderQuery,
    output_schema=Order,
    tool=Tool(
        description="Look up one order by its number, and show how far its delivery has come.",
        execute=find_order,
    ),
    renderer=Renderer(
        "view.html.jinja",
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
    ),
)
