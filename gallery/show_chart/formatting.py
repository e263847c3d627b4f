"""Writes a chart's numbers for its locale. A locale or currency that is not one is ignored."""

import math
import re
from contextlib import AbstractContextManager, suppress
from copy import copy
from decimal import ROUND_HALF_UP, Context, localcontext
from functools import lru_cache

from babel import Locale, UnknownLocaleError, numbers

from .payload import NumberFormat


@lru_cache(maxsize=64)
def _locale(tag: str) -> Locale:
    language, *_ = subtags = re.split("[-_]", tag[:40])
    for name in ("_".join(subtags), language):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(name)
    return Locale("en", "US")


class Formatter:
    def __init__(self, given: NumberFormat | None) -> None:
        given = given or NumberFormat.model_validate({})
        code = (given.currency or "USD").upper()
        self.locale = _locale(given.locale or "en-US")
        self.is_percent = given.value == "percent"
        self.is_compact = bool(given.compact)
        # Showing an unknown currency as dollars would be wrong; a bare number is only vague.
        is_money = given.value == "currency" and re.fullmatch("[A-Z]{3}", code)
        self.currency = code if is_money else None

    def value(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.is_percent:
            return self.share(value)
        if self.is_compact and abs(value) >= 1000:
            return self._compact(value, 1 if self.currency else 2)
        if self.currency:
            decimals = numbers.get_currency_precision(self.currency)
            return self._plain(value, decimals, decimals)
        # Two decimals would show 0.00042 as 0.
        return self._plain(value, 0, max(2, _decimals(value)))

    def share(self, value: float, decimals: int = 1) -> str:
        return self._apply(self.locale.percent_formats[None], value, 0, decimals)

    def tick(self, value: float, step: float) -> str:
        """A short label that still differs from its neighbours on the axis."""
        if self.is_percent:
            return self.share(value, _decimals(step * 100))
        if step >= 500 and 1000 <= abs(value) <= step * 50:
            return self._compact(value, 2)
        decimals = _decimals(step)
        return self._plain(value, 2 if self.currency and decimals else 0, max(2, decimals))

    def _plain(self, value: float, fewest: int, most: int) -> str:
        locale = self.locale
        pattern = (
            locale.currency_formats["standard"] if self.currency else locale.decimal_formats[None]
        )
        return self._apply(pattern, value, fewest, most)

    def _apply(self, pattern: numbers.NumberPattern, value: float, fewest: int, most: int) -> str:
        pattern = copy(pattern)  # The locale's own is shared.
        pattern.frac_prec = (fewest, most)
        with _as_taught():
            return str(pattern.apply(value, self.locale, self.currency, currency_digits=False))

    def _compact(self, value: float, decimals: int) -> str:
        with _as_taught():
            if self.currency:
                return numbers.format_compact_currency(
                    value, self.currency, locale=self.locale, fraction_digits=decimals
                )
            return numbers.format_compact_decimal(
                value, locale=self.locale, fraction_digits=decimals
            )


def _as_taught() -> AbstractContextManager[Context]:
    """Round halves up, as people and browsers do, and leave room for the longest number."""
    return localcontext(rounding=ROUND_HALF_UP, prec=400)


def _decimals(value: float) -> int:
    """How many decimals it takes to reach the first digit that is not zero."""
    return max(0, -math.floor(math.log10(abs(value)) + 1e-9)) if value else 0
