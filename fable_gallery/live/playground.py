"""Draws a sample as it is typed. It executes no tool, and writes no file."""

from __future__ import annotations

import json
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.live.controls import control_for
from fable_gallery.loading.edge_cases import EdgeCases
from fable_gallery.loading.entries import Entry
from fable_gallery.loading.previews import Preview, in_view
from fable_gallery.loading.samples import complete_part, sample_as_yaml, samples_in, schema_errors
from fable_gallery.reading.documents import Document, parse_json
from fable_gallery.reading.failures import explain_failure
from fable_gallery.reading.mismatches import dotted, explain_mismatch

NAME = "fable-playground"
_MOST_CONTROLS = 150
_TYPED = Path("playground.json")


class Request(BaseModel, defer_build=True):
    preview: str
    text: str | None = None
    """The sample as JSON, if it was edited."""


def answer(entry: Entry, request: Request) -> dict[str, Any]:
    preview = next((p for p in entry.previews if p.key == request.preview), entry.previews[0])
    original = json.dumps(preview.sample.written, indent=2, ensure_ascii=False)
    reply = {"original": original}
    try:
        return reply | _drawn(entry, preview, _read(request.text or original))
    except GalleryError as error:
        return reply | {"mistakes": [_told(problem) for problem in error.problems]}
    except Exception as error:  # A validator's own bug.
        return reply | {"mistakes": [_failure(error, entry)]}


def _read(text: str) -> dict[str, Any]:
    """As one sample of a file would be, with the same limits and keys."""
    problems = Problems()
    typed = parse_json(text, _TYPED, problems)
    lines = {("", *place): line for place, line in typed.lines.items()}
    samples = samples_in(Document(_TYPED, {"": typed.value}, lines), problems)
    problems.raise_any()
    return samples[0].written


def _drawn(entry: Entry, preview: Preview, written: dict[str, Any]) -> dict[str, Any]:
    component = entry.component
    edges = EdgeCases(component, entry.previews, entry.previewer)
    slots = edges.slots(written)
    controls = [control_for(slot, edges.seen) for slot in slots[:_MOST_CONTROLS]]
    mistakes = []
    # A mistake is placed by its line, so here each control has one. Line 1 is for the rest.
    places = Document(_TYPED, written, {("", *c["path"]): n for n, c in enumerate(controls, 2)})
    for key, error in schema_errors(complete_part(written, component.name, ""), component):
        for problem in explain_mismatch(error, places, ("", key), written.get(key)):
            if problem.line and problem.line > 1:
                control = controls[problem.line - 2]
                own_name = f"{dotted(control['path'])}: "
                control.setdefault("error", problem.cause.removeprefix(own_name))
            else:
                mistakes.append(problem.cause)
    shown = in_view(written, preview.key) if preview.is_derived else written
    part = complete_part(shown, component.name, f"call-{preview.key}")
    card = edges.draw_within_budget(part)
    if any(schema_errors(part, component)):
        shown = shown | {"invalid": True}
    return {
        "html": entry.pages.static.in_html(card.html),
        "controls": controls,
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


def _told(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.cause.rstrip('.')}. {problem.fix}"


def _failure(error: Exception, entry: Entry) -> str:
    component = entry.component
    return str(explain_failure(error, component.file, component.line, "drawing this")[0])
