from typing import Any

from babel.numbers import get_currency_precision

from fable_gallery import Component, Renderer, Tool

from .._shared.formats import Formats
from .refunds import Refund, RefundRequest, decimals_in, refund


def exact(amount: float, currency: str, context: Any) -> str:
    """Money that has been paid is never rounded."""
    usual = get_currency_precision(currency)
    return Formats.of(context).digits(amount, usual, max(usual, decimals_in(amount)), currency)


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
        to_props=lambda issued: {**dict(issued), "exact": exact},
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
    ),
)
