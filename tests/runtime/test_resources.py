"""The resource in memory, in SQLite and in PostgreSQL, through the same requests."""

import json
import tracemalloc
import uuid
from contextlib import contextmanager, nullcontext
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from typing import get_args
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

from fable_gallery.resources import (
    Action,
    ActionField,
    ActionResult,
    Column,
    Filter,
    MemoryResource,
    Resources,
)
from fable_gallery.resources.formats import Formats
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import ColumnType
from fable_gallery.resources.sql import SQLResource
from tests.postgresql import postgresql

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


@pytest.fixture(scope="module", params=["memory", "sqlite", "postgresql"])
def engine(request):
    """None stands for memory."""
    if request.param == "memory":
        yield None
        return
    with postgresql() if request.param == "postgresql" else nullcontext("sqlite://") as address:
        yield (made := sa.create_engine(address))
        made.dispose()


in_sql = pytest.mark.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@contextmanager
def stored(engine, table, rows):
    if engine:
        with engine.begin() as connection:
            table.metadata.create_all(connection)
            connection.execute(table.insert(), rows)
    try:
        yield
    finally:
        if engine:
            table.metadata.drop_all(engine)


@pytest.fixture(scope="module")
def orders(engine):
    with stored(engine, TABLE, ROWS):
        yield (
            SQLResource(
                **DESCRIBED,
                engine=engine,
                select=lambda shop: TABLE.select().where(TABLE.c.shop == shop),
            )
            if engine
            else MemoryResource(
                **DESCRIBED, rows=lambda shop: [r for r in ROWS if r["shop"] == shop]
            )
        )


@pytest.fixture
def ask(orders):
    resources = Resources([orders])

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
        ({"search": "etoile"}, [1]),
        ({"search": "Feb 1"}, [4]),
        ({"search": "jan 5, 2027, 11:59 pm"}, [1]),
        ({"search": "2027-01-09"}, [2]),
        ({"search": "9.50"}, [1]),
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
        ("3000000000", {"text": "Hi"}, False, "That row could not be found."),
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


@in_sql
def test_the_database_does_the_work_and_never_reads_a_hidden_column_out(engine, ask):
    statements = []

    def record(*event):
        statements.append(event[2])

    sa.event.listen(engine, "before_cursor_execute", record)
    ask(
        search="caf",
        filters={"due": {"min": "2027-01-01"}},
        sort={"key": "who", "direction": "desc"},
    )
    sa.event.remove(engine, "before_cursor_execute", record)
    *_, rows, count = statements
    assert all(word in rows for word in ("LIKE", "ORDER BY", "LIMIT", "OFFSET"))
    assert not any("secret" in statement.partition("FROM")[0] for statement in statements)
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


class Level(IntEnum):
    LOW = 1
    HIGH = 2
    ALARM = 10


UUID = uuid.UUID("0a1b2c3d-0000-4000-8000-00000000000f")
JSON = sa.JSON(none_as_null=True)
ZONED = sa.DateTime(timezone=True)
NIGHT = [datetime(2027, 1, 5, hour, tzinfo=UTC) for hour in (2, 12, 23)]


@contextmanager
def one_column(engine, stored_as, declared, values):
    """Yields a function from a request to the positions of the values that it lists."""
    key = sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)
    table = sa.Table("t", sa.MetaData(), key, sa.Column("v", stored_as))
    rows = [{"id": -at, "v": each} for at, each in enumerate(values)][::-1]
    described = {"id": "t", "label": "t", "columns": [Column(key="v", label="V", type=declared)]}
    described["actions"] = [Action(id="any", label="Any")]  # So that the rows' keys are listed.
    resource = MemoryResource(**described, rows=lambda context: rows)
    if engine:
        resource = SQLResource(**described, engine=engine, select=lambda context: table.select())

    def found(context=None, direction="asc", **payload):
        payload |= {"resourceId": "t", "sort": {"key": "v", "direction": direction}}
        listing = Resources([resource]).answer({"pageSize": 100} | payload, context)
        assert "ignored" not in listing
        return [-int(key) for key in listing.get("rowIds", ())]

    with stored(engine, table, rows):
        yield found


@pytest.mark.parametrize(
    ("stored_as", "declared", "ascending", "value", "expected"),
    [
        (sa.BigInteger, "text", [2**62, 2**62 + 1], str(2**62 + 1), [1]),
        (sa.Integer, "number", [1, 2, 3], 3_000_000_000, []),
        (sa.Integer, "number", [1, 2, 3], [1, 2.5], [0]),
        (sa.SmallInteger, "number", [1, 2, 3], {"min": 1.5, "max": 10**40}, [1, 2]),
        (sa.REAL, "currency", [5, 19.99, 20], 19.99, [1]),
        (sa.REAL, "currency", [5, 19.99, 20], [19.99], [1]),
        (sa.Double, "number", [1.5, float("inf")], {"min": 0}, [0]),
        (sa.Numeric(5, 2), "number", [Decimal("9.00"), Decimal("12.50")], [12.5], [1]),
        (sa.String, "currency", ["-3", "9", "25.25", "25.5", "100", ""], {"min": 20}, [2, 3, 4]),
        (sa.String, "number", ["9", "10", "$1,200", "n/a"], {"min": "$10"}, [1, 2]),
        (sa.String, "boolean", ["false", "yes", "unknown", None], True, [1]),
        (sa.String, "boolean", ["false", "yes", "unknown"], False, [0]),
        (sa.Integer, "boolean", [0, 1], [True], [1]),
        (sa.String, "text", ["a", "b", ""], [None, "a"], [0, 2]),
        (sa.String, "text", ["2", "10", "apple", "Étoile", "fig"], {"min": 3}, [1]),
        (sa.String, "text", ["Apple", "ÉTOILE", "Ørsted", "Zoo"], "étoile", [1]),
        (sa.String, "text", ["3.8", "3.9", "3.10"], "3.10", [2]),
        (
            sa.String,
            "date",
            ["Dec 3, 2026", "2027-01-05", "1 Apr 2027"],
            {"min": "2027-01-01"},
            [1, 2],
        ),
        (
            sa.String,
            "datetime",
            ["2026-01-05 00:00:00", "2026-01-05T10:00", "2026-01-06"],
            "2026-01-05",
            [0, 1],
        ),
        (sa.Date, "date", [date.min, date.max], {"min": "0001-01-01", "max": "9999-12-31"}, [0, 1]),
        (sa.Enum(Stage), "badge", [Stage.DONE, Stage.IN_PROGRESS], "in progress", [1]),
        (sa.Enum(Level), "number", list(Level), {"min": 2}, [1, 2]),
        (sa.Enum(Level), "badge", list(Level), 10, [2]),
        (sa.Uuid, "text", [UUID, None], str(UUID), [0]),
        (sa.Uuid, "text", [UUID, None], {"min": 1}, []),
        (JSON, "text", [2, 10, {"a": 1}, ["b"], None], {"min": 3}, [1]),
        (sa.Interval, "text", [timedelta(hours=9), timedelta(2), timedelta(10)], "P2D", [1]),
    ],
)
def test_each_kind_of_column_goes_by_the_value_that_is_shown(
    engine, stored_as, declared, ascending, value, expected
):
    with one_column(engine, stored_as, declared, ascending) as found:
        assert found() == list(range(len(ascending)))
        assert found(filters={"v": value}) == expected


def test_what_is_no_number_comes_last_in_both_directions(engine):
    with one_column(engine, sa.String, "number", ["9", "10", "n/a", None]) as found:
        assert found(direction="desc") == [1, 0, 2, 3]


@pytest.mark.parametrize(
    ("zone", "day", "expected"),
    [
        (None, "2027-01-05", [0, 1, 2]),
        ("America/New_York", "2027-01-04", [0]),
        ("Asia/Tokyo", "2027-01-05", [0, 1]),
    ],
)
def test_a_day_is_the_persons_and_not_the_sessions(engine, zone, day, expected):
    # SQLite has no such type, so a time with a zone is kept there as text.
    is_text = engine and engine.name == "sqlite"
    stored_as, values = (sa.String, map(str, NIGHT)) if is_text else (ZONED, NIGHT)
    with one_column(engine, stored_as, "datetime", values) as found:
        assert found({"timezone": zone}, filters={"v": day}) == expected
        assert found({"timezone": zone}, search=f"Jan {day[-1]}") == expected


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_today_is_the_contexts(engine, zone):
    """These zones are 25 hours apart, so at any time one of them has left UTC's day."""
    before = datetime.now(ZoneInfo(zone)).date()
    days = [before + timedelta(step) for step in (-1, 0, 1)]
    with one_column(engine, sa.Date, "date", days) as found:
        (at,) = found({"timezone": zone}, filters={"v": "today"})
    assert days[at] in (before, datetime.now(ZoneInfo(zone)).date())


def test_a_search_finds_numbers_and_dates_as_the_locale_writes_them(engine):
    german = {"locale": "de", "currency": "EUR"}
    with one_column(engine, sa.Numeric(9, 3), "currency", [Decimal("0.004"), 12.5, 1200]) as found:
        assert [found(search=text) for text in ("12.50", "1,200", "1200", "0.004")] == [
            [1],
            [2],
            [2],
            [0],
        ]
        assert [found(german, search=text) for text in ("12,50 €", "1.200")] == [[1], [2]]
    with one_column(engine, sa.Date, "date", [date(2026, 2, 1), date(2026, 11, 1)]) as found:
        assert found(search="Nov 1") == found(german, search="01.11.") == [1]
        assert found({"locale": "fr"}, search="1 fevr") == [0]


WORDS = [
    "Étoile",
    "etoile",
    "Zoo",
    " zoo ",
    "a_b",
    "100%",
    "ΟΔΟΣ",
    "İz",
    "Cup 9",
    "cup 10",
    "n/a",
    "",
]
WRITTEN = [
    "9",
    "12.5",
    "007",
    "$1,200",
    "-3%",
    "1e3",
    "yes",
    "Nov 1, 2026",
    "2026-11-01T23:30-05:00",
]
TEXTS = st.sampled_from(WORDS + WRITTEN)
NUMBERS = st.sampled_from([0, 1, -3, 12.5, 19.99, 0.004, 999.996, 1200])
TIMES = st.datetimes(datetime(2026, 12, 29), datetime(2027, 1, 3)).map(
    lambda t: t.replace(microsecond=0)
)
KINDS = {
    "text": (sa.String, TEXTS),
    "integer": (sa.Integer, st.integers(-3, 1200)),
    "real": (sa.REAL, NUMBERS),
    "double": (sa.Double, NUMBERS | st.floats(-1e20, 1e20)),
    "decimal": (sa.Numeric(9, 3), NUMBERS.map(lambda number: Decimal(f"{number:.3f}"))),
    "truth": (sa.Boolean, st.booleans()),
    "day": (sa.Date, TIMES.map(datetime.date)),
    "time": (sa.DateTime, TIMES),
    "zoned": (ZONED, TIMES.map(lambda time: time.replace(tzinfo=UTC))),
    "level": (sa.Enum(Level, name="any_level"), st.sampled_from(Level)),
    "uuid": (sa.Uuid, st.uuids()),
    "json": (JSON, TEXTS | NUMBERS | st.lists(TEXTS, max_size=2)),
}
DAYS = TIMES.map(lambda time: str(time.date()))
FILTERS = st.one_of(
    TEXTS,
    NUMBERS,
    DAYS,
    st.booleans(),
    st.lists(TEXTS | NUMBERS | st.none(), max_size=3),
    *(st.dictionaries(st.sampled_from(["min", "max"]), ends) for ends in (NUMBERS, DAYS)),
)
CONTEXTS = [
    None,
    {"locale": "de", "currency": "EUR", "timezone": "Pacific/Auckland"},
    {"locale": "fr", "timezone": "America/Lima"},
]


@in_sql
@pytest.mark.parametrize("kind", KINDS)
def test_a_database_and_memory_agree(engine, kind, monkeypatch):
    stored_as, values = KINDS[kind]
    table = sa.Table("t", sa.MetaData(), sa.Column("id", sa.Integer), sa.Column("v", stored_as))

    @settings(max_examples=6)
    @given(
        st.lists(values | st.none(), min_size=4, max_size=8),
        st.randoms(use_true_random=False),
        st.lists(FILTERS, min_size=3, max_size=3),
    )
    def agree(cells, dice, filters):
        with engine.begin() as connection:
            connection.execute(table.delete())
            connection.execute(table.insert(), [{"id": at, "v": v} for at, v in enumerate(cells)])
            rows = connection.execute(table.select().order_by("id")).mappings().all()
        # With a small batch, a few rows go the way that a large table's do.
        monkeypatch.setattr("fable_gallery.resources.sql._BATCH", dice.choice([1, 900]))
        column = Column(key="v", label="V", type=dice.choice(get_args(ColumnType)))
        described = {
            "id": "t",
            "label": "t",
            "columns": [Column(key="id", label="Id", type="boolean"), column],
        }
        memory = Resources([MemoryResource(**described, rows=lambda context: rows)])
        sql = Resources([SQLResource(**described, engine=engine, select=lambda _: table.select())])
        context = dice.choice(CONTEXTS)
        shown = dice.choice(Reader(column, Formats.of(context)).texts(dice.choice(rows)["v"]))
        searches = [{"search": text} for text in (shown, shown[1:4], shown[-3:])]
        for payload in (*searches, *({"filters": {"v": each}} for each in filters)):
            sort = dice.choice([None, *({"key": "v", "direction": way} for way in ("asc", "desc"))])
            payload |= {"resourceId": "t", "sort": sort, "pageSize": 5, "page": dice.choice([1, 2])}
            assert sql.answer(payload, context) == memory.answer(payload, context), (
                column.type,
                context,
                payload,
            )

    with stored(engine, table, [{"id": 0}]):
        agree()


@in_sql
def test_a_large_table_is_read_a_batch_at_a_time(engine):
    names = [f"Ünit {at} {'x' * 200}" for at in range(6000)]
    is_postgresql = engine.name == "postgresql"
    unheld = engine.execution_options(isolation_level="AUTOCOMMIT") if is_postgresql else engine
    with one_column(unheld, sa.String, "text", names) as found:
        assert found(search="unit", pageSize=2, direction="desc") == [5999, 5998]
        tracemalloc.start()
        last = found(search="unit", pageSize=2, page=3000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert last == [5998, 5999]
    assert peak < len("".join(names))


@pytest.mark.parametrize(
    "filters",
    [{"total": {"min": 1, "lt": 10}}, {"seen": {"min": "2027-01-05T09:00"}}, {"paid": "unpaid"}],
)
def test_a_filter_is_applied_whole_or_reported(ask, filters):
    assert ask(filters=filters)["ignored"] == list(filters)
