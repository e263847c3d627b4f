"""Writes numbers of one unit, with the decimals that tell them apart."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from babel import Locale, numbers

from .._shared.formats import Formats, leading_zeros
from .._shared.precision import decimals_needed

# The same few round numbers are on most axes.
_compact_tick = lru_cache(maxsize=1024)(Formats.compact)


class Formatter:
    def __init__(
        self, formats: Formats, unit: str, values: Collection[float], *, is_compact: bool = False
    ) -> None:
        self.formats, self.unit = formats, unit
        self._currency, self._suffix = _parts_of(unit)
        plain = [value for value in values if not _is_extreme(value)]
        self._fewest = numbers.get_currency_precision(self._currency) if self._currency else 0
        if unit == "%":  # 99.99% is not all of it.
            self._most = decimals_needed([*plain, 100], 1)
        else:
            self._most = decimals_needed(plain, self._fewest if self._currency else 2)
        is_brief = is_compact or not (self._currency or "").isalpha()
        if is_brief and all(value.is_integer() for value in plain):
            self._fewest = 0  # Cents were not written in "$1,200", and look odd beside $1.2M.
        self._compact = self._compact_decimals(plain) if is_compact and unit != "%" else None

    def _compact_decimals(self, values: list[float]) -> int | None:
        """None if the values are too close to be shortened."""
        large = {value for value in values if abs(value) >= 1000}
        for decimals in range(1 if self._currency else 2, 4):
            if len({self.formats.compact(value, decimals, None) for value in large}) == len(large):
                return decimals
        return None

    def value(self, value: float) -> str:
        if _is_extreme(value):
            return self._scientific(value)
        if self._compact and abs(value) >= 1000:
            return self.formats.compact(value, self._compact, self._currency) + self._suffix
        return self._digits(value, self._fewest, self._most)

    def tick(self, value: float, step: float) -> str:
        """A short label that still differs from its neighbours on the axis."""
        if value and (_is_extreme(value) or _is_extreme(step)):
            return self._scientific(value)
        if self.unit != "%" and step >= 500 and 1000 <= abs(value) <= step * 50:
            return _compact_tick(self.formats, value, 2, self._currency) + self._suffix
        decimals = leading_zeros(step)
        return self._digits(value, 2 if self._currency and decimals else 0, max(2, decimals))

    def _digits(self, value: float, fewest: int, most: int) -> str:
        if self.unit == "%":
            frame = _percent_frame(self.formats.locale, value < 0)
            return frame.replace("7", self.formats.digits(abs(value), 0, most))
        return self.formats.digits(value, fewest, most, self._currency) + self._suffix

    def _scientific(self, value: float) -> str:
        digits, _, power = f"{value:.13e}".partition("e")
        text = f"{self.formats.digits(float(digits), 0, 13)}e{int(power)}"
        return f"{text}\xa0{self.unit}".strip()


def _is_extreme(value: float) -> bool:
    """Whether a number has too many zeros to count."""
    return value != 0 and not 1e-6 <= abs(value) < 1e16


def _parts_of(unit: str) -> tuple[str | None, str]:
    """A unit's currency, and what follows the number: `$/mo` gives `$` and `/mo`."""
    first = re.split("[ /]", unit)[0]
    is_code = len(first) == 3 and first.isupper() and numbers.is_currency(first)
    is_money = is_code or any(unicodedata.category(letter) == "Sc" for letter in first)
    rest = unit.removeprefix(first).strip() if is_money else unit
    return first if is_money else None, rest if rest[:1] in "/°" else f"\xa0{rest}"


@lru_cache(maxsize=64)
def _percent_frame(locale: Locale, is_negative: bool) -> str:
    """Seven percent, as the locale writes it."""
    return numbers.format_percent(-0.07 if is_negative else 0.07, locale=locale)
