"""Writes a component's folder for `new`: from nothing, a model, a payload or a tool."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pydantic.alias_generators import to_snake

from fable_gallery.component import Component, Renderer
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.app import import_named, set_up_app
from fable_gallery.folder.discovery import folders_naming
from fable_gallery.schema import Schema
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.samples import sample_as_yaml
from fable_gallery.tooling.gallery.slugs import WINDOWS_DEVICE
from fable_gallery.tooling.json_schema import SchemaNode
from fable_gallery.tooling.scaffold.models import OUR_IMPORT, OUR_NAMES, DraftModels
from fable_gallery.tooling.scaffold.payloads import (
    GivenCall,
    NoSampleError,
    read_call,
    sample_payload,
)
from fable_gallery.tooling.scaffold.template import Draft, draft_template
from fable_gallery.tools.reading import holds_tools

_TEMPLATE = "view.html.jinja"
_MANIFEST = "---\ntool: {name}\n---\n\nUse this when the person asks to see the {subject}.\n"
_FIRST_PAYLOAD = {"summary": "Edit component.py to say what the model may send.", "count": 3}


class Started(NamedTuple):
    folder: Path
    name: str
    """The tool's name. A tool that exists keeps its own."""
    has_result: bool = True
    """Whether the sample shows the card. No result can be made up for some schemas."""


def start_component(name: str, gallery: Path, model: str | None, payload: Path | None) -> Started:
    folder = _folder(name, gallery)
    given = read_call(payload) if payload else None
    subject, payloads = _subject(folder), given.payloads if given else {"input": _FIRST_PAYLOAD}
    types: dict[str, Any] = {}
    models, roots, imports = DraftModels(), {}, ""
    has_result = payloads.get("output") not in (None, payloads["input"])
    if model:
        imports, roots["input"] = _import_line(model)
        types["input"] = _import_model(model, gallery)
        models.taken.add(roots["input"].partition(".")[0])
    else:
        roots["input"] = models.record(
            f"{subject} input" if has_result else subject, payloads["input"]
        )
    if has_result:
        roots["output"] = models.annotation(subject, payloads["output"])
    draft = vars(ModuleType("draft"))
    exec(compile(models.source(), "component.py", "exec", dont_inherit=True), draft)
    schemas = {key: Schema[Any](types.get(key) or eval(roots[key], draft)) for key in roots}

    sample = payloads
    if model or given:
        sample = {key: sample_payload(key, schemas[key], given, folder) for key in schemas}
    drawn = "output" if has_result else "input"
    title = subject.capitalize()
    view = draft_template(title, schemas[drawn], sample[drawn], is_result=has_result)
    arguments = [
        *(f'name="{name}"', f'title="{title}"', f"schema={roots['input']}"),
        *([f"output_schema={roots['output']}"] if has_result else []),
        f'tool=Tool(description="Show the {subject} card.")',
    ]
    source = models.source(imports + OUR_IMPORT) + _definition("Component", arguments, view)
    manifest = _MANIFEST.format(name=name, subject=subject)
    _write(folder, view, sample, {"manifest.md": manifest, "component.py": source})
    return Started(folder, name)


def start_from_tool(name: str, gallery: Path, tool: str, payload: Path | None) -> Started:
    folder = _folder(name, gallery)
    given = read_call(payload) if payload else None
    source = _import(tool, gallery)
    component = _component_of(source, name)
    _refuse_taken(folders_naming(component.name, gallery))
    title = component.title or _subject(folder).capitalize()
    output = component.output or Schema(Any)
    sample = _call_of(component.input, output, given, folder)
    view = draft_template(title, output, sample.get("output"), is_result=True)

    imports, expression = _import_line(tool)
    arguments = [expression, *([f'name="{name}"'] if holds_tools(source) else [])]
    arguments += [] if component.title else [f"title={json.dumps(title)}"]
    if not component.output:
        imports = f"from typing import Any\n\n{imports}"
        arguments.append("output_schema=Any")
    head = f"{imports}from fable_gallery import Component, Renderer\n\n"
    definition = _definition("Component.from_tool", arguments, view)
    _write(folder, view, sample, {"component.py": head + definition})
    return Started(folder, component.name, "output" in sample)


def _component_of(source: Any, name: str) -> Component:
    """The component that component.py will make. Its mistakes are the tool's, and have no line."""
    chosen: dict[str, Any] = {"name": name} if holds_tools(source) else {}
    try:
        component = Component.from_tool(source, renderer=Renderer(_TEMPLATE), **chosen)
        component.json_schemas()
    except GalleryError as error:
        raise GalleryError(*(replace(p, file=None, line=None) for p in error.problems)) from None
    return component


def _call_of(
    asked: Schema[Any], output: Schema[Any], given: GivenCall | None, folder: Path
) -> dict[str, Any]:
    """A tool is never called for a sample, and one that cannot be made up is left to its chats."""
    sample = {}
    for key, schema in ("input", asked), ("output", output):
        with suppress(NoSampleError):
            sample[key] = sample_payload(key, schema, given, folder)
    return sample if "output" in sample else {"state": "input-streaming", "input": {}} | sample


def _definition(maker: str, arguments: list[str], view: Draft) -> str:
    renderer = f'Renderer("{_TEMPLATE}")'
    if view.options:
        lines = "".join(f"        {each},\n" for each in (f'"{_TEMPLATE}"', *view.options))
        renderer = f"Renderer(\n{lines}    )"
    lines = "".join(f"    {each},\n" for each in (*arguments, f"renderer={renderer}"))
    return f"card = {maker}(\n{lines})\n"


def _write(folder: Path, view: Draft, sample: dict[str, Any], others: dict[str, str]) -> None:
    files = {_TEMPLATE: view.template, "samples.yaml": sample_as_yaml("first", sample), **others}
    for file, text in files.items():
        write_atomically(folder / file, text.encode())


def _subject(folder: Path) -> str:
    return folder.name.removeprefix("show_").removeprefix("get_").replace("_", " ")


def _folder(name: str, gallery: Path) -> Path:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name):
        fix = "Use at most 64 letters, digits, `_` and `-`, and start with a letter."
        raise GalleryError(Problem(f"`{name}` cannot be a tool's name", fix))
    folder = gallery / to_snake(name)
    if WINDOWS_DEVICE.fullmatch(folder.name):
        cause = f"Windows cannot have a folder `{folder.name}`"
        raise GalleryError(Problem(cause, "Choose another name."))
    # On Windows and macOS, names that differ only in case are one folder.
    namesakes = [path for path in gallery.glob("*") if path.name.lower() == folder.name]
    _refuse_taken(namesakes or folders_naming(name, gallery))
    return folder


def _refuse_taken(folders: list[Path]) -> None:
    if folders:
        fix = "Choose another name."
        raise GalleryError(Problem("this is already there", fix, folders[0].absolute()))


def _import_line(name: str) -> tuple[str, str]:
    """The line that imports `module:name` into component.py, and what the thing is then called."""
    module, _, expression = name.partition(":")
    imported = expression.partition(".")[0]
    if imported in (*OUR_NAMES, "card", "Any", "BaseModel", "Field"):
        prefix = "app_" if imported.islower() else "App"
        imported, expression = f"{imported} as {prefix}{imported}", prefix + expression
    return f"from {module} import {imported}\n", expression


def _import(name: str, gallery: Path) -> Any:
    if gallery.is_dir():
        set_up_app(gallery)
    return import_named(name, gallery)


def _import_model(model: str, gallery: Path) -> Any:
    schema = _import(model, gallery)
    try:
        is_record = SchemaNode(Schema(schema).json_schema).target.is_record
    except Exception:
        is_record = False
    if not is_record:
        fix = "Name a Pydantic model, a dataclass or a TypedDict. For a tool, use `--tool`."
        raise GalleryError(Problem(f"`{model}` has no fields that JSON can carry", fix))
    return schema
