"""Plays a recording of server-sent events into a reducer."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.text import read_lines, require_utf8
from fable_gallery.stream import Reducer, StreamError, read_sse
from fable_gallery.stream.sse import MAX_EVENT

# A recording can stop inside a character, which says nothing about its encoding.
_CUT_CHARACTER = re.compile(r"[\udc80-\udcff]{1,3}\Z")


class Applied(NamedTuple):
    chunk: dict[str, Any]
    part: dict[str, Any] | None
    """The part that the chunk touched."""
    line: int


def recorded_chunks(
    file: Path, reducer: Reducer, on_next_message: Callable[[dict[str, Any]], None] | None = None
) -> Iterator[Applied]:
    last_data = 1

    def lines() -> Iterator[bytes]:
        nonlocal last_data
        for line, text in enumerate(read_lines(file, MAX_EVENT), 1):
            whole = text if text.endswith("\n") else _CUT_CHARACTER.sub("", text)
            require_utf8(whole, file, line)
            # Pasting leaves spaces around a line, and the protocol would not see past them.
            tidy = whole.strip(" \t\n") + "\n" if len(text) <= MAX_EVENT else text
            last_data = line if tidy.startswith("data") else last_data
            yield tidy.encode(errors="replace")
        yield b"\n\n"  # An editor strips the blank line that ends the last event.

    try:
        for chunk in read_sse(lines()):
            before = reducer.message if chunk["type"] == "start" else None
            part = reducer.apply(chunk)
            if on_next_message and before and before["parts"] and before is not reducer.message:
                on_next_message(before)
            yield Applied(chunk, part, last_data)
    except StreamError as error:
        fix = error.fix or "Record it again, or cut it here."
        raise GalleryError(Problem(error.cause, fix, file, error.line or last_data)) from None
