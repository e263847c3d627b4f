"""Colours code with classes, since a strict policy allows no inline style."""

import re
import time
from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# Some lexers slow down badly on long input, and the model writes the input.
_LONGEST = 20_000
_SLOW = re.compile(r"^.{501}|\s{200}", re.MULTILINE)
_MOST_SECONDS = 0.25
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


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _kind(kind: token._TokenType) -> str | None:
    return next((name for family, name in _KINDS.items() if kind[: len(family)] == family), None)


def extension(language: str) -> str:
    lexer = _lexer(language[:40].strip())
    endings = (pattern.removeprefix("*.") for pattern in (lexer.filenames if lexer else ()))
    return next((ending for ending in endings if ending.isalnum() and ending.islower()), "txt")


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


def highlight(code: str, language: str) -> Markup:
    lexer = _lexer(language[:40].strip())
    pieces = (lexer and _tokens(code, lexer)) or [(None, code)]
    html = []
    for kind, run in groupby(pieces, lambda piece: piece[0]):
        text = escape("".join(text for _, text in run), quote=False)
        html.append(f'<span class="code-{kind}">{text}</span>' if kind else text)
    # An HTML parser would turn a bare carriage return into a line feed, and Copy must be exact.
    return Markup("".join(html).replace("\r", "&#13;"))
