"""Turns a payload into what the template draws: a figure for each type on offer, and a table."""

from dataclasses import dataclass
from typing import Any

from fable_gallery import CardError

from . import geometry
from .columns import Column, is_blank
from .dataset import Dataset
from .payload import Chart, ChartType
from .pies import Pie, pie
from .plots import Plot, plot
from .series import Series, series_of


@dataclass(frozen=True)
class TableColumn:
    label: str
    texts: list[str]
    is_number: bool


def offered_types(chart: Chart) -> tuple[list[ChartType], ChartType]:
    """The types to offer, and the one to show first."""
    wanted = chart.default_chart_type
    offered = list(dict.fromkeys(chart.available_chart_types or [wanted or "line"]))
    if wanted and wanted not in offered:
        wanted = "line"
    return offered, wanted if wanted and wanted in offered else offered[0]


def is_empty(chart: Chart) -> bool:
    if all(is_blank(cell) for row in chart.data for cell in row.values()):
        return True
    if not chart.empty_state or offered_types(chart)[0] != ["pie"]:
        return False
    selection = Dataset(chart).for_pie
    return bool(selection and not any(v and v > 0 for v in selection.plotted[0].values))


def to_props(chart: Chart) -> dict[str, Any]:
    dataset = Dataset(chart)
    offered, first = offered_types(chart)
    figures: list[Plot | Pie] = []
    series: dict[bool, list[Series]] = {}
    names: Column | None = None
    for kind in offered:
        is_pie = kind == "pie"
        if selection := dataset.for_pie if is_pie else dataset.for_plot:
            names = names or selection.names
            plotted = series[is_pie] = series.get(is_pie) or series_of(dataset, selection)
            arguments = dataset, selection, plotted
            figures.append(pie(*arguments) if is_pie else plot(kind, *arguments))
    if not names:
        raise CardError("The data has no numbers to plot.")
    drawn = [figure.type for figure in figures]
    return {
        "title": chart.title,
        "description": chart.description,
        "context": chart.context,
        "figures": figures,
        "first": first if first in drawn else drawn[0],
        "notes": dataset.notes,
        "table": _table(dataset, names, [each for group in series.values() for each in group]),
        "height": geometry.HEIGHT,
    }


def _table(dataset: Dataset, names: Column, plotted: list[Series]) -> list[TableColumn]:
    """Every key, with the names first. One that is not plotted has no unit, so it is as sent."""
    by_column = {series.column: series for series in plotted}
    return [
        TableColumn(series.label, series.texts, is_number=True)
        if (series := by_column.get(column))
        else TableColumn(column.label, column.names, column.has_numbers and not column.is_text)
        for column in dict.fromkeys([names, *dataset.columns.values()])
    ]
