"""Decides which keys of the rows are names and which are numbers."""

from dataclasses import dataclass
from functools import cached_property

from fable_gallery.resources.values import as_number

from .payload import Cell, Chart, ChartType, Series

# Past these, an axis cannot be computed in floating point.
_SMALLEST, _LARGEST = 1e-100, 1e100


def number(cell: Cell) -> float | None:
    """A number or a numeric string as a float. Anything else is a gap."""
    value = as_number(cell)
    if value is None:
        return None
    return None if abs(value) > _LARGEST else 0.0 if abs(value) < _SMALLEST else float(value)


def name(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "Yes" if cell else "No"
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return (cell or "").strip() or "–"


def offered_types(chart: Chart) -> tuple[list[ChartType], ChartType]:
    """The types to offer, and the one to show first."""
    wanted = chart.default_chart_type
    offered = list(dict.fromkeys(chart.available_chart_types or [wanted or "line"]))
    if wanted and wanted not in offered:
        wanted = "line"
    return offered, wanted if wanted and wanted in offered else offered[0]


@dataclass
class Columns:
    chart: Chart

    @cached_property
    def _cells(self) -> dict[str, list[Cell]]:
        cells: dict[str, list[Cell]] = {}
        for row in self.chart.data:
            for key, cell in row.items():
                cells.setdefault(key, []).append(cell)
        return cells

    @cached_property
    def _numeric(self) -> dict[str, None]:
        return {k: None for k, cells in self._cells.items() if any(map(_is_number, cells))}

    def _name_key(self, given: str | None, fallback: list[str]) -> str | None:
        if given in self._cells:
            return given
        textual = [key for key, cells in self._cells.items() if any(map(_is_text, cells))]
        return next(iter([*textual, *fallback]), None)

    @cached_property
    def x_key(self) -> str | None:
        return self._name_key(self.chart.x_key, [k for k in self._cells if k not in self._numeric])

    @cached_property
    def series(self) -> list[Series]:
        usable = [key for key in self._numeric if key != self.x_key]
        listed = [series for series in self.chart.series or () if series.key in usable]
        return listed or [Series.model_construct(key=key) for key in usable[:4]]

    @cached_property
    def category_key(self) -> str | None:
        others = [key for key in self._cells if key != self.chart.value_key]
        return self._name_key(self.chart.category_key, others)

    @cached_property
    def value_key(self) -> str | None:
        if self.chart.value_key in self._numeric:
            return self.chart.value_key
        return next((key for key in self._numeric if key != self.category_key), None)

    def names(self, key: str) -> list[str]:
        return [name(row.get(key)) for row in self.chart.data]

    def numbers(self, key: str) -> list[float | None]:
        return [number(row.get(key)) for row in self.chart.data]


def _is_number(cell: Cell) -> bool:
    return number(cell) is not None


def _is_text(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(cell.strip())
