from typing import Literal

from pydantic import BaseModel, Field

from fable_gallery import Component, Renderer, Tool


class Line(BaseModel):
    """One product, or a set of them."""

    sku: str
    quantity: int = Field(1, ge=1, le=99)
    parts: list[Line] = []


class Card(BaseModel):
    """Back to the card that paid."""

    kind: Literal["card"]


class Voucher(BaseModel):
    """As credit in the shop."""

    kind: Literal["voucher"]
    months: Literal[6, 12] = Field(12, description="How long it lasts.")


class Refund(BaseModel):
    order_id: str = Field(alias="orderId", pattern="^ORD-", description="The order to refund.")
    lines: list[Line] = Field(min_length=1, max_length=20, description="What is sent back.")
    method: Card | Voucher = Field(discriminator="kind")
    note: str | None = Field(None, max_length=200)


class Receipt(BaseModel):
    reference: str


refund = Component(
    name="refund",
    title="Refund",
    group="Money",
    schema=Refund,
    output_schema=Receipt,
    tool=Tool(description="Refund part of an order.", needs_approval=True),
    renderer=Renderer("view.html.jinja"),
)
