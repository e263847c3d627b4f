"""The SQL resource, which needs the `sql` extra."""

import pickle
import sqlite3
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sqlalchemy as sa

from fable_gallery.resources.memory import matches
from fable_gallery.resources.order import SAMPLE, Key, Order, directed, ranks
from fable_gallery.resources.protocol import Described, Page, Query, Row
from fable_gallery.resources.reader import reader_of
from fable_gallery.resources.shapes import Sort
from fable_gallery.resources.sql_columns import Expression, SQLColumn, bound, either
from fable_gallery.resources.values import fold

_BATCH = 900
"""How many rows are held at once, and how many keys one statement names."""


@dataclass(kw_only=True)
class SQLResource(Described):
    """A resource whose rows are in a database, which does all of a query that it can do exactly.

    Args:
        engine: The database's SQLAlchemy engine.
        select: A function from the host's context to a SELECT of the rows that it may see.
        id, label, description, key, columns, filters, actions, sort: See `Resource`.
    """

    engine: sa.Engine
    select: Callable[[Any], sa.Select[Any]]

    def list(self, query: Query, context: Any) -> Page:
        with self.engine.connect() as connection:
            driver = connection.connection.dbapi_connection
            if self.engine.name == "postgresql" and getattr(driver, "autocommit", False):
                # Its cursors, which send rows a batch at a time, need a transaction.
                connection.execution_options(isolation_level="READ COMMITTED")
            return _Run(connection, self.select(context).subquery(), self.key, query).page()

    def get(self, row_id: str, context: Any) -> Row | None:
        source = self.select(context).subquery()
        key: Expression = source.c[self.key]
        try:
            wanted = key.type.python_type(row_id)
        except ValueError, ArithmeticError:
            return None
        except NotImplementedError, TypeError:
            key, wanted = sa.cast(key, sa.String), row_id
        if isinstance(key.type, sa.Integer):
            if wanted.bit_length() > 63:  # No integer column holds it.
                return None
            wanted = bound(wanted)
        with self.engine.connect() as connection:
            row = connection.execute(sa.select(source).where(key == wanted)).mappings().first()
            return None if row is None else dict(row)


class _Run:
    """One query, on one connection."""

    def __init__(
        self, connection: sa.Connection, source: sa.Subquery, key: str, query: Query
    ) -> None:
        self.connection, self.source, self.query = connection, source, query
        self.key = source.c[key]
        self.shown = sa.select(*(source.c[each] for each in query.keys))

    def page(self) -> Page:
        query, sort = self.query, self.query.sort
        where, is_exact = self._where()
        sample = self._sample(sort) if sort else []
        order = self._order(sort, sample) if sort else []
        if order is not None and is_exact:
            # Without the key last, rows that tie could appear on two pages.
            rows = self.shown.where(where).order_by(*order, self.key)
            count = sa.select(sa.func.count()).select_from(self.source).where(where)
            found = self._fetch(rows.offset(query.offset).limit(query.limit))
            return Page(found, self.connection.execute(count).scalar_one())

        scanned = self._scan(where, [*(order or ()), self.key], is_exact)
        if sort and order is None:
            key = Order(self._column(sort.key).reader, sample).key
            keyed = ((key(row[sort.key]), row[self.key.key]) for row in scanned)
            keys, total = _sorted_page(keyed, sort, query.offset, query.limit)
        else:
            keys, total = [], 0
            for total, row in enumerate(scanned, 1):
                if query.offset < total <= query.offset + query.limit:
                    keys.append(row[self.key.key])
        found = self._fetch(self.shown.where(where, self.key.in_(keys)))
        by_key = {row[self.key.key]: row for row in found}
        return Page([by_key[each] for each in keys if each in by_key], total)

    def _where(self) -> tuple[Expression, bool]:
        """A test that the matching rows pass, and whether no other row does."""
        query = self.query
        tests = [self._column(each.key).passes(each) for each in query.conditions]
        if wanted := fold(query.search):
            tests.append(either([self._column(key).contains(wanted) for key in query.search_keys]))
        surely = sa.and_(sa.true(), *(test.surely for test in tests))
        if all(test.maybe is None for test in tests):
            return surely, True
        maybe = sa.and_(*(t.surely if t.maybe is None else t.surely | t.maybe for t in tests))
        doubtful = maybe & (sa.case((surely, 1), else_=0) == 0)
        with closing(self._scan(doubtful, [], is_exact=False)) as rows:
            keys = [row[self.key.key] for row in islice(rows, _BATCH)]
        return (surely | self.key.in_(keys), True) if len(keys) < _BATCH else (maybe, False)

    def _sample(self, sort: Sort) -> list[Any]:
        """Distinct values of a column of text: all of them, if that is fewer than `SAMPLE`."""
        column = self._column(sort.key)
        if column.order() is not None:
            return []
        values = sa.select(column.column).where(column.column.is_not(None)).limit(SAMPLE)
        return list(self.connection.scalars(values.distinct() if column.is_text else values))

    def _order(self, sort: Sort, sample: Sequence[Any]) -> list[Expression] | None:
        """What the database sorts by, or None if it cannot."""
        column = self._column(sort.key)
        if (by := column.order()) is not None:
            blanks_last = sa.case((by.is_(None), 1), else_=0)
            return [blanks_last, by.desc() if sort.direction == "desc" else by.asc()]
        if not column.is_text or len(sample) == SAMPLE:
            return None
        places = [directed(rank, sort.direction) for rank in (*ranks(sample, column.reader), None)]
        *steps, last = [sorted(set(places)).index(place) for place in places]
        cases = [(column.column == value, step) for value, step in zip(sample, steps, strict=True)]
        return [sa.case(*cases, else_=last)] if cases else []

    def _scan(
        self, where: Expression, order: Sequence[Expression], is_exact: bool
    ) -> Generator[Row]:
        """The matching rows, a batch at a time, with only the columns that decide their place."""
        query = self.query
        keys = [self.key.key, *([query.sort.key] if query.sort else [])]
        if not is_exact:
            keys += [each.key for each in query.conditions]
            keys += query.search_keys if query.search else []
        keys = list(dict.fromkeys(keys))
        rows = sa.select(*(self.source.c[key] for key in keys)).where(where).order_by(*order)
        tests = query.search, query.search_keys, query.conditions, query.readers
        with self.connection.execute(rows.execution_options(yield_per=_BATCH)) as result:
            for values in result:
                row = dict(zip(keys, values, strict=True))
                if is_exact or matches(row, *tests):
                    yield row

    def _fetch(self, rows: sa.Select[Any]) -> list[Row]:
        return [dict(row) for row in self.connection.execute(rows).mappings()]

    def _column(self, key: str) -> SQLColumn:
        reader = reader_of(key, self.query.readers)
        return SQLColumn(self.source.c[key], reader, self.connection.dialect.name)


def _sorted_page(
    keyed: Iterable[tuple[Key, Any]], sort: Sort, offset: int, limit: int
) -> tuple[list[Any], int]:
    """One page of the row keys, and their count. A temporary database keeps memory bounded."""
    way = "desc" if sort.direction == "desc" else "asc"
    rows = (
        (tier, kind, size if abs(size) < 2**63 else float(size), text, pickle.dumps(key))
        for (tier, kind, size, text), key in keyed
    )
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("create table keys (tier, kind, size, text, key)")
        total = scratch.executemany("insert into keys values (?, ?, ?, ?, ?)", rows).rowcount
        order = f"tier, kind {way}, size {way}, text {way}, rowid"
        page = scratch.execute(f"select key from keys order by {order} limit ?, ?", (offset, limit))
        return [pickle.loads(key) for (key,) in page], total
