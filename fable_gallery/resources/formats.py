"""Writes numbers, money and dates for a locale. A setting that is not valid is ignored.

Babel gives each locale's patterns. They are filled in here, because a table has thousands of cells
and Babel's own formatting takes several times as long.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

lazy from babel import Locale, UnknownLocaleError, dates, numbers

AS_TAUGHT = Context(rounding=ROUND_HALF_UP, prec=5000)
"""Halves round up, as people and browsers do, and there is room for the longest number."""

_INDIAN_GROUPS = re.compile(r"(?<=\d)(?=(\d\d)*\d{3}$)")


def setting(context: Any, name: str) -> Any:
    """A key or an attribute of the host's context."""
    return context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)


def leading_zeros(value: float) -> int:
    """How many decimals it takes to reach the first digit that is not zero."""
    return max(0, -math.floor(math.log10(abs(value)) + 1e-9)) if 0 < abs(value) < 1 else 0


def bare_digits(value: float, fewest: int, most: int) -> str:
    """A number such as -1200.50, with between `fewest` and `most` decimals."""
    whole, _, decimals = (text := repr(value)).partition(".")
    if len(decimals) > most or "e" in text or not value:
        rounded = Decimal(text).quantize(Decimal(1).scaleb(-most), context=AS_TAUGHT)
        whole, _, decimals = f"{rounded:zf}".partition(".")
    decimals = decimals.rstrip("0").ljust(fewest, "0")
    return f"{whole}.{decimals}" if decimals else whole


def currency_code(given: object) -> str | None:
    return given.upper() if isinstance(given, str) and re.fullmatch("[A-Za-z]{3}", given) else None


class Formats:
    def __init__(self, locale: str, currency: str | None, zone: str) -> None:
        self.locale, self.currency = _locale(locale), currency
        self.zone: tzinfo = UTC
        with suppress(ValueError, LookupError, OSError):
            self.zone = ZoneInfo(zone)
        self._group = numbers.get_group_symbol(self.locale)
        self._point = numbers.get_decimal_symbol(self.locale)
        self._groups_in_pairs = self.locale.decimal_formats[None].grouping == (3, 2)
        self._frames: dict[str | None, list[list[str]]] = {}
        self._day_pattern = str(dates.get_date_format("medium", self.locale).format)
        self.is_day_first = (
            re.match("[^M]*d", self.locale.date_formats["short"].pattern) is not None
        )
        self._months: dict[tuple[int, int], str] = {}
        self._times: dict[tuple[int, int, bool], str] = {}

    @staticmethod
    def of(context: Any) -> Formats:
        """For the `locale`, `currency` and `timezone` of a host's context."""
        locale, zone = setting(context, "locale"), setting(context, "timezone")
        return _cached(
            str(locale or "en-US"), currency_code(setting(context, "currency")), str(zone or "UTC")
        )

    def number(self, value: float, most: int = 2) -> str:
        # Two decimals alone would show 0.00042 as 0.
        return self.digits(value, 0, max(most, leading_zeros(value)))

    def money(self, value: float, currency: str | None) -> str:
        """With no currency there is no symbol: a guess could be wrong."""
        decimals = self.decimals(currency)
        # A price of 0.004 is not nothing.
        most = decimals if abs(value) * 10**decimals >= 0.5 else leading_zeros(value) + 1
        is_noise = abs(value) < 1e-9
        return self.digits(value, decimals, decimals if is_noise else most, currency)

    def decimals(self, currency: str | None) -> int:
        return numbers.get_currency_precision(currency) if currency else 2

    def digits(self, value: float, fewest: int, most: int, currency: str | None = None) -> str:
        return self.dress(bare_digits(value, fewest, most), currency)

    def dress(self, bare: str, currency: str | None) -> str:
        """The locale's way to write what `bare_digits` gives."""
        whole, point, decimals = bare.lstrip("-").partition(".")
        whole = _INDIAN_GROUPS.sub(",", whole) if self._groups_in_pairs else f"{int(whole):,}"
        text = whole.replace(",", self._group) + (point and self._point) + decimals
        return text.join(self._frame(currency)[bare[0] == "-"])

    def compact(self, value: float, most: int, currency: str | None) -> str:
        """Such as 12.4K. Babel's own is out by powers of ten in some locales."""
        patterns = self.locale.compact_decimal_formats["short"]["other"]
        power = min(len(f"{abs(value) * (1 + 10 ** -(most + 3) / 2):.0f}") - 1, 14)
        pattern = patterns[str(10**power)].pattern.partition(";")[0] if power >= 3 else "0"
        if pattern == "0":
            return self.digits(value, 0, 0, currency)
        number = self.digits(abs(value) / 10 ** (power - pattern.count("0") + 1), 0, most)
        return re.sub("0+", number, pattern.replace("'", "")).join(self._frame(currency)[value < 0])

    def day(self, value: date, length: str = "medium") -> str:
        if length != "medium":
            return dates.format_date(value, length, self.locale)
        month = (value.year, value.month)
        if month not in self._months:
            if len(self._months) > 1200:
                self._months.clear()
            pattern = self._day_pattern.replace("%(dd)s", "{0:02}").replace("%(d)s", "{0}")
            self._months[month] = pattern % dates.DateTimeFormat(value, self.locale)
        return self._months[month].format(value.day)

    def moment(self, value: datetime, has_seconds: bool = False) -> str:
        """A moment with a zone is shown in the host's, and says so if that is only the default."""
        local = self.local(value)
        minute = (local.hour, local.minute, has_seconds)
        if minute not in self._times:
            pattern = str(self.locale.time_formats["medium" if has_seconds else "short"].format)
            pattern = pattern.replace("%(ss)s", "{0:02}")
            self._times[minute] = pattern % dates.DateTimeFormat(local.time(), self.locale)
        time = self._times[minute].format(local.second)
        zone = " UTC" if value.tzinfo and str(self.zone) == "UTC" else ""
        return f"{self.day(local)}, {time}{zone}"

    def local(self, value: datetime) -> datetime:
        return value.astimezone(self.zone) if value.tzinfo else value

    def _frame(self, currency: str | None) -> list[list[str]]:
        """What stands before and after the digits of a positive and of a negative number."""
        if currency not in self._frames:
            locale = self.locale
            pattern = (
                locale.currency_formats["standard"] if currency else locale.decimal_formats[None]
            )
            samples = (pattern.apply(number, locale, currency) for number in (7, -7))
            self._frames[currency] = [re.split(r"7(?:\D0+)?", text, maxsplit=1) for text in samples]
        return self._frames[currency]


_cached = lru_cache(maxsize=64)(Formats)


def _locale(tag: str) -> Locale:
    subtags = re.split("[-_]", tag[:40])
    for length in range(len(subtags), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(subtags[:length]))
    return Locale("en", "US")
