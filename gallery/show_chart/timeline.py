"""Reads names that are ISO dates, so that an axis can shorten them and space them by time."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from babel import Locale, dates

_ISO = re.compile(r"(1[89]|2[01])\d\d(-\d\d(-\d\d([T ]\d\d:\d\d.{0,16})?)?)?")


@dataclass(frozen=True)
class Timeline:
    names: list[str]
    caption: str
    """What the short names leave out, such as their year."""
    seconds: list[float]


def timeline_of(names: list[str], locale: Locale) -> Timeline | None:
    if not all(map(_ISO.fullmatch, names)):
        return None
    try:
        moments = [datetime.fromisoformat(name + "-01-01"[len(name) - 4 :]) for name in names]
    except ValueError:
        return None
    if len({moment.tzinfo for moment in moments}) > 1:
        return None
    first, last = min(moments), max(moments)
    seconds = [(moment - first).total_seconds() for moment in moments]
    if all(len(name) == 4 for name in names):
        return Timeline(names, "", seconds)
    has_time = any(moment.hour or moment.minute or moment.second for moment in moments)
    has_day = has_time or len(moments) == 1 or any(moment.day != 1 for moment in moments)
    has_day = has_day and any(len(name) > 7 for name in names)
    clock = "Hms" if any(moment.second for moment in moments) else "Hm"
    if has_time and first.date() == last.date():
        skeletons, caption = [clock], _write(first, "yMMMd", locale)
    else:
        day = "MMMd" if has_day else "MMM"
        # A year apart, "Jan" would name two points. Across a new year, months read better with it.
        needs_year = (last - first).days >= 365 or (first.year != last.year and not has_day)
        skeletons = [f"y{day}" if needs_year else day, *[clock] * has_time]
        years = dict.fromkeys((str(first.year), str(last.year)))
        caption = "" if needs_year else "–".join(years)
    short = [" ".join(_write(moment, each, locale) for each in skeletons) for moment in moments]
    if len(set(short)) < len(set(moments)):
        return Timeline(names, "", seconds)
    zone = first.tzname() if has_time else None
    return Timeline(short, ", ".join(filter(None, (caption, zone))), seconds)


def _write(moment: datetime, skeleton: str, locale: Locale) -> str:
    return _pattern(skeleton, locale).apply(moment, locale)


@lru_cache(maxsize=256)
def _pattern(skeleton: str, locale: Locale) -> dates.DateTimePattern:
    return dates.parse_pattern(locale.datetime_skeletons[skeleton])
