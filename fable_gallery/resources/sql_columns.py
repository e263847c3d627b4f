"""What a database can tell of one column's values, without sending them.

No database writes a date for a locale or reads "$1,200". So each test is a pair: the rows that
surely pass, and those that may. Python decides the rows in between.
"""

import re
import sys
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from fable_gallery.resources.conditions import Condition
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.values import FALSE_WORDS, TRUE_WORDS, fold

type Expression = sa.ColumnElement[Any]

_NUMBERS = (sa.Integer, sa.Numeric, sa.Float)
_TIMES = sa.Date | sa.DateTime
_DIGITS = re.compile("[0-9]+")
_ISO_DAY = "____-__-__%"


class Test(NamedTuple):
    surely: Expression
    maybe: Expression | None = None
    """None if only the rows that surely pass do."""


def either(tests: Sequence[Test]) -> Test:
    surely = sa.or_(sa.false(), *(test.surely for test in tests))
    doubts = [test.maybe for test in tests if test.maybe is not None]
    return Test(surely, sa.or_(*doubts) if doubts else None)


def bound(number: float) -> Expression:
    """A number with a type of its own. In the column's, 2.5 is rounded and 3e9 may not fit."""
    if isinstance(number, int) and number.bit_length() < 64:
        return sa.literal(number, sa.BigInteger)
    return sa.literal(Decimal(repr(number)), sa.Numeric)


class SQLColumn:
    def __init__(self, column: Expression, reader: Reader, dialect: str) -> None:
        self.column, self.reader, self.dialect = column, reader, dialect
        self.type = column.type
        self.is_text = isinstance(self.type, sa.String)
        text: Expression = sa.cast(column, sa.String)
        # In this collation `lower` changes only ASCII, as SQLite's does.
        self._text = text.collate("C") if dialect == "postgresql" else text
        self._lower = sa.func.lower(self._text, type_=sa.String)

    def order(self) -> Expression | None:
        """What to sort by, if the database's order is a reader's."""
        if isinstance(self.type, _NUMBERS) and self.reader.column.type != "boolean":
            return self._number()
        if isinstance(self.type, _TIMES) and self.dialect == "sqlite":
            return sa.func.julianday(self.column)  # It is kept as text, in any form and zone.
        return self.column if isinstance(self.type, _TIMES | sa.Boolean) else None

    def passes(self, condition: Condition) -> Test:
        values, is_number = condition.values, isinstance(self.type, _NUMBERS)
        if condition.kind == "contains":
            return self.contains(fold(values[0]))
        if listed := self._listed(condition.holds):
            return listed
        word = sa.func.coalesce(sa.func.trim(self._lower), "")
        match condition.kind:
            case "is" if self.is_text or isinstance(self.type, sa.Integer):
                return Test(word.in_(TRUE_WORDS if values[0] else FALSE_WORDS))
            case "one of" if is_number:
                is_equal = self._number().in_([bound(number) for number in condition.numbers])
                return Test(
                    is_equal, self._number().is_(None) if "" in values else self._is_stray()
                )
            case "one of" if self.is_text and not self.reader.is_numeric:
                is_ascii = all(text.isascii() for text in values)
                return Test(word.in_(values), None if is_ascii else self._is_not_ascii())
            case "one of" if isinstance(self.type, sa.Uuid):
                digits = [text.replace("-", "") for text in values]
                return Test(sa.false(), sa.func.replace(word, "-", "").in_(digits))
            case "numbers" if is_number:
                ends = [None if end is None else bound(end) for end in values]
                return Test(_between(self._number(), *ends))
            case "days" if self.is_text or isinstance(self.type, _TIMES):
                return self._on_days(*values)
        return Test(sa.false(), sa.true())

    def contains(self, folded: str) -> Test:
        if listed := self._listed(lambda value: self.reader.contains(value, folded)):
            return listed
        is_formatted = self.reader.is_numeric or self.reader.is_dated
        as_stored = self._lower.contains(folded, autoescape=True)
        if self.is_text and not is_formatted:
            return Test(as_stored, self._is_not_ascii())
        if self.is_text:
            could = sa.true() if self._could_be_written(folded) else as_stored
            return Test(sa.false(), could | self._is_not_ascii())
        if isinstance(self.type, sa.Integer) and not self.reader.is_numeric:
            return Test(as_stored)
        if isinstance(self.type, sa.Uuid):
            digits = sa.func.replace(self._lower, "-", "", type_=sa.String)
            return Test(sa.false(), digits.contains(folded.replace("-", ""), autoescape=True))
        if isinstance(self.type, _NUMBERS) and self.reader.is_numeric:
            # SQLite lets any column hold text.
            stray = self._is_stray() if self.dialect == "sqlite" else None
            return either([self._has_digits(folded), Test(sa.false(), stray)])
        if isinstance(self.type, _TIMES) and self.reader.is_dated:
            return self._has_date(folded)
        return Test(sa.false(), sa.true())

    def _listed(self, holds: Callable[[Any], bool]) -> Test | None:
        """The test of a column with few possible values, each of which is tried here."""
        if isinstance(self.type, sa.Enum):
            members = list(self.type.enum_class or self.type.enums)
        elif isinstance(self.type, sa.Boolean):
            members = [False, True]
        else:
            return None
        is_blank = self.column.is_(None) if holds(None) else sa.false()
        return Test(self.column.in_(list(filter(holds, members))) | is_blank)

    def _number(self) -> Expression:
        """The number as it is shown, or NULL for what is none, such as NaN."""
        column = self.column
        if self.dialect == "sqlite":
            return sa.case(
                (column.between(bound(-sys.float_info.max), bound(sys.float_info.max)), column)
            )
        if self.dialect != "postgresql" or isinstance(self.type, sa.Integer):
            return column
        if isinstance(self.type, sa.Float) and not isinstance(self.type, sa.Double):
            column = sa.cast(self._text, sa.Double)  # Widened directly, 19.99 is 19.9899997.
        return sa.case((sa.func.abs(column) <= bound(sys.float_info.max), column))

    def _is_stray(self) -> Expression:
        return self._number().is_(None) & self.column.is_not(None)

    def _is_not_ascii(self) -> Expression:
        if self.dialect == "sqlite":
            return sa.func.length(sa.cast(self.column, sa.BLOB)) > sa.func.length(self.column)
        if self.dialect == "postgresql":
            return sa.func.octet_length(self._text) > sa.func.length(self._text)
        return sa.false()

    def _could_be_written(self, folded: str) -> bool:
        """Whether a formatted number or date can hold a search."""
        if self.reader.is_dated:
            return bool(self._months_for(folded))
        written = fold(" ".join(self.reader.texts(-1000.5)))
        return all(character.isdigit() or character in written for character in folded)

    def _months_for(self, folded: str) -> set[int]:
        """The months in which a date can hold a search, if its digits are right."""
        shape, zone = _DIGITS.sub("0", folded), self.reader.formats.zone
        times = (
            datetime(2000, m, 1, h, 0, 1, tzinfo=zone) for m in range(1, 13) for h in range(24)
        )
        return {
            each.month
            for each in times
            if any(shape in _DIGITS.sub("0", fold(text)) for text in self.reader.texts(each))
        }

    def _has_digits(self, folded: str) -> Test:
        could = self._could_be_written(folded)
        if not could and not re.fullmatch("[-.e0-9]+", folded):
            return Test(sa.false())
        if self.dialect not in ("sqlite", "postgresql"):
            return Test(sa.false(), sa.true())
        short = sa.func.rtrim(self._lower, "0", type_=sa.String)
        is_rounded = short.like(f"%.{'_' * (self.reader.usual + 1)}%") | short.like("%e%")
        if not could:  # Only a tiny number, which is shown with its exponent, can match.
            return Test(sa.false(), is_rounded)
        digits = sa.func.replace(self._text, ".", "", type_=sa.String) + "0000"
        surely = short.contains(folded) & ~is_rounded if folded.isdecimal() else sa.false()
        return Test(surely, digits.contains(re.sub("[^0-9]", "", folded)) | is_rounded)

    def _has_date(self, folded: str) -> Test:
        if not (months := self._months_for(folded)):
            return Test(sa.false())
        # In the person's zone, a time may fall in the next month or year, or in the last.
        starts = [date(2000, month, 1) - timedelta(3) for month in months]
        days = {f"{start + timedelta(step):%m-%d}" for start in starts for step in range(37)}
        is_near = sa.func.substr(self._text, 6, 5).in_(sorted(days))
        # Only a year has three digits in a row.
        years = [self._text.contains(run) for run in _DIGITS.findall(folded) if len(run) > 2]
        turns = self._text.like("____-12-3%") | self._text.like("____-01-0%")
        maybe = is_near & (sa.and_(sa.true(), *years) | turns)
        return Test(sa.false(), maybe | ~self._text.like(_ISO_DAY))

    def _on_days(self, first: date | None, last: date | None) -> Test:
        if not self.is_text and self.dialect == "postgresql":
            # A bare literal takes the column's type, so only a timestamptz heeds the offset.
            def at(day: date | None, clock: time) -> Expression | None:
                moment = day and datetime.combine(day, clock, self.reader.formats.zone)
                return sa.literal_column(f"'{moment.isoformat()}'") if moment else None

            return Test(
                _between(self.column, at(first, time.min), at(last, time.max.replace(fold=1)))
            )
        if not self.is_text and self.dialect != "sqlite":
            return Test(_between(sa.cast(self.column, sa.Date), first, last))

        def within(margin: int) -> Expression:
            ends = _moved(first, -margin), _moved(last, margin)
            return _between(sa.func.substr(self._text, 1, 10), *ends)

        # The day that is stored and the day in the person's zone are at most two apart.
        surely = sa.false() if self.is_text else within(-2)
        return Test(surely, within(2) | ~self._text.like(_ISO_DAY))


def _between(value: Expression, low: Any, high: Any) -> Expression:
    tests = [] if low is None else [value >= low]
    return sa.and_(*tests, *([] if high is None else [value <= high]))


def _moved(day: date | None, days: int) -> str | None:
    if day is None:
        return None
    try:
        return (day + timedelta(days)).isoformat()
    except OverflowError:
        return "0000" if days < 0 else "9999-99"
