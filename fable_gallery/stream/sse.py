"""The reader of server-sent events."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import Any

from fable_gallery.limits import TOO_DEEP
from fable_gallery.stream.chunks import StreamError, kind_of
from fable_gallery.stream.partial import parse_strictly

MAX_EVENT = 16_000_000
# `splitlines` would also split at characters that JSON leaves raw.
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_sse(pieces: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """Yield each chunk as it completes, wherever the bytes are cut.

    A type that is not known is skipped. Anything else that is wrong raises `StreamError`.
    """
    data: list[str] = []
    size = first_line = 0
    for number, line in enumerate(_lines(pieces), 1):
        name, _, value = line.partition(":")
        if name == "data":
            first_line = first_line if data else number
            data.append(value.removeprefix(" "))
            size = _within_limit(size + len(value.encode()) + 1, first_line)
        elif not line and data:
            text, data, size = "\n".join(data), [], 0
            if text != "[DONE]" and (chunk := _parse(text, first_line)):
                yield chunk


def _lines(pieces: Iterable[bytes]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    unended: list[str] = []
    held, size, line = "", 0, 1
    for piece in pieces:
        text = held + decoder.decode(piece)
        # A last CR may be half of a CRLF, so it waits for what follows.
        text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
        *ended, rest = _LINE_END.split(text)
        if ended:
            ended[0] = "".join(unended) + ended[0]
            unended, size, line = [], 0, line + len(ended)
            yield from ended
        unended.append(rest)
        size = _within_limit(size + len(rest.encode()), line)


def _within_limit(size: int, line: int) -> int:
    if size > MAX_EVENT:
        raise StreamError(f"an event is larger than {MAX_EVENT // 1_000_000} MB", line)
    return size


def _parse(text: str, line: int) -> dict[str, Any] | None:
    try:
        chunk: dict[str, Any] = parse_strictly(text)
        return chunk if kind_of(chunk) else None
    except StreamError as error:
        raise StreamError(error.cause, line) from None
    except RecursionError:
        raise StreamError(f"this event is {TOO_DEEP}", line) from None
    except ValueError as error:
        cause = f"this event is not JSON: {getattr(error, 'msg', error)}"
        fix = "Leave a blank line after each event." if "\n" in text else None
        raise StreamError(cause, line, fix) from None
