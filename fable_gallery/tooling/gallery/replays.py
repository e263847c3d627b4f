"""Replays: a call's life as frames, made by the reducer and drawn by the one render path."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.parts import GENERIC_ERROR, get_tool_name
from fable_gallery.stream import Reducer
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.previews import Preview
from fable_gallery.tooling.gallery.recordings import recorded_chunks

_PIECES = 6
_MOST_FRAMES = 48
Chunk = dict[str, Any]


class Moment(NamedTuple):
    label: str
    """The type of the chunk that led to this moment."""
    part: dict[str, Any]
    finished: bool = False


def streams_of(
    component: Component, previews: list[Preview], pieces: int = _PIECES
) -> dict[str, list[Chunk]]:
    """The chunks that a server would send for the first sample, for each way a call can end."""
    sample = previews[0].part
    given = sample.get("input", {} if component.kind == "result" else sample.get("output"))

    def chunk(kind: str, **keys: Any) -> Chunk:
        return {"type": f"tool-{kind}", "toolCallId": sample["toolCallId"], **keys}

    def answered(approved: bool) -> Chunk:
        return {"type": "tool-approval-response", "approvalId": "approval-1", "approved": approved}

    text = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
    size = -(-len(text) // pieces)
    deltas = [
        chunk("input-delta", inputTextDelta=text[at : at + size])
        for at in range(0, len(text), size)
    ]
    writing = [chunk("input-start", toolName=component.name), *deltas]
    called = [*writing, chunk("input-available", toolName=component.name, input=given)]
    asked = [*called, chunk("approval-request", approvalId="approval-1")]
    running = [*asked, answered(True)] if component.tool.needs_approval else called

    result = [chunk("output-available", output=sample.get("output", given))]
    if metadata := sample.get("resultProviderMetadata"):
        result[0]["providerMetadata"] = metadata
    if component.kind == "answer":
        alike = (p.part for p in previews if p.view == "ready" and p.part.get("input") == given)
        answers = [part["output"] for part in alike if component.is_answered(part)]
        result = [chunk("output-available", output=answer) for answer in answers[:1]]
    streams = {
        "Approval" if component.tool.needs_approval else "Success": running + result,
        "Denial": [*asked, answered(False), chunk("output-denied")],
        "Failure": [*running, chunk("output-error", errorText=GENERIC_ERROR)],
        "Stop": [*writing[: len(writing) // 2 + 1], {"type": "abort"}],
    }
    if not component.tool.needs_approval:
        del streams["Denial"]
    return streams


def replays_of(entry: Entry) -> dict[str, list[Moment]]:
    replays = {}
    # The streams share their beginnings, chunk for chunk, so they share those moments too.
    moments: dict[int, Moment] = {}
    for name, chunks in streams_of(entry.component, entry.previews).items():
        reducer = Reducer()
        for chunk in chunks:
            reducer.apply(chunk)
            if id(chunk) not in moments:
                part = dict(reducer.message["parts"][0])
                moments[id(chunk)] = Moment(chunk["type"], part, chunk["type"] == "abort")
        replays[name] = [moments[id(chunk)] for chunk in chunks]
    for file in entry.folder.ending_in(".sse"):
        replays[file.name] = _recorded(file, entry.component.name)
    return replays


def _recorded(file: Path, tool: str) -> list[Moment]:
    def own(reducer: Reducer) -> Iterator[tuple[Chunk, dict[str, Any]]]:
        applied = recorded_chunks(file, reducer)
        return ((chunk, part) for chunk, part, _ in applied if part and get_tool_name(part) == tool)

    # Read twice, to parse only the partial inputs that become frames.
    kinds = [chunk["type"] for chunk, _ in own(Reducer())]
    if not kinds:
        fix = "Move it to the folder of a tool that it calls."
        raise GalleryError(Problem(f"this recording has no call of `{tool}`", fix, file, 1))
    events = [at for at, kind in enumerate(kinds) if kind != "tool-input-delta"]
    chosen = {*_evenly(events), *_evenly(range(len(kinds)))}
    reducer, moments = Reducer(), []
    for at, (chunk, part) in enumerate(own(reducer)):
        if at in chosen and reducer.message:
            moments.append(Moment(chunk["type"], dict(part)))
    if moments[-1].part["state"] in ("input-streaming", "input-available"):
        moments.append(Moment("end of the stream", moments[-1].part, finished=True))
    return moments


def _evenly(positions: Iterable[int]) -> list[int]:
    """At most half of the frames, with the first and the last among them."""
    found, most = list(positions), _MOST_FRAMES // 2 - 1
    return [found[step * (len(found) - 1) // (most - 1)] for step in range(most)] if found else []
