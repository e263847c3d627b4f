"""How a cell's value is read as text, a number or a truth, and where it sorts."""

from __future__ import annotations

import math
import re
import unicodedata
from datetime import date
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
_DIGITS = re.compile(r"([0-9]{1,18})")
_ACCENTS = re.compile("[\u0300-\u036f]")


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return value.isoformat() if isinstance(value, date) else str(value)


def as_number(value: Any) -> float | None:
    is_numeric = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if not is_numeric and not (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return None
    number = float(str(value))  # By way of text, a huge integer is infinite and not an error.
    return number if math.isfinite(number) else None


def as_truth(value: Any) -> bool:
    return as_text(value).strip().lower() not in ("", "false", "no", "0")


def sort_key(value: Any) -> tuple[int, Any]:
    """Numbers by size, then text in natural order whatever its case and accents."""
    if not isinstance(value, str) and (number := as_number(value)) is not None:
        return 0, number
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", as_text(value))).lower()
    return 1, [int(piece) if at % 2 else piece for at, piece in enumerate(_DIGITS.split(plain))]
