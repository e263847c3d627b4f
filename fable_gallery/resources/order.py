"""The order in which a reader expects a column's values."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property
from types import NoneType
from typing import Any

from fable_gallery.resources.moments import NUMERIC_DAY, calendar_names, from_iso, from_words
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import Direction
from fable_gallery.resources.values import (
    CODE,
    as_amount,
    as_json,
    as_number,
    as_text,
    as_truth,
    fold,
)

type Key = tuple[int, int, float, str]
"""A tier, which no direction reverses; then a kind of value, its size and its text."""

SAMPLE = 200
"""How many of a column's distinct values decide how it is read."""

_VALUE, _STRAY, _BLANK = range(3)
_AMOUNT, _MOMENT, _TEXT = range(3)
_NOTHING = {"", "n/a", "-", "--", "\u2014", "?", "tbd", "tba", "null", "unknown"}
_DIGITS = re.compile(r"0*([0-9]{1,99})")
_LENGTHS = [f"{length:02}" for length in range(100)]
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
)
# Most texts with a digit, such as "Customer 12" or "ORD-12", are neither an amount nor a date.
_FIRST_WORD = re.compile(r"[^\W\d_]{4,}")
_VERSION = re.compile(r"v?(\d+(?:\.(?:\d+|x))*)(-?[a-z].*|\+.*| .*)?")
_SURE_VERSION = re.compile(r"v\d+\.\d.*|\d+\.\d\d?\.(\d{1,3}|x)\b.*")
_LEADING = re.compile(r"(?:[~≈<>≤≥]=? ?)?(\D{0,4}\d(?:[\d,]*\d)?(?:\.\d+)?[kKMB]?(?![.\d]))( ?\w*)")
_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?([a-zµμ]+)[, ]*")
_ISO_SPAN = re.compile(r"p(\d+[yd])*(t([\d.]+[hms])+)?")
_UNTIL = re.compile(r" (?:-|to) |\s*[\u2013\u2014]")
_ARROWS = str.maketrans("↑▲↓▼", "++--")
_STOPWATCH = re.compile(r"\d{1,4}(:\d\d){1,2}(\.\d+)?")
_SCALES = [
    "none|trivial lowest|very_low low|minor medium|med|moderate|normal high|major "
    "very_high|highest|severe urgent|critical blocker",
    "xxs xs s|small m|medium l|large xl xxl|2xl xxxl|3xl",
]


def _table(sizes: dict[str, float]) -> dict[str, float]:
    return {
        name + end: size
        for names, size in sizes.items()
        for name in names.split()
        for end in ("s", "")
    }


_SECONDS = _table(
    {"ns": 1e-9, "µs μs us": 1e-6, "s sec second": 1, "m min minute": 60, "h hr hour": 3600}
    | {"d day": 86400, "w wk week": 604800, "mo month": 2629800, "y yr year": 31557600}
    | {"ms": 1e-3}
)
_SIZES = _table(
    {"mg mm ml": 1e-3, "cm cl": 0.01, "kg km kb kw kwh khz kbps": 1e3, "mb mw mwh mhz mbps": 1e6}
    | {"t tonne": 1e6, "gb gw gwh ghz gbps": 1e9, "tb": 1e12, "pb": 1e15, "¢": 0.01}
    | {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
    | {"oz": 28.3495, "lb": 453.592, "in": 0.0254, "ft": 0.3048, "mi mile": 1609.344}
)


class Order:
    """The sort keys of a column. Its `sample` tells whether "3.10" is a version, and the like."""

    def __init__(self, reader: Reader, sample: Iterable[Any]) -> None:
        self._reader, formats = reader, reader.formats
        self._sample = [value for value in sample if isinstance(value, str)]
        self._is_typed = reader.column.type not in ("text", "badge")
        self._is_truth = reader.column.type == "boolean"
        months, days = (calendar_names(formats.locale, kind) for kind in ("months", "days"))
        self._calendar = months.keys() | days.keys()
        scales = (months, days, *map(_steps, _SCALES))
        self._scale = next(filter(self._fits, scales), {})
        # A fixed offset keeps times with no zone in order when the clocks change.
        offset = formats.zone.utcoffset(datetime(2000, 1, 1)) or timedelta()
        self._epoch = datetime(1970, 1, 1) + offset

    def key(self, value: Any) -> Key:
        if self._reader.is_dated and (moment := from_iso(value)):
            return _VALUE, _MOMENT, self._instant(moment), ""
        if (
            self._is_truth
            and (truth := as_truth(as_json(value))) is not None
            and value not in (None, "")
        ):
            return _VALUE, _AMOUNT, truth, ""
        if type(value) is not str:
            if isinstance(value := as_json(value), int | float):
                return _VALUE, _AMOUNT, value, ""
            value = as_text(value)
        plain = fold(text := value.strip())
        if plain in _NOTHING:
            return _STRAY if plain else _BLANK, _TEXT, 0, plain
        if self._scale and (step := self._scale.get(_step_name(plain))) is not None:
            return _VALUE, _AMOUNT, step, ""
        word = _FIRST_WORD.match(plain)
        name = word[0] if word else plain[:3] if CODE.fullmatch(text) else None
        is_measured = not name or name in self._calendar
        if (
            is_measured
            and len(text) < 60
            and _DIGITS.search(text)
            and (key := self._measure(text, plain))
        ):
            return key
        return _STRAY if self._is_typed else _VALUE, _TEXT, 0, _natural(plain)

    def _fits(self, scale: dict[str, int]) -> bool:
        names = (_step_name(fold(text).strip()) for text in self._sample)
        return all(name in scale or name in _NOTHING for name in names)

    @cached_property
    def _numeric(self) -> list[str]:
        texts = (fold(text).strip() for text in self._sample if len(text) < 60)
        return [text for text in texts if text.removeprefix("v")[:1].isdigit()]

    @cached_property
    def _has_versions(self) -> bool:
        return self._reader.names_versions or (not self._is_typed and _are_versions(self._numeric))

    @cached_property
    def _is_day_first(self) -> bool:
        days = [found for text in self._numeric if (found := NUMERIC_DAY.match(text))]
        if any(int(found[1]) > 12 for found in days):
            return True
        return self._reader.formats.is_day_first and not any(int(found[3]) > 12 for found in days)

    @cached_property
    def _has_dates(self) -> bool:
        return any(self._moment(text) for text in self._sample if len(text) < 60)

    @cached_property
    def _units(self) -> set[str]:
        """They tell whether `m` is minutes or metres, and whether `B` is bytes or billions."""
        return {unit for text in self._numeric for _, unit in _SPAN.findall(text)} - {"m"}

    def _measure(self, text: str, plain: str) -> Key | None:
        version = _VERSION.fullmatch(plain) if self._has_versions else None
        if version and not (version[2] and self._moment(text)):
            end = version[2] or " "
            mark = "\2" if end[0] in "+ " else "\1"  # 2.0-beta comes before 2.0.
            return _VALUE, _TEXT, 0, _natural(version[1] + mark + end)
        if len(text) == 4 and text.isdecimal() and int(text) and self._has_dates:
            return _VALUE, _MOMENT, self._instant(date(int(text), 1, 1)), ""
        if (number := as_number(text)) is not None:
            return _VALUE, _AMOUNT, number, ""
        if plain[-1].isalpha() and plain[:-1].isdecimal() and self._units & {"a", "c"}:
            return _VALUE, _AMOUNT, int(plain[:-1]), _natural(plain)  # Seat 12B is no billions.
        if _STOPWATCH.fullmatch(plain):
            parts = reversed(plain.split(":"))
            return _VALUE, _AMOUNT, sum(float(part) * 60**at for at, part in enumerate(parts)), ""
        is_iso = _ISO_SPAN.fullmatch(plain)
        span = re.sub("[pt]", "", plain) if is_iso else plain.removesuffix(" ago")
        if not _SPAN.sub("", span) and (is_iso or not self._units.isdisjoint(_SECONDS)):
            spans = _SPAN.findall(span)
            if all(unit in _SECONDS for _, unit in spans):
                return _VALUE, _AMOUNT, sum(float(n) * _SECONDS[unit] for n, unit in spans), ""
        text = text.translate(_ARROWS)
        is_bytes = text[-1] == "B" and not self._units.isdisjoint(("kb", "mb", "gb"))
        if amount := as_amount(re.sub(r"(?<=\d)B$", " B", text) if is_bytes else text):
            return (
                _VALUE,
                _AMOUNT,
                amount.number * _SIZES.get(amount.unit.lower(), 1),
                _natural(plain),
            )
        if moment := self._moment(text):
            return _VALUE, _MOMENT, self._instant(moment), ""
        # A range, a bound or an address goes by the number that it starts with.
        if (start := _LEADING.match(text)) and (amount := as_amount(start[1])):
            size = amount.number * _SIZES.get(start[2].strip().lower(), 1)
            return _VALUE, _AMOUNT, size, "" if text[0] in "<≤" else _natural(plain).lstrip("~≈")
        return None

    def _moment(self, text: str) -> date | None:
        start = _UNTIL.split(text)[0]
        return from_iso(start) or from_words(start, self._reader.formats.locale, self._is_day_first)

    def _instant(self, moment: date) -> float:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return moment.timestamp() if moment.tzinfo else (moment - self._epoch).total_seconds()


def ranks(values: Sequence[Any], reader: Reader) -> list[int | None]:
    """Each value's place in ascending order, from 1. Equal values share one.

    A blank has None. A stray, such as "n/a" among numbers, has a negative place: it comes after
    the others in both directions.
    """
    kinds = set(map(type, values))
    if (
        kinds <= {int, float}
        and reader.column.type != "boolean"
        and all(abs(v) < math.inf for v in values)
    ):
        places: dict[Any, int | None] = {v: at for at, v in enumerate(sorted(set(values)), 1)}
        return [places[value] for value in values]
    # Each distinct value is read once, unless some cannot be hashed or are equal across types.
    is_uniform = kinds - {NoneType} in ({str}, {bool})
    distinct = list(dict.fromkeys(values)) if is_uniform else values
    keys = list(map(Order(reader, distinct[:SAMPLE]).key, distinct))
    places = {key: (at, -at, None)[key[0]] for at, key in enumerate(sorted(set(keys)), 1)}
    found = [places[key] for key in keys]
    return list(map(dict(zip(distinct, found, strict=True)).get, values)) if is_uniform else found


def directed(rank: int | None, direction: Direction) -> tuple[int, int]:
    """What to sort one of `ranks` by."""
    if rank is None:
        return _BLANK, 0
    return _STRAY if rank < 0 else _VALUE, abs(rank) if direction == "asc" else -abs(rank)


def _natural(plain: str) -> str:
    """A text in which each run of digits is led by its length, so that 9 comes before 10."""
    plain = plain if plain.isascii() else plain.translate(_LETTERS)
    pieces = _DIGITS.split(plain)
    for at in range(1, len(pieces), 2):
        pieces[at] = _LENGTHS[len(pieces[at])] + pieces[at]
    return "".join(pieces)


def _step_name(plain: str) -> str:
    return plain.rstrip(".").replace(" ", "_")


@cache
def _steps(scale: str) -> dict[str, int]:
    return {name: at for at, names in enumerate(scale.split()) for name in names.split("|")}


def _are_versions(texts: Sequence[str]) -> bool:
    """Nobody writes 3.10 beside 3.8 for decimals, but 3.50 beside 3.8 is a careless price."""
    ends = {found[1] for text in texts if (found := re.fullmatch(r"\d+\.(\d+)", text))}
    is_counted = "10" in ends and any(len(end) == 1 for end in ends)
    is_counted = is_counted and all(int(end[:3]) < 40 and end[:-1] != "0" for end in ends)
    return is_counted or any(map(_SURE_VERSION.fullmatch, texts))
