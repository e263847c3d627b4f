"""A cell's value as text, as a number, as a truth and as a key to sort by."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import Enum
from itertools import islice
from typing import Any

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
TRUE_WORDS = ("true", "yes", "y", "t", "on", "1")
_FALSE_WORDS = ("false", "no", "n", "f", "off", "0", "")
_BRIEF = 500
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
    # Keys with dots can show one nested value in many columns, so its text is kept short.
    if isinstance(value, dict):
        return _brief(f"{key[:_BRIEF]}: {as_text(item)[:_BRIEF]}" for key, item in value.items())
    if isinstance(value, list):
        return _brief(as_text(item)[:_BRIEF] for item in value)
    if isinstance(value, Enum):
        return as_text(value.value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _brief(texts: Iterable[str]) -> str:
    text = ", ".join(islice(texts, _BRIEF))
    return text if len(text) < _BRIEF else f"{text[:_BRIEF]}…"


def as_number(value: Any) -> float | None:
    """The number that a value states. A whole one stays an `int`, to keep a long id's digits."""
    if type(value) is float:
        return value if math.isfinite(value) else None
    is_numeric = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if not is_numeric and not (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return None
    text = str(value).strip()
    if len(text) < 100 and text.lstrip("+-").isdigit():
        return int(text)
    return number if math.isfinite(number := float(text)) else None


def as_truth(value: Any) -> bool | None:
    """The truth that a value states, or None for a value such as "unknown"."""
    text = as_text(value).strip().lower()
    return True if text in TRUE_WORDS else False if text in _FALSE_WORDS else None


def sort_key(value: Any) -> tuple[int, Any]:
    """A key that sorts numbers by size, then text in natural order without case and accents."""
    if (number := as_number(value)) is not None:
        return 0, number
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", as_text(value))).lower()
    return 1, [int(piece) if at % 2 else piece for at, piece in enumerate(_DIGITS.split(plain))]
