"""Reads a file of saved chats, a message at a time: JSON, JSON Lines or an SSE recording."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fable_gallery.adapters.chats.results import parsed, result_of
from fable_gallery.adapters.chats.transcript import (
    FormatError,
    SavedCall,
    SavedMessage,
    Transcript,
)
from fable_gallery.adapters.chats.wrappers import read_into
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.text import read_lines
from fable_gallery.parts import is_tool_part
from fable_gallery.registry import Registry
from fable_gallery.stream import Reducer
from fable_gallery.tooling.chats.fields import restore_aliases
from fable_gallery.tooling.chats.scanner import WINDOW, Scanner, Value
from fable_gallery.tooling.gallery.recordings import recorded_chunks

# A call counts as unanswered once this many messages have followed it.
_MOST_HELD = 2000
_MOST_MISTAKES = 20
_EVENTS = re.compile(r"\s*(data|event|id|retry)?:")
_WHOLE_LINE = re.compile(r"[\[{].*[\]}]\s*$")
_ID = r'(?<!\\)"(?:{})"\s*:\s*"((?:[^"\\]|\\.)*+)"'
_AI_SDK_ID = re.compile(_ID.format("toolCallId"))
_OTHER_ID = re.compile(_ID.format("id|call_id|tool_call_id|tool_use_id"))


def read_chat(
    file: Path, problems: Problems, registry: Registry | None = None
) -> list[dict[str, Any]]:
    return [saved.message for saved in _messages(file, problems, registry)]


def saved_calls(
    files: Iterable[Path], problems: Problems, registry: Registry
) -> Iterator[tuple[Path, dict[str, Any], dict[str, int]]]:
    """Each call's file, its part, and the lines of its `input` and its `output`."""
    for file in files:
        for saved in _messages(file, problems, registry):
            yield from ((file, call.part, call.lines) for call in saved.calls)


def _messages(file: Path, problems: Problems, registry: Registry | None) -> Iterator[SavedMessage]:
    """The file's messages. A broken value is a problem, and the rest are kept."""
    known, is_empty = len(problems), True
    for saved in _read(file, problems, Transcript(partial(_output, registry))):
        is_empty = False
        yield saved
    if is_empty and len(problems) == known:
        fix = "Give a part, a message, a list of messages or an SSE recording."
        problems.add(Problem("there is no chat in this file", fix, file, 1))


def _output(registry: Registry | None, name: str, content: Any) -> Any:
    """A result as the tool's schema reads it. A tool that returns text may return `[42]`."""
    data = result_of(content)
    if not registry or name not in registry:
        return data
    schema = registry[name].returned
    with suppress(Exception):  # A schema that is broken has been reported.
        if schema.json_schema.get("type") == "string" and isinstance(content, str):
            is_json = content.startswith(("{", "[", '"')) and parsed(content) is not content
            data = data if is_json else content
        restore_aliases(data, schema)
        if data is not content and schema.json_schema.get("type") != "object":
            try:
                schema.validate(data)
            except ValidationError:
                schema.validate(content)
                return content
    return data


def _read(file: Path, problems: Problems, chat: Transcript) -> Iterator[SavedMessage]:
    pieces = read_lines(file, WINDOW)
    lines = enumerate(pieces, 1)
    number, first = next((line for line in lines if not line[1].isspace()), (1, ""))
    if file.suffix.lower() == ".sse" or _EVENTS.match(first):
        yield from _events(file, problems)
        return
    mistakes = 0
    for problem in _values(chain([first], pieces), first, number, file, chat):
        yield from chat.finished(_MOST_HELD)
        if problem:
            problems.add(problem)
            if (mistakes := mistakes + 1) == _MOST_MISTAKES:
                cause = f"the rest of the file was not read, after {mistakes} mistakes"
                problems.add(Problem(cause, "Put those right first.", file, problem.line))
                break
    yield from chat.finished()


def _values(
    rest: Iterator[str], first: str, number: int, file: Path, chat: Transcript
) -> Iterator[Problem | None]:
    """Add each value to the chat, and stop after it with its mistake, if it has one."""
    # An editor's formatter spreads each value of JSON Lines over many lines.
    is_lines = file.suffix.lower() in (".jsonl", ".ndjson") and first.strip() not in ("[", "{")
    is_lines |= len(first) <= WINDOW and bool(_WHOLE_LINE.match(first))
    for line, text in enumerate(_lines(rest) if is_lines else [rest], number):
        try:
            for value in Scanner(text, file, line).values():
                yield _add(value, chat, file)
        except GalleryError as error:
            yield from error.problems


def _lines(pieces: Iterator[str]) -> Iterator[Iterator[str]]:
    """The pieces of each line. What is left unread of a line is passed over."""

    def line_from(piece: str) -> Iterator[str]:
        yield piece
        while not piece.endswith("\n") and (piece := next(pieces, "")):
            yield piece

    for piece in pieces:
        yield (line := line_from(piece))
        deque(line, 0)


def _add(value: Value, chat: Transcript, file: Path) -> Problem | None:
    chat.line_of = _line_finder(value)
    try:
        read_into(chat, value.data)
    except FormatError as error:
        return Problem(f"{error.subject} {error.cause}", error.fix, file, value.line)
    return None


def _events(file: Path, problems: Problems) -> Iterator[SavedMessage]:
    reducer = Reducer()
    messages: list[dict[str, Any]] = []
    lines: dict[int, int] = {}
    with problems.collect():
        for chunk, part, line in recorded_chunks(file, reducer, on_next_message=messages.append):
            lines[id(part)] = line
            if chunk["type"] == "error":
                cause = f"the server sent an error: {json.dumps(chunk['errorText'])}"
                problems.add(Problem(cause, "The reply may be incomplete.", file, line))
    for message in [*messages, reducer.message] if reducer.message["parts"] else messages:
        calls = [
            SavedCall(dict(part), dict.fromkeys(("input", "output"), lines[id(part)]))
            for part in message["parts"]
            if is_tool_part(part)
        ]
        yield SavedMessage(message, calls)


def _line_finder(value: Value) -> Callable[[str | None], int]:
    """A call's id has a line for each mention, since ids repeat across steps and chats."""
    lines: dict[str | None, deque[int]] = defaultdict(deque)
    text, line, at = value.text, value.line, 0
    if "\n" in text:
        for found in (_AI_SDK_ID if '"toolCallId"' in text else _OTHER_ID).finditer(text):
            line, at = line + text.count("\n", at, found.start()), found.start()
            lines[json.loads(f'"{found[1]}"')].append(line)

    def line_of(call_id: str | None) -> int:
        own = lines.get(call_id) or deque([value.line])
        return own.popleft() if len(own) > 1 else own[0]

    return line_of
