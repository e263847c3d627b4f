"""Lays out a line or bar chart."""

from dataclasses import dataclass
from itertools import pairwise

from . import geometry, labels
from .columns import Column
from .dataset import Dataset, Selection
from .formatting import Formatter
from .notes import listed
from .payload import ChartType
from .series import Series, second_key, split, unread
from .timeline import Timeline, timeline_of

# The widest slanted names, in pixels. Long ones are for charts with no better way to show them.
_SHORT, _LONG = 32, 84


@dataclass(frozen=True)
class Axes:
    scale: geometry.Scale
    ticks: list[tuple[float, str]]
    places: list[float]
    bands: list[tuple[float, float]]
    labels: dict[str, labels.Labels]
    is_sequence: bool
    caption: str
    marks: list[geometry.Line] | list[list[geometry.Bar]]


@dataclass(frozen=True)
class Plot:
    type: ChartType
    subject: str
    names: list[str]
    series: list[Series]
    notes: list[str]
    axes: Axes | None
    """None where the bars lie on their side, each beside its name."""
    rows: geometry.Rows | None


def plot(kind: ChartType, dataset: Dataset, selection: Selection, series: list[Series]) -> Plot:
    column = selection.names
    subject = f"{', '.join(each.label for each in series)} by {column.label}"
    names, by = column.names, second_key(dataset, selection)
    if by:
        names = [f"{name} {other}" for name, other in zip(names, by.names, strict=True)]
    notes = [*selection.notes, *(n for each in series for n in each.notes), *unread(names, series)]
    if by and len(series) == 1 and (grid := split(series[0], column, by)):
        names, series = grid
        subject += f" and {by.label}"
    if len({each.formatter.unit for each in series}) > 1:
        notes.append("These are in different units, but share one scale.")
    axes = _axes(kind, dataset, selection, names, series)
    if axes and kind == "bar":  # A bar that is missing looks like one of zero.
        gaps = [
            name if len(series) == 1 else f"{name} ({each.label})"
            for each in series
            for name, text in zip(names, each.texts, strict=True)
            if text == "–"
        ]
        notes += listed("No value was sent for", gaps)
    if axes and len(axes.labels["narrow"].items) < len(names) and not axes.is_sequence:
        notes.append("Names that do not fit are in the data table.")
    rows = None if axes else geometry.rows([each.values for each in series])
    return Plot(kind, subject, names, series, list(dict.fromkeys(notes)), axes, rows)


def _axes(
    kind: ChartType, dataset: Dataset, selection: Selection, names: list[str], series: list[Series]
) -> Axes | None:
    column, columns = selection.names, [each.values for each in series]
    values = [value for each in columns for value in each if value is not None]
    scale = geometry.scale_for(values, from_zero=kind == "bar")
    formatter = series[0].formatter
    if any(each.formatter.unit != formatter.unit for each in series):
        formatter = Formatter(dataset.formats, "", ())
    ticks = [(scale.y(tick), formatter.tick(tick, scale.step)) for tick in reversed(scale.ticks)]
    margin = min(max(labels.width_of(text) for _, text in ticks), 100) + 8

    timeline = timeline_of(names, dataset.formats.locale)
    places = geometry.places(len(names), timeline.seconds if timeline and kind == "line" else None)
    short = timeline.names if timeline else names
    is_sequence = _is_sequence(column, timeline)
    # Only in a long sequence can a reader work out the names that are skipped.
    may_skip = is_sequence and len(names) > (12 if kind == "bar" else 8)
    if kind == "bar":  # Other bars can lie on their side.
        longest = _LONG if timeline or column.is_time else _SHORT
    else:
        longest = _SHORT if may_skip else _LONG
    fitted = {}
    for size, card_width in labels.CARD_WIDTHS.items():
        width = card_width - margin
        every = labels.every_name(short, places, width, longest_slanted=longest)
        if not every and kind == "bar" and not may_skip:
            return None
        fitted[size] = every or labels.some_names(short, places, width, margin)

    caption = timeline.caption if timeline else "" if column.is_text else column.label
    marks = (
        [geometry.line(each, places, scale) for each in columns]
        if kind == "line"
        else [geometry.bars(each, n, len(columns), scale) for n, each in enumerate(columns)]
    )
    return Axes(scale, ticks, places, geometry.bands(places), fitted, is_sequence, caption, marks)


def _is_sequence(column: Column, timeline: Timeline | None) -> bool:
    if timeline:
        return sorted(timeline.seconds) in (timeline.seconds, timeline.seconds[::-1])
    steps = {round((b or 0) - (a or 0), 9) for a, b in pairwise(column.values)}
    return column.is_time or (column.is_ordered and len(steps) == 1)
