"""Turns the selected keys into series: numbers with a unit, and their text."""

import re
from dataclasses import dataclass, replace
from statistics import median

from babel.numbers import get_currency_symbol

from .._shared.formats import currency_code
from .columns import Column, as_sent, is_blank
from .dataset import MOST_SERIES, Dataset, Selection
from .formatting import Formatter
from .notes import listed

_COLOUR = re.compile(r"#[0-9a-f]{3,8}|[a-z]{3,20}|(rgba?|hsla?|oklch)\([\d.,%/ deg-]{5,40}\)", re.I)
_COUNT_KEY = re.compile(r"(.* )?(count|quantity|qty|orders|units|customers|users|visits)", re.I)


@dataclass(frozen=True)
class Series:
    column: Column
    label: str
    colour: str | None
    values: list[float | None]
    texts: list[str]
    formatter: Formatter
    notes: list[str]


def series_of(dataset: Dataset, selection: Selection) -> list[Series]:
    given = {dataset.find(series.key): series for series in reversed(dataset.chart.series or ())}
    unit = "" if selection.is_substitute else _asked_unit(dataset)
    counts = _counts(selection.plotted, unit)
    is_shares = unit == "%" and _adds_up_to_100([c for c in selection.plotted if c not in counts])
    measured = {
        column: _measure(column, "" if column in counts else unit, is_shares=is_shares)
        for column in selection.plotted
    }
    by_unit: dict[str, list[float]] = {}
    for values, own_unit, _ in measured.values():
        by_unit.setdefault(own_unit, []).extend(value for value in values if value is not None)
    is_compact = bool(dataset.chart.format and dataset.chart.format.compact)
    formatters = {
        own_unit: Formatter(dataset.formats, own_unit, values, is_compact=is_compact)
        for own_unit, values in by_unit.items()
    }
    found = []
    for column, (values, own_unit, notes) in measured.items():
        formatter, asked = formatters[own_unit], given.get(column)
        texts = [
            as_sent(cell) if value is None else formatter.value(value)
            for cell, value in zip(column.cells, values, strict=True)
        ]
        label = (asked and asked.label and asked.label.strip()) or column.label
        colour = asked.color if asked and _COLOUR.fullmatch(asked.color or "") else None
        found.append(Series(column, label, colour, values, texts, formatter, notes))
    return found


def _asked_unit(dataset: Dataset) -> str:
    given = dataset.chart.format
    if given and given.value == "currency":
        # Showing an unknown currency as dollars would be wrong; a bare number is only vague.
        return currency_code(given.currency or "USD") or ""
    return "%" if given and given.value == "percent" else ""


def _counts(plotted: list[Column], unit: str) -> list[Column]:
    """Orders beside revenue are not in euros, and 5,000 sessions beside 0.03 are no percentage."""
    sizes = {column: [abs(value) for value in column.values if value] for column in plotted}
    has_fractions = unit == "%" and any(0 < max(each, default=0) < 1 for each in sizes.values())
    counts = [
        column
        for column, each in sizes.items()
        if _COUNT_KEY.fullmatch(column.words)
        or (has_fractions and max(each, default=0) > 2 and all(map(float.is_integer, each)))
    ]
    return [] if counts == plotted else counts


def _adds_up_to_100(columns: list[Column]) -> bool:
    """Whether every series, or every row, is the parts of 100. They cannot then be fractions."""
    down = [column.values for column in columns]
    return any(
        all(len(parts) > 1 and abs(sum(filter(None, parts)) - 100) <= 1 for parts in wholes)
        for wholes in (down, zip(*down, strict=True))
    )


def _measure(
    column: Column, asked: str, *, is_shares: bool
) -> tuple[list[float | None], str, list[str]]:
    """The values, their unit, and notes. A unit in the cells outranks the one that was asked."""
    unit = column.unit or asked
    if unit != "%":
        is_asked = asked and get_currency_symbol(asked, "en").endswith(unit)
        return column.values, asked if is_asked else unit, []
    pairs = list(zip(column.values, column.amounts, strict=True))
    bare = {value for value, amount in pairs if value and amount and not amount.unit}
    if column.unit:
        # Beside "45%", a bare 30 is 30%, but only the format can say that 0.3 is.
        fractions = {value for value in bare if abs(value) <= 1}
        values = [
            (_in_percent(value) if asked == "%" else None)
            if value in fractions and amount and not amount.unit
            else value
            for value, amount in pairs
        ]
        return (values if any(values) else column.values), unit, []
    if is_shares:
        return column.values, unit, []
    notes = []
    if bare and median(map(abs, bare)) > 2:
        sent = max(bare, key=abs)
        notes = [f"Percentages are read as fractions, so {sent:g} is shown as {sent * 100:,g}%."]
    return list(map(_in_percent, column.values)), unit, notes


def _in_percent(fraction: float | None) -> float | None:
    return None if fraction is None else float(f"{fraction * 100:.15g}")


def unread(names: list[str], plotted: list[Series]) -> list[str]:
    """Notes on the cells that hold something, but nothing that can be drawn."""
    words: list[str] = []
    amounts: list[str] = []
    for series in plotted:
        column, of = series.column, f"{series.label}, " if len(plotted) > 1 else ""
        for row, value in enumerate(series.values):
            if value is None and not is_blank(column.cells[row]):
                item = f"{names[row]} ({of}{series.texts[row]})"
                (amounts if column.amounts[row] else words).append(item)
    return [
        *listed("Not drawn, as no number could be read", words),
        *listed("Not drawn, as the unit or scale differs", amounts),
    ]


def second_key(dataset: Dataset, selection: Selection) -> Column | None:
    """The key that tells apart rows of one name, as `region` does when each month has two."""
    names = selection.names
    if names.is_distinct:
        return None
    for column in dataset.columns.values():
        is_worded = (column.is_text or column.is_time) and column not in selection.plotted
        if is_worded and len(set(zip(names.names, column.names, strict=True))) == len(names.cells):
            return column
    return None


def split(series: Series, names: Column, by: Column) -> tuple[list[str], list[Series]] | None:
    """The names once each, and a series for each value of `by`, if the rows form such a grid."""
    across, groups = list(dict.fromkeys(names.names)), list(dict.fromkeys(by.names))
    is_grid = len(groups) <= MOST_SERIES and len(across) * len(groups) < 2 * len(names.cells)
    if not is_grid or (names.is_time and by.is_time):
        return None
    row_of = {pair: row for row, pair in enumerate(zip(names.names, by.names, strict=True))}
    found = []
    for group in groups:
        rows = [row_of.get((name, group)) for name in across]
        values = [None if row is None else series.values[row] for row in rows]
        texts = ["–" if row is None else series.texts[row] for row in rows]
        found.append(replace(series, label=group, colour=None, values=values, texts=texts))
    return across, found
