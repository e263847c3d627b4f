"""Colours code with classes, since a strict policy allows no inline style."""

import re
import time
from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
from pygments.util import ClassNotFound

# Some lexers slow down badly on long input, and the model writes the input.
_LONGEST = 20_000
_SLOW = re.compile(r"^.{501}|\s{200}", re.MULTILINE)
_LINES_IN_VIEW = 24
_MOST_SECONDS = 0.25
_WHOLE_NAMES = ("Dockerfile", "Makefile", "CMakeLists.txt", "nginx.conf")
_KINDS = {
    token.Comment: "comment",
    token.String: "string",
    token.Number: "number",
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.Name.Tag: "keyword",
    token.Name.Function: "name",
    token.Name.Class: "name",
    token.Name.Attribute: "name",
    token.Name.Decorator: "name",
    token.Generic.Inserted: "string",
    token.Generic.Deleted: "removed",
}


def _tidy(language: str) -> str:
    return re.sub(r"\s+|^\s*\.", "", language[:40].lower())


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:  # Models also name a language by its ending, as in `yml`.
        found = find_lexer_class_for_filename(f"code.{language}")
        return found() if found else None


@lru_cache(maxsize=256)
def _kind(kind: token._TokenType) -> str | None:
    return next((name for family, name in _KINDS.items() if kind[: len(family)] == family), None)


def usual_name(language: str) -> str:
    """What to call a file in this language that came with no name."""
    language = _tidy(language)
    patterns = lexer.filenames if (lexer := _lexer(language)) else ()
    if whole := next((name for name in _WHOLE_NAMES if name in patterns), None):
        return whole
    endings = [pattern[2:] for pattern in patterns if re.fullmatch(r"\*\.[a-zR0-9]+", pattern)]
    is_ending = language in endings and language != "bash"  # Few people write `.bash`.
    return f"code.{language if is_ending else next(iter(endings), 'txt')}"


def _tokens(code: str, lexer: Lexer) -> list[tuple[str | None, str]] | None:
    if len(code) > _LONGEST or _SLOW.search(code):
        return None
    found, deadline = [], time.thread_time() + _MOST_SECONDS
    # Lexers count on a last line break.
    for _, kind, text in lexer.get_tokens_unprocessed(f"{code}\n"):
        if time.thread_time() > deadline:
            return None
        if text:
            found.append((_kind(kind), text))
    if "".join(text for _, text in found) != f"{code}\n":  # A few rewrite their input.
        return None
    return [*found[:-1], (found[-1][0], found[-1][1][:-1])]


def _escaped(text: str) -> Markup:
    # An HTML parser would turn a bare carriage return into a line feed, and Copy must be exact.
    return Markup(escape(text, quote=False).replace("\r", "&#13;"))


@lru_cache(maxsize=8)
def highlight(code: str, language: str) -> Markup:
    lexer = _lexer(_tidy(language))
    pieces = (lexer and _tokens(code, lexer)) or [(None, code)]
    html = []
    for kind, run in groupby(pieces, lambda piece: piece[0]):
        text = _escaped("".join(text for _, text in run))
        html.append(f'<span class="code-{kind}">{text}</span>' if kind else text)
    return Markup("".join(html))


def highlight_start(code: str, language: str) -> Markup:
    """Code that is still being written is drawn often, so only its first whole lines get colour."""
    start = "".join(f"{line}\n" for line in code.split("\n", _LINES_IN_VIEW)[:-1])
    return highlight(start, language) + _escaped(code[len(start) :])
