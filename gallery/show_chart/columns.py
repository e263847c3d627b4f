"""Reads the cells under one key, as names and as numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from fable_gallery.resources.values import Amount, as_amount, as_text

from .._shared.words import as_label, in_words
from .payload import Cell

# Past these, an axis cannot be computed in floating point.
_SMALLEST, _LARGEST = 1e-100, 1e100
_TIME_KEY = re.compile(r"(.* )?(year|fy|quarter|month|week|day|date|hour|period|timestamp)", re.I)
_RATE_KEY = re.compile(r"\b(per|this|last|previous|prior|next)\b", re.I)
_ID_KEY = re.compile(r"(.* )?(id|rank)|index", re.I)
_SCALE_WORD = re.compile(r"(.* )?([kmb万億亿]|m[mn]|bn|mio|mrd|lakhs?|crores?)", re.I)
_BYTES = re.compile(r"\d ?[kKMGT]i?B\b")
_EITHER_MARK = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![\d.,])")
_ONLY_DECIMAL = {
    ",": re.compile(r"\d,(\d\d?|\d{4,})(?![\d,])|\.\d{3}[.,]\d"),
    ".": re.compile(r"\d\.(\d\d?|\d{4,})(?![\d.])|,\d{3}[.,]\d|\b0\.\d"),
}


def as_sent(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "Yes" if cell else "No"
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    return as_text(cell).strip() or "–"


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


@dataclass(eq=False)
class Column:
    key: str
    cells: list[Cell]
    decimal_mark: str
    """The locale's, which decides "1.200" if no other cell does."""

    @cached_property
    def label(self) -> str:
        return as_label(self.key) or "–"

    @cached_property
    def words(self) -> str:
        return in_words(self.key)

    @cached_property
    def names(self) -> list[str]:
        return list(map(as_sent, self.cells))

    @cached_property
    def amounts(self) -> list[Amount | None]:
        cells = self.cells
        texts = "\n".join(cell[:60] for cell in cells if isinstance(cell, str))
        if _EITHER_MARK.search(texts):
            marks = [mark for mark, proof in _ONLY_DECIMAL.items() if proof.search(texts)]
            if (marks or [self.decimal_mark]) == [","]:
                cells = [_with_decimal_comma(cell) for cell in cells]
        if _BYTES.search(texts):  # Beside "2 KB", "512B" is no billions.
            cells = [re.sub(r"(?<=\d)B$", " B", c) if isinstance(c, str) else c for c in cells]
        return list(map(as_amount, cells))

    @cached_property
    def unit(self) -> str:
        """What most cells were written with, such as `$` or `kg`."""
        units = Counter(amount.unit for amount in self.amounts if amount and amount.unit)
        return units.most_common(1)[0][0] if units else ""

    @cached_property
    def values(self) -> list[float | None]:
        """The numbers that can share an axis. Any other cell is None."""
        # Beside "1.2m", a bare 900000 is not in millions. Beside "15 kg", a bare 14 is in kg.
        units = {_singular(self.unit), self.unit if _SCALE_WORD.fullmatch(self.unit) else ""}
        return [
            float(amount.number)
            if amount
            and (_singular(amount.unit) in units or amount.number == 0)
            and (_SMALLEST < abs(amount.number) < _LARGEST or amount.number == 0)
            else None
            for amount in self.amounts
        ]

    @cached_property
    def has_numbers(self) -> bool:
        return any(value is not None for value in self.values)

    @cached_property
    def is_text(self) -> bool:
        written = sum(isinstance(cell, str) and not is_blank(cell) for cell in self.cells)
        read = [cell for cell, amount in zip(self.cells, self.amounts, strict=True) if amount]
        return written - sum(isinstance(cell, str) for cell in read) > len(read)

    @cached_property
    def is_years(self) -> bool:
        return all(re.fullmatch(r"(1[89]|2[01])\d\d", name) for name in self.names)

    @cached_property
    def is_time(self) -> bool:
        return bool(_TIME_KEY.fullmatch(self.words)) and not _RATE_KEY.search(self.words)

    @cached_property
    def is_id(self) -> bool:
        return bool(_ID_KEY.fullmatch(self.words))

    @cached_property
    def is_distinct(self) -> bool:
        return len(set(self.names)) == len(self.names)

    @cached_property
    def is_ordered(self) -> bool:
        """Whether the cells are numbers that only rise, or only fall."""
        numbers = [value for value in self.values if value is not None]
        is_whole = len(set(numbers)) == len(self.cells)
        return is_whole and sorted(numbers) in (numbers, numbers[::-1])


def _with_decimal_comma(cell: Cell) -> Cell:
    """Respells "1.200" as "1200" and "1,200" as "1,2000", which each have one reading."""
    if not isinstance(cell, str):
        return cell
    return _EITHER_MARK.sub(lambda it: it[1] + it[3] if it[2] == "." else f"{it[0]}0", cell)


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 2 else unit
