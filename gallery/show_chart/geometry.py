"""Where a chart's marks go.

Across is in percent and down is in pixels, so a chart fills any width and its text stays 12 px.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

HEIGHT = 200
_CORNER = 4
_RING_RADIUS = 66


@dataclass(frozen=True)
class Scale:
    ticks: list[float]
    step: float

    def y(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return round(HEIGHT * (high - value) / (high - low), 1)


def scale_for(values: Sequence[float], *, from_zero: bool) -> Scale:
    """Round ticks that cover the values. Only a line that stays far from zero leaves it out."""
    low, high = min(values), max(values)
    reach = max(abs(low), abs(high))
    if from_zero or not reach * 1e-9 < high - low < reach / 3:
        low, high = min(low, 0), max(high, 0)
    if low == high:
        high = 1
    magnitude = 10.0 ** math.floor(math.log10((high - low) / 5))
    is_whole = all(value.is_integer() for value in values)
    for factor in (1, 2, 5, 10, 20):
        step = max(factor * magnitude, 1) if is_whole else factor * magnitude
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= 5:
            break
    return Scale([float(f"{n * step:.14g}") for n in range(first, last + 1)], step)


def centre(index: int, count: int) -> float:
    return round(100 * (index + 0.5) / count, 2)


def places(count: int, times: Sequence[float] | None) -> list[float]:
    """Where each row stands. Times in order keep their distances, unless those are about even."""
    even = [centre(index, count) for index in range(count)]
    gaps = [later - earlier for earlier, later in pairwise(times or ())]
    is_ordered = gaps and (min(gaps) > 0 or max(gaps) < 0)
    if not times or not is_ordered or max(map(abs, gaps)) < 1.2 * min(map(abs, gaps)):
        return even
    stretch = (even[-1] - even[0]) / (times[-1] - times[0])
    return [round(even[0] + (time - times[0]) * stretch, 2) for time in times]


def bands(places: Sequence[float]) -> list[tuple[float, float]]:
    """The start and width of the strip that is nearest to each place."""
    edges = [0, *((left + right) / 2 for left, right in pairwise(places)), 100]
    return [(round(left, 2), round(right - left, 2)) for left, right in pairwise(edges)]


@dataclass(frozen=True)
class Line:
    path: str
    dots: list[tuple[float, float]]
    """Points with a gap on both sides, which a line cannot show."""


def line(values: Sequence[float | None], places: Sequence[float], scale: Scale) -> Line:
    points = [
        None if value is None else (x, scale.y(value))
        for x, value in zip(places, values, strict=True)
    ]
    runs = [list(filter(None, run)) for is_there, run in groupby(points, bool) if is_there]
    path = "".join("M" + "L".join(f"{x:g} {y:g}" for x, y in run) for run in runs)
    return Line(path, [run[0] for run in runs if len(run) == 1])


@dataclass(frozen=True)
class Bar:
    x: float
    width: float
    y: float
    height: float
    is_negative: bool


def bars(values: Sequence[float | None], position: int, among: int, scale: Scale) -> list[Bar]:
    """One series' bars. Each runs past zero, where the template cuts off its round corners."""
    width, zero = min(76 / len(values) / among, 14), scale.y(0)
    found = []
    for index, value in enumerate(values):
        if value:
            x = centre(index, len(values)) + (position - among / 2) * width
            length = max(abs(scale.y(value) - zero), 2)
            y = zero - (2 * _CORNER if value < 0 else length)
            height = length + 2 * _CORNER
            found.append(
                Bar(round(x, 3), round(width, 3), round(y, 1), round(height, 1), value < 0)
            )
    return found


@dataclass(frozen=True)
class Rows:
    """Bars on their side: where zero is, and the start and length of each series' bars."""

    zero: float
    spans: list[list[tuple[float, float] | None]]


def rows(series: Sequence[Sequence[float | None]]) -> Rows:
    values = [0, *(value for each in series for value in each if value)]
    low, reach = min(values), max(values) - min(values) or 1

    def span(value: float) -> tuple[float, float]:
        length = max(100 * abs(value) / reach, 1)
        return round(zero - length if value < 0 else zero, 2), round(length, 2)

    zero = round(-100 * low / reach, 2)
    return Rows(zero, [[span(value) if value else None for value in each] for each in series])


def arcs(shares: Sequence[float]) -> list[str]:
    """A path along the ring for each share, clockwise from the top, with 2 px between them."""
    gap = 1 / _RING_RADIUS if len(shares) > 1 else 0
    paths, start = [], 0.0
    for share in shares:
        sweep = share * math.tau
        inset = min(gap, sweep / 4)
        # In two halves, because one arc cannot be a whole circle.
        first, middle, last = map(
            _on_ring, (start + inset, start + sweep / 2, start + sweep - inset)
        )
        curve = f"A{_RING_RADIUS} {_RING_RADIUS} 0 0 1"
        paths.append(f"M{first}{curve} {middle}{curve} {last}")
        start += sweep
    return paths


def _on_ring(angle: float) -> str:
    return f"{_RING_RADIUS * math.sin(angle):z.2f} {-_RING_RADIUS * math.cos(angle):z.2f}"
