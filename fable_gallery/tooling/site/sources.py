"""The source that a component's page shows, beyond the files that every component has."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args

from fable_gallery.component import Component
from fable_gallery.folder.failures import is_users
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.render.functions import TEMPLATE_SUFFIXES, lines_of
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.function_sources import text_of

_IMPORTED = re.compile(r"^(?:lazy )?(?:from|import) ([\w.]+)", re.MULTILINE)
_LINK = re.compile("import|include|extends")
_MACRO = re.compile(r"\bmacro\s+\w+\s*\(")
_SCHEMAS = ("schema", "output_schema", "answer_schema")
_is_users = cache(is_users)


def sources(entry: Entry, templates: CardEnvironment) -> dict[str, str]:
    """By name: the templates, the definition, the schema's types, the stylesheet and the script."""
    component, own = entry.component, entry.sources()
    has_links = any(map(_LINK.search, entry.drawn_by.values()))
    linked = dict(_linked_templates(component, templates)) if has_links else {}
    types = {}
    if any(map(_is_of_project, _IMPORTED.findall(own.get("component.py", "")))):
        for file, text in _SchemaTypes(component).excerpts():
            name = _name(file, component)
            types[f"Types in {name}" if name in own else name] = text
    last = {name: own.pop(name) for name in ("style.css", "script.js") if name in own}
    return entry.drawn_by | linked | own | types | last


def loaded_code(entry: Entry) -> list[str]:
    """The address of each further stylesheet and script. They are public, so a link will do."""
    shown = ("_fable/", f"{entry.folder_address}/style.css", f"{entry.folder_address}/script.js")
    code = (
        address for address in entry.own_assets.files if address.endswith((".css", ".js", ".mjs"))
    )
    return [address for address in code if not address.startswith(shown)]


def _name(file: Path, component: Component) -> str:
    """A file's path from the component's folder, the gallery or the project."""
    path, folder = file.as_posix(), component.folder.as_posix()
    for _ in range(3):
        if path.startswith(f"{folder}/"):
            return path.removeprefix(f"{folder}/")
        folder = folder.rpartition("/")[0]
    return f"{file.parent.name}/{file.name}"


def _linked_templates(
    component: Component, templates: CardEnvironment
) -> Iterator[tuple[str, str]]:
    """The user's files of macros that the template reaches, and the gallery's `.jinja` files."""
    own = templates.path_of(component)
    for key in templates.reached([own] if own else []):
        file = templates.file_of(key) if key != own else None
        if file and file.suffix in TEMPLATE_SUFFIXES and _is_users(str(file)):
            text = templates.text_of(key)
            is_card = file.suffix == ".jinja" and file.is_relative_to(component.folder.parent)
            if is_card or _MACRO.search(text):
                yield _name(file, component), text


def _is_of_project(module: str) -> bool:
    return module.startswith(".") or _file_of(module) is not None


def _file_of(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file) if file and file.endswith(".py") and _is_users(file) else None


class _SchemaTypes:
    """The classes and aliases that a component's schemas are made of.

    The rest of their files is private, so no name is followed out of a call or a function.
    """

    def __init__(self, component: Component) -> None:
        self._component = component
        self._asked: set[tuple[Path, str]] = set()
        self._found: dict[Path, set[ast.stmt]] = {}
        self._texts: dict[Path, str] = {}
        for statement in self._statements(component.file):
            call = getattr(statement, "value", None)
            for keyword in call.keywords if isinstance(call, ast.Call) else ():
                if keyword.arg in _SCHEMAS:
                    self._follow(component.file, keyword.value)
        for key in _SCHEMAS:
            self._add_class(getattr(component, key), is_root=True)

    def excerpts(self) -> Iterator[tuple[Path, str]]:
        self._found.pop(self._component.folder / "component.py", None)
        for file, found in self._found.items():
            lines = self._texts[file].split("\n")
            spans = sorted((span.start - 1, span.stop - 1) for span in map(lines_of, found))
            yield file, "\n\n".join("\n".join(lines[start:stop]) for start, stop in spans) + "\n"

    def _add_class(self, kind: Any, *, is_root: bool = False) -> None:
        """A tool that exists has a model that nobody wrote, whose fields may have written types."""
        if isinstance(kind, type) and (file := _file_of(kind.__module__)):
            self._add(file, kind.__name__)
        fields = getattr(kind, "model_fields", {}).values() if is_root else ()
        for inner in (*get_args(kind), *(field.annotation for field in fields)):
            self._add_class(inner)

    def _statements(self, file: Path) -> list[ast.stmt]:
        if file not in self._texts:
            self._texts[file] = text_of(file) if file.is_file() else ""
        return _parsed(self._texts[file])

    def _add(self, file: Path, name: str) -> None:
        if (file, name) in self._asked:
            return
        self._asked.add((file, name))
        first, _, rest = name.partition(".")
        for statement in self._statements(file):
            match statement:
                case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                    for alias in aliases:
                        bound = alias.asname or alias.name
                        if bound == "*" or f"{name}.".startswith(f"{bound}."):
                            real = name if bound == "*" else alias.name + name.removeprefix(bound)
                            self._add_imported(file, statement, real)
                case (
                    ast.ClassDef(name=defined)
                    | ast.Assign(targets=[ast.Name(id=defined)])
                    | ast.AnnAssign(target=ast.Name(id=defined))
                    | ast.TypeAlias(name=ast.Name(id=defined))
                ) if defined == first and not rest:
                    self._found.setdefault(file, set()).add(statement)
                    self._follow(file, statement)

    def _add_imported(self, file: Path, statement: ast.stmt, dotted: str) -> None:
        *modules, name = filter(None, [getattr(statement, "module", ""), *dotted.split(".")])
        if level := getattr(statement, "level", 0):
            stem = file.parents[level - 1].joinpath(*".".join(modules).split("."))
            other = next(filter(os.path.isfile, (Path(f"{stem}.py"), stem / "__init__.py")), None)
        else:
            other = _file_of(".".join(modules))
        if other:
            self._add(other, name)

    def _follow(self, file: Path, node: ast.AST) -> None:
        """Add what a node names where a type can stand."""
        inner: list[Any] = []
        match node:
            case ast.Name() | ast.Attribute():
                self._add(file, ast.unparse(node))
            case ast.Constant(value=str(forward)) if forward.isidentifier():
                self._add(file, forward)
            case ast.ClassDef():
                inner = [*node.bases, *(getattr(each, "annotation", None) for each in node.body)]
            case ast.Assign() | ast.AnnAssign() | ast.TypeAlias():
                inner = [node.value]
            case ast.Subscript(value=ast.Name(id="Literal") | ast.Attribute(attr="Literal")):
                pass
            case ast.Subscript(slice=ast.Constant()):  # It may be one key of private settings.
                inner = [node.slice]
            case ast.Subscript() | ast.BinOp() | ast.Tuple():
                inner = list(ast.iter_child_nodes(node))
        for each in filter(None, inner):
            self._follow(file, each)


@lru_cache(maxsize=64)  # Many components may share a file of types.
def _parsed(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text.removeprefix("\ufeff")).body
    except SyntaxError, ValueError:  # It was edited since its import.
        return []
