"""Plays a recording of server-sent events into a reducer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.reading.text import read_lines, require_utf8
from fable_gallery.stream import Reducer, StreamError, read_sse
from fable_gallery.stream.sse import MAX_EVENT

# A recording can stop inside a character, which says nothing about its encoding.
_CUT_CHARACTER = re.compile(r"[\udc80-\udcff]{1,3}\Z")


def recorded_chunks(
    file: Path, reducer: Reducer, on_next_message: Callable[[dict[str, Any]], None] | None = None
) -> Iterator[tuple[dict[str, Any], dict[str, Any] | None]]:
    """Each chunk once it is applied, with the part that it touched."""
    line = 0

    def lines() -> Iterator[bytes]:
        nonlocal line
        for line, text in enumerate(read_lines(file, MAX_EVENT), 1):
            whole = text if text.endswith("\n") else _CUT_CHARACTER.sub("", text)
            require_utf8(whole, file, line)
            # Pasting leaves spaces around a line, and the protocol would not see past them.
            tidy = whole.strip(" \t\n") + "\n" if len(text) <= MAX_EVENT else text
            yield tidy.encode(errors="replace")
        yield b"\n\n"  # An editor strips the blank line that ends the last event.

    try:
        for chunk in read_sse(lines()):
            before = reducer.message if chunk["type"] == "start" else None
            part = reducer.apply(chunk)
            if on_next_message and before and before["parts"] and before is not reducer.message:
                on_next_message(before)
            yield chunk, part
    except StreamError as error:
        at = error.line or max(line - 1, 1)
        fix = "Record it again, or cut it here."
        if "never" in error.cause:
            fix = "If this response continues another, put that one before it in the file."
        elif "Extra data" in error.cause:
            fix = "Leave a blank line after each event."
        raise GalleryError(Problem(error.cause, fix, file, at)) from None
