"""Finds the differences in the text behind two previews or two contracts."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, Literal

from fable_gallery.render.public_files import CODE, suffix
from fable_gallery.tooling.snapshot import Blob, Snapshot
from fable_gallery.tooling.snapshots.code import text_of
from fable_gallery.tooling.snapshots.report.lines import differing_rules, readable_lines

_CONTEXT_LINES = 2
_MOST_LINES = 120
_MOST_CONTRACT_LINES = 2000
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
    found = [_between("HTML", readable_lines(old.html), readable_lines(new.html), nests=False)]
    found.append(_between("Steps", list(map(_json, old.steps)), list(map(_json, new.steps))))
    found += between_files(old.files, new.files)
    return [difference for difference in found if difference.edits]


def between_files(old: Mapping[str, Blob], new: Mapping[str, Blob]) -> list[TextDifference]:
    # A file that has only moved shows in whatever names it, as does a new image or font.
    moved = {*old.values()} & {*new.values()}
    lone = {a for a in old.keys() ^ new.keys() if suffix(a) in CODE and not a.startswith("_fable/")}
    edited = {a for a in lone if (old.get(a) or new[a]) not in moved}
    edited |= {a for a in old.keys() & new.keys() if old[a] != new[a]}
    found = (_between_blobs(a, old.get(a), new.get(a)) for a in sorted(edited))
    return [difference for difference in found if difference.edits]


def between_contracts(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[TextDifference]:
    if old and new and "handlers" not in old:  # Format 1 did not store them.
        new = {**new, "handlers": None}
    before, after = _contract_parts(old), _contract_parts(new)
    found = (
        _between(part, before.get(part, []), after.get(part, []), most=_MOST_CONTRACT_LINES)
        for part in before | after
    )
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


@lru_cache(maxsize=256)
def _between_blobs(address: str, old: Blob | None, new: Blob | None) -> TextDifference:
    title = address if old and new else f"{address} ({'new' if new else 'removed'})"
    was, now = (text_of(blob) if blob else "" for blob in (old, new))
    if "\0" in was + now:
        sizes = ([f"{len(b.data):,} bytes, {b.name}"] if b else [] for b in (old, new))
        return _between(title, *sizes)
    if suffix(address) == ".css":
        return _between(title, *differing_rules(was, now))
    return _between(title, readable_lines(was), readable_lines(now))


def _between(
    title: str, old: list[str], new: list[str], *, nests: bool = True, most: int = _MOST_LINES
) -> TextDifference:
    """In a text that `nests`, an edit comes under the lines that open its rule, field or block."""
    start = max(_shared(old, new) - _CONTEXT_LINES, 0)
    shared_end = _shared(old[start:][::-1], new[start:][::-1])
    end = max(shared_end - _CONTEXT_LINES, 0)
    whole, is_cut = new, max(len(old), len(new)) - start - end > _MOST_COMPARED
    old, new = (side[start : len(side) - end][:_MOST_COMPARED] for side in (old, new))
    lines: list[DiffLine] = []
    edits = set()
    shown = 0
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        first = start + hunk[0][3]
        edited = start + hunk[0][4] if hunk[0][0] == "equal" else first
        openers = _openers(whole, edited) if nests and len(lines) < most else ()
        for at in (*sorted(at for at in openers if shown <= at < first), first):
            lines += [DiffLine("gap")] if lines and at > shown else []
            lines += [DiffLine("same", _cut(whole[at], 2 * _AROUND))] if at < first else []
            shown = at + 1
        shown = start + hunk[-1][4]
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
    if len(lines) > most:
        lines[most:] = [DiffLine("gap", f"{len(lines) - most:,} more lines")]
    if is_cut:
        lines.append(DiffLine("gap", "The rest is too long to compare."))
    return TextDifference(title, tuple(lines), frozenset(edits))


def _openers(lines: list[str], at: int) -> Iterator[int]:
    """The numbers of the lines that a line is indented under."""

    def indent(number: int) -> int:
        return len(lines[number]) - len(lines[number].lstrip())

    # Where a block's last line was removed, only the line above is still inside the block.
    depth = max(map(indent, range(max(at - 1, 0), min(at + 1, len(lines)))), default=0)
    for number in reversed(range(at if depth else 0)):
        if indent(number) < depth:
            depth = indent(number)
            yield number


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
