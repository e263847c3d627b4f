"""A Jinja environment that escapes, and prints a value in one step where Jinja takes four."""

from __future__ import annotations

import re
from collections.abc import MutableMapping
from enum import Enum
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

_has_markup = re.compile("""[&<>"']""").search


def as_markup(html: str) -> Markup:
    """Half of a surrogate pair in a payload would otherwise break the host's response."""
    return Markup(html if html.isascii() else html.encode(errors="replace").decode())


def _as_printed(value: object) -> object:
    return "" if value is None else value.value if isinstance(value, Enum) else value


def _escaped(value: Any) -> str:
    kind = type(value)
    if kind is Markup or (kind is str and not _has_markup(value)):
        return value  # type: ignore[no-any-return]
    return str(value) if kind is int else escape(_as_printed(value))


class _Generator(CodeGenerator):
    """If Jinja renames this hook, its own way gives the same text."""

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile:
            self.write("(environment.escaped(")
        else:
            super()._output_child_pre(node, frame, finalize)


class EscapingEnvironment(Environment):
    code_generator_class = _Generator
    escaped = staticmethod(_escaped)

    def __init__(self, loader: BaseLoader, *, trims: bool = False) -> None:
        super().__init__(
            loader=loader,
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_as_printed,
            trim_blocks=trims,
            lstrip_blocks=trims,
            optimized=False,  # Folding constants costs a build more than it saves a card.
            cache_size=-1,
            auto_reload=False,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of maps is slow to copy, which it does for each render."""
        return {**self.globals, **d} if d else self.globals
