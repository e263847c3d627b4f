"""Reads a saved chat: a part, a message, a list of them, JSON Lines, or an SSE recording."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cache
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.documents import explain_json
from fable_gallery.folder.text import read_lines, require_utf8
from fable_gallery.parts import text_at
from fable_gallery.stream import Reducer
from fable_gallery.stream.chunks import SHAPES
from fable_gallery.tooling.gallery.recordings import recorded_chunks

# One JSON value is parsed whole, and takes several times its length in memory.
_LONGEST = 100_000_000
_EVENTS = re.compile(r"\s*(data|event|id|retry)?:")
_WHOLE_LINE = re.compile(r"[\[{].*[\]}]\s*$")
_CHUNK = re.compile(r"start|finish|text-|tool-|reasoning-(?!file)")
_CALL_ID = re.compile(r'(?<!\\)"toolCallId"\s*:\s*("(?:[^"\\]|\\.)*+")')
_SPACE = re.compile(r"\s*")


class Saved(NamedTuple):
    messages: list[dict[str, Any]]
    line_of: Callable[[dict[str, Any]], int]
    """Gives the line of a tool part. It must be called once for each part, in order."""


def read_chat(file: Path, problems: Problems) -> list[dict[str, Any]]:
    return [message for saved in saved_values(file, problems) for message in saved.messages]


def saved_values(file: Path, problems: Problems) -> Iterator[Saved]:
    """The file's values, one at a time. A broken value is a problem, and the rest are kept."""
    known, is_empty = len(problems), True
    with problems.collect():
        for saved in _read(file, problems):
            is_empty = is_empty and not saved.messages
            yield saved
    if is_empty and len(problems) == known:
        fix = "Give a part, a message, a list of messages or an SSE recording."
        problems.add(Problem("there is no chat in this file", fix, file, 1))


def _read(file: Path, problems: Problems) -> Iterator[Saved]:
    lines = enumerate(read_lines(file, _LONGEST), 1)
    number, first = next((line for line in lines if not line[1].isspace()), (1, ""))
    lines_left, suffix = chain([(number, first)], lines), file.suffix.lower()
    # An editor's formatter spreads each value of JSON Lines over many lines.
    is_spread = first.strip() in ("[", "{")
    if suffix == ".sse" or _EVENTS.match(first):
        yield from _events(file, problems)
    elif (suffix in (".jsonl", ".ndjson") and not is_spread) or _WHOLE_LINE.match(first):
        for at, text in lines_left:
            _within_limit(len(text), file, at)
            with problems.collect():
                yield from _values(text.rstrip(), file, at)
    else:
        whole = StringIO()
        for _, text in lines_left:
            _within_limit(whole.tell() + len(text), file, number)
            whole.write(text)
        yield from _values(whole.getvalue().rstrip(), file, number)


def _within_limit(size: int, file: Path, line: int) -> None:
    if size > _LONGEST:
        cause = f"this JSON is larger than {_LONGEST // 1_000_000} MB"
        fix = "Save it as JSON Lines, with one message to a line."
        raise GalleryError(Problem(cause, fix, file, line))


def _events(file: Path, problems: Problems) -> Iterator[Saved]:
    reducer = Reducer()
    messages: list[dict[str, Any]] = []
    lines: dict[int, int] = {}
    with problems.collect():
        for chunk, part, line in recorded_chunks(file, reducer, on_next_message=messages.append):
            lines[id(part)] = line
            if chunk["type"] == "error":
                cause = f"the server sent an error: {json.dumps(chunk['errorText'])}"
                problems.add(Problem(cause, "The reply may be incomplete.", file, line))
    messages += [reducer.message] if reducer.message["parts"] else []
    yield Saved(messages, lambda part: lines[id(part)])


def _values(text: str, file: Path, line: int) -> Iterator[Saved]:
    """The JSON values in a text, which may hold several in a row."""
    require_utf8(text, file, line)
    decoder, start, end, first_line = json.JSONDecoder(), 0, 0, line
    while (at := (space.end() if (space := _SPACE.match(text, end)) else end)) < len(text):
        line, start = line + text.count("\n", start, at), at
        try:
            value, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise GalleryError(explain_json(error, file, first_line)) from None
        except (ValueError, RecursionError) as error:
            raise GalleryError(explain_json(error, file, line)) from None
        yield Saved(list(_messages_in(value, file, line)), _line_finder(text[at:end], line))


def _line_finder(text: str, first_line: int) -> Callable[[dict[str, Any]], int]:
    @cache
    def lines_by_id() -> dict[str | None, deque[int]]:
        """The lines of each call's id. An id can have several, since ids repeat across steps."""
        lines: dict[str | None, deque[int]] = defaultdict(deque)
        line, at = first_line, 0
        for found in _CALL_ID.finditer(text) if "\n" in text else ():
            line, at = line + text.count("\n", at, found.start()), found.start()
            lines[json.loads(found[1])].append(line)
        return lines

    def line_of(part: dict[str, Any]) -> int:
        own = lines_by_id().get(text_at(part, "toolCallId"))
        return own.popleft() if own else first_line

    return line_of


def _messages_in(value: Any, file: Path, line: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value["messages"]
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        this = f"item {number} of this list" if isinstance(value, list) else "this"
        kind, role = text_at(item, "type"), (text_at(item, "role") or "assistant").lower()
        has_parts = isinstance(item, dict) and isinstance(item.get("parts"), list)
        if has_parts and kind != "steering-message":
            if role in ("user", "assistant", "system"):
                yield item | {"role": role}
                continue
            cause, fix = f"{this} has the role `{role}`", "Write user, assistant or system."
        elif kind in SHAPES and _CHUNK.match(kind) and "state" not in item:
            cause = f"{this} is a chunk of a stream, not a message"
            fix = "Save the response as it came, with `data:` before each chunk."
        elif kind and "role" not in item:
            yield {"role": "assistant", "parts": [item]}
            continue
        else:
            cause = f"{this} is neither a message nor a part"
            fix = "A message has `role` and `parts`, and a part has `type`."
        raise GalleryError(Problem(cause, fix, file, line))
