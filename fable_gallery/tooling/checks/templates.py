"""Compares what a template uses with what its component supplies and declares."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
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

APPROVAL_HANDLERS = ("approve", "deny")
"""The approval view fires these handlers, so no component need declare them."""
_ALWAYS = {"fable", "loop", "caller", "varargs", "kwargs", "self", "super"}
_GUARDS = ("defined", "undefined", "default", "d")
_LINKS = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)
_DRAWN_HANDLER = re.compile(r'<[^<>]* data-fable-on="([^"]*)"')
_FIRED = re.compile(
    r"""(?<!:)//[^\n]*|/\*.*?\*/|\bfable\.fire\([^,()]+,\s*["'](\w+)["']""", re.DOTALL
)


class _TemplateFacts:
    """The names, links, handlers and branches of one template file."""

    def __init__(self, tree: nodes.Template) -> None:
        every = list(tree.find_all(nodes.Node))
        self.names = [node for node in every if isinstance(node, nodes.Name)]
        self.links = [node for node in every if isinstance(node, _LINKS)]
        self.bound = set(_bound(every))
        self.handlers = list(_handlers(every))
        self.branches = {
            constant.value
            for node in every
            if isinstance(node, nodes.Compare | nodes.Dict)
            for constant in node.find_all(nodes.Const)
            if isinstance(constant.value, str)
        }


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

    @property
    def files(self) -> list[Path]:
        return list(self._sources)

    @property
    def branches(self) -> set[str]:
        """The texts that the templates compare with, or have in a table to look up."""
        return {text for source in self._sources.values() for text in source.branches}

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
        renderer = self._component.renderer
        schema = self._component.drawn.json_schema
        if not renderer.to_props and schema.get("additionalProperties"):
            return  # Any key of a payload is a prop.
        # A function may give a prop only in a branch that no payload reached.
        functions = (renderer.to_props, renderer.streaming_props, renderer.error_props)
        spelt = set(_constants(functions, {}, set()))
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
        used = {
            name for name, (file, _) in written.items() if file.is_relative_to(component.folder)
        }
        used.update(name for html in drawn for name in _DRAWN_HANDLER.findall(html))
        declared = list(component.renderer.handlers)
        for name in sorted(used - {*declared, *APPROVAL_HANDLERS}):
            fix = did_you_mean(name, declared, "Add it to the renderer's `handlers`.", cutoff=0.8)
            place = written.get(name, (component.file, component.line))
            yield Problem(f"the handler `{name}` is used but not declared", fix, *place)

    def _handlers(self) -> Iterator[tuple[str, tuple[Path, int]]]:
        for file, source in self._sources.items():
            yield from ((name, (file, line)) for name, line in source.handlers)
        script = self._component.folder / "script.js"
        with suppress(FileNotFoundError):
            text = script.read_text(encoding="utf-8", errors="replace")
            for found in (found for found in _FIRED.finditer(text) if found[1]):
                yield found[1], (script, text.count("\n", 0, found.start()) + 1)


def _handlers(every: list[nodes.Node]) -> Iterator[tuple[str, int]]:
    for node in every:
        match node:
            case nodes.Call(
                node=nodes.Getattr(node=nodes.Name(name="fable"), attr="on"),
                args=[nodes.Const(value=str(name)), *_],
            ):
                yield name, node.lineno


def _bound(every: list[nodes.Node]) -> Iterator[str]:
    """The names that a template sets itself, or asks about before it uses them."""
    for node in every:
        match node:
            case nodes.Name(name=name, ctx="store" | "param") | nodes.Macro(name=name):
                yield name
            case nodes.Import(target=name):
                yield name
            case nodes.FromImport(names=names):
                yield from (name if isinstance(name, str) else name[1] for name in names)
            case nodes.Test(node=nodes.Name(name=name)) | nodes.Filter(node=nodes.Name(name=name)):
                yield from [name] if node.name in _GUARDS else []


def _constants(value: object, names: dict[str, Any], seen: set[int]) -> Iterator[str]:
    """The strings in functions, and in the functions that they call by name."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for inner in value:
            yield from _constants(inner, names, seen)
    elif isinstance(value, FunctionType):
        yield from _constants(value.__code__, value.__globals__, seen)
    elif isinstance(value, CodeType) and id(value) not in seen:
        seen.add(id(value))
        called = (f for name in value.co_names if isinstance(f := names.get(name), FunctionType))
        yield from _constants((*value.co_consts, *called), names, seen)
