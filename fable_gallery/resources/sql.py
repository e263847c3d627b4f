"""The SQL resource, which needs the `sql` extra."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sqlalchemy as sa

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.protocol import Described, Page, Query, Row
from fable_gallery.resources.values import TRUE_WORDS, as_number, as_text, as_truth

type Expression = sa.ColumnElement[Any]


@dataclass(kw_only=True)
class SQLResource(Described):
    """A resource whose rows are searched, filtered, sorted and paged in a database.

    Args:
        engine: The database's SQLAlchemy engine.
        select: A function from the host's context to a SELECT of the rows that it may see.
        id, label, description, key, columns, filters, actions, sort: See `Resource`.
    """

    engine: sa.Engine
    select: Callable[[Any], sa.Select[Any]]

    def list(self, query: Query, context: Any) -> Page:
        source = self.select(context).subquery()
        tests = [self._test(self._as_shown(source.c[each.key]), each) for each in query.conditions]
        if query.search:
            searched = (self._as_named(source.c[key]) for key in query.search_keys)
            tests.append(sa.or_(sa.false(), *(self._contains(c, query.search) for c in searched)))
        order: list[Expression] = []
        if query.sort:
            by = self._as_shown(source.c[query.sort.key])
            if isinstance(by.type, sa.String):
                by = sa.func.nullif(self._lower(by), "")
            blanks_last = sa.case((by.is_(None), 1), else_=0)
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
        key: Expression = source.c[self.key]
        try:
            wanted = key.type.python_type(row_id)
        except ValueError, ArithmeticError:
            return None
        except NotImplementedError, TypeError:
            key, wanted = sa.cast(key, sa.String), row_id
        if isinstance(wanted, int) and wanted.bit_length() > 63:  # No integer column holds it.
            return None
        with self._connect() as connection:
            row = connection.execute(sa.select(source).where(key == wanted)).mappings().first()
            return None if row is None else dict(row)

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            if self.engine.name == "sqlite":  # SQLite's own `lower` knows only ASCII.
                driver: Any = connection.connection.driver_connection
                driver.create_function("fable_lower", 1, lambda text: text and text.lower())
            yield connection

    def _as_named(self, column: Expression) -> Expression:
        """An enum or a UUID as the text that is shown for it, which is not what is stored."""
        if isinstance(column.type, sa.Enum) and column.type.enum_class:
            members = column.type.enum_class
            return sa.case(*((column == member, as_text(member)) for member in members))
        if isinstance(column.type, sa.Uuid) and not self.engine.dialect.supports_native_uuid:
            spans = ((1, 8), (9, 4), (13, 4), (17, 4), (21, 12))
            pieces: list[Expression] = [sa.func.substr(column, *s, type_=sa.String) for s in spans]
            return reduce(lambda text, piece: text + "-" + piece, pieces)
        return column

    def _as_shown(self, column: Expression) -> Expression:
        """A column as it is compared: text that is declared to hold numbers is cast to numbers."""
        declared = next((c.type for c in self.columns if c.key == column.key), "text")
        if declared in ("number", "currency") and isinstance(column.type, sa.String):
            return sa.cast(sa.func.nullif(column, ""), sa.Float)
        return self._as_named(column)

    def _lower(self, column: Expression) -> Expression:
        lower = sa.func.fable_lower if self.engine.name == "sqlite" else sa.func.lower
        return lower(sa.func.coalesce(sa.cast(column, sa.String), ""), type_=sa.String)

    def _contains(self, column: Expression, text: str) -> Expression:
        return self._lower(column).contains(text, autoescape=True)

    def _test(self, column: Expression, condition: Condition) -> Expression:
        values = condition.values
        match condition.kind:
            case "contains":
                return self._contains(column, values[0])
            case "is":
                is_true = self._lower(column).in_(TRUE_WORDS)
                return is_true if values[0] else ~is_true
            case "one of" if isinstance(column.type, sa.Boolean):
                return column.in_([truth for truth in map(as_truth, values) if truth is not None])
            case "one of" if isinstance(column.type, sa.Integer | sa.Numeric | sa.Float):
                return column.in_([_bindable(n) for n in map(as_number, values) if n is not None])
            case "one of":
                return self._lower(column).in_(values)
            case "numbers":
                values = tuple(map(_bindable, values))
            # SQLite keeps a time as text, in whichever form it was written.
            case "days" if self.engine.name == "sqlite" or isinstance(column.type, sa.String):
                column = sa.func.nullif(sa.func.substr(sa.cast(column, sa.String), 1, 10), "")
                values = tuple(day and day.isoformat() for day in values)
            case "days":
                column = sa.cast(column, sa.Date)
        low, high = values
        tests = [] if low is None else [column >= low]
        tests += [] if high is None else [column <= high]
        return sa.and_(*tests)


def _bindable(number: float | None) -> float | None:
    return float(number) if isinstance(number, int) and number.bit_length() > 63 else number
