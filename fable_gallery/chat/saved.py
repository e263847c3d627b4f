"""Reads a saved chat: a part, a message, a list of them, JSON Lines, or an SSE recording."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.parts import text_at
from fable_gallery.reading.recordings import recorded_chunks
from fable_gallery.reading.text import read_text
from fable_gallery.stream import Reducer

_EVENTS = re.compile(r"\s*(data|event|id|retry)?:")
_SPACE = re.compile(r"\s*")


def read_chat(file: Path, problems: Problems) -> list[dict[str, Any]]:
    """Its messages. Where the file breaks off, that is a problem and what came before is kept."""
    text = read_text(file, is_limited=False)
    messages: list[dict[str, Any]] = []
    with problems.collect():
        if file.suffix.lower() == ".sse" or _EVENTS.match(text):
            _read_events(file, messages)
        else:
            for value, at in _values(text, file):
                messages += _messages_in(value, file, text, at)
    if not messages and not problems:
        fix = "Give a part, a message, a list of messages or an SSE recording."
        problems.add(Problem("there is no chat in this file", fix, file, 1))
    return messages


def _read_events(file: Path, messages: list[dict[str, Any]]) -> None:
    reducer = Reducer()
    try:
        for _ in recorded_chunks(file, reducer, on_next_message=messages.append):
            pass
    finally:
        messages += [reducer.message] if reducer.message["parts"] else []


def _values(text: str, file: Path) -> Iterator[tuple[Any, int]]:
    """One JSON value, or several in a row, each with where it starts."""
    decoder, at = json.JSONDecoder(), 0
    while (at := (space.end() if (space := _SPACE.match(text, at)) else at)) < len(text):
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = f"this is not valid JSON: {getattr(error, 'msg', 'it is too deep or too long')}"
            line = getattr(error, "lineno", None) or text.count("\n", 0, at) + 1
            raise GalleryError(
                Problem(cause, "Correct it, or save it again.", file, line)
            ) from None
        yield value, at
        at = end


def _messages_in(value: Any, file: Path, text: str, at: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value["messages"]
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and isinstance(item.get("parts"), list) and "type" not in item:
            yield {"role": "assistant"} | item
        elif text_at(item, "type"):
            yield {"role": "assistant", "parts": [item]}
        else:
            fix = "A message has `role` and `parts`, and a part has `type`."
            line = text.count("\n", 0, at) + 1
            raise GalleryError(Problem("this is neither a message nor a part", fix, file, line))
