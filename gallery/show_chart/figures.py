"""Turns a payload into the figures that the template draws: one for each type on offer."""

import re
from dataclasses import dataclass
from typing import Any

from fable_gallery import CardError

from .._shared.words import in_words
from . import geometry
from .columns import Columns, offered_types
from .formatting import Formatter
from .payload import Chart, ChartType

_COLOUR = re.compile(r"#[0-9a-f]{3,8}|[a-z]{3,20}|(rgba?|hsla?|oklch)\([\d.,%/ deg-]{5,40}\)", re.I)
_NAMED_SLICES = 5
_PLOT_WIDTHS = {"wide": 400, "narrow": 220}


@dataclass(frozen=True)
class Column:
    label: str
    colour: str | None
    values: list[float | None]
    texts: list[str]


@dataclass(frozen=True)
class Table:
    """The data behind a figure, which is also offered as a table."""

    heading: str
    names: list[str]
    columns: list[Column]


@dataclass(frozen=True)
class Plot:
    type: ChartType
    table: Table
    scale: geometry.Scale
    ticks: list[tuple[float, str]]
    labels: dict[str, list[geometry.Label]]
    marks: list[geometry.Line] | list[list[geometry.Bar]]


@dataclass(frozen=True)
class Slice:
    name: str
    text: str
    share: str
    path: str


@dataclass(frozen=True)
class Pie:
    type: ChartType
    table: Table
    slices: list[Slice]
    total: str


def is_empty(chart: Chart) -> bool:
    if not chart.data:
        return True
    columns = Columns(chart)
    if offered_types(chart)[0] != ["pie"] or columns.value_key is None:
        return False
    return not any(value and value > 0 for value in columns.numbers(columns.value_key))


def to_props(chart: Chart) -> dict[str, Any]:
    columns, formatter = Columns(chart), Formatter(chart.format)
    offered, first = offered_types(chart)
    tables: dict[bool, Table | None] = {}
    figures: list[Plot | Pie] = []
    for kind in offered:
        is_pie = kind == "pie"
        if is_pie not in tables:
            tables[is_pie] = (_pie_table if is_pie else _plot_table)(columns, formatter)
        if table := tables[is_pie]:
            figures.append(_pie(table, formatter) if is_pie else _plot(kind, table, formatter))
    if not figures:
        raise CardError("The data needs one key with names and another with numbers.")
    drawn = [figure.type for figure in figures]
    return {
        "title": chart.title,
        "description": chart.description,
        "context": chart.context,
        "figures": figures,
        "first": first if first in drawn else drawn[0],
        "height": geometry.HEIGHT,
    }


def _column(
    columns: Columns, formatter: Formatter, key: str, label: str | None, colour: str | None
) -> Column:
    values = columns.numbers(key)
    safe_colour = colour if colour and _COLOUR.fullmatch(colour) else None
    return Column(label or in_words(key), safe_colour, values, list(map(formatter.value, values)))


def _plot_table(columns: Columns, formatter: Formatter) -> Table | None:
    if columns.x_key is None or not columns.series:
        return None
    plotted = [_column(columns, formatter, s.key, s.label, s.color) for s in columns.series]
    return Table(in_words(columns.x_key), columns.names(columns.x_key), plotted)


def _pie_table(columns: Columns, formatter: Formatter) -> Table | None:
    names, sizes = columns.category_key, columns.value_key
    if names is None or sizes is None:
        return None
    label = next((s.label for s in columns.chart.series or () if s.key == sizes), None)
    column = _column(columns, formatter, sizes, label, None)
    return Table(in_words(names), columns.names(names), [column])


def _plot(kind: ChartType, table: Table, formatter: Formatter) -> Plot:
    series = [column.values for column in table.columns]
    values = [value for column in series for value in column if value is not None]
    scale = geometry.scale_for(values, from_zero=kind == "bar")
    return Plot(
        kind,
        table,
        scale,
        [(scale.y(tick), formatter.tick(tick, scale.step)) for tick in reversed(scale.ticks)],
        {size: geometry.labels(table.names, width) for size, width in _PLOT_WIDTHS.items()},
        [geometry.line(column, scale) for column in series]
        if kind == "line"
        else [geometry.bars(column, n, len(series), scale) for n, column in enumerate(series)],
    )


def _pie(table: Table, formatter: Formatter) -> Pie:
    rows = zip(table.names, table.columns[0].values, strict=True)
    parts = [(name, value) for name, value in rows if value and value > 0]
    if len(parts) > _NAMED_SLICES + 1:
        parts.sort(key=lambda part: -part[1])
        rest = parts[_NAMED_SLICES:]
        parts[_NAMED_SLICES:] = [(f"Other ({len(rest)})", sum(value for _, value in rest))]
    total = sum(value for _, value in parts)
    paths = geometry.arcs([value / total for _, value in parts])
    slices = [
        Slice(name, formatter.value(value), formatter.share(value / total), path)
        for (name, value), path in zip(parts, paths, strict=True)
    ]
    return Pie("pie", table, slices, formatter.value(total))
