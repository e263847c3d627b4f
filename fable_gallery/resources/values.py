"""A cell's value as text, as a number and as a truth."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python
lazy from babel.numbers import list_currencies

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
TRUE_WORDS = ("true", "yes", "y", "t", "on", "1")
FALSE_WORDS = ("false", "no", "n", "f", "off", "0", "")
_BRIEF = 500
_UNSEEN = re.compile("[\u0300-\u036f\u061c\u200e\u200f]")
CODE = re.compile(r"[A-Z]{3}-[0-9]+")
_SYMBOL = r"[A-Z]{0,2}[$£¥\u20a0-\u20c0฿][A-Z]{0,2}"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<before>{_SYMBOL}|[A-Z]{{3}}) ?(?P<inner_sign>[-+]?))?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?|\.[0-9]+)"
    r"(?P<scale>(?:[kKMBT]|bn| (?i:thousand|million|billion|trillion))\b)?"
    rf" ?(?P<after>[%‰]|{_SYMBOL}|°?[^\W\d_]{{0,12}})(?P<per>/[^\W\d_]{{1,12}})?"
)
# Each way to write digits, with its decimal mark. The first that fits is taken.
_NOTATIONS = [
    (re.compile(r"\d*\.?\d+|[1-9]\d{0,2}((,\d{3})+|(,\d\d)+,\d{3}|([ ']\d{3})+)(\.\d+)?"), "."),
    (re.compile(r"(\d+|[1-9]\d{0,2}([. ']\d{3})+),\d+|[1-9]\d{0,2}(\.\d{3}){2}"), ","),
]
_PLAINER = str.maketrans("\u2212\u2013\u2019\u00a0\u2009\u202f", "--'   ")
_POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_POWERS |= {"t": 12, "trillion": 12}
_NO_UNITS = re.compile(
    r"st|nd|rd|th|[ap]m|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    """A `number`, and the `unit` that was written with it, such as `$`, `%`, `kg` or none."""

    number: float
    unit: str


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
    if type(value) is int and value.bit_length() < 320:
        return value
    if type(value) is float:
        return value if math.isfinite(value) else None
    is_numeric = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if not is_numeric and not (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return None
    text = str(value).strip()
    if len(text) < 100 and text.lstrip("+-").isdigit():
        return int(text)
    return number if math.isfinite(number := float(text)) else None


def as_amount(value: Any) -> Amount | None:
    """A number as people write it: "12,000", "$1.2M", "(500)", "-3%", "1.5 kg" or "1.200,50 €".

    Text that is not one amount, or that could be either of two, gives None.
    """
    if (number := as_number(value)) is not None:
        return Amount(number, "")
    if not isinstance(value, str) or len(value) > 60:
        return None
    text = value.translate(_PLAINER).strip()
    found = _AMOUNT.fullmatch(f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text)
    if not found:
        return None
    sign, before, inner_sign, digits, scale, after, per = found.groups("")
    if before and after == "m" and not scale:  # Only beside money is it not metres or minutes.
        scale, after = after, ""
    unit = " ".join(filter(None, (before, after))) + per
    mark = next((mark for notation, mark in _NOTATIONS if notation.fullmatch(digits)), None)
    # "PEN-12" is a product, although PEN is a currency too.
    is_code = before.isalpha() and (before not in _currencies() or CODE.fullmatch(text))
    # Much of Europe writes twelve hundred so, and its petrol prices have three decimals.
    is_either = re.search("€|EUR", unit) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits)
    if not mark or is_code or is_either or (sign and inner_sign) or _NO_UNITS.fullmatch(after):
        return None
    bare = re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".")
    number = float(f"{sign}{inner_sign}{bare}e{_POWERS.get(scale.strip().lower(), 0)}")
    return Amount(int(sign + inner_sign + bare) if bare.isdigit() and not scale else number, unit)


@cache
def _currencies() -> set[str]:
    return list_currencies()


def as_truth(value: Any) -> bool | None:
    """The truth that a value states, or None for a value such as "unknown"."""
    text = as_text(value).strip(" ").lower()
    return True if text in TRUE_WORDS else False if text in FALSE_WORDS else None


def fold(text: str) -> str:
    """A text as a search sees it: without case, accents, or special spaces and minus signs."""
    if text.isascii():
        return text.lower()
    plain = _UNSEEN.sub("", unicodedata.normalize("NFD", text.lower()))
    return plain.translate(_PLAINER).replace("\u03c2", "\u03c3")


def as_json(value: Any) -> Any:
    """A value as a listing holds it, which is all that a card has to show."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Decimal) and not value.is_finite():
        return None
    return to_jsonable_python(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)
