"""Finds names in samples that the component does not know: keys and handlers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.schema import Schema
from fable_gallery.tooling.edge_cases.slots import ABSENT, edited, slots_of
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.samples import Sample


def dropped_keys(entry: Entry) -> Iterator[Problem]:
    component = entry.component
    for preview in entry.previews:
        if preview.is_derived or preview.is_edge or preview.sample.invalid:
            continue
        is_answer = preview.view == "ready" and component.is_answered(preview.part)
        output = component.answer if is_answer else component.output or component.input
        for key, schema in (("input", component.input), ("output", output)):
            if schema and key in preview.sample.written:
                yield from _dropped(preview.sample, key, schema)


def unknown_handlers(entry: Entry) -> Iterator[Problem]:
    known = [*entry.component.renderer.handlers, "approve", "deny"]
    for preview in entry.previews:
        for number, step in enumerate(preview.steps):
            if "expect" in step and (name := step["expect"]["handler"]) not in known:
                at = (preview.sample.name, "steps", number, "expect", "handler")
                fix = did_you_mean(name, known, "Add it to the renderer's `handlers`.")
                yield preview.sample.document.problem(at, f"there is no handler `{name}`", fix)


def _dropped(sample: Sample, key: str, schema: Schema[Any]) -> Iterator[Problem]:
    def read(written: dict[str, Any]) -> Any:
        try:
            return schema.validate(written[key])
        except Exception:
            return ABSENT

    if (whole := read(sample.written)) is ABSENT:
        return  # It is still streaming.
    for slot in slots_of(sample.written[key], schema.json_schema, (key,)):
        fields = slot.node.get("properties")
        if fields is None or not isinstance(slot.value, dict):
            continue
        for name in (name for name in slot.value if name not in fields):
            # A second alias or a validator can read a key that the JSON Schema does not list.
            if read(edited(sample.written, [((*slot.path, name), ABSENT)])) == whole:
                fix = did_you_mean(name, fields, "Remove it, or add it to the schema.")
                cause = f"the schema has no `{name}` here, and drops it"
                yield sample.document.problem((sample.name, *slot.path, name), cause, fix)
