"""Decides which key names the rows, and which keys are plotted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from babel.numbers import get_decimal_symbol

from .._shared.formats import Formats
from .._shared.words import as_label, in_words
from .columns import Column
from .notes import listed
from .payload import Cell, Chart

MOST_SERIES = 8
_MOST_ROWS = 200
# Rows may each bring keys of their own, and the table has a cell for every row and key.
_MOST_KEYS = 40


@dataclass(frozen=True)
class Selection:
    names: Column
    plotted: list[Column]
    notes: list[str]
    is_substitute: bool
    """The keys that were asked for hold no numbers, so the payload's unit is not these keys'."""


class Dataset:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.formats = Formats.of(chart.format)
        self.notes: list[str] = []
        self._series = [series.key for series in chart.series or ()]
        self._read(chart.data)
        if self._is_one_wide_row():
            cells = [(key, cell) for row in chart.data for key, cell in row.items()]
            self._read([{"name": as_label(key), "value": cell} for key, cell in cells])

    def _read(self, rows: list[dict[str, Cell]]) -> None:
        asked = {*self._series, self.chart.x_key, self.chart.category_key, self.chart.value_key}
        keys = list(dict.fromkeys(key for row in rows for key in row))
        kept = [key for at, key in enumerate(keys) if at < _MOST_KEYS or key in asked]
        left_out = [as_label(key) for key in keys[_MOST_KEYS:] if key not in asked]
        self.notes = listed("Not in the chart or the table", left_out)
        if len(rows) > _MOST_ROWS:
            self.notes.append(f"Only the first {_MOST_ROWS} of {len(rows)} values are shown.")
            rows = rows[:_MOST_ROWS]
        mark = get_decimal_symbol(self.formats.locale)
        self.columns = {key: Column(key, [row.get(key) for row in rows], mark) for key in kept}

    def _is_one_wide_row(self) -> bool:
        """Such as `{search: 52, direct: 28}`, where the keys are the names."""
        chart, columns = self.chart, self.columns.values()
        if chart.series or any(map(self.find, (chart.x_key, chart.category_key, chart.value_key))):
            return False
        keys = [key for row in chart.data for key in row]
        is_numbers = all(column.has_numbers and not column.is_time for column in columns)
        return len(keys) == len(set(keys)) > 1 and is_numbers

    def find(self, key: str | None) -> Column | None:
        """A model that writes `Revenue` for `revenue` means it."""
        if key is None:
            return None
        if key in self.columns:
            return self.columns[key]
        words = in_words(key).casefold()
        return next((c for c in self.columns.values() if c.words.casefold() == words), None)

    @cached_property
    def for_plot(self) -> Selection | None:
        chart = self.chart
        return self._select([chart.x_key, chart.category_key], self._series or [chart.value_key])

    @cached_property
    def for_pie(self) -> Selection | None:
        chart = self.chart
        sizes = [chart.value_key] if self.find(chart.value_key) else self._series
        return self._select([chart.category_key, chart.x_key], sizes or [chart.value_key])

    def _select(self, name_keys: list[str | None], keys: Sequence[str | None]) -> Selection | None:
        asked = {key: self.find(key) for key in keys if key}
        names = next(filter(None, map(self.find, name_keys)), None)
        plotted = [c for c in dict.fromkeys(asked.values()) if c and c.has_numbers and c != names]
        names = names or self._guess_names(plotted)
        absent = [as_label(key) for key, c in asked.items() if not (c and c.has_numbers)]
        notes = listed("No numbers were sent for", absent)
        if plotted:
            return Selection(names, plotted, notes, is_substitute=False)
        numeric = [c for c in self.columns.values() if c.has_numbers and c != names]
        measures = [c for c in numeric if not (c.is_text or c.is_time or c.is_id)]
        plotted = (measures or numeric)[:MOST_SERIES]
        notes += listed("Only in the table", [c.label for c in numeric if c not in plotted])
        return Selection(names, plotted, notes, is_substitute=bool(asked)) if plotted else None

    def _guess_names(self, plotted: list[Column]) -> Column:
        numeric = [column for column in self.columns.values() if column.has_numbers]
        # The only key with numbers cannot be spared.
        others = [c for c in self.columns.values() if c not in plotted and [c] != numeric]
        worded = [c for c in others if c.is_text or c.is_time or not c.has_numbers]
        if worded := [c for c in worded if c.names.count("–") * 2 <= len(c.names)]:
            return max(worded, key=_fitness_as_names)
        others = [column for column in others if column.has_numbers]
        for column in sorted(others, key=lambda column: not (column.is_years or column.is_id)):
            is_written = all(isinstance(cell, str) for cell in column.cells)
            is_first = column == others[0] and (column.is_ordered or is_written or bool(plotted))
            if column.is_distinct and (is_first or column.is_years or column.is_id):
                return column
        count = len(numeric[0].cells) if numeric else 0
        return Column("row", [float(row + 1) for row in range(count)], ".")


def _fitness_as_names(column: Column) -> tuple[bool, ...]:
    varies = len(set(column.names)) > 1
    return "–" not in column.names, varies, not column.is_id, column.is_distinct, column.is_time
