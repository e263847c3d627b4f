"""The resource in memory and the one in SQLite, through the same requests."""

import json
import uuid
from datetime import date, datetime
from decimal import Decimal
from enum import Enum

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
    Sort,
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
        ({"search": "\0\ud800"}, []),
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


def test_an_action_whose_fields_share_a_name_is_refused():
    action = Action(id="note", label="Note", fields=[ActionField(name="a", label="A")] * 2)
    resource = MemoryResource(**DESCRIBED | {"actions": [action]}, rows=lambda context: [])
    with pytest.raises(ValueError, match="two fields of 'note' share a name"):
        Resources([resource])


class Stage(Enum):
    IN_PROGRESS = "in progress"
    DONE = "done"


UUID = uuid.UUID("0a1b2c3d-0000-4000-8000-00000000000f")


@pytest.mark.parametrize(
    ("stored_as", "declared", "ascending", "value", "found"),
    [
        (sa.BigInteger, "text", [2**62, 2**62 + 1], str(2**62 + 1), [1]),
        (sa.String, "currency", ["-3", "9", "25.25", "25.5", "100", ""], {"min": 20}, [2, 3, 4]),
        (sa.String, "boolean", ["false", "true", "yes", None], True, [1, 2]),
        (sa.Integer, "boolean", [0, 1], [True], [1]),
        (sa.String, "text", ["a", "b", ""], [None, "a"], [0, 2]),
        (
            sa.String,
            "datetime",
            ["2026-01-05 00:00:00", "2026-01-05T10:00", "2026-01-06"],
            "2026-01-05",
            [0, 1],
        ),
        (sa.Enum(Stage), "badge", [Stage.DONE, Stage.IN_PROGRESS], "in progress", [1]),
        (sa.Uuid, "text", [UUID, None], str(UUID), [0]),
        (sa.Numeric(5, 2), "number", [Decimal("9.00"), Decimal("12.50")], [12.5], [1]),
    ],
)
def test_both_resources_go_by_the_value_that_is_shown(stored_as, declared, ascending, value, found):
    table = sa.Table("t", sa.MetaData(), sa.Column("id", sa.Integer), sa.Column("v", stored_as))
    rows = [{"id": -at, "v": each} for at, each in enumerate(ascending)][::-1]
    engine = sa.create_engine("sqlite://")
    table.create(engine)
    with engine.begin() as connection:
        connection.execute(table.insert(), rows)
    columns = [Column(key="id", label="Id"), Column(key="v", label="V", type=declared)]
    described = {
        "id": "t",
        "label": "t",
        "columns": columns,
        "sort": Sort(key="v", direction="asc"),
    }
    for resource in (
        MemoryResource(**described, rows=lambda context: rows),
        SQLResource(**described, engine=engine, select=lambda context: table.select()),
    ):
        for filters, expected in (({}, range(len(rows))), ({"v": value}, found)):
            listing = Resources([resource]).answer({"resourceId": "t", "filters": filters}, None)
            assert ids(listing) == [-at for at in expected], resource
    engine.dispose()


@pytest.mark.parametrize(
    "filters",
    [{"total": {"min": 1, "lt": 10}}, {"seen": {"min": "2027-01-05T09:00"}}, {"paid": "unpaid"}],
)
def test_a_filter_is_applied_whole_or_reported(ask, filters):
    assert ask(filters=filters)["ignored"] == list(filters)
