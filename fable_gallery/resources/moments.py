"""Reads dates and times, in ISO form or as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

lazy from babel import Locale

from fable_gallery.resources.values import fold

NUMERIC_DAY = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=/)\d\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?))?[月日]?")
_CLOCK = re.compile(
    r"(?:^|,? (?:at )?)(\d\d?)(?=:| ?[ap]\.?m)(?::(\d\d))?(?::(\d\d))?"
    r"(?: ?([ap])\.?m\.?)?(?: (?:utc|gmt|[a-z]{1,3}t))?$"
)
_WORDS = re.compile(r"[qh]\d\b|(?<!\d)\d+(?=(?:st|nd|rd|th)\b)|\d+|[^\W\d_]+")
_SHORT_YEAR = re.compile(r"'\d\d|^[a-z]+-\d\d$")
_FILLERS = {"st", "nd", "rd", "th", "of", "de", "fy"}
_PERIODS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10, "h1": 1, "h2": 7}
NO_YEAR = 4
"""The year of a date that names none: a leap year, before any that is meant."""


def from_iso(value: Any) -> date | None:
    """The `date` or the `datetime` that a value is, or states in ISO form."""
    if isinstance(value, str) and value[4:5] == value[7:8] == "-":
        try:
            value = date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value)
        except ValueError:
            return None
    # In another zone, a time on the calendar's first or last day may not exist.
    if isinstance(value, datetime) and value.tzinfo and not 1 < value.year < 9999:
        return None
    return value if isinstance(value, date) else None


def from_words(text: str, locale: Locale, is_day_first: bool) -> datetime | None:
    """The start of "Apr 2027", "Q1 2027", "Mon, 1 Nov", "25/12/2026" or "9:30 PM"."""
    text, time = fold(text).strip(), timedelta()
    if clock := _CLOCK.search(text):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups()[:3])
        hours = hours % 12 + 12 * (clock[4] == "p") if clock[4] else hours
        text, time = text[: clock.start()], timedelta(0, hours * 3600 + minutes * 60 + seconds)
    parts = _day_in(text, locale, is_day_first) if text or not clock else (NO_YEAR, 1, 1)
    with suppress(ValueError, OverflowError):
        return datetime(*parts) + time if parts else None
    return None


@cache
def calendar_names(locale: Locale, kind: str) -> dict[str, int]:
    """The numbers of the `months` or the `days` by name, in English and in the locale."""
    return {
        fold(name).rstrip("."): number
        for language in (locale, Locale("en", "GB"), Locale("en"))
        for use in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in getattr(language, kind)[use][width].items()
    }


def _day_in(text: str, locale: Locale, is_day_first: bool) -> tuple[int, int, int] | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return int(found[1]), int(found[2]), int(found[3] or 1)
    if found := NUMERIC_DAY.fullmatch(text):
        month, day, year = int(found[1]), int(found[3]), int(found[4])
        if month > 12 or (day <= 12 and (is_day_first or found[2] == ".")):
            month, day = day, month
        return year + 2000 * (year < 100), month, day
    months, weekdays = calendar_names(locale, "months"), calendar_names(locale, "days")
    words = [word for word in _WORDS.findall(text) if word not in _FILLERS]
    numbers = [int(word) for word in words if word.isdecimal()]
    # "Mar" is also Tuesday in several languages, so a weekday is known by standing first.
    names = [word for word in words if not word.isdecimal()]
    names = names[1:] if len(names) == 2 and names[0] in weekdays else names
    if len(names) != 1 or not 0 < len(numbers) < 3:
        return None
    month = months.get(names[0]) or _PERIODS.get(names[0], 0)
    is_alone = len(numbers) == 1
    if numbers[0] > 31 or (is_alone and (names[0] in _PERIODS or _SHORT_YEAR.search(text))):
        numbers = [*numbers[1:], 1][:1] + numbers[:1]
    day, year = [*numbers, NO_YEAR][:2]
    return year + 2000 * (NO_YEAR < year < 100), month, day
