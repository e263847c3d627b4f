"""How large and how deep a payload or a file may be."""

from __future__ import annotations

import gc
import json
from functools import partial
from operator import length_hint
from typing import Any

from pydantic_core import to_jsonable_python

MAX_BYTES = 10_000_000
MAX_DEPTH = 100
TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"

_SCALARS = {str, int, float, bool, type(None)}
_ENCODER = json.JSONEncoder(
    check_circular=False,
    ensure_ascii=False,
    separators=(",", ":"),
    default=partial(to_jsonable_python, by_alias=True),
)


class LimitError(ValueError):
    """A payload is past a limit. The message is fit to show on a card."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"The payload is {limit}.")


def to_json(payload: Any) -> bytes:
    """Encode a payload, or refuse it if it is past a limit."""
    if payload is None:
        return b"null"
    _refuse_early(payload)
    try:
        # A stream can be cut inside a surrogate pair, which UTF-8 cannot hold.
        data = _ENCODER.encode(payload).encode(errors="replace")
    except RecursionError:
        raise LimitError(TOO_DEEP) from None
    if len(data) > MAX_BYTES:
        raise LimitError(TOO_LARGE)
    return data


def _refuse_early(payload: Any) -> None:
    """A value that repeats its own parts, as YAML's aliases do, would fill memory if encoded."""
    level, least_size = [payload], 0
    for _ in range(MAX_DEPTH + 1):
        least_size += sum(map(length_hint, level))
        if least_size > MAX_BYTES:
            raise LimitError(TOO_LARGE)
        if not (held := [_as_plain(value) for value in level if type(value) not in _SCALARS]):
            return
        level = gc.get_referents(*held)  # What they hold, at the speed of C.
    raise LimitError(TOO_DEEP)


def _as_plain(value: Any) -> object:
    """Any other object also refers to its class and its attributes, which are not encoded."""
    if type(value) in (dict, list):
        return value
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else None
