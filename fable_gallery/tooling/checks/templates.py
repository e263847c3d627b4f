"""Compares what a template uses with what its component supplies and declares."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from jinja2 import StrictUndefined, nodes

from fable_gallery.component import Component
from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.folder.failures import is_users, missing_template
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.tooling.branches import constants_in
from fable_gallery.tooling.gallery.function_sources import FunctionSources

APPROVAL_HANDLERS = ("approve", "deny")
"""The approval view fires these handlers, so no component need declare them."""
_ALWAYS = {"fable", "loop", "caller", "varargs", "kwargs", "self", "super"}
_GUARDS = ("defined", "undefined", "default", "d")
_LINKS = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)
_FABLE_ON = nodes.Getattr(nodes.Name("fable", "load"), "on", "load")
_DRAWN_HANDLER = re.compile(r'<[^<>]*\sdata-fable-on="([^"]*)"')
_FIRED = re.compile(
    r"""(?<!:)//[^\n]*|/\*.*?\*/|\bfable\.fire\([^,()]+,\s*["'](\w+)["']""", re.DOTALL
)


class _TemplateFacts:
    """The names, links, handlers and branches of one template file."""

    def __init__(self, tree: nodes.Template) -> None:
        self.names = list(tree.find_all(nodes.Name))
        self.links = [node for node in tree.find_all(nodes.Stmt) if isinstance(node, _LINKS)]
        self.bound = {name for node in tree.find_all(nodes.Node) for name in _bound_by(node)}
        self.handlers = [
            (call.args[0].value, call.lineno)
            for call in tree.find_all(nodes.Call)
            if call.node == _FABLE_ON and call.args and isinstance(call.args[0], nodes.Const)
        ]
        self.branches = list(constants_in(tree))


@cache  # Many components share a template.
def _source(environment: CardEnvironment, key: str) -> _TemplateFacts:
    return _TemplateFacts(environment.tree_of(key))


class ComponentTemplates:
    """A component's template or function, and the templates that it leads to."""

    def __init__(self, component: Component, environment: CardEnvironment) -> None:
        self._component, self._environment = component, environment
        self._sources: dict[str, _TemplateFacts] = {}
        self._with_props: list[str] = []
        self._fired: list[tuple[str, tuple[Path, int]]] = []
        self.missing: list[Problem] = []
        if key := environment.path_of(component):
            self._read(key, has_props=True)
        files = filter(None, map(environment.file_of, self._sources))
        self.files = [file for file in files if is_users(str(file))]
        # A template may branch on any value that it compares with, or has in a table to look up.
        self.branches = [value for source in self._sources.values() for value in source.branches]
        if not key:
            function = FunctionSources(component)
            self.files, self._fired = (
                [*function.templates(), *function.code],
                [*function.handlers()],
            )
            self.branches = list(function.constants())

    def _read(self, key: str, *, has_props: bool) -> None:
        if key in self._sources:
            return
        environment = self._environment
        self._sources[key] = source = _source(environment, key)
        self._with_props += [key] if has_props else []
        for node in source.links:
            if not isinstance(node.template, nodes.Const):
                continue
            other = environment.join_path(str(node.template.value), key)
            if environment.has(other):
                is_inline = isinstance(node, nodes.Include | nodes.Extends)
                # Shared macros may be for other cards, with other props.
                is_own = Path(other).is_relative_to(self._component.folder)
                self._read(other, has_props=has_props and (is_inline or is_own))
            elif not getattr(node, "ignore_missing", False):
                cause, fix = missing_template(other, environment)
                self.missing.append(Problem(cause, fix, *self._place(key, node.lineno)))

    def _is_strict(self, key: str) -> bool:
        app = self._environment.owner_of(key)
        return not app or issubclass(app.environment.undefined, StrictUndefined)

    def _place(self, key: str, line: int) -> tuple[Path, int]:
        file = self._environment.file_of(key)
        return (file, line) if file else (self._component.file, self._component.line)

    def unsupplied_names(self, supplied: set[str]) -> Iterator[Problem]:
        renderer, schema = self._component.renderer, self._component.drawn.json_schema
        if not renderer.to_props and schema.get("additionalProperties"):
            return  # Any key of a payload is a prop.
        # A function may give a prop only in a branch that no payload reached.
        functions = (
            renderer.to_props,
            renderer.streaming_props,
            renderer.stopped_props,
            renderer.error_props,
        )
        spelt = _constants(functions)
        own = {name for key in self._with_props for name in self._sources[key].bound}
        known = {*supplied, *spelt, *own, *_ALWAYS, *self._environment.globals}
        otherwise = "Add it to the schema or the props."
        for key in filter(self._is_strict, self._with_props):
            for node in self._sources[key].names:
                if node.name not in known:
                    known.add(node.name)
                    fix = did_you_mean(node.name, sorted(supplied), otherwise)
                    cause = f"no props supply `{node.name}`"
                    yield Problem(cause, fix, *self._place(key, node.lineno))

    def undeclared_handlers(self, drawn: Iterable[str]) -> Iterator[Problem]:
        component = self._component
        written = dict(reversed(list(self._handlers())))
        # Other cards may use a shared file in other ways, so there only what was drawn counts.
        used = {name for name, at in written.items() if at[0].is_relative_to(component.folder)}
        used.update(name for html in drawn for name in _DRAWN_HANDLER.findall(html))
        declared = list(component.renderer.handlers)
        for name in sorted(used - {*declared, *APPROVAL_HANDLERS}):
            fix = did_you_mean(name, declared, "Add it to the renderer's `handlers`.", cutoff=0.8)
            place = written.get(name, (component.file, component.line))
            yield Problem(f"the handler `{name}` is used but not declared", fix, *place)

    def _handlers(self) -> Iterator[tuple[str, tuple[Path, int]]]:
        yield from self._fired
        for key, source in self._sources.items():
            yield from (
                (n, self._place(key, line)) for n, line in source.handlers if type(n) is str
            )
        script = self._component.folder / "script.js"
        if script.is_file():
            text = script.read_text(encoding="utf-8", errors="replace")
            for found in (found for found in _FIRED.finditer(text) if found[1]):
                yield found[1], (script, text.count("\n", 0, found.start()) + 1)


def _bound_by(node: nodes.Node) -> list[str]:
    """The names that a template sets in this node, or asks about before it uses them."""
    match node:
        case nodes.Name(ctx="store" | "param") | nodes.Macro():
            return [node.name]
        case nodes.Import():
            return [node.target]
        case nodes.FromImport():
            return [name if isinstance(name, str) else name[1] for name in node.names]
        case nodes.Test(node=nodes.Name(name=name)) | nodes.Filter(node=nodes.Name(name=name)):
            return [name] if node.name in _GUARDS else []
    return []


def _constants(functions: Iterable[object]) -> Iterator[str]:
    """The strings in functions, and in the functions that they call by name."""
    unread: list[tuple[object, dict[str, Any]]] = [(function, {}) for function in functions]
    seen = set()
    for value, names in unread:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            unread += [(inner, names) for inner in value]
        elif isinstance(value, FunctionType):
            unread.append((value.__code__, value.__globals__))
        elif isinstance(value, CodeType) and id(value) not in seen:
            seen.add(id(value))
            called = (f for n in value.co_names if isinstance(f := names.get(n), FunctionType))
            unread.append(((*value.co_consts, *called), names))
