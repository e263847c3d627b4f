"""Finds the changes to template lines that no preview draws."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from fable_gallery.tooling.coverage.outline import Place
from fable_gallery.tooling.coverage.record import RecordedArm, read_record


def changed_lines(old: Any, new: Any, renamed: Mapping[str, str]) -> list[tuple[str, int]]:
    """The file and today's line of each change between two values of `Source.templates`.

    Args:
        old: The approved record. A baseline of format 1 has None.
        new: Today's record.
        renamed: The new name of each class that was renamed.
    """
    if old is None or new is None or (old == new and not renamed):
        return []
    arms = list(read_record(old, renamed))
    before, after = _by_guard(arms), _by_guard(read_record(new, {}))
    changed: set[Place] = set()
    for guard, today in after.items():
        if guard in before:
            changed.update(_edits(before[guard], today))
        else:
            changed.update(at for arm in today if not arm.is_drawn for at in _places(arm))
    # An arm whose condition changed comes back under another guard, and a deleted arm does not.
    if len(before.keys() - after.keys()) > len(after.keys() - before.keys()):
        changed.update(_deletions(arms, after))
    return sorted(changed)


def changed_conditions(old: Any, new: Any) -> list[tuple[str, int]]:
    """The place of the first drawn branch whose condition was replaced by another."""
    if old is None or new is None or old == new:
        return []
    before, after = (_by_guard(read_record(record, {})) for record in (old, new))
    come = [arms[0] for guard, arms in after.items() if guard not in before]
    is_replaced = len(come) == len(before.keys() - after.keys())
    return [arm.place for arm in come if is_replaced and arm.is_drawn][:1]


def _by_guard(arms: Iterable[RecordedArm]) -> dict[str, list[RecordedArm]]:
    grouped: dict[str, list[RecordedArm]] = {}
    for arm in arms:
        grouped.setdefault(arm.guard, []).append(arm)
    return grouped


def _places(arm: RecordedArm) -> list[Place]:
    return arm.places or [arm.place]


def _edits(before: list[RecordedArm], after: list[RecordedArm]) -> Iterator[Place]:
    """The changes among arms that have the same guard."""
    old, new = ([arm for arm in arms if not arm.is_drawn] for arms in (before, after))
    if not old or not new:
        return  # A sample now draws these arms, or the sample that drew them has changed.
    for arm in list(new):
        if same := next((other for other in old if other.tokens == arm.tokens), None):
            old.remove(same)
            new.remove(arm)
    was, now = ([token for arm in arms for token in arm.tokens] for arms in (old, new))
    places = [place for arm in new for place in arm.places] or [(new or after)[0].place]
    for change, _, _, start, end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if change != "equal":
            yield from places[start:end] or [places[min(start, len(places) - 1)]]


def _deletions(arms: list[RecordedArm], after: dict[str, list[RecordedArm]]) -> Iterator[Place]:
    """Where each deleted arm would be today, going by the last arm above it that is still there."""
    shifts: dict[str, int] = {}
    for arm in arms:
        file, line = arm.place
        if arm.guard not in after:
            if not arm.is_drawn:
                yield file, max(line + shifts.get(file, 0), 1)
        elif kept := [other.place[1] for other in after[arm.guard] if other.place[0] == file]:
            shifts[file] = min((other - line for other in kept), key=abs)
