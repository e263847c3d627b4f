"""How large and how deep a payload or a file may be."""

from __future__ import annotations

import gc
import json
from functools import partial
from itertools import accumulate
from operator import length_hint
from typing import Any

from pydantic_core import to_jsonable_python

MAX_BYTES = 10_000_000
MAX_DEPTH = 100
TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"

_CONTAINERS = {dict, list, tuple}
_NOT_MARKS = bytes(byte for byte in range(256) if byte not in b'[]{}"')
_ENCODER = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=partial(to_jsonable_python, by_alias=True)
)


class LimitError(ValueError):
    """A payload is past a limit. The message is fit to show on a card."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"The payload is {limit}.")


def to_json(payload: Any) -> bytes:
    """Encode a payload, or refuse it if it is past a limit."""
    _refuse_early(payload)
    try:
        # A stream can be cut inside a surrogate pair, which UTF-8 cannot hold.
        data = _ENCODER.encode(payload).encode(errors="replace")
    except RecursionError:
        raise LimitError(TOO_DEEP) from None
    if len(data) > MAX_BYTES:
        raise LimitError(TOO_LARGE)
    if data.count(b"[") + data.count(b"{") > MAX_DEPTH and _depth(data) > MAX_DEPTH:
        raise LimitError(TOO_DEEP)
    return data


def _refuse_early(payload: Any) -> None:
    """A value that repeats its own parts, as YAML's aliases do, would fill memory if encoded."""
    level, least_size = [payload], 0
    for _ in range(MAX_DEPTH + 1):
        least_size += sum(map(length_hint, level))
        if least_size > MAX_BYTES:
            raise LimitError(TOO_LARGE)
        # The collector lists what containers hold at the speed of C.
        if not (level := gc.get_referents(*[v for v in level if type(v) in _CONTAINERS])):
            return
    raise LimitError(TOO_DEEP)


def _depth(data: bytes) -> int:
    """Counts the brackets outside strings, which is several times faster than walking the value."""
    marks = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_MARKS)
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    return max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0)
