"""The shop's orders in SQLite, as a resource that the model may browse."""

from datetime import date, timedelta
from pathlib import Path

import sqlalchemy as sa

from fable_gallery.resources import Column, Filter, Resources
from fable_gallery.resources.sql import SQLResource

STATUSES = ["Pending", "Shipped", "Delivered"]
CUSTOMERS = ["Harbour Café", "Leaf & Ladle", "Hotel Meridian", "Corner Books", "Étoile Bakery"]
ORDERS = sa.Table(
    "orders",
    sa.MetaData(),
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("shop", sa.String),
    sa.Column("customer", sa.String),
    sa.Column("status", sa.String),
    sa.Column("placed", sa.Date),
    sa.Column("total", sa.Float),
)


def open_shop(file: Path) -> Resources:
    engine = sa.create_engine(f"sqlite:///{file}")
    ORDERS.create(engine)
    rows = [
        {
            "id": f"ORD-{3000 + n}",
            "shop": "ghent" if n % 4 == 3 else "utrecht",
            "customer": CUSTOMERS[n % 5],
            "status": STATUSES[n % 3],
            "placed": date(2026, 11, 1) + timedelta(n // 6),
            "total": 12.5 + n * 37 % 400,
        }
        for n in range(400)
    ]
    with engine.begin() as connection:
        connection.execute(ORDERS.insert(), rows)
    orders = SQLResource(
        id="orders",
        label="orders",
        engine=engine,
        select=lambda context: ORDERS.select().where(ORDERS.c.shop == context["shop"]),
        columns=[
            Column(key="id", label="Order"),
            Column(key="customer", label="Customer"),
            Column(key="status", label="Status", type="badge"),
            Column(key="placed", label="Placed", type="date"),
            Column(key="total", label="Total", type="currency", currency="EUR"),
        ],
        filters=[Filter(key="status", label="Status", options=STATUSES)],
    )
    return Resources([orders])
