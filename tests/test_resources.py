"""The resource in memory and the one in SQLite, through the same requests."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa

from fable_gallery.resources import (
    Action,
    ActionField,
    ActionResult,
    Column,
    Filter,
    MemoryResource,
    Resources,
)
from fable_gallery.resources.sql import SQLResource

TABLE = sa.Table(
    "orders",
    sa.MetaData(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("shop", sa.String),
    sa.Column("who", sa.String),
    sa.Column("total", sa.Float),
    sa.Column("paid", sa.Boolean),
    sa.Column("due", sa.Date),
    sa.Column("seen", sa.DateTime),
    sa.Column("secret", sa.String),
)
ROWS = [
    dict(zip(TABLE.columns.keys(), row, strict=True))
    for row in [
        (1, "a", "Étoile", 9.5, True, date(2027, 1, 1), datetime(2027, 1, 5, 23, 59), "zebra"),
        (2, "a", "bakery 100%", 120.0, False, date(2027, 1, 9), datetime(2027, 1, 6), "yak"),
        (3, "a", "Cafe", None, None, None, None, "xerus"),
        (4, "a", "Cafe", 30.0, True, date(2027, 2, 1), datetime(2027, 1, 5), "wolf"),
        (5, "b", "Cafe", 1.0, True, date(2027, 1, 1), datetime(2027, 1, 5), "vole"),
    ]
]
COLUMNS = [
    Column(key="id", label="Id", type="number", sortable=False),
    Column(key="who", label="Who"),
    Column(key="total", label="Total", type="currency"),
    Column(key="paid", label="Paid", type="boolean"),
    Column(key="due", label="Due", type="date"),
    Column(key="seen", label="Seen", type="datetime"),
    Column(key="secret", label="Secret", hidden=True),
]


def note(row, values, context):
    if values["text"] == "crash":
        raise RuntimeError("table orders_v2 is locked")
    return ActionResult(ok=True, message=f"{context} {row['secret']} {values}")


DESCRIBED = {
    "id": "orders",
    "label": "orders",
    "columns": COLUMNS,
    "filters": [Filter(key="secret", label="Secret", type="text")],
    "actions": [
        Action(
            id="note",
            label="Note",
            run=note,
            fields=[ActionField(name="text", label="Text", required=True)],
        )
    ],
}


@pytest.fixture
def database():
    engine = sa.create_engine("sqlite://")
    TABLE.create(engine)
    with engine.begin() as connection:
        connection.execute(TABLE.insert(), ROWS)
    yield SQLResource(
        **DESCRIBED, engine=engine, select=lambda shop: TABLE.select().where(TABLE.c.shop == shop)
    )
    engine.dispose()


@pytest.fixture(params=["memory", "sql"])
def ask(request, database):
    memory = MemoryResource(**DESCRIBED, rows=lambda shop: [r for r in ROWS if r["shop"] == shop])
    resources = Resources([memory if request.param == "memory" else database])

    def answer(shop="a", **payload):
        return resources.answer({"resourceId": "orders"} | payload, shop)

    answer.resources = resources
    return answer


def ids(listing):
    return [row["id"] for row in listing["rows"]]


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({}, [1, 2, 3, 4]),
        ({"shop": "b"}, [5]),
        ({"search": " éTOI "}, [1]),
        ({"search": "%"}, [2]),
        ({"search": "_"}, []),
        ({"search": "'; drop table orders; --"}, []),
        ({"filters": {"who": "CAFE"}}, [3, 4]),
        ({"filters": {"who": ["cafe", "étoile"], "paid": True}}, [1, 4]),
        ({"filters": {"paid": False}}, [2, 3]),
        ({"filters": {"who": "", "total": None, "due": []}}, [1, 2, 3, 4]),
        ({"filters": {"total": 30}}, [4]),
        ({"filters": {"total": [30, 120]}}, [2, 4]),
        ({"filters": {"total": {"min": 10}}}, [2, 4]),
        ({"filters": {"due": {"min": "2027-01-01", "max": "2027-01-09"}}}, [1, 2]),
        ({"filters": {"seen": "2027-01-05"}}, [1, 4]),
        ({"sort": {"key": "total", "direction": "asc"}}, [1, 4, 2, 3]),
        ({"sort": {"key": "total", "direction": "desc"}}, [2, 4, 1, 3]),
        ({"sort": {"key": "who", "direction": "asc"}, "pageSize": 2}, [2, 3]),
        ({"sort": {"key": "who", "direction": "asc"}, "pageSize": 2, "page": 2}, [4, 1]),
        ({"pageSize": 3, "page": 99}, [4]),
    ],
)
def test_search_filter_sort_and_paging(ask, payload, expected):
    assert ids(ask(**payload)) == expected


def test_a_hidden_column_is_just_like_one_that_does_not_exist(ask):
    def probe(key):
        sort = {"key": key, "direction": "asc"}
        return json.dumps(ask(columns=["id", key], filters={key: "zebra"}, sort=sort)).replace(
            key, "KEY"
        )

    assert probe("secret") == probe("shop") == probe("nothing")
    assert json.loads(probe("secret"))["ignored"] == ["KEY"]
    assert ask(search="zebra")["total"] == 0
    seen = json.dumps([ask(), ask.resources.describe(), ask.resources.get("orders", "1", "a")])
    assert "Étoile" in json.dumps(json.loads(seen), ensure_ascii=False)
    assert not any(word in seen.lower() for word in ("secret", "zebra", "shop"))


def test_what_cannot_be_applied_is_reported(ask):
    listing = ask(
        filters={"total": "cheap", "due": {"min": "soon"}}, sort={"key": "id", "direction": "desc"}
    )
    assert (listing["ignored"], ids(listing)) == (["total", "due", "id"], [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("row", "values", "ok", "message"),
    [
        ("1", {"text": "Hi", "admin": True}, True, "a zebra {'text': 'Hi'}"),
        ("5", {"text": "Hi"}, False, "That row could not be found."),
        ("1 or 1=1", {"text": "Hi"}, False, "That row could not be found."),
        ("9" * 30, {"text": "Hi"}, False, "That row could not be found."),
        ("1", {"text": " "}, False, "Text is missing or not valid."),
        ("1", {"text": "crash"}, False, "An error occurred."),
    ],
)
def test_an_action_runs_only_on_the_tenants_own_row(ask, row, values, ok, message):
    listing = ask(action={"actionId": "note", "rowId": row, "values": values})
    assert listing["notice"] == {"ok": ok, "message": message}


@pytest.mark.parametrize(
    "payload",
    [
        {"resourceId": "users"},
        {"pageSize": 101},
        {"page": 0},
        {"action": {"actionId": "drop", "rowId": "1"}},
    ],
)
def test_a_payload_that_the_card_could_not_send_is_refused(ask, payload):
    with pytest.raises(ValueError):
        ask(**payload)


def test_the_database_does_the_work_and_never_reads_a_hidden_column_out(database):
    statements = []
    sa.event.listen(
        database.engine, "before_cursor_execute", lambda *event: statements.append(event[2])
    )
    sort = {"key": "who", "direction": "desc"}
    Resources([database]).answer({"resourceId": "orders", "search": "caf", "sort": sort}, "a")
    rows, count = statements
    assert all(word in rows for word in ("LIKE", "ORDER BY", "LIMIT", "OFFSET"))
    assert "secret" not in rows.partition("FROM")[0]
    assert count.startswith("SELECT count(*)")


def test_decimals_keep_their_digits_and_a_hidden_key_is_refused():
    rows = [{"id": 1, "total": Decimal("0.10")}]
    resource = MemoryResource(**DESCRIBED, rows=lambda context: rows)
    assert Resources([resource]).get("orders", "1", None)["total"] == "0.10"
    resource.key = "secret"
    with pytest.raises(ValueError, match="Use a key that is no secret"):
        Resources([resource])
