"""Which statements of a function card's Python are run while it is drawn."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from fable_gallery.render.functions import Code, lines_of
from fable_gallery.tooling.branches import BranchId

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SILENT = (ast.Global, ast.Nonlocal, ast.Try, *_FUNCTIONS)


class Statements:
    """Each statement in a function is a branch, numbered by its first line."""

    def __init__(self, code: Code) -> None:
        self._starts: dict[str, dict[int, int]] = {}
        """By file, the first line of the innermost statement that each line is in."""
        self._bodies: list[set[BranchId]] = []
        for path, tops in code.items():
            file, found = str(path), [node for top in tops for node in ast.walk(top)]
            starts = self._starts[file] = {}
            for node in found:
                if isinstance(node, ast.stmt):
                    starts |= dict.fromkeys(lines_of(node), node.lineno)
                if isinstance(node, _FUNCTIONS):
                    self._bodies.append({(file, each.lineno) for each in _statements(node)})

    @contextmanager
    def noting(self, taken: set[BranchId]) -> Iterator[None]:
        def trace(frame: FrameType, event: str, _: object) -> Any:
            starts = self._starts.get(file := frame.f_code.co_filename)
            if starts and event == "line" and frame.f_lineno in starts:
                taken.add((file, starts[frame.f_lineno]))
            return trace if starts else None

        earlier = sys.gettrace()
        sys.settrace(trace if self._starts else earlier)
        try:
            yield
        finally:
            sys.settrace(earlier)

    def untaken(self, taken: set[BranchId]) -> dict[BranchId, set[int]]:
        """A function that drawing never enters is left out, since it may run at import."""
        entered = (body for body in self._bodies if body & taken)
        return {branch: {branch[1]} for body in entered for branch in body - taken}


def _statements(owner: ast.AST) -> Iterator[ast.stmt]:
    """The statements of one function that do something."""
    for node in ast.iter_child_nodes(owner):
        match node:
            case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None) | ast.expr():
                continue
            case ast.stmt() if not isinstance(node, _SILENT):
                yield node
        if not isinstance(node, _FUNCTIONS):
            yield from _statements(node)
