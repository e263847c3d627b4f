"""The limits on the size and depth of a payload or a file."""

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
    encode = encoded if _is_plain_within_limits(payload) else _encoded_as_python_would
    if len(data := encode(payload)) > MAX_BYTES:
        raise LimitError(TOO_LARGE)
    return data


def encoded(value: Any) -> bytes:
    """Encode JSON data of any size as compact JSON."""
    try:
        return pydantic_core.to_json(value)
    except pydantic_core.PydanticSerializationError:
        return _encoded_as_python_would(value)


def _encoded_as_python_would(value: Any) -> bytes:
    """Encode with `json`, which asks a subclass such as Flask's `MultiDict` for its items."""
    plain = pydantic_core.to_jsonable_python
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=plain)
    # A stream can be cut inside a surrogate pair, which UTF-8 cannot hold.
    return text.encode(errors="replace")


def _is_plain_within_limits(payload: Any) -> bool:
    """Whether a payload holds only JSON's types. One past a limit is refused before encoding.

    A value that repeats its own parts, as YAML's aliases do, would fill memory if encoded.
    """
    level, least_size, is_plain = [payload], 0, True
    for _ in range(MAX_DEPTH + 1):
        least_size += sum(map(length_hint, level))
        if least_size > MAX_BYTES:
            raise LimitError(TOO_LARGE)
        if not (held := [value for value in level if type(value) not in _SCALARS]):
            return is_plain
        if not _PLAIN.issuperset(map(type, held)):
            held, is_plain = list(map(_as_plain, held)), False
        level = gc.get_referents(*held)  # This call lists the containers' contents in C.
    raise LimitError(TOO_DEEP)


def _as_plain(value: Any) -> object:
    """A container's contents without its class and attributes, which are not encoded."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else None
