"""Plays a recording of server-sent events into a reducer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.stream import Reducer, StreamError, read_sse


def recorded_chunks(
    file: Path, reducer: Reducer, on_next_message: Callable[[dict[str, Any]], None] | None = None
) -> Iterator[tuple[dict[str, Any], dict[str, Any] | None]]:
    """Each chunk once it is applied, with the part that it touched."""
    line = 0

    def lines() -> Iterator[bytes]:
        nonlocal line
        with file.open("rb") as recording:
            for line, text in enumerate(recording, 1):  # noqa: B007 (a mistake is reported on it)
                yield text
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
        raise GalleryError(Problem(error.cause, fix, file, at)) from None
