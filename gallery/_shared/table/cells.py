"""Reads a row's cells, and writes each for its column's type.

A cell has a value, which search, filters and sort use, and HTML. That is joined here and not in the
template, where a full table would take several times as long.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from html import escape
from typing import Any

from fable_gallery.resources import Column
from fable_gallery.resources.values import as_number, as_text, as_truth

from ..formats import Formats, currency_code

Cell = tuple[Any, str]

_BLANK: Cell = (None, '<span class="table-blank">–</span>')
_LONG = 36
_AMOUNT = re.compile(
    r"(?P<before>[^0-9]{0,6})(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]{1,2})?)"
    r"(?P<scale>[kKMB]?)(?: ?[A-Z]{3}| ?[^\w\s])?"
)
_SCALES = {"": 1, "K": 1e3, "M": 1e6, "B": 1e9}
_PEOPLE = {"name", "fullName", "displayName", "customer", "username"}
_TONES = {
    **dict.fromkeys(
        ["active", "approved", "complete", "completed", "delivered", "done"], "success"
    ),
    **dict.fromkeys(["in stock", "paid", "passed", "resolved", "shipped", "success"], "success"),
    **dict.fromkeys(["in progress", "low stock", "on hold", "pending", "review"], "warning"),
    **dict.fromkeys(["blocked", "error", "failed", "overdue", "rejected", "sold out"], "danger"),
}


def look_up(row: dict[str, Any], key: str) -> Any:
    cells = row.get("cells")
    if isinstance(cells, dict) and key in cells:
        return cells[key]
    if key in row:
        return row[key]
    found: Any = row
    for step in key.split(".", 100):
        found = found.get(step) if isinstance(found, dict) else None
    return found


def writer(column: Column, formats: Formats, is_first: bool) -> Callable[[Any], Cell]:
    currency = currency_code(column.currency) or formats.currency

    def number(value: Any) -> Cell:
        found = as_number(value)
        if found is None:
            return _amount_in(as_text(value)), _text(value)[1]
        is_money = column.type == "currency"
        text = formats.money(found, currency) if is_money else formats.number(found, most=6)
        return found, f"<bdi>{text}</bdi>"

    def moment(value: Any) -> Cell:
        with suppress(ValueError, OverflowError):
            if isinstance(value, str) and value[4:5] == "-":
                if len(value) == 10:  # A day is the same day in every zone.
                    return value, f"<bdi>{formats.day(date.fromisoformat(value))}</bdi>"
                parsed = datetime.fromisoformat(value)
                local = parsed.astimezone(formats.zone) if parsed.tzinfo else parsed
                # It is filtered by the local day, and sorted by a clock that never goes back.
                instant = parsed.astimezone(UTC) if parsed.tzinfo else parsed
                text = formats.day(local) if column.type == "date" else formats.moment(parsed)
                return f"{local.date()}T{instant.isoformat()}", f"<bdi>{text}</bdi>"
        return _text(value)

    by_type = {
        "number": number,
        "currency": number,
        "date": moment,
        "datetime": moment,
        "boolean": _truth,
        "badge": _badge,
        "text": _person if is_first and column.key in _PEOPLE else _text,
    }
    write = by_type[column.type]
    return lambda value: _BLANK if value is None or value == "" else write(value)


def plain(value: Any) -> Any:
    """A value as search and sort see it: a number, text or nothing."""
    if isinstance(value, str) or value is None:
        return value
    number = as_number(value)
    return as_text(value) if number is None else number


def _text(value: Any) -> Cell:
    text = escape(("Yes" if value else "No") if isinstance(value, bool) else as_text(value))
    long = f' class="table-long" title="{text[:1000]}"' if len(text) > _LONG else ""
    return plain(value), f"<bdi{long}>{text}</bdi>"


def _person(value: Any) -> Cell:
    """Initials and never a picture, which would be fetched from a host that the model names."""
    initials = "".join(
        [word[0] for word in as_text(value).split(maxsplit=4) if word[0].isalpha()][:2]
    )
    found, html = _text(value)
    return found, f'<span class="table-person" data-initials="{initials.upper()}">{html}</span>'


def _truth(value: Any) -> Cell:
    truth = as_truth(value)
    return _text(value) if truth is None else ("true", "Yes") if truth else ("false", "No")


def _badge(value: Any) -> Cell:
    text = as_text(value)
    tone = _TONES.get(text.lower().replace("_", " "), "neutral")
    return plain(value), f'<span class="fable-badge" data-tone="{tone}">{_text(text)[1]}</span>'


def _amount_in(text: str) -> float | str:
    """The number in text such as "EGP 1,200", so that it sorts after "EGP 300"."""
    found = _AMOUNT.fullmatch(text) if len(text) < 30 else None
    if not found:
        return text
    amount = float(found["digits"].replace(",", "")) * _SCALES[found["scale"].upper()]
    return -amount if set(found["before"]) & set("-−(") else amount
