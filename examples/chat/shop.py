"""The shop's orders in SQLite. The model browses, looks up and refunds the same ones."""

from copy import copy
from dataclasses import replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from fable_gallery import Component
from fable_gallery.resources import Action, ActionResult, Column, Filter, Resources, Row
from fable_gallery.resources.sql import SQLResource

ITEMS = ["Cast-iron teapots", "Bamboo whisks", "Stoneware cups", "Sencha, 1 kg"]
STATUSES = ["Pending", "Shipped", "Delivered"]
CUSTOMERS = ["Harbour Café", "Leaf & Ladle", "Hotel Meridian", "Corner Books", "Étoile Bakery"]
ORDERS = sa.Table(
    "orders",
    sa.MetaData(),
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("shop", sa.String),
    sa.Column("customer", sa.String),
    sa.Column("item", sa.String),
    sa.Column("status", sa.String),
    sa.Column("placed", sa.Date),
    sa.Column("total", sa.Float),
    sa.Column("cents_refunded", sa.Integer, default=0),
)


class Shop:
    def __init__(self, file: Path) -> None:
        self._engine, self._references = sa.create_engine(f"sqlite:///{file}"), count(2081)
        ORDERS.create(self._engine)
        with self._engine.begin() as connection:
            connection.execute(ORDERS.insert(), [_made_up(n) for n in range(400)])
        orders = SQLResource(
            id="orders",
            label="orders",
            engine=self._engine,
            select=lambda context: ORDERS.select().where(ORDERS.c.shop == context["shop"]),
            columns=[
                Column(key="id", label="Order"),
                Column(key="customer", label="Customer"),
                Column(key="status", label="Status", type="badge"),
                Column(key="placed", label="Placed", type="date"),
                Column(key="total", label="Total", type="currency", currency="EUR"),
            ],
            filters=[Filter(key="status", label="Status", options=STATUSES)],
            actions=[Action(id="ship", label="Mark as shipped", run=self._ship)],
        )
        self.resources = Resources([orders])

    def connect(self, card: Component) -> Component:
        """The gallery's card, with this shop in place of its stand-in store."""
        if execute := {"lookupOrder": self._look_up, "issue_refund": self._refund}.get(card.name):
            card = copy(card)
            card.tool = replace(card.tool, execute=execute)
        return card

    def _look_up(self, query: Any, context: Any) -> dict[str, Any]:
        with self._engine.connect() as connection:
            order = connection.execute(ORDERS.select().where(_own(query.order_id, context))).one()
        status = "placed" if order.status == "Pending" else order.status.lower()
        total = f"€{order.total:.2f}"
        return {"orderId": order.id, "item": order.item, "status": status, "total": total}

    def _refund(self, asked: Any, context: Any) -> dict[str, Any]:
        after = ORDERS.c.cents_refunded + round(asked.amount * 100)
        fits = _own(asked.order_id, context) & (after <= sa.func.round(ORDERS.c.total * 100))
        if asked.currency != "EUR" or round(asked.amount, 2) != asked.amount:
            raise ValueError("a refund is in euros and whole cents")
        if not self._change(fits, cents_refunded=after):
            raise ValueError(f"{asked.order_id} has less than that left to refund")
        issued = {"reference": f"RF-{next(self._references)}", "status": "pending"}
        return {**asked.model_dump(by_alias=True), **issued}

    def _ship(self, order: Row, values: dict[str, Any], context: Any) -> ActionResult:
        is_due = _own(order["id"], context) & (ORDERS.c.status == "Pending")
        if self._change(is_due, status="Shipped"):
            return ActionResult(ok=True, message=f"{order['id']} is marked as shipped.")
        return ActionResult(ok=False, message=f"{order['id']} has already been shipped.")

    def _change(self, which: sa.ColumnElement[bool], **values: Any) -> bool:
        with self._engine.begin() as connection:
            return connection.execute(ORDERS.update().where(which).values(values)).rowcount > 0


def _own(order_id: str, context: Any) -> sa.ColumnElement[bool]:
    return sa.and_(ORDERS.c.id == order_id.strip().upper(), ORDERS.c.shop == context["shop"])


def _made_up(n: int) -> dict[str, Any]:
    return {
        "id": f"ORD-{3000 + n}",
        "shop": "ghent" if n % 4 == 3 else "utrecht",
        "customer": CUSTOMERS[n % 5],
        "item": ITEMS[n % 4],
        "status": STATUSES[n % 3],
        "placed": date(2026, 11, 1) + timedelta(n // 6),
        "total": 12.5 + n * 37 % 400,
    }
