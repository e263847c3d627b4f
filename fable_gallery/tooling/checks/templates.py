"""Compares what a template uses with what its component supplies and declares."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from jinja2 import nodes

from fable_gallery.component import Component
from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.folder.failures import missing_template
from fable_gallery.folder.text import read_text
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.tooling.branches import constants_in

APPROVAL_HANDLERS = ("approve", "deny")
"""The approval view fires these handlers, so no component need declare them."""
_ALWAYS = {"fable", "loop", "caller", "varargs", "kwargs", "self", "super"}
_GUARDS = ("defined", "undefined", "default", "d")
_LINKS = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)
_FABLE_ON = nodes.Getattr(nodes.Name("fable", "load"), "on", "load")
_DRAWN_HANDLER = re.compile(r'<[^<>]* data-fable-on="([^"]*)"')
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


@cache  # Many components share a file.
def _source(environment: CardEnvironment, file: Path) -> _TemplateFacts:
    return _TemplateFacts(environment.parse(read_text(file), filename=str(file)))


class ComponentTemplates:
    """A component's template, and the templates that it includes, extends or imports."""

    def __init__(self, component: Component, environment: CardEnvironment) -> None:
        self._component, self._environment = component, environment
        self._sources: dict[Path, _TemplateFacts] = {}
        self._with_props: list[Path] = []
        self.missing: list[Problem] = []
        self._read(Path(environment.path_of(component)), has_props=True)
        self.files = list(self._sources)
        # A template may branch on any value that it compares with, or has in a table to look up.
        self.branches = [value for source in self._sources.values() for value in source.branches]

    def _read(self, file: Path, *, has_props: bool) -> None:
        if file in self._sources:
            return
        self._sources[file] = source = _source(self._environment, file)
        self._with_props += [file] if has_props else []
        for node in source.links:
            if not isinstance(node.template, nodes.Const):
                continue
            other = Path(self._environment.join_path(str(node.template.value), str(file)))
            if other.is_absolute() and other.is_file():
                is_inline = isinstance(node, nodes.Include | nodes.Extends)
                # Shared macros may be for other cards, with other props.
                is_own = other.is_relative_to(self._component.folder)
                self._read(other, has_props=has_props and (is_inline or is_own))
            elif not getattr(node, "ignore_missing", False):
                cause, fix = missing_template(str(other), self._environment)
                self.missing.append(Problem(cause, fix, file, node.lineno))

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
        own = {name for file in self._with_props for name in self._sources[file].bound}
        known = {*supplied, *spelt, *own, *_ALWAYS, *self._environment.globals}
        otherwise = "Add it to the schema or the props."
        for file in self._with_props:
            for node in self._sources[file].names:
                if node.name not in known:
                    known.add(node.name)
                    fix = did_you_mean(node.name, sorted(supplied), otherwise)
                    yield Problem(f"no props supply `{node.name}`", fix, file, node.lineno)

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
        for file, source in self._sources.items():
            yield from ((name, (file, line)) for name, line in source.handlers if type(name) is str)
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
