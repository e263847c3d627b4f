"""Lays out a pie, and says which rows are not part of it."""

import math
import re
from dataclasses import dataclass

from . import geometry
from .dataset import Dataset, Selection
from .formatting import Formatter
from .notes import listed
from .payload import ChartType
from .series import Series, second_key, unread

_NAMED_SLICES = 5
_TOTAL = re.compile(r"\b(total[ei]?|totaal|sum|summe|all|overall|gesamt)\b|合計|合计|总计", re.I)


@dataclass(frozen=True)
class Slice:
    name: str
    text: str
    share: str
    path: str


@dataclass(frozen=True)
class Pie:
    type: ChartType
    subject: str
    slices: list[Slice]
    total: str
    is_whole: bool
    """Whether the total counts every value that was sent."""
    notes: list[str]


def pie(dataset: Dataset, selection: Selection, series: list[Series]) -> Pie:
    first, names = series[0], selection.names.names
    if by := second_key(dataset, selection):
        names = [f"{name} {other}" for name, other in zip(names, by.names, strict=True)]
    notes = [*selection.notes, *first.notes]
    if len(names) == 1 < len(series) and all(s.formatter is first.formatter for s in series):
        subject, rows = names[0], [(s.label, s.values[0], s.texts[0]) for s in series]
    else:
        subject = f"{first.label} by {selection.names.label}"
        rows = list(zip(names, first.values, first.texts, strict=True))
        others = [each.label for each in series[1:]]
        notes += listed(f"The pie shows {first.label}. Not in it", others) + unread(names, [first])

    grand = math.fsum(value for _, value, _ in rows if value)
    totals = [r for r in rows if r[1] and math.isclose(2 * r[1], grand, rel_tol=0.005)]
    if len(rows) > 2 and (row := next((r for r in totals if _TOTAL.search(r[0])), None)):
        rows.remove(row)
        notes.append(f"{row[0]} ({row[2]}) is the sum of the rest, so it has no slice.")
    notes += listed("No value was sent for", [name for name, _, text in rows if text == "–"])
    unsliced = [
        f"{name} ({text})" for name, value, text in rows if value is not None and value <= 0
    ]
    notes += listed("Not drawn, as a slice must be above zero", unsliced)
    is_whole = all(value is not None and value >= 0 for _, value, _ in rows)

    parts = [(name, value) for name, value, _ in rows if value and value > 0]
    total, formatter = math.fsum(value for _, value in parts), first.formatter
    if formatter.unit == "%" and parts and abs(total - 100) > 1:
        notes.append(f"The slices add up to {formatter.value(total)}, not 100%.")
    return Pie("pie", subject, _slices(parts, formatter), formatter.value(total), is_whole, notes)


def _slices(parts: list[tuple[str, float]], formatter: Formatter) -> list[Slice]:
    if len(parts) > _NAMED_SLICES + 1:
        parts = sorted(parts, key=lambda part: -part[1])
        rest = parts[_NAMED_SLICES:]
        parts[_NAMED_SLICES:] = [(f"Other ({len(rest)})", math.fsum(value for _, value in rest))]
    total = math.fsum(value for _, value in parts)
    shares = [value / total for _, value in parts]
    percent = Formatter(formatter.formats, "%", [100 * share for share in shares])
    # A second percentage beside one that was sent would only contradict or repeat it.
    texts = ["" if formatter.unit == "%" else percent.value(100 * share) for share in shares]
    return [
        Slice(name, formatter.value(value), text, path)
        for (name, value), text, path in zip(parts, texts, geometry.arcs(shares), strict=True)
    ]
