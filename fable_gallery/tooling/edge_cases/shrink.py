"""Cuts a payload down to the smallest that still shows a fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from fable_gallery.folder.documents import Location
from fable_gallery.tooling.edge_cases.cases import Written
from fable_gallery.tooling.edge_cases.slots import ABSENT, Edit, edited, value_at

_MOST_TRIES = 500


def shrink(written: Written, sample: Written, still_fails: Callable[[Written], bool]) -> Written:
    """What must stay but is not to blame gets its value in `sample` back."""
    tries = 0

    def attempt(edit: Edit) -> bool:
        nonlocal written, tries
        tries += 1
        if tries > _MOST_TRIES or not still_fails(smaller := edited(written, [edit])):
            return False
        written = smaller
        return True

    def visit(path: Location) -> None:
        while any(attempt((path, less)) for less in _smaller(path, written, sample)):
            pass
        value = value_at(written, path)
        if isinstance(value, dict | list):
            for step in reversed(value if isinstance(value, dict) else range(len(value))):
                visit((*path, step))

    for key in sorted(written.keys() & {"input", "output"}):
        visit((key,))
    return written


def _smaller(path: Location, written: Written, sample: Written) -> Iterator[Any]:
    value, usual = value_at(written, path), value_at(sample, path)
    if value is not ABSENT and len(path) > 1:
        yield ABSENT
    if isinstance(value, list) and len(value) > 1:
        yield from (value[: len(value) // 2], value[len(value) // 2 :])
    elif ABSENT not in (value, usual) and not isinstance(value, dict | list) and usual != value:
        yield usual
