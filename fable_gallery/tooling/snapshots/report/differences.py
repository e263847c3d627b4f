"""Finds the differences in the text behind two previews or two contracts."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, Literal

from fable_gallery.tooling.snapshot import Blob, Snapshot

_CONTEXT_LINES = 2
_MOST_LINES = 120
_AROUND = 100
_LONGEST_EDIT = 600
# Past this many lines that differ, finding the best match takes too long to be worth it.
_MOST_COMPARED = 4000


@dataclass(frozen=True)
class DiffLine:
    kind: Literal["same", "removed", "added", "gap"]
    head: str = ""
    edit: str = ""
    tail: str = ""


@dataclass(frozen=True)
class TextDifference:
    title: str
    lines: tuple[DiffLine, ...]
    edits: frozenset[tuple[str, str]]
    """The words that were replaced, wherever they were."""


def between_previews(old: Snapshot, new: Snapshot) -> list[TextDifference]:
    found = [_between("HTML", _lines(old.html), _lines(new.html))]
    found.append(_between("Steps", list(map(_json, old.steps)), list(map(_json, new.steps))))
    found += between_files(old.files, new.files)
    return [difference for difference in found if difference.edits]


def between_files(old: Mapping[str, Blob], new: Mapping[str, Blob]) -> list[TextDifference]:
    # A file on one side only shows in whatever names it.
    edited = (
        address for address in sorted(old.keys() & new.keys()) if old[address] != new[address]
    )
    found = (_between_blobs(address, old[address], new[address]) for address in edited)
    return [difference for difference in found if difference.edits]


def between_contracts(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[TextDifference]:
    if old and "handlers" not in old:  # Format 1 did not store them.
        new = {**new, "handlers": None}
    before, after = _contract_parts(old), _contract_parts(new)
    found = (_between(part, before.get(part, []), after.get(part, [])) for part in before | after)
    return [difference for difference in found if difference.edits]


def _contract_parts(contract: Mapping[str, Any]) -> dict[str, list[str]]:
    if not contract:
        return {}
    manifest = contract["manifest"] or {}
    as_json = {
        "Handlers": contract.get("handlers"),
        "Needs approval": contract["needs_approval"],
        **{f"{role.capitalize()} schema": schema for role, schema in contract["schemas"].items()},
        "Front matter": manifest.get("front_matter", {}),
    }
    return {
        "Description": contract["description"].split("\n"),
        "Manifest": manifest.get("body", []),
        **{part: _json(value, indent=2).split("\n") for part, value in as_json.items()},
    }


def _json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False, sort_keys=True)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


@lru_cache(maxsize=256)
def _between_blobs(address: str, old: Blob, new: Blob) -> TextDifference:
    if b"\0" in old.data + new.data:
        sides = ([f"{len(blob.data):,} bytes, {blob.name}"] for blob in (old, new))
    else:
        sides = (_lines(blob.data.decode(errors="replace")) for blob in (old, new))
    return _between(address, *sides)


def _between(title: str, old: list[str], new: list[str]) -> TextDifference:
    start = max(_shared(old, new) - _CONTEXT_LINES, 0)
    shared_end = _shared(old[start:][::-1], new[start:][::-1])
    end = max(shared_end - _CONTEXT_LINES, 0)
    old, new = (side[start : len(side) - end][:_MOST_COMPARED] for side in (old, new))
    lines: list[DiffLine] = []
    edits = set()
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        lines += [DiffLine("gap")] if lines else []
        for action, old_from, old_to, new_from, new_to in hunk:
            removed, added = old[old_from:old_to], new[new_from:new_to]
            if action == "equal":
                lines += [DiffLine("same", _cut(text, 2 * _AROUND)) for text in added]
            elif len(removed) == len(added):
                pairs = list(map(_within_line, removed, added, strict=False))
                lines += [pair[side] for side in (0, 1) for pair in pairs]
                edits |= {(before.edit, after.edit) for before, after in pairs}
            else:
                lines += [DiffLine("removed", edit=_cut(text, _LONGEST_EDIT)) for text in removed]
                lines += [DiffLine("added", edit=_cut(text, _LONGEST_EDIT)) for text in added]
                edits.add(("\n".join(map(str.strip, removed)), "\n".join(map(str.strip, added))))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [DiffLine("gap", f"{len(lines) - _MOST_LINES:,} more lines")]
    return TextDifference(title, tuple(lines), frozenset(edits))


def _within_line(old: str, new: str) -> tuple[DiffLine, DiffLine]:
    """The old and the new line, cut around the words that differ."""
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    head, tail = "".join(before[:start]), "".join(before[len(before) - end :])
    head = head if len(head) <= _AROUND else f"…{head[-_AROUND:]}"

    def line(kind: Literal["removed", "added"], words: list[str]) -> DiffLine:
        edit = "".join(words[start : len(words) - end])
        return DiffLine(kind, head, _cut(edit, _LONGEST_EDIT), _cut(tail, _AROUND))

    return line("removed", before), line("added", after)


def _shared(a: Sequence[str], b: Sequence[str]) -> int:
    """The number of items that both sequences start with."""
    return next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
