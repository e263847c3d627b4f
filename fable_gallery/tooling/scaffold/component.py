"""Writes a component's folder for `new`: from nothing, from a model or from a payload."""

import re
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.app import import_named, set_up_app
from fable_gallery.folder.discovery import folders_naming
from fable_gallery.folder.documents import Document, read_document
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.mismatches import dotted, explain_mismatch
from fable_gallery.limits import LimitError, to_json
from fable_gallery.schema import Schema
from fable_gallery.tooling.edge_cases.values import example_of
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.samples import sample_as_yaml
from fable_gallery.tooling.gallery.slugs import WINDOWS_DEVICE
from fable_gallery.tooling.json_schema import SchemaNode
from fable_gallery.tooling.scaffold.models import OUR_IMPORT, OUR_NAMES, DraftModels
from fable_gallery.tooling.scaffold.template import draft_template

_DEFINITION = """

card = Component(
    name="{name}",
    title="{title}",
    schema={schema},
    tool=Tool(description="Show the {subject} card."),
    renderer=Renderer("view.html.jinja"),
)
"""
_MANIFEST = "---\ntool: {name}\n---\n\nUse this when the person asks to see the {subject}.\n"
_FIRST_PAYLOAD = {"summary": "Edit component.py to say what the model may send.", "count": 3}


def start_component(name: str, gallery: Path, model: str | None, payload: Path | None) -> Path:
    folder = _folder(name, gallery)
    given = _read_payload(payload) if payload else None
    subject = folder.name.removeprefix("show_").replace("_", " ")
    if model:
        schema, (module, _, root) = _import(model, gallery), model.partition(":")
        imported = root.partition(".")[0]
        if imported in OUR_NAMES:
            imported, root = f"{imported} as App{imported}", f"App{root}"
        head = f"from {module} import {imported}\n{OUR_IMPORT}"
    else:
        models = DraftModels(subject, given.value if given else _FIRST_PAYLOAD)
        head, root = models.source, models.root
        draft = ModuleType("draft")
        exec(compile(head, "component.py", "exec", dont_inherit=True), vars(draft))
        schema = getattr(draft, root)
    sample = _sample(Schema(schema), given, folder) if model or given else _FIRST_PAYLOAD
    words = {"name": name, "title": subject.capitalize(), "subject": subject, "schema": root}
    files = {
        "view.html.jinja": draft_template(words["title"], schema),
        "samples.yaml": sample_as_yaml("first", {"input": sample}),
        "manifest.md": _MANIFEST.format(**words),
        "component.py": head + _DEFINITION.format(**words),
    }
    for file, text in files.items():
        write_atomically(folder / file, text.encode())
    return folder


def _folder(name: str, gallery: Path) -> Path:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name):
        fix = "Use at most 64 letters, digits, `_` and `-`, and start with a letter."
        raise GalleryError(Problem(f"`{name}` cannot be a tool's name", fix))
    folder, fix = gallery / to_snake(name), "Choose another name."
    if WINDOWS_DEVICE.fullmatch(folder.name):
        cause = f"Windows cannot have a folder `{folder.name}`"
        raise GalleryError(Problem(cause, fix))
    # On Windows and macOS, names that differ only in case are one folder.
    namesakes = [path for path in gallery.glob("*") if path.name.lower() == folder.name]
    if other := next(iter(namesakes or folders_naming(name, gallery)), None):
        raise GalleryError(Problem("this is already there", fix, other.absolute()))
    return folder


def _read_payload(file: Path) -> Document:
    problems = Problems()
    document = read_document(file.absolute(), problems)
    problems.raise_any()
    if not document.value or not isinstance(document.value, dict):
        fix = "Give the tool's input, as an object with at least one field."
        raise GalleryError(Problem("a model's API takes only an object", fix, document.file, 1))
    try:
        to_json(document.value)
    except LimitError as error:
        raise GalleryError(Problem(str(error), "Give a simpler one.", document.file, 1)) from None
    return document


def _import(model: str, gallery: Path) -> Any:
    if gallery.is_dir():
        set_up_app(gallery)
    schema = import_named(model, gallery)
    try:
        is_record = SchemaNode(Schema(schema).json_schema).target.is_record
    except Exception:
        is_record = False
    if not is_record:
        fix = "Name a Pydantic model, a dataclass or a TypedDict."
        raise GalleryError(Problem(f"`{model}` has no fields that JSON can carry", fix))
    return schema


def _sample(schema: Schema[Any], given: Document | None, folder: Path) -> Any:
    value = given.value if given else example_of(SchemaNode(schema.json_schema).target, {})
    try:
        schema.validate(value)
    except ValidationError as error:
        if given:
            raise GalleryError(*explain_mismatch(error, given, (), value)) from None
        fields = ", ".join(dict.fromkeys(f"`{dotted(e['loc'])}`" for e in error.errors()))
        cause = f"no sample could be made up: what was tried for {fields} does not fit"
        fix = "Give such a field `examples`, or give a sample with `--payload FILE`."
        raise GalleryError(Problem(cause, fix)) from None
    except Exception as error:
        raise GalleryError(*explain_failure(error, folder, 1, "validating the sample")) from None
    return value
