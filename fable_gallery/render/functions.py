"""A function that draws a card in place of a template, and the source that it is made of."""

import ast
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.folder.failures import is_users
from fable_gallery.render.addresses import COMPUTED
from fable_gallery.render.public_files import files_in, suffix

TEMPLATE_SUFFIXES = {
    *(".html", ".htm", ".jinja", ".jinja2", ".j2", ".djhtml", ".jx"),
    *(".mako", ".pt", ".liquid", ".mustache", ".hbs", ".tmpl", ".tpl"),
}
type Code = dict[Path, list[ast.AST]]


class FunctionTemplate(NamedTuple):
    function: Callable[[dict[str, Any]], object]
    defaults: Mapping[str, Any]

    def render(self, names: dict[str, Any]) -> str:
        html = self.function({**self.defaults, **names})
        if hasattr(html, "__html__"):
            return str(html.__html__())
        if not isinstance(html, str):
            kind = "None" if html is None else f"a `{type(html).__name__}`"
            raise TypeError(
                f"the renderer's function returned {kind}, and must return HTML as text"
            )
        return html


def templates_in(folder: Path) -> list[Path]:
    """The files under a folder that look like templates, in any language."""
    return sorted(folder / name for name in files_in(folder) if suffix(name) in TEMPLATE_SUFFIXES)


def definition(function: object) -> tuple[Path, int] | None:
    """Where the user wrote a function, a method or the class of a callable object."""
    while isinstance(function, partial):
        function = function.func
    inner = inspect.unwrap(function)  # type: ignore[arg-type]
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    is_own = code and is_users(code.co_filename) and Path(code.co_filename).is_file()
    return (Path(code.co_filename), code.co_firstlineno) if code and is_own else None


def code_of(component: Component) -> Code:
    """The Python that a function card is drawn by, going by the names in its source.

    That is the first argument of `Renderer` and the function's definition, with the top-level
    statements that they name. An import is followed if it leads to a module of the gallery.
    """
    reader = _Reader(component.folder.parent)
    for node in ast.walk(reader.module(component.file)):
        if isinstance(node, ast.Call) and "Renderer" in ast.unparse(node.func):
            given = [*node.args[:1], *(k.value for k in node.keywords if k.arg == "template")]
            for argument in given:
                reader.add(component.file, argument)
    if place := definition(component.renderer.template):
        for node in reader.module(place[0]).body:
            if not isinstance(node, ast.Assign | ast.AnnAssign) and place[1] in lines_of(node):
                reader.add(place[0], node)
    return reader.code


def lines_of(node: ast.stmt) -> range:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


class _Reader:
    def __init__(self, gallery: Path) -> None:
        self._gallery = gallery
        self._modules: dict[Path, ast.Module] = {}
        self._entered: set[object] = set()
        self.code: Code = {}

    def module(self, file: Path) -> ast.Module:
        if file not in self._modules:
            try:
                self._modules[file] = ast.parse(file.read_bytes())
            except OSError, SyntaxError, ValueError:  # It is gone, or was edited since its import.
                self._modules[file] = ast.Module([], [])
        return self._modules[file]

    def add(self, file: Path, node: ast.AST) -> None:
        if node in self.code.setdefault(file, []):
            return
        self.code[file].append(node)
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        self._add_named(file, names)
        self._follow_imports(file, node, names)

    def _add_named(self, file: Path, names: set[str] | None) -> None:
        """Add the statements that give these names a value. None means every name."""
        for statement in self.module(file).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._follow_imports(file, statement, names)
            elif names is None or not names.isdisjoint(_bound_by(statement)):
                self.add(file, statement)

    def _follow_imports(self, file: Path, node: ast.AST, names: set[str] | None) -> None:
        for statement in ast.walk(node):
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                continue
            level, package = getattr(statement, "level", 0), getattr(statement, "module", None)
            start = file.parents[level - 1] if level else self._gallery.parent
            start = start.joinpath(*(package or "").split("."))
            for alias in statement.names:
                bound = alias.asname or alias.name.partition(".")[0]
                if names is None or bound in names or bound == "*":
                    if whole := _module_file(start.joinpath(*alias.name.split("."))):
                        self._enter(whole, None)
                    elif other := _module_file(start):
                        self._enter(other, names if bound == "*" else {alias.name})

    def _enter(self, file: Path, names: set[str] | None) -> None:
        """Two modules may import each other, so each request is followed once."""
        key = file, None if names is None else frozenset(names)
        if key not in self._entered and file.is_relative_to(self._gallery):
            self._entered.add(key)
            self._add_named(file, names)


def _module_file(stem: Path) -> Path | None:
    return next(filter(os.path.isfile, (Path(f"{stem}.py"), stem / "__init__.py")), None)


def _bound_by(node: ast.AST) -> Iterator[str]:
    """The names that a top-level statement sets, or whose objects it changes."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
            for decorator in node.decorator_list:  # `@tags.register` changes `tags`.
                owners = (n.value for n in ast.walk(decorator) if isinstance(n, ast.Attribute))
                yield from (owner.id for owner in owners if isinstance(owner, ast.Name))
        case ast.Assign(targets=targets):
            yield from (n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            yield from (n.id for n in ast.walk(target) if isinstance(n, ast.Name))
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
            yield name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.stmt() | ast.ExceptHandler() | ast.match_case():
            for child in ast.iter_child_nodes(node):
                yield from _bound_by(child)


def asset_names(code: list[ast.AST]) -> Iterator[str]:
    """What the code gives to `fable.asset`. If it passes that on, it may be given any name."""
    found = [node for top in code for node in ast.walk(top)]
    calls = {node.func: node for node in found if isinstance(node, ast.Call)}
    for node in found:
        if isinstance(node, ast.Attribute) and node.attr == "asset":
            if call := calls.get(node):
                given = (*call.args, *(keyword.value for keyword in call.keywords))
                yield from (text for argument in given for text in _texts(argument))
            elif "fable" in ast.unparse(node.value):
                yield COMPUTED


def _texts(node: ast.AST) -> list[str]:
    """The strings that an expression can come to."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.IfExp():
            return _texts(node.body) + _texts(node.orelse)
        case ast.JoinedStr(values=parts):
            return ["".join(_texts(part)[0] for part in parts)]
        case ast.BinOp(op=ast.Add()):
            return [left + right for left in _texts(node.left) for right in _texts(node.right)]
    return [COMPUTED]
