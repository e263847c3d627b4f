"""How many decimals a set of numbers needs."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, pairwise


def decimals_needed(values: Iterable[float], usual: int = 2) -> int:
    """The decimals at which values that differ read differently, and only zero reads as zero.

    That is `usual` if it will do. Otherwise the values are shown whole, where that takes only two
    more decimals than telling them apart. The noise in 0.1 + 0.2 is no difference.
    """
    ordered = sorted({0, *values})
    # Only neighbours this close can round to the same number.
    reach = 1.5 * 10**-usual
    close = [(_meant(low), _meant(high)) for low, high in pairwise(ordered) if high - low < reach]
    close = [(low, high) for low, high in close if low != high]
    needed = next(
        places
        for places in count(usual)
        if all(_rounded(low, places) != _rounded(high, places) for low, high in close)
    )
    if needed == usual:
        return usual
    sent = max(-int(_meant(value).as_tuple().exponent) for value in ordered)
    return sent if needed < sent <= needed + 2 else needed


def _meant(value: float) -> Decimal:
    """The value less the noise of floating point, which shows as a long run of digits."""
    short = f"{value:.14g}"
    return Decimal(short if float(short) == value else f"{value:.12g}")


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.scaleb(places).to_integral_value(ROUND_HALF_UP)
