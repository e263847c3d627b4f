"""How large and how deep a payload or a file may be."""

from __future__ import annotations

import gc
import json
from operator import length_hint
from typing import Any

import pydantic_core

MAX_BYTES = 10_000_000
MAX_DEPTH = 100
TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"

_SCALARS = {str, int, float, bool, type(None)}
_PLAIN = {dict, list}


class LimitError(ValueError):
    """A payload is past a limit. The message is fit to show on a card."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"The payload is {limit}.")


def to_json(payload: Any) -> bytes:
    """Encode a payload, or refuse it if it is past a limit."""
    if payload is None:
        return b"null"
    _refuse_early(payload)
    if len(data := encoded(payload)) > MAX_BYTES:
        raise LimitError(TOO_LARGE)
    return data


def encoded(value: Any) -> bytes:
    """As compact JSON, of any size."""
    try:
        return pydantic_core.to_json(value)
    except pydantic_core.PydanticSerializationError:
        # A stream can be cut inside a surrogate pair, which UTF-8 cannot hold.
        plain = pydantic_core.to_jsonable_python
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=plain)
        return text.encode(errors="replace")


def _refuse_early(payload: Any) -> None:
    """A value that repeats its own parts, as YAML's aliases do, would fill memory if encoded."""
    level, least_size = [payload], 0
    for _ in range(MAX_DEPTH + 1):
        least_size += sum(map(length_hint, level))
        if least_size > MAX_BYTES:
            raise LimitError(TOO_LARGE)
        held = [v if type(v) in _PLAIN else _as_plain(v) for v in level if type(v) not in _SCALARS]
        if not held:
            return
        level = gc.get_referents(*held)  # What they hold, at the speed of C.
    raise LimitError(TOO_DEEP)


def _as_plain(value: Any) -> object:
    """Any other object also refers to its class and its attributes, which are not encoded."""
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else None
