"""YAML and JSON files as JSON data, with the line of each value.

YAML's own typing is not used: it makes `no` false and `02142` a number in base eight.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import yaml

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.text import read_text
from fable_gallery.limits import MAX_BYTES, MAX_DEPTH, TOO_DEEP, TOO_LARGE

type Location = tuple[str | int, ...]

_JSON_SCALAR = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
# Python and spreadsheets write these words. As text, `False` would pass for true in a template.
_CAPITALISED = {"True", "TRUE", "False", "FALSE", "Null", "NULL"}
# In YAML that was copied from a web page, a no-break space turns structure into text.
_FALSE_SPACE = re.compile(r"(-|[\w-]+:)?\xa0")
_quoted = json.JSONEncoder(ensure_ascii=False).encode
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}\n]|[^\s\[\]{},:"]+')
# A payload starts two levels down: under its sample's name, then under `input` or `output`.
_MAX_FILE_DEPTH = MAX_DEPTH + 2
# A place takes memory for each of its steps. Past this many, a value goes by its holder's line.
_MOST_STEPS = 4_000_000


class Document(NamedTuple):
    file: Path
    value: Any
    lines: dict[Location, int]

    def problem(self, at: Sequence[str | int], cause: str, fix: str) -> Problem:
        """A mistake on the line of a value, or of the nearest value that holds it."""
        places = (tuple(at[:length]) for length in range(len(at), 0, -1))
        line = next((self.lines[place] for place in places if place in self.lines), 1)
        return Problem(cause, fix, self.file, line)


class _Token(NamedTuple):
    kind: str  # A kind is "{", "[", "end", "text", "plain" or "alias".
    line: int
    text: str = ""
    anchor: str | None = None


class _PureLoader(yaml.BaseLoader):
    """The parser of a PyYAML without LibYAML, made to refuse the escapes that LibYAML refuses."""

    def scan_flow_scalar_non_spaces(self, double: bool, start_mark: yaml.Mark) -> list[str]:
        scan: Any = super().scan_flow_scalar_non_spaces
        try:
            return ["".join(scan(double, start_mark)).encode().decode()]
        except ValueError, OverflowError:
            cause, mark = "found invalid Unicode character escape code", self.get_mark()
            raise yaml.MarkedYAMLError(problem=cause, problem_mark=mark) from None


def read_document(file: Path, problems: Problems) -> Document:
    """Read a file. A repeated key is added to `problems`; what stops the reading is raised."""
    text = read_text(file)
    if file.suffix.lower() == ".json":
        return parse_json(text, file, problems)
    return parse_yaml(text, file, problems)


def parse_json(text: str, file: Path, problems: Problems) -> Document:
    return _Builder(file, _json_tokens(text, file), problems).build()


def parse_yaml(text: str, file: Path, problems: Problems) -> Document:
    return _Builder(file, _yaml_tokens(text, file), problems).build()


def _yaml_tokens(text: str, file: Path) -> Iterator[_Token]:
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", _PureLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 1
            tag = getattr(event, "tag", None)
            if tag not in (None, "!", "tag:yaml.org,2002:str"):
                fix = "Remove it, or put the text in quotes if it starts with `!`."
                raise GalleryError(Problem(f"the tag `{tag}` is not JSON data", fix, file, line))
            if isinstance(event, yaml.ScalarEvent):
                kind = "text" if event.style or tag else "plain"
                if kind == "plain" and _FALSE_SPACE.match(event.value):
                    fix = "Type a plain one, or put the text in quotes."
                    raise GalleryError(Problem("there is a no-break space", fix, file, line))
                yield _Token(kind, line, event.value, event.anchor)
            elif isinstance(event, yaml.CollectionStartEvent):
                kind = "{" if isinstance(event, yaml.MappingStartEvent) else "["
                yield _Token(kind, line, anchor=event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                yield _Token("end", line)
            elif isinstance(event, yaml.AliasEvent):
                yield _Token("alias", line, event.anchor or "")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in (error.problem or ""):  # LibYAML reads ahead, and has its own limit.
            raise GalleryError(Problem(f"it is {TOO_DEEP}", "Flatten it.", file, line)) from None
        cause = f"this is not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line + 1 != line:
            cause += f" ({error.context} from line {error.context_mark.line + 1})"
        raise GalleryError(Problem(cause, _yaml_fix(cause, text, line), file, line)) from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character))[0].count("\n") + 1
        fix = "Remove it, and save the file as UTF-8."
        raise GalleryError(Problem("there is a control character", fix, file, line)) from None


def _yaml_fix(cause: str, text: str, line: int) -> str:
    if "escape" in cause or "hexdecimal" in cause:  # LibYAML spells the word so.
        return "In double quotes, write a backslash twice, and an emoji as itself."
    nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
    if "\xa0" in nearby:
        return "There is a no-break space on this line or the one above. Type a plain one."
    if "```" in nearby:
        return "Remove the Markdown fence."
    return (
        "Indent with spaces, not tabs. Close each bracket, "
        "and quote text that has `: ` in it or starts with a symbol."
    )


def explain_json(error: ValueError | RecursionError, file: Path, first_line: int = 1) -> Problem:
    """The reason that `json` refused a text which starts on this line of a file."""
    if isinstance(error, RecursionError):
        return Problem(f"the JSON is {TOO_DEEP}", "Flatten it.", file, first_line)
    if not isinstance(error, json.JSONDecodeError):
        return Problem("a number is too long", "Put it in quotes.", file, first_line)
    fix = "JSON needs double quotes, and allows no comment and no comma after the last item."
    if error.doc.startswith("```", error.pos):
        fix = "Remove the Markdown fence."
    elif error.doc.startswith("\xa0", error.pos):
        fix = "There is a no-break space on this line. Type a plain one."
    elif error.pos == len(error.doc) or error.msg.startswith("Unterminated"):
        fix = "It stops short. Close each quote and bracket, or save it again."
    cause = f"this is not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"
    return Problem(cause, fix, file, first_line + error.lineno - 1)


def _json_tokens(text: str, file: Path) -> Iterator[_Token]:
    try:
        # `json` finds syntax errors, but gives no lines. An empty file holds nothing, as in YAML.
        json.loads(text.rstrip() or "null", parse_int=str)
    except (ValueError, RecursionError) as error:
        raise GalleryError(explain_json(error, file)) from None
    line = 1
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token[0] == '"':
            yield _Token("text", line, json.loads(token).encode(errors="replace").decode())
        elif token in "[]{}":
            yield _Token(token if token in "[{" else "end", line)
        elif _JSON_SCALAR.fullmatch(token):
            yield _Token("plain", line, token)
        else:
            raise GalleryError(Problem(f"JSON has no `{token}`", "Write null.", file, line))


@dataclass
class _Builder:
    file: Path
    tokens: Iterator[_Token]
    problems: Problems
    lines: dict[Location, int] = field(default_factory=dict)
    anchors: dict[str, tuple[Any, int, int]] = field(default_factory=dict)
    size: int = 0
    """The bytes that the data so far would take as JSON, with aliases expanded."""

    def build(self) -> Document:
        first = next(self.tokens, None)
        value = self._value(first, ())[0] if first else None
        for extra in self.tokens:
            if extra[::2] != ("plain", ""):  # A closing `---` starts an empty document.
                self._refuse(extra, "a second document starts here", "Remove the `---` above.")
        return Document(self.file, value, self.lines)

    def _value(self, token: _Token, at: Location) -> tuple[Any, int]:
        """The value that starts at this token, and how deep it is."""
        before = self.size
        value: Any
        if token.kind == "alias":
            if token.text not in self.anchors:
                fix = f"Define `&{token.text}` above it, or put the text in quotes."
                self._refuse(token, f"the alias `*{token.text}` names nothing", fix)
            value, size, depth = self.anchors[token.text]
            self._grow(token, size, len(at) + depth)
        elif token.kind in ("{", "["):
            self._grow(token, 2, len(at) + 1)
            value, depth = self._mapping(at) if token.kind == "{" else self._list(at)
        else:
            value, depth = self._scalar(token), 0
            written = _quoted(value) if isinstance(value, str) else token.text or "null"
            self._grow(token, len(written.encode()) + 1, 0)
        if token.anchor:
            self.anchors[token.anchor] = (value, self.size - before, depth)
        return value, depth

    def _list(self, at: Location) -> tuple[list[Any], int]:
        items: list[Any] = []
        deepest = 0
        while (token := next(self.tokens)).kind != "end":
            place = (*at, len(items))
            self._remember(place, token)
            item, depth = self._value(token, place)
            items.append(item)
            deepest = max(deepest, depth)
        return items, deepest + 1

    def _mapping(self, at: Location) -> tuple[dict[str, Any], int]:
        items: dict[str, Any] = {}
        key_lines: dict[str, int] = {}
        bases: list[dict[str, Any]] = []
        deepest = 0
        while (key := next(self.tokens)).kind != "end":
            if key.kind not in ("plain", "text"):
                self._refuse(key, "a key must be text", "Put the text in quotes.")
            place = (*at, key.text)
            self.size += len(_quoted(key.text).encode()) + 1
            self._remember(place, key)
            first_line = key_lines.setdefault(key.text, key.line)
            item, depth = self._value(next(self.tokens), place)
            deepest = max(deepest, depth)
            if key[::2] == ("plain", "<<"):
                for base in item if isinstance(item, list) else [item]:
                    if not isinstance(base, dict):
                        self._refuse(key, "`<<` merges mappings only", "Write `<<: *anchor`.")
                    bases.append(base)
            elif key.text in items:
                cause = f"the key `{key.text}` is repeated: it is also on line {first_line}"
                self.problems.add(Problem(cause, "Rename or remove one.", self.file, key.line))
            else:
                items[key.text] = item
        inherited = {name: value for base in reversed(bases) for name, value in base.items()}
        return inherited | items, deepest + 1

    def _remember(self, place: Location, token: _Token) -> None:
        if len(self.lines) * len(place) < _MOST_STEPS:
            self.lines.setdefault(place, token.line)

    def _scalar(self, token: _Token) -> Any:
        if token.kind == "plain" and not token.text:
            return None
        if token.kind == "plain" and token.text in _CAPITALISED:
            return json.loads(token.text.lower())
        if token.kind == "text" or not _JSON_SCALAR.fullmatch(token.text):
            return token.text
        if token.text[0] not in "tfn" and math.isinf(float(token.text)):
            self._refuse(token, "this number is too large", "If it is text, put it in quotes.")
        return json.loads(token.text)

    def _grow(self, token: _Token, size: int, depth: int) -> None:
        self.size += size
        if self.size > MAX_BYTES:
            self._refuse(token, f"with aliases expanded, the file is {TOO_LARGE}", "Use fewer.")
        if depth > _MAX_FILE_DEPTH:
            self._refuse(token, f"this value is {TOO_DEEP}", "Flatten it.")

    def _refuse(self, token: _Token, cause: str, fix: str) -> NoReturn:
        raise GalleryError(Problem(cause, fix, self.file, token.line))
