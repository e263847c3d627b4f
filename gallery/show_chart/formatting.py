"""Writes a chart's numbers as its payload asks."""

from copy import copy
from decimal import localcontext

from .._shared.formats import AS_TAUGHT, Formats, currency_code, leading_zeros
from .payload import NumberFormat


class Formatter:
    def __init__(self, given: NumberFormat | None) -> None:
        given = given or NumberFormat.model_validate({})
        self._formats = Formats.of(given)
        self._is_percent = given.value == "percent"
        self._is_compact = bool(given.compact)
        # Showing an unknown currency as dollars would be wrong; a bare number is only vague.
        self._currency = (
            currency_code(given.currency or "USD") if given.value == "currency" else None
        )

    def value(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self._is_percent:
            return self.share(value)
        if self._is_compact and abs(value) >= 1000:
            return self._formats.compact(value, 1 if self._currency else 2, self._currency)
        if self._currency and leading_zeros(value) > 2:  # As money, it would be nothing.
            return self._formats.digits(value, 0, leading_zeros(value), self._currency)
        if self._currency:
            return self._formats.money(value, self._currency)
        return self._formats.number(value)

    def share(self, value: float, decimals: int = 1) -> str:
        pattern = copy(self._formats.locale.percent_formats[None])  # The locale's own is shared.
        pattern.frac_prec = (0, max(decimals, leading_zeros(value * 100)))
        with localcontext(AS_TAUGHT):
            return str(pattern.apply(value, self._formats.locale))

    def tick(self, value: float, step: float) -> str:
        """A short label that still differs from its neighbours on the axis."""
        if self._is_percent:
            return self.share(value, leading_zeros(step * 100))
        if step >= 500 and 1000 <= abs(value) <= step * 50:
            return self._formats.compact(value, 2, self._currency)
        decimals = leading_zeros(step)
        fewest = 2 if self._currency and decimals else 0
        return self._formats.digits(value, fewest, max(2, decimals), self._currency)
