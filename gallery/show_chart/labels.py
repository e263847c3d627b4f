"""Fits names under a plot. The server cannot measure text, so widths are estimates."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .notes import clipped

CARD_WIDTHS = {"wide": 440, "narrow": 286}
"""The least room inside a card for which each set of labels is shown."""
_LINE = 16
_GAP = 4
_LONGEST = 40


class Label(NamedTuple):
    x: float
    lines: list[str]
    shift: int = 0
    """Pixels by which a label at an end is moved to stay in the card."""


@dataclass(frozen=True)
class Labels:
    style: str
    items: list[Label]
    height: int


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if letter in " iljI.,:'’\xa0":
        return 3.3
    if letter in "tfr1-/()":
        return 4.8
    if letter in "mwMW%@…" or letter >= "\u2e80":
        return 10.5 if letter.isascii() else 12
    return 8.2 if letter.isupper() else 7.4 if letter.isdigit() else 7


def width_of(text: str) -> float:
    """In pixels, at 12 px."""
    return sum(map(_letter_width, text))


def every_name(
    names: list[str], places: list[float], width: float, *, longest_slanted: float
) -> Labels | None:
    """All the names on one line, on two, or slanted. None if they fit in none of these ways."""
    room = min((right - left for left, right in pairwise(places)), default=100) * width / 100
    if room < _LINE or max(map(len, names)) > _LONGEST:
        return None
    whole = [Label(x, [name]) for x, name in zip(places, names, strict=True)]
    widest = max(map(width_of, names))
    if widest + _GAP <= room:
        return Labels("flat", whole, _LINE)
    halved = [Label(x, _in_two(name)) for x, name in zip(places, names, strict=True)]
    if max(width_of(line) for label in halved for line in label.lines) + _GAP <= room:
        return Labels("flat", halved, 2 * _LINE)
    if widest <= longest_slanted:
        return Labels("slanted", whole, round(widest * 0.71) + 10)
    return None


def some_names(names: list[str], places: list[float], width: float, margin: float) -> Labels:
    """As many whole names as fit. The first may reach into the margin under the ticks."""
    texts = [[clipped(name, _LONGEST)] for name in names]
    if max(width_of(text) for (text,) in texts) > width / 4:
        texts = [[clipped(line, 22) for line in _in_two(name)] for name in names]
    half = max(width_of(line) for lines in texts for line in lines) / 2
    items: list[Label] = []
    taken = 0.0
    for place, lines in zip(places, texts, strict=True):
        x = place * width / 100
        middle = min(max(x, half - margin), width + 8 - half)
        if middle - half >= taken + 12 or not items:
            items.append(Label(place, lines, round(middle - x)))
            taken = middle + half
    return Labels("sampled", items, _LINE * max(len(label.lines) for label in items))


def _in_two(name: str) -> list[str]:
    """The name, broken at the space nearest its middle."""
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    at = min(spaces, key=lambda at: abs(2 * at + 1 - len(name)), default=None)
    return [name] if at is None else [name[:at], name[at + 1 :]]
