"""Resources in memory, which this component's samples were fetched from. Register your own."""

from typing import Any

from fable_gallery.resources import (
    Action,
    ActionField,
    ActionResult,
    Column,
    Filter,
    MemoryResource,
    Resources,
    Row,
)

_KEYS = ("id", "shop", "customer", "status", "placed", "total", "margin")
_ORDERS = [
    dict(zip(_KEYS, row, strict=True))
    for row in [
        ("ORD-1017", "utrecht", "Harbour Café", "Delivered", "2027-01-06", 52, 0.41),
        ("ORD-1033", "utrecht", "Corner Books", "Cancelled", "2027-01-11", 18.5, 0.38),
        ("ORD-1042", "utrecht", "Leaf & Ladle", "Shipped", "2027-01-13", 64, 0.52),
        ("ORD-1048", "utrecht", "Hotel Meridian", "Pending", "2027-01-14", 1290, 0.29),
        ("ORD-1051", "utrecht", "Étoile Bakery", "Pending", "2027-01-15", 212.4, 0.35),
        ("ORD-2204", "ghent", "Lock Keeper's Inn", "Pending", "2027-01-15", 88, 0.44),
    ]
]
_INVOICES = [
    dict(zip(("id", "shop", "customer", "status", "total", "reminded"), row, strict=True))
    for row in [
        ("INV-204", "utrecht", "Corner Books", "Overdue", 92, True),
        ("INV-209", "utrecht", "Leaf & Ladle", "Overdue", 386.5, False),
        ("INV-210", "utrecht", "Hotel Meridian", "Pending", 4912.75, False),
    ]
]


def cancel(order: Row, values: dict[str, Any], context: Any) -> ActionResult:
    if order["status"] != "Pending":
        return ActionResult(ok=False, message="Only a pending order can be cancelled.")
    next(stored for stored in _ORDERS if stored is order)["status"] = "Cancelled"
    return ActionResult(ok=True, message=f"{order['id']} was cancelled.")


orders = MemoryResource(
    id="orders",
    label="orders",
    description="The orders of the person's own shop.",
    rows=lambda context: [order for order in _ORDERS if order["shop"] == context["shop"]],
    columns=[
        Column(key="id", label="Order"),
        Column(key="customer", label="Customer"),
        Column(key="status", label="Status", type="badge"),
        Column(key="placed", label="Placed", type="date"),
        Column(key="total", label="Total", type="currency", currency="EUR"),
        Column(key="margin", label="Margin", type="number", hidden=True),
    ],
    filters=[
        Filter(
            key="status", label="Status", options=["Pending", "Shipped", "Delivered", "Cancelled"]
        )
    ],
    actions=[
        Action(
            id="cancel",
            label="Cancel order",
            variant="destructive",
            requires_confirmation=True,
            fields=[ActionField(name="reason", label="Reason for cancelling", required=True)],
            run=cancel,
        )
    ],
)


def remind(invoice: Row, values: dict[str, Any], context: Any) -> ActionResult:
    if invoice["reminded"]:
        return ActionResult(ok=False, message=f"{invoice['customer']} was already reminded today.")
    next(stored for stored in _INVOICES if stored is invoice)["reminded"] = True
    return ActionResult(ok=True)


def write_off(invoice: Row, values: dict[str, Any], context: Any) -> ActionResult:
    _INVOICES[:] = [stored for stored in _INVOICES if stored is not invoice]
    return ActionResult(ok=True, message=f"{invoice['id']} was written off.")


invoices = MemoryResource(
    id="invoices",
    label="invoices",
    description="The unpaid invoices of the person's own shop.",
    rows=lambda context: [invoice for invoice in _INVOICES if invoice["shop"] == context["shop"]],
    columns=[
        Column(key="id", label="Invoice"),
        Column(key="customer", label="Customer"),
        Column(key="status", label="Status", type="badge"),
        Column(key="total", label="Total", type="currency", currency="EUR"),
    ],
    filters=[
        Filter(key="customer", label="Customer", type="text"),
        Filter(key="status", label="Status", type="multi-select", options=["Pending", "Overdue"]),
    ],
    actions=[
        Action(
            id="remind",
            label="Send a reminder",
            description="The customer gets the invoice again by email.",
            requires_confirmation=True,
            run=remind,
        ),
        Action(id="write-off", label="Write off", variant="destructive", run=write_off),
    ],
)

resources = Resources([orders, invoices])
