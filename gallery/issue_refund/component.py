from fable_gallery import Component, Renderer, Tool

from .._shared.formats import Formats
from .refunds import Refund, RefundRequest, refund

issue_refund = Component(
    name="issue_refund",
    title="Refund",
    group="Orders",
    schema=RefundRequest,
    output_schema=Refund,
    tool=Tool(
        description="Refund all or part of an order, once the person has approved it.",
        execute=refund,
        needs_approval=True,
    ),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda issued: {**dict(issued), "formats": Formats.of},
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
    ),
)
