"""What else a slot could hold: enum values, truth values and the members of a union."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from fable_gallery.folder.documents import Location
from fable_gallery.schema import fixed_values
from fable_gallery.tooling.edge_cases.kinds import Seen, member_name
from fable_gallery.tooling.edge_cases.slots import ABSENT, Slot, field_of
from fable_gallery.tooling.edge_cases.values import example_of


class Choice(NamedTuple):
    path: Location
    value: Any
    label: str
    is_class: bool = False
    """A member of a union that is a class, and so brings fields of its own."""

    @property
    def name(self) -> str:
        return f"{field_of(self.path).removeprefix('input.')} is {self.label}"


def choices_in(slots: list[Slot], seen: Seen) -> list[Choice]:
    # The items of a list are alike, unless they are different members of a union.
    places = {(field_of(slot.path), id(slot.node)): slot for slot in reversed(slots)}
    choices = (choice for slot in reversed(places.values()) for choice in _choices(slot, seen))
    # Truth values come last, so that they are the ones left off a page that is full.
    return sorted(choices, key=lambda choice: isinstance(choice.value, bool))


def _choices(slot: Slot, seen: Seen) -> Iterator[Choice]:
    members = [member for member in slot.members if member.get("type") != "null"]
    for member in members:
        fixed = [True, False] if member.get("type") == "boolean" else fixed_values(member)
        for value in fixed:
            if value != (member.get("default", ABSENT) if slot.value is ABSENT else slot.value):
                label = value if isinstance(value, str) else json.dumps(value)
                yield Choice(slot.path, value, label)
        if not fixed and len(members) > 1 and (member is not slot.node or slot.value is ABSENT):
            example = example_of(member, slot.root, seen)
            yield Choice(slot.path, example, member_name(member), is_class="title" in member)
