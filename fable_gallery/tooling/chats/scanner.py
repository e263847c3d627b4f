"""Reads JSON of any size: a list or a wrapper that is too long comes an item at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from fable_gallery.adapters.chats.wrappers import chats_in
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.documents import explain_json
from fable_gallery.folder.text import require_utf8

WINDOW = 250_000
"""The most text that is parsed at once, unless one message is longer."""
# One message is parsed whole, and takes several times its length in memory.
_LONGEST = 100_000_000
_DEEPEST = 12
_SPACE = re.compile(r"[^\S\xa0]*")
_MESSAGE_KEYS = {"role", "type", "lc", "parts", "content", "call_id", "toolCallId"}
_decode = json.JSONDecoder().raw_decode


class Value(NamedTuple):
    data: Any
    line: int
    text: str


class Scanner:
    """The values in a text that comes in pieces, and starts on this line of a file."""

    def __init__(self, pieces: Iterator[str], file: Path, line: int) -> None:
        self._pieces, self._file = pieces, file
        self._text, self._at, self._is_all = "", 0, False
        self._line = self._first_line = line

    def values(self) -> Iterator[Value]:
        while self._peek():
            self._first_line = self._line
            yield from self._items(0)

    def _items(self, depth: int) -> Iterator[Value]:
        opening = self._peek()
        if value := self._value(may_open=opening in ("[", "{") and depth < _DEEPEST):
            yield value
        elif opening == "[":
            for _ in self._members("]"):
                yield from self._items(depth + 1)
        else:
            yield from self._record(depth)

    def _record(self, depth: int) -> Iterator[Value]:
        """A long object. A wrapper gives its chats as they come, and a message comes whole."""
        kept: dict[str, Any] = {}
        line, is_wrapper = self._line, False
        for _ in self._members("}"):
            key = self._value(may_open=False) if self._peek() == '"' else None
            if not key or not self._take(":"):
                self._refuse("Expecting a key in double quotes, and a colon")
            kept[key.data] = None
            is_message = not _MESSAGE_KEYS.isdisjoint(kept)
            value = self._value(may_open=self._peek() in ("[", "{") and not is_message)
            if value and (is_message or not any(chats_in({key.data: value.data}))):
                kept[key.data] = value.data
            else:
                is_wrapper = True
                del kept[key.data]
                yield from [value] if value else self._items(depth + 1)
        if not is_wrapper:
            yield Value(kept, line, "")

    def _members(self, closing: str) -> Iterator[None]:
        """Stop before each member of the list or object that starts here."""
        self._advance(self._at + 1)
        if self._take(closing):
            return
        yield
        while not self._take(closing):
            if not self._take(","):
                self._refuse("Expecting ',' delimiter")
            yield

    def _value(self, *, may_open: bool) -> Value | None:
        """The next value, or None if it may be opened and is too long to be parsed whole."""
        while True:
            try:
                data, end = _decode(self._text, self._at)
                # A number may go on in the next piece.
                if self._is_all or end + 2 < len(self._text):
                    value = Value(data, self._line, self._text[self._at : end])
                    require_utf8(value.text, self._file, self._line)
                    self._advance(end)
                    return value
            except json.JSONDecodeError as error:
                # A mistake is certain once its line is whole.
                if self._is_all or self._text.find("\n", error.pos) >= 0:
                    self._refuse(error.msg, error.pos)
            except (ValueError, RecursionError) as error:
                raise GalleryError(explain_json(error, self._file, self._line)) from None
            if may_open and len(self._text) - self._at > WINDOW:
                return None
            self._read_more()

    def _read_more(self) -> None:
        parts = [self._text[self._at :]]
        if (size := len(parts[0])) > _LONGEST:
            cause = f"this JSON is larger than {_LONGEST // 1_000_000} MB"
            fix = "Save it as JSON Lines, with one message to a line."
            raise GalleryError(Problem(cause, fix, self._file, self._first_line))
        wanted = min(max(2 * size, WINDOW), _LONGEST)
        for piece in self._pieces:
            parts.append(piece)
            if (size := size + len(piece)) > wanted:
                break
        self._text, self._at, self._is_all = "".join(parts), 0, size <= wanted
        if self._is_all:
            self._text = self._text.rstrip()

    def _peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._advance(space.end() if (space := _SPACE.match(self._text, self._at)) else 0)
            if self._at < len(self._text) or self._is_all:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _take(self, mark: str) -> bool:
        if is_next := self._peek() == mark:
            self._advance(self._at + 1)
        return is_next

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _refuse(self, cause: str, at: int | None = None) -> NoReturn:
        rest = self._text[self._at :]
        require_utf8(rest, self._file, self._line)
        error = json.JSONDecodeError(cause, rest, 0 if at is None else at - self._at)
        raise GalleryError(explain_json(error, self._file, self._line)) from None
