"""A resource over a SQL database, where search, filters, sort and paging all run.

It needs the `sql` extra.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, TypeAlias

import sqlalchemy as sa

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.protocol import Described, Page, Query, Row
from fable_gallery.resources.values import as_number, as_truth

Expression: TypeAlias = sa.ColumnElement[Any]


@dataclass(kw_only=True)
class SQLResource(Described):
    engine: sa.Engine
    select: Callable[[Any], sa.Select[Any]]
    """From the host's context to a SELECT of the rows that it may see, named by column key."""

    def list(self, query: Query, context: Any) -> Page:
        source = self.select(context).subquery()
        tests = [self._test(source.c[condition.key], condition) for condition in query.conditions]
        if query.search:
            searched = (self._contains(source.c[key], query.search) for key in query.search_keys)
            tests.append(sa.or_(sa.false(), *searched))
        order: list[Expression] = []
        if query.sort:
            column = source.c[query.sort.key]
            by = self._lower(column) if isinstance(column.type, sa.String) else column
            blanks_last = sa.case((column.is_(None), 1), else_=0)
            order = [blanks_last, by.desc() if query.sort.direction == "desc" else by.asc()]
        # Without the key last, rows that tie could appear on two pages.
        rows = sa.select(*(source.c[key] for key in query.keys)).where(*tests)
        page = rows.order_by(*order, source.c[self.key]).offset(query.offset).limit(query.limit)
        count = sa.select(sa.func.count()).select_from(source).where(*tests)
        with self._connect() as connection:
            found = [dict(row) for row in connection.execute(page).mappings()]
            return Page(found, connection.execute(count).scalar_one())

    def get(self, row_id: str, context: Any) -> Row | None:
        source = self.select(context).subquery()
        key = source.c[self.key]
        try:
            wanted = key.type.python_type(row_id)
        except (ValueError, ArithmeticError):
            return None
        except (NotImplementedError, TypeError):
            wanted = row_id
        if isinstance(wanted, int) and wanted.bit_length() > 63:  # No integer column holds it.
            return None
        with self._connect() as connection:
            row = connection.execute(sa.select(source).where(key == wanted)).mappings().first()
            return None if row is None else dict(row)

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            if self.engine.name == "sqlite":  # Its own `lower` knows only ASCII.
                driver: Any = connection.connection.driver_connection
                driver.create_function("fable_lower", 1, lambda text: text and text.lower())
            yield connection

    def _lower(self, column: Expression) -> Expression:
        lower = sa.func.fable_lower if self.engine.name == "sqlite" else sa.func.lower
        return lower(sa.cast(column, sa.String), type_=sa.String)

    def _contains(self, column: Expression, text: str) -> Expression:
        return self._lower(column).contains(text, autoescape=True)

    def _test(self, column: Expression, condition: Condition) -> Expression:
        values = condition.values
        match condition.kind:
            case "contains":
                return self._contains(column, values[0])
            case "is":
                is_true = sa.func.coalesce(sa.cast(column, sa.Integer), 0) != 0
                return is_true if values[0] else ~is_true
            case "one of" if isinstance(column.type, sa.Boolean):
                return column.in_([as_truth(value) for value in values])
            case "one of" if isinstance(column.type, sa.Integer | sa.Numeric | sa.Float):
                return column.in_([n for n in map(as_number, values) if n is not None])
            case "one of":
                return self._lower(column).in_(values)
            case "days":
                values = _day_bounds(column, *values)
        low, high = values
        ends = [
            column >= low if low is not None else None,
            column <= high if high is not None else None,
        ]
        return sa.and_(*(end for end in ends if end is not None))


def _day_bounds(column: Expression, first: date | None, last: date | None) -> tuple[Any, Any]:
    """The two days as the column keeps them: as dates, as moments or as ISO text."""
    if isinstance(column.type, sa.Date):
        return first, last
    if isinstance(column.type, sa.String):
        return first and first.isoformat(), last and f"{last.isoformat()}T99"
    return first and datetime.combine(first, time.min), last and datetime.combine(last, time.max)
