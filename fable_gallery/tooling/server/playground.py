"""Draws a sample as it is typed. It executes no tool, and writes no file."""

import json
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from fable_gallery.errors import GalleryError, Problems
from fable_gallery.folder.documents import Document, parse_json
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.mismatches import mismatches_in
from fable_gallery.tooling.edge_cases.cases import EDGE_CASE_SECONDS, EdgeCases
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.previews import Preview, in_view
from fable_gallery.tooling.gallery.samples import (
    complete_part,
    sample_as_yaml,
    samples_in,
    schema_errors,
)
from fable_gallery.tooling.server.controls import control_for
from fable_gallery.tooling.time_limit import time_limit

NAME = "fable-playground"
_MOST_CONTROLS = 150
_TYPED = Path("playground.json")


class PlaygroundRequest(BaseModel, defer_build=True):
    preview: str
    text: str | None = None
    """The sample as JSON, if it was edited."""


def answer(gallery: Gallery, component_dir: Path, request: PlaygroundRequest) -> dict[str, Any]:
    entry, edges = _loaded(gallery, component_dir)
    preview = next((p for p in entry.previews if p.key == request.preview), entry.previews[0])
    original = json.dumps(preview.sample.written, indent=2, ensure_ascii=False)
    reply = {"original": original}
    try:
        return reply | _drawn(gallery, entry, edges, preview, _read(request.text or original))
    except GalleryError as error:
        return reply | {"mistakes": [f"Line {p.line}: {p.message}" for p in error.problems]}
    except (Exception, SystemExit) as error:  # A validator's own bug.
        return reply | {"mistakes": [_failure(error, entry)]}


@lru_cache(maxsize=4)  # Each keystroke asks. An edit to a file makes a new gallery.
def _loaded(gallery: Gallery, component_dir: Path) -> tuple[Entry, EdgeCases]:
    entry = gallery.entry(component_dir)
    return entry, gallery.previewer.edge_cases(entry.component, entry.previews)


def _read(text: str) -> dict[str, Any]:
    """Read the text as one sample of a file, with the same limits and keys."""
    problems = Problems()
    typed = parse_json(text, _TYPED, problems)
    lines = {("", *place): line for place, line in typed.lines.items()}
    samples = samples_in(Document(_TYPED, {"": typed.value}, lines), problems)
    problems.raise_any()
    return samples[0].written


def _drawn(
    gallery: Gallery, entry: Entry, edges: EdgeCases, preview: Preview, written: dict[str, Any]
) -> dict[str, Any]:
    component, slots = entry.component, edges.slots(written)
    controls = {slot.path: control_for(slot, edges.examples) for slot in slots[:_MOST_CONTROLS]}
    mistakes = []
    with time_limit(EDGE_CASE_SECONDS):
        errors = list(schema_errors(complete_part(written, component.name, ""), component))
    for key, error in errors:
        for mismatch in mismatches_in(written.get(key), error):
            if control := controls.get((key, *mismatch.path)):
                control["error"] = mismatch.cause
            else:
                mistakes.append(mismatch.named(key))
    shown = in_view(written, preview.key) if preview.is_derived else written
    part = complete_part(shown, component.name, f"call-{preview.key}")
    card = gallery.previewer.draw(part, seconds=EDGE_CASE_SECONDS)
    if any(schema_errors(part, component)):
        shown = shown | {"invalid": True}
    return {
        "html": gallery.pages.static.in_html(card.html).text,
        "controls": list(controls.values()),
        "more": max(len(slots) - _MOST_CONTROLS, 0),
        "mistakes": mistakes + ([_failure(card.failure, entry)] if card.failure else []),
        "sample": _as_sample(entry, shown),
    }


def _as_sample(entry: Entry, written: dict[str, Any]) -> str:
    document = entry.previews[0].sample.document
    name = next(name for n in count(1) if (name := f"sample {n}") not in document.value)
    if document.file.suffix.lower() == ".json":
        return f'"{name}": {json.dumps(written, indent=2, ensure_ascii=False)}'
    return sample_as_yaml(name, written)


def _failure(error: BaseException, entry: Entry) -> str:
    component = entry.component
    return str(explain_failure(error, component.file, component.line, "drawing this")[0])
