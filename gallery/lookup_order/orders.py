"""What an order is, and a small shop to look one up in. Replace `_ORDERS` with your own store."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from .._shared.wire import WHOLE, Omittable, Payload, Text


class OrderQuery(Payload):
    order_id: Text = Field(description="The order's number.", examples=["ORD-1042"])


class Order(Payload):
    order_id: Text = Field(description="The order's number.")
    item: Text = Field(description="What was ordered.")
    status: Literal["placed", "packed", "shipped", "delivered", "cancelled"] = Field(
        description="How far the order has come."
    )
    quantity: Annotated[int, Field(ge=1), WHOLE] = Field(1, description="How many were ordered.")
    total: Omittable[Text] = Field(None, description="The amount paid, with its currency.")
    carrier: Omittable[Text] = Field(None, description="Who has the parcel, once it has shipped.")
    delivery_date: Omittable[date] = Field(None, description="When it is due, or when it arrived.")


class OrderNotFoundError(LookupError):
    pass


_ORDERS: dict[str, dict[str, object]] = {
    "ORD-1042": {
        "item": "Cast-iron teapot, 0.8 l",
        "status": "shipped",
        "total": "€64.00",
        "carrier": "PostNL",
        "deliveryDate": date(2027, 1, 18),
    },
    "ORD-1017": {
        "item": "Stoneware cup, moss green",
        "status": "delivered",
        "quantity": 4,
        "total": "€52.00",
        "carrier": "DHL",
        "deliveryDate": date(2027, 1, 9),
    },
    "ORD-1033": {"item": "Bamboo whisk", "status": "cancelled", "total": "€18.50"},
}


def find_order(query: OrderQuery) -> Order:
    number = query.order_id.strip().removeprefix("#").upper()
    if number not in _ORDERS:
        raise OrderNotFoundError(f"There is no order {number}.")
    return Order.model_validate({"orderId": number, **_ORDERS[number]})
