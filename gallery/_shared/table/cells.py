"""Reads a row's cells, and writes each for its column's type.

A cell's HTML is joined here and not in the template, where a full table would take several times
as long.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from fable_gallery.resources.reader import Reader
from fable_gallery.resources.values import as_text, as_truth

from ..precision import decimals_needed
from ..words import in_words

type Cell = tuple[str, Sequence[str]]
"""Its HTML, and the texts that it does not show but that a search finds it by."""

_BLANK: Cell = ('<span class="table-blank">–</span>', ())
_LONG = 36
_UNCOUNTED = re.compile(r"\b(id|zip|postcode|code|port|sku|pin|isbn|ean)$|\w (number|no\.?|#)$")
_YEARLY = re.compile(r"\b(year|founded|established|built|born)\b")
_PEOPLE = {"name", "fullName", "displayName", "customer", "username"}
_TONES = {
    **dict.fromkeys(
        ["active", "approved", "complete", "completed", "delivered", "done"], "success"
    ),
    **dict.fromkeys(["in stock", "paid", "passed", "resolved", "shipped", "success"], "success"),
    **dict.fromkeys(["in progress", "low stock", "on hold", "pending", "review"], "warning"),
    **dict.fromkeys(["blocked", "error", "failed", "overdue", "rejected", "sold out"], "danger"),
}


def column_of(rows: Sequence[dict[str, Any]], key: str) -> list[Any]:
    return [row[key] if key in row and "cells" not in row else _look_up(row, key) for row in rows]


def _look_up(row: dict[str, Any], key: str) -> Any:
    cells = row.get("cells")
    if isinstance(cells, dict) and key in cells:
        return cells[key]
    if key in row:
        return row[key]
    found: Any = row
    for step in key.split(".", 100):
        found = found.get(step) if isinstance(found, dict) else None
    return found


def write(values: Sequence[Any], reader: Reader, is_first: bool) -> list[Cell]:
    """A column's cells. They are written together, so that values that differ read differently."""
    column = reader.column
    one: Callable[[Any], Cell]
    if reader.is_numeric:
        one = _numbers(values, reader)
    elif reader.is_dated:
        one = _moments(values, reader)
    else:
        is_person = is_first and column.key in _PEOPLE
        one = {"boolean": _truth, "badge": _badge}.get(column.type, _person if is_person else _text)
        if column.type != "text" and set(map(type, values)) in ({str}, {bool}):
            one = cache(one)  # These columns have few values.
    return [one(value) if value or value == 0 else _BLANK for value in values]


def _numbers(values: Sequence[Any], reader: Reader) -> Callable[[Any], Cell]:
    numbers = [number for number in map(reader.number, values) if number is not None]
    is_plain = reader.column.type == "number" and _are_labels(numbers, reader)
    is_rounded = any(number % 1 and number != round(number, reader.usual) for number in numbers)
    most = decimals_needed(numbers, reader.usual) if is_rounded else reader.usual

    def cell(value: Any) -> Cell:
        number = reader.number(value)
        if number is None:
            return _text(value)
        texts = reader.number_texts(number)
        shown, title = texts[-1 if is_plain else 0], ""
        if len(texts) > 2:
            # The last decimals of a small price, such as that of a litre of fuel, are meant.
            places = max(most, 4) if abs(number) < 10 and number == round(number, 4) else most
            shown = reader.formats.digits(number, reader.fewest, places, reader.currency)
            title = "" if number == round(number, places) else f' title="{as_text(number)}"'
        return f"<bdi{title}>{shown}</bdi>", [text for text in texts if text not in shown]

    return cell


def _are_labels(numbers: Sequence[float], reader: Reader) -> bool:
    """Whether these are years or ids, which count nothing and so have no separators."""
    if not numbers or any(number % 1 for number in numbers):
        return False
    names = [in_words(reader.column.key).lower(), reader.column.label.lower()]
    earliest = 0 if any(map(_YEARLY.search, names)) else 1800
    is_years = earliest <= min(numbers) and max(numbers) <= 2200
    return is_years or any(map(_UNCOUNTED.search, names))


def _moments(values: Sequence[Any], reader: Reader) -> Callable[[Any], Cell]:
    texts_of = {value: reader.texts(value) for value in values if isinstance(value, str)}
    exact = {texts[-1]: texts[0] for texts in texts_of.values() if len(texts) > 2}
    minutes = [*exact.values(), *{texts[0] for texts in texts_of.values() if len(texts) == 2}]
    has_seconds = len(set(minutes)) < len(minutes)

    def cell(value: Any) -> Cell:
        texts = texts_of[value] if isinstance(value, str) else ()
        if len(texts) < 2:
            return _text(value)
        if has_seconds and len(texts) > 2:
            return f"<bdi>{texts[2]}</bdi>", texts[:2]
        return f"<bdi>{texts[0]}</bdi>", texts[1:]

    return cell


def _text(value: Any) -> Cell:
    if type(value) is not str:
        value = "Yes" if value is True else "No" if value is False else as_text(value)
    text = escape(value)
    long = f' class="table-long" title="{text[:1000]}"' if len(text) > _LONG else ""
    return f"<bdi{long}>{text}</bdi>", ()


def _person(value: Any) -> Cell:
    """Initials and never a picture, which would be fetched from a host that the model names."""
    words = as_text(value).split(maxsplit=4)
    initials = "".join([word[0] for word in words if word[0].isalpha()][:2]).upper()
    return f'<span class="table-person" data-initials="{initials}">{_text(value)[0]}</span>', ()


def _truth(value: Any) -> Cell:
    truth = as_truth(value)
    return _text(value) if truth is None else ("Yes" if truth else "No", ())


def _badge(value: Any) -> Cell:
    tone = _TONES.get(as_text(value).lower().replace("_", " "), "neutral")
    return f'<span class="fable-badge" data-tone="{tone}">{_text(value)[0]}</span>', ()
