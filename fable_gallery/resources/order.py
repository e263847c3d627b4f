"""The order in which a reader expects a column's values."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from fable_gallery.resources.moments import NUMERIC_DAY, calendar_names, from_iso, from_words
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import Direction
from fable_gallery.resources.values import as_amount, as_json, as_number, as_text, as_truth, fold

type Key = tuple[int, int, float, str]
"""A tier, which no direction reverses; then a kind of value, its size and its text."""

SAMPLE = 200
"""How many of a column's distinct values decide how it is read."""

_VALUE, _STRAY, _BLANK = range(3)
_AMOUNT, _MOMENT, _TEXT = range(3)
_NOTHING = {"n/a", "-", "--", "\u2014", "?", "tbd", "tba", "null", "unknown"}
_DIGITS = re.compile(r"0*([0-9]{1,99})")
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
)
# Most texts with a digit, such as "Customer 12", are neither an amount nor a date.
_FIRST_WORD = re.compile(r"[^\W\d_]{4,}")
_VERSION = re.compile(r"v?(\d+(?:\.(?:\d+|x))*)(-?[a-z].*|\+.*| .*)?")
_SURE_VERSION = re.compile(r"v\d+\.\d.*|\d+\.\d\d?\.(\d{1,3}|x)\b.*")
_LEADING = re.compile(r"(?:[~≈<>≤≥]=? ?)?(\D{0,4}\d(?:[\d,]*\d)?(?:\.\d+)?[kKMB]?(?![.\d]))( ?\w*)")
_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?([a-zµμ]+)[, ]*")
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
        self._reader, locale = reader, reader.formats.locale
        texts = {fold(value).strip() for value in sample if isinstance(value, str)}
        texts -= {"", *_NOTHING}
        self._months, self._days = calendar_names(locale, "months"), calendar_names(locale, "days")
        scales = [self._months, self._days, *map(_steps, _SCALES)]
        words = {text.rstrip(".").replace(" ", "_") for text in texts}
        self._scale = next((scale for scale in scales if words and words <= scale.keys()), {})
        numeric = [text for text in texts if text.lstrip("v")[:1].isdigit()]
        is_typed = reader.is_numeric or reader.is_dated
        self._has_versions = reader.names_versions or (not is_typed and _are_versions(numeric))
        days = [found for text in numeric if (found := NUMERIC_DAY.match(text))]
        self._is_day_first = any(int(found[1]) > 12 for found in days) or (
            reader.formats.is_day_first and not any(int(found[3]) > 12 for found in days)
        )
        units = {unit for text in numeric for _, unit in _SPAN.findall(text)}
        self._has_spans = not units.isdisjoint(_SECONDS.keys() - {"m"})
        self._has_sizes = not units.isdisjoint({"kb", "mb", "gb", "kib", "mib"})
        self._is_typed = is_typed or reader.column.type == "boolean"
        # A fixed offset keeps times with no zone in order when the clocks change.
        self._epoch = datetime(1970, 1, 1) + (
            reader.formats.zone.utcoffset(datetime(2000, 1, 1)) or timedelta()
        )

    def key(self, value: Any) -> Key:
        if self._reader.is_dated and (moment := from_iso(value)):
            return _VALUE, _MOMENT, self._instant(moment), ""
        value = as_json(value)
        if value is None or not (text := as_text(value).strip()):
            return _BLANK, _TEXT, 0, ""
        truth = as_truth(value) if self._reader.column.type == "boolean" else None
        if truth is not None or isinstance(value, int | float):
            return _VALUE, _AMOUNT, value if truth is None else truth, ""
        plain = fold(text)
        if plain in _NOTHING:
            return _STRAY, _TEXT, 0, plain
        if (
            self._scale
            and (step := self._scale.get(plain.rstrip(".").replace(" ", "_"))) is not None
        ):
            return _VALUE, _AMOUNT, step, ""
        if self._has_versions and (version := _VERSION.fullmatch(plain)) and not from_iso(text):
            is_early = version[2] and version[2][0] not in "+ "
            return (
                _VALUE,
                _TEXT,
                0,
                _natural(version[1] + ("\1" if is_early else "\2") + (version[2] or "")),
            )
        word = _FIRST_WORD.match(plain)
        is_wordy = word and word[0] not in self._months and word[0] not in self._days
        if (
            not is_wordy
            and len(text) < 60
            and _DIGITS.search(text)
            and (key := self._measure(text, plain))
        ):
            return key
        return _STRAY if self._is_typed else _VALUE, _TEXT, 0, _natural(plain)

    def _measure(self, text: str, plain: str) -> Key | None:
        if (number := as_number(text)) is not None:
            return _VALUE, _AMOUNT, number, ""
        if _STOPWATCH.fullmatch(plain):
            parts = reversed(plain.split(":"))
            return _VALUE, _AMOUNT, sum(float(part) * 60**at for at, part in enumerate(parts)), ""
        span = plain.removesuffix(" ago")
        if self._has_spans and not _SPAN.sub("", span):
            spans = _SPAN.findall(span)
            if all(unit in _SECONDS for _, unit in spans):
                return _VALUE, _AMOUNT, sum(float(n) * _SECONDS[unit] for n, unit in spans), ""
        amount = as_amount(re.sub(r"(?<=\d)B$", " B", text) if self._has_sizes else text)
        if amount:
            return (
                _VALUE,
                _AMOUNT,
                amount.number * _SIZES.get(amount.unit.lower(), 1),
                _natural(plain),
            )
        locale = self._reader.formats.locale
        if moment := from_iso(text) or from_words(text, locale, self._is_day_first):
            return _VALUE, _MOMENT, self._instant(moment), ""
        # A range, a bound or an address goes by the number that it starts with.
        if (start := _LEADING.match(text)) and (amount := as_amount(start[1])):
            size = amount.number * _SIZES.get(start[2].strip().lower(), 1)
            return _VALUE, _AMOUNT, size, "" if text[0] in "<≤" else _natural(plain).lstrip("~≈")
        return None

    def _instant(self, moment: date) -> float:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return moment.timestamp() if moment.tzinfo else (moment - self._epoch).total_seconds()


def ranks(values: Sequence[Any], reader: Reader) -> list[int | None]:
    """Each value's place in ascending order, from 1. Equal values share one.

    A blank has None. A stray, such as "n/a" among numbers, has a negative place: it comes after
    the others in both directions.
    """
    keys: list[Any]
    if reader.column.type != "boolean" and all(type(value) is int for value in values):
        keys = [(_VALUE, value) for value in values]
    else:
        texts = list(dict.fromkeys(value for value in values if type(value) is str))
        key = Order(reader, texts[:SAMPLE]).key
        known = {text: key(text) for text in texts}
        keys = [known[value] if type(value) is str else key(value) for value in values]
    places = {key: (at, -at, None)[key[0]] for at, key in enumerate(sorted(set(keys)), 1)}
    return [places[key] for key in keys]


def directed(rank: int | None, direction: Direction) -> tuple[int, int]:
    """What to sort one of `ranks` by."""
    if rank is None:
        return _BLANK, 0
    return _STRAY if rank < 0 else _VALUE, abs(rank) if direction == "asc" else -abs(rank)


def _natural(plain: str) -> str:
    """A text in which each run of digits is led by its length, so that 9 comes before 10."""
    plain = plain if plain.isascii() else plain.translate(_LETTERS)
    return _DIGITS.sub(lambda digits: f"{len(digits[1]):02}{digits[1]}", plain)


def _steps(scale: str) -> dict[str, int]:
    return {name: at for at, names in enumerate(scale.split()) for name in names.split("|")}


def _are_versions(texts: Sequence[str]) -> bool:
    """Nobody writes 3.10 beside 3.8 for decimals, but 3.50 beside 3.8 is a careless price."""
    ends = {found[1] for text in texts if (found := re.fullmatch(r"\d+\.(\d+)", text))}
    is_counted = bool(ends & {"10", "20"}) and any(len(end) == 1 for end in ends)
    is_counted = is_counted and all(int(end[:3]) < 40 and end[:-1] != "0" for end in ends)
    return is_counted or any(map(_SURE_VERSION.fullmatch, texts))
