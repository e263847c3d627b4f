"""Says in a few words what a call shows that the samples before it do not."""

from collections.abc import Hashable, Iterator
from typing import Any

from fable_gallery.tooling.coverage.variations import field_noun
from fable_gallery.tooling.edge_cases.edits import ABSENT, Payloads, edited
from fable_gallery.tooling.edge_cases.slots import Slot, field_of
from fable_gallery.tooling.gallery.samples import complete_part
from fable_gallery.tooling.sampling.traits import TYPICAL, Shown, Viewer

_MOST_TRIED = 300
_LONGEST_WORD = 20
_VIEWS = {
    "ready": TYPICAL,
    "empty": "nothing to show",
    "error": "failed",
    "loading": "unanswered",
    "approval": "needs approval",
    "denied": "refused",
    "disabled": "switched off",
}


def phrases(shown: Shown, new: set[Hashable], usual: Payloads | None, viewer: Viewer) -> list[str]:
    """`new` has the traits that only this call has, and `usual` is a sample to compare it with."""
    view = shown.card.view
    if view != "ready" or TYPICAL in new:
        return [_VIEWS.get(view, view)]
    extremes = {slot.path: key.word for key, slot in shown.extremes.items() if key in new}
    found = {path: f"{word} {field_noun(field_of(path))}" for path, word in extremes.items()}
    if usual and (branches := new & shown.branches):
        causes = {slot.path: _phrase(slot) for slot in _causes(shown, branches, usual, viewer)}
        found = {path: found.pop(path, phrase) for path, phrase in causes.items()} | found
    is_answered = viewer.component.kind == "answer" and "output" in shown.written
    return [*["answered"] * is_answered, *found.values()][:2] or [
        TYPICAL if view in new else "another branch"
    ]


def _causes(shown: Shown, wanted: set[Hashable], usual: Payloads, viewer: Viewer) -> Iterator[Slot]:
    """The values without which a branch is lost, found by putting the usual one in their place."""
    slots = viewer.slots(complete_part(shown.written, viewer.component.name, ""))
    leaves_first = sorted(slots[1:], key=lambda slot: isinstance(slot.value, dict | list))
    for slot in leaves_first[:_MOST_TRIED]:
        if wanted and (other := _usual_value(usual, slot)) != slot.value:
            changed = viewer.show(edited(shown.written, [(slot.path, other)]))
            if changed.card.view == "ready" and wanted - changed.branches:
                wanted = wanted & changed.branches
                yield slot


def _usual_value(usual: Payloads, slot: Slot) -> Any:
    value: Any = usual.get(str(slot.path[0]), usual.get("input"))
    try:
        for step in slot.path[1:]:
            value = value[0 if isinstance(step, int) else step]
        return value
    except LookupError, TypeError:
        return ABSENT


def _phrase(slot: Slot) -> str:
    noun, value = field_noun(field_of(slot.path)), slot.value
    if value is ABSENT or value in (None, "", [], {}):
        return f"no {noun}"
    if isinstance(value, bool):
        return noun if value else f"not {noun}"
    if isinstance(value, list):
        return f"{noun} of {len(value)}"
    if isinstance(value, int | float) and value < 0:
        return f"negative {noun}"
    is_word = isinstance(value, str) and value.isidentifier() and len(value) <= _LONGEST_WORD
    return (
        f"{noun} is {value}" if slot.node.fixed or is_word or type(value) is int else f"with {noun}"
    )
