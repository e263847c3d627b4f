"""Finds what would never take effect in a component: its `execute`, a file, a sample's key."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fable_gallery.component import Component
from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.folder.mismatches import in_pydantics_words
from fable_gallery.folder.text import read_text
from fable_gallery.schema import Schema
from fable_gallery.tooling.checks.spelling import near_name
from fable_gallery.tooling.checks.templates import APPROVAL_HANDLERS
from fable_gallery.tooling.edge_cases.edits import ABSENT, edited
from fable_gallery.tooling.edge_cases.slots import slots_of
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.samples import Sample
from fable_gallery.tooling.json_schema import SchemaNode
from fable_gallery.tools.execute import parameter_named_as_a_field
from fable_gallery.tools.signatures import bind_execute, signature_of

_OPTIONAL_FILES = ("style.css", "script.js", "manifest.md")


def uncallable_execute(component: Component) -> Iterator[Problem]:
    """No preview runs the tool, so a wrong signature would first show in the app."""
    if (execute := component.tool.execute) is None:
        return
    call = bind_execute(execute, None, None)
    try:
        signature_of(call.func).bind(*call.args, **call.keywords)
    except TypeError as error:
        fix = "It is given the input and, if it has a second parameter, the context."
        yield component.problem(f"`execute` cannot be called: {error}", fix)
    if name := parameter_named_as_a_field(execute, component.schema):
        cause = f"`execute` is given the whole input as `{name}`, which is one field's name"
        fix = "Annotate it with the input's type, or use `Component.from_tool(function, …)`."
        yield component.problem(cause, fix)


def unreadable_output(entry: Entry) -> Iterator[Problem]:
    """A real call's output is written as JSON and read back, which a sample's is not."""
    component, schema = entry.component, entry.component.returned
    is_echo = component.tool.execute is None
    if is_echo and component.kind != "echo":
        return  # The app or a person writes the output.
    for preview in (each for each in entry.previews if not each.is_derived and not each.is_edge):
        payload = preview.part.get("input" if is_echo else "output")
        if (value := validated(payload, schema)) is ABSENT:
            continue
        try:
            schema.validate(schema.dump(value, exclude_unset=is_echo))
        except Exception as error:
            reason = in_pydantics_words(error, 3) if isinstance(error, ValidationError) else error
            fix = "Make the schema accept its own JSON, or every real call is an error card."
            yield component.problem(f"its output cannot be read back: {reason}", fix)
            return


def misnamed_files(entry: Entry) -> Iterator[Problem]:
    folder = entry.folder
    for wanted in (name for name in _OPTIONAL_FILES if not folder.find(name)):
        for file in folder.ending_in(Path(wanted).suffix):
            if near_name(file.name, [wanted]) and not _is_used(file, entry):
                yield Problem("nothing reads this file", f"Rename it to `{wanted}`.", file, 1)


def _is_used(file: Path, entry: Entry) -> bool:
    endings = (".jinja", ".html", ".css", ".js", ".py")
    code = (other for ending in endings for other in entry.folder.ending_in(ending))
    is_named = any(file.name in read_text(other) for other in code if other != file)
    return is_named or file in entry.assets.files.values()


def dropped_keys(entry: Entry) -> Iterator[Problem]:
    component = entry.component
    for preview in entry.previews:
        if preview.is_derived or preview.is_edge or preview.sample.invalid:
            continue
        is_answer = preview.view == "ready" and component.is_answered(preview.part)
        output = component.returned if is_answer else component.drawn
        for key, schema in (("input", component.input), ("output", output)):
            if key in preview.sample.written:
                yield from _dropped(preview.sample, key, schema)


def unknown_handlers(entry: Entry) -> Iterator[Problem]:
    known = [*entry.component.renderer.handlers, *APPROVAL_HANDLERS]
    for preview in entry.previews:
        for number, step in enumerate(preview.steps):
            if "expect" in step and (name := step["expect"]["handler"]) not in known:
                at = (preview.sample.name, "steps", number, "expect", "handler")
                fix = did_you_mean(name, known, "Add it to the renderer's `handlers`.")
                yield preview.sample.document.problem(at, f"there is no handler `{name}`", fix)


def validated(value: Any, schema: Schema[Any]) -> Any:
    """The value as the schema reads it, or `ABSENT` if it is refused or trips a validator."""
    try:
        return schema.validate(value)
    except Exception:
        return ABSENT


def _dropped(sample: Sample, key: str, schema: Schema[Any]) -> Iterator[Problem]:
    if (whole := validated(sample.written[key], schema)) is ABSENT:
        return  # The sample is still streaming.
    for slot in slots_of(sample.written[key], SchemaNode(schema.json_schema), (key,)):
        fields = slot.node.fields
        if slot.is_mapping or not isinstance(slot.value, dict):
            continue
        for name in (n for n in slot.value if n not in fields and n not in schema.computed_keys):
            without = edited(sample.written, [((*slot.path, name), ABSENT)])
            # A second alias or a validator can read a key that the JSON Schema does not list.
            if validated(without[key], schema) == whole:
                fix = did_you_mean(name, fields, "Remove it, or add it to the schema.")
                cause = f"the schema has no `{name}` here, and drops it"
                yield sample.document.problem((sample.name, *slot.path, name), cause, fix)
