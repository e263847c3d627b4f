"""Draws a sample as it is typed. It executes no tool, and writes no file."""

import json
from functools import lru_cache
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
from fable_gallery.tooling.gallery.sample_files import sample_name
from fable_gallery.tooling.gallery.samples import (
    Sample,
    complete_part,
    sample_as_yaml,
    samples_in,
    schema_errors,
)
from fable_gallery.tooling.server.controls import controls_for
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
    original = json.dumps(_as_given(preview.sample), indent=2, ensure_ascii=False)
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


def _as_given(sample: Sample) -> dict[str, Any]:
    """The sample as its file has it, with its steps and responses."""
    return dict(sample.document.value[sample.name])


def _read(text: str) -> Sample:
    """Read the text as one sample of a file, with the same limits and keys."""
    problems = Problems()
    typed = parse_json(text, _TYPED, problems)
    lines = {("", *place): line for place, line in typed.lines.items()}
    samples = samples_in(Document(_TYPED, {"": typed.value}, lines), problems)
    problems.raise_any()
    return samples[0]


def _drawn(
    gallery: Gallery, entry: Entry, edges: EdgeCases, preview: Preview, sample: Sample
) -> dict[str, Any]:
    component, written = entry.component, sample.written
    slots = edges.slots(written)
    controls = controls_for(slots[:_MOST_CONTROLS], edges.examples)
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
    copied = _as_given(sample)
    if preview.is_derived:  # The steps were written for the ready view.
        copied = in_view({k: v for k, v in copied.items() if k != "steps"}, preview.key)
    if any(schema_errors(part, component)):
        copied["invalid"] = True
    else:
        copied.pop("invalid", None)
    return {
        "html": gallery.pages.static.in_html(card.html).text,
        "controls": list(controls.values()),
        "more": max(len(slots) - _MOST_CONTROLS, 0),
        "mistakes": mistakes + ([_failure(card.failure, entry)] if card.failure else []),
        "sample": _as_sample(preview, copied),
    }


def _as_sample(preview: Preview, given: dict[str, Any]) -> dict[str, Any]:
    """Lines for the samples file. The page numbers their name, as it knows what it has copied."""
    document = preview.sample.document
    name = f"{preview.sample.name} {preview.key}" if preview.is_derived else preview.sample.name
    stem = sample_name([name], ()) or "sample"
    if document.file.suffix.lower() == ".json":
        lines = f'"{stem}": {json.dumps(given, indent=2, ensure_ascii=False)}'
    else:
        lines = sample_as_yaml(stem, given)
    return {"lines": lines, "stem": stem, "taken": list(document.value)}


def _failure(error: BaseException, entry: Entry) -> str:
    component = entry.component
    return str(explain_failure(error, component.file, component.line, "drawing this")[0])
