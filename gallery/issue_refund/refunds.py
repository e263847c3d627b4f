"""What a refund is, and a small ledger to take one from. Replace `_REFUNDABLE` with your own."""

from decimal import Decimal
from threading import Lock
from typing import Literal

from babel.numbers import get_currency_precision
from pydantic import Field

from .._shared.wire import Payload, Text


class RefundRequest(Payload):
    order_id: Text = Field(title="Order", description="The order's number.", examples=["ORD-1017"])
    amount: float = Field(gt=0, le=100_000, description="How much to give back.")
    currency: str = Field(pattern="^[A-Z]{3}$", description="The order's ISO 4217 code.")
    reason: Text = Field(description="Why, in a sentence that the customer may see.")


class Refund(RefundRequest):
    reference: Text = Field(description="The number to quote about this refund.")
    status: Literal["pending", "paid"] = Field(description="Whether the money has left yet.")


class RefundError(ValueError):
    pass


_REFUNDABLE = {("ORD-1017", "EUR"): Decimal("52.00"), ("ORD-1042", "EUR"): Decimal("64.00")}
_ISSUED: list[Refund] = []
_LEDGER = Lock()


def decimals_in(amount: float) -> int:
    return len(f"{Decimal(repr(amount)):f}".partition(".")[2].rstrip("0"))


def refund(request: RefundRequest) -> Refund:
    order = (request.order_id.strip().removeprefix("#").upper(), request.currency)
    amount = Decimal(repr(request.amount))
    if order not in _REFUNDABLE:
        raise RefundError(f"There is no order {order[0]} that was paid in {order[1]}.")
    if decimals_in(request.amount) > get_currency_precision(request.currency):
        raise RefundError(f"{amount:f} has more decimals than {order[1]} has.")
    with _LEDGER:  # Tools run side by side, and two must not both see the same balance.
        left = _REFUNDABLE[order]
        if amount > left:
            raise RefundError(f"Only {left} {order[1]} of {order[0]} can be refunded.")
        _REFUNDABLE[order] = left - amount
        issued = {"reference": f"RF-{2081 + len(_ISSUED)}", "status": "pending"}
        _ISSUED.append(Refund.model_validate(request.model_dump(by_alias=True) | issued))
        return _ISSUED[-1]
