"""What the cells of a column say to a person: the texts that a card writes and a search finds."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from fable_gallery.resources.formats import Formats, bare_digits, currency_code
from fable_gallery.resources.moments import NO_YEAR, from_iso, from_words
from fable_gallery.resources.shapes import Column
from fable_gallery.resources.values import as_json, as_number, as_text, fold

_NUMBERED = re.compile(r"(?<![a-z])(version|release|section|clause)(?![a-z])|[a-z]Version")
_TINY = 1e-15
"""A smaller number is easier to read with its exponent."""
_PADDED = re.compile(r"\s*0[0-9]")


class Reader:
    """Reads the cells of a `column`, which is text by default, with a context's `formats`."""

    def __init__(self, column: Column | None = None, formats: Formats | None = None) -> None:
        self.column = column = column or Column(key="", label="")
        self.formats = formats or Formats.of(None)
        self.is_numeric = column.type in ("number", "currency")
        self.is_dated = column.type in ("date", "datetime")
        self.names_versions = bool(_NUMBERED.search(f"{column.key} {column.label.lower()}"))
        self.currency, self.fewest, self.usual = None, 0, 6
        if column.type == "currency":
            self.currency = currency_code(column.currency) or self.formats.currency
            self.fewest = self.usual = self.formats.decimals(self.currency)

    def number(self, value: Any) -> float | None:
        """The number to format. A code such as "007" or a version such as "3.10" stays as it is."""
        is_code = isinstance(value, str) and (self.names_versions or _PADDED.match(value))
        number = as_number(value) if self.is_numeric and not is_code else None
        return None if number and abs(number) < _TINY else number

    def day(self, value: Any) -> date | None:
        """The day on which a value falls for this person."""
        found = from_iso(value)
        if not found and isinstance(value, str) and len(value) < 50:
            found = from_words(value, self.formats.locale, self.formats.is_day_first)
            found = found if found and found.year != NO_YEAR else None
        return self.formats.local(found).date() if isinstance(found, datetime) else found

    def texts(self, value: Any) -> list[str]:
        """A cell's usual text, then the other ways in which it may be shown or typed."""
        if self.is_numeric and (number := self.number(value)) is not None:
            return self.number_texts(number)
        if self.is_dated and (moment := from_iso(value)):
            return self._moment_texts(moment)
        if isinstance(value, str):
            return [value]
        if isinstance(value, bool):
            return ["Yes" if value else "No"]
        return [as_text(as_json(value))]

    def number_texts(self, number: float) -> list[str]:
        """The usual text of a number, then those with more decimals, then each with bare digits."""
        usual = bare_digits(number, self.fewest, self.usual)
        if type(number) is int or float(usual) == number:
            return [self.formats.dress(usual, self.currency), usual]
        sent = -int(Decimal(repr(number)).as_tuple().exponent)
        places = range(self.usual + 1, sent + 1)[-20:]
        bare = [usual, *(bare_digits(number, self.fewest, most) for most in places)]
        return [self.formats.dress(digits, self.currency) for digits in bare] + bare

    def contains(self, value: Any, folded: str) -> bool:
        return any(folded in fold(text) for text in self.texts(value))

    def _moment_texts(self, moment: date) -> list[str]:
        """The usual text, the day in ISO form, and the text with seconds if there are any."""
        formats = self.formats
        if isinstance(moment, datetime):
            moment = formats.local(moment)
            if self.column.type == "datetime":
                exact = [formats.moment(moment, has_seconds=True)] if moment.second else []
                return [formats.moment(moment), moment.date().isoformat(), *exact]
        return [formats.day(moment), date.isoformat(moment)]


def reader_of(key: str, readers: Mapping[str, Reader] | None) -> Reader:
    return readers[key] if readers and key in readers else Reader(Column(key=key, label=key))
