"""Records source whose branches cannot be outlined: Python, and templates in other languages.

All of such a file counts as undrawn, as a script does. Comments and indentation do not count.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from fable_gallery.render.functions import Code
from fable_gallery.tooling.coverage.outline import short_hash
from fable_gallery.tooling.gallery.function_sources import text_of

_GUARD = "opaque-"
# JinjaX declares a component's arguments and files in comments, and Django's end with the line.
_COMMENT = re.compile(
    r"\{#(?!-?\s*(?:def|css|js)\s)[^\n]*?#\}|\{%\s*comment\b.*?\{%\s*endcomment\s*%\}", re.DOTALL
)
_MUSTACHE = re.compile(r"\{\{!--.*?--\}\}|\{\{!.*?\}\}", re.DOTALL)
_COMMENTS = {
    # In Mako's blocks of text and of Python, `##` is no comment of the template's.
    ".mako": re.compile(
        r"(?ms)<%doc>.*?</%doc>|^[ \t]*##[^\n]*|(<%text\b.*?</%text>|<%[\s!].*?%>)"
    ),
    ".mustache": _MUSTACHE,
    ".hbs": _MUSTACHE,
}
"""The comments of other languages, by a file's ending. What a group matches is kept."""
type _Tokens = Iterator[tuple[int, str]]


def record_opaque(code: Code, templates: Iterable[Path], root: Path) -> list[Any]:
    """An undrawn arm for each file, in the format of `record`."""
    files = {file: _in_template(file) for file in templates}
    files |= {file: _in_code(nodes) for file, nodes in code.items()}
    arms = []
    for file, tokens in sorted(files.items()):
        address = file.relative_to(root, walk_up=True).as_posix()
        lines = (
            f"{address}:{line}\t{' '.join(token for _, token in group)}"
            for line, group in groupby(tokens, itemgetter(0))
        )
        arms.append([f"{_GUARD}{short_hash(address)} {address}:1", *lines])
    return arms


def opaque_files(stored: list[Any] | None) -> set[str]:
    heads = (arm[0] for arm in stored or () if not isinstance(arm, str))
    return {h.partition(" ")[2].rpartition(":")[0] for h in heads if h.startswith(_GUARD)}


def _in_template(file: Path) -> _Tokens:
    comments = _COMMENTS.get(file.suffix, _COMMENT)
    text = comments.sub(lambda m: m[0] if m.lastindex else "\n" * m[0].count("\n"), text_of(file))
    lines = enumerate(map(str.split, text.split("\n")), 1)
    return ((number, short_hash(*words)) for number, words in lines if words)


def _in_code(nodes: list[Any]) -> _Tokens:
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        yield from _in_node(node, "", node.lineno)


def _in_node(node: ast.AST, role: str, line: int) -> _Tokens:
    """A token for each node of the syntax tree, so that formatting means nothing."""
    line, own, children = getattr(node, "lineno", line), [role, type(node).__name__], []
    for name, held in ast.iter_fields(node):
        for value in held if isinstance(held, list) else [held]:
            if isinstance(value, ast.Expr) and isinstance(value.value, ast.Constant):
                continue  # It is a docstring.
            if isinstance(value, ast.AST) and not isinstance(value, ast.expr_context):
                children.append((name, value))
            elif not isinstance(value, ast.AST):
                own.append(repr(value))
    yield line, short_hash(*own)
    for name, child in children:
        yield from _in_node(child, f"{role}.{name}", line)
