"""Conditions on columns, made from the filter values that a model or a person sent."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Literal, NamedTuple

from fable_gallery.resources.formats import Formats
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import Column, Filter, FilterType
from fable_gallery.resources.values import as_amount, as_json, as_number, as_text, as_truth, fold

_MOST_VALUES = 200
_FILTER_OF_COLUMN: dict[str, FilterType] = {
    "number": "number",
    "currency": "number",
    "date": "date",
    "datetime": "date",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Condition:
    """A test of one column's value.

    Args:
        key, kind: The column, and how its value is compared.
        values: Lower-case texts, one truth, or the two ends of a range, which may be None.
        reader: How the column's cells are read.
    """

    key: str
    kind: Literal["one of", "contains", "is", "numbers", "days"]
    values: tuple[Any, ...]
    reader: Reader = field(default_factory=Reader, compare=False, repr=False)

    def holds(self, value: Any) -> bool:
        if self.kind == "contains":
            return self.reader.contains(value, fold(self.values[0]))
        point = self.point(value)
        if self.kind == "is":
            return point is self.values[0]
        if self.kind == "one of":
            return point in (self.values if isinstance(point, str) else self.numbers)
        low, high = self.values
        is_above = point is not None and (low is None or low <= point)
        return is_above and (high is None or point <= high)

    def point(self, value: Any) -> Any:
        """What the test sees of a cell: its texts, a truth, a number, a day or a plain text."""
        match self.kind:
            case "contains":
                return self.reader.texts(value)
            case "is":
                return as_truth(as_json(value))
            case "days":
                return self.reader.day(value)
            case "numbers":
                return (amount := as_amount(as_json(value))) and amount.number
        is_text = isinstance(value, str) and not self.reader.is_numeric
        number = None if is_text else as_number(value)
        return as_text(as_json(value)).strip(" ").lower() if number is None else number

    @cached_property
    def numbers(self) -> set[float]:
        """The numbers among the texts of "one of"."""
        return {number for number in map(as_number, self.values) if number is not None}


class Filtering(NamedTuple):
    filters: list[Filter]
    """The filters on offer, and one more for each column that was filtered without one."""
    values: dict[str, Any]
    conditions: list[Condition]
    ignored: list[str]


def read_filters(
    given: Mapping[str, Any],
    offered: Sequence[Filter],
    columns: Sequence[Column],
    today: date,
    formats: Formats | None = None,
) -> Filtering:
    filters = {offer.key: offer for offer in offered}
    by_key = {column.key: column for column in columns}
    values, conditions, ignored = {}, [], []
    for key, value in given.items():
        if value in (None, "", [], {}):
            continue
        offer = filters.get(key) or (filter_for(by_key[key], value) if key in by_key else None)
        if offer and (condition := _condition(offer, value, today)):
            filters[key], values[key] = offer, value
            conditions.append(replace(condition, reader=Reader(by_key.get(key), formats)))
        else:
            ignored.append(key)
    return Filtering(list(filters.values()), values, conditions, ignored)


def filter_for(column: Column, value: Any = None) -> Filter:
    kind = _FILTER_OF_COLUMN.get(column.type, "select")
    if isinstance(value, bool):
        kind = "boolean"
    elif isinstance(value, list) and kind != "boolean":
        kind = "multi-select"
    elif isinstance(value, dict) and kind == "select":
        kind = "date" if any(_day(as_text(end)) for end in value.values()) else "number"
    return Filter(key=column.key, label=column.label, type=kind)


def preset_days(name: str, today: date) -> tuple[date, date] | None:
    """The first and last day of `today`, `yesterday`, `last_7_days`, `this_month` and the like."""
    words = re.sub(r"[\s_-]", "", name.lower())
    if count := re.fullmatch(r"(?:last|past)?([1-9][0-9]{0,3})d(?:ays)?", words):
        return today - timedelta(int(count[1]) - 1), today
    yesterday, last_month = today - timedelta(1), today - timedelta(today.day)
    return {
        "today": (today, today),
        "yesterday": (yesterday, yesterday),
        "thisweek": (today - timedelta(today.weekday()), today),
        "thismonth": (today.replace(day=1), today),
        "lastmonth": (last_month.replace(day=1), last_month),
        "thisyear": (today.replace(month=1, day=1), today),
    }.get(words)


def _condition(offer: Filter, value: Any, today: date) -> Condition | None:
    key = offer.key
    if offer.type == "boolean":
        truths = tuple(set(map(as_truth, value if isinstance(value, list) else [value])))
        return Condition(key, "is", truths) if truths in ((True,), (False,)) else None
    if isinstance(value, dict) and value.keys() - {"min", "max"}:
        return None
    if isinstance(value, list):
        texts = tuple(as_text(item).strip(" ").lower() for item in value)
        return Condition(key, "one of", texts) if len(texts) <= _MOST_VALUES else None
    if offer.type in ("date", "date-preset") and (days := preset_days(as_text(value), today)):
        return Condition(key, "days", days)
    if offer.type in ("number", "date"):
        ends = (value.get("min"), value.get("max")) if isinstance(value, dict) else (value, value)
        read = tuple(_number(e) if offer.type == "number" else _day(as_text(e)) for e in ends)
        is_whole = [end is None for end in ends] == [end is None for end in read]
        kind: Literal["numbers", "days"] = "numbers" if offer.type == "number" else "days"
        return Condition(key, kind, read) if is_whole and read != (None, None) else None
    if isinstance(value, dict):
        return None
    text = as_text(value).strip(" ").lower()
    return Condition(key, "contains" if offer.type == "text" else "one of", (text,))


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text[4:5] == "-" else None
    except ValueError:
        return None


def _number(value: Any) -> float | None:
    return amount.number if (amount := as_amount(value)) else None
