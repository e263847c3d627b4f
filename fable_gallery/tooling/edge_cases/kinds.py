"""The kinds of edge case. Each kind says which slots it changes, and how."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from fable_gallery.folder.documents import Location
from fable_gallery.tooling.edge_cases.edits import ABSENT, Edit, edited
from fable_gallery.tooling.edge_cases.leaks import MARK, MARKUP, SCRIPT_ADDRESS
from fable_gallery.tooling.edge_cases.slots import Slot, field_of, slots_of
from fable_gallery.tooling.edge_cases.values import Examples, example_of, number_for, text_for

_SENTENCE = "A model can go on for much longer than the author of a sample does. "
_LONG_WORD = "Rindfleischetikettierungsüberwachungsaufgaben" * 2
_USUAL_TEXT, _LONGEST_TEXT = 300, 2000
_USUAL_LIST, _LONGEST_LIST = 30, 200


class Kind(NamedTuple):
    suits: Callable[[Slot], bool]
    edits: Callable[[Slot, Examples], Iterable[Edit]]


def _is_unfilled(slot: Slot) -> bool:
    return not slot.value if slot.is_list or slot.is_mapping else slot.value in (ABSENT, None)


def _is_address(slot: Slot) -> bool:
    return slot.is_text or (isinstance(slot.value, str) and slot.node.get("format") == "uri")


def _set_null(slot: Slot, examples: Examples) -> Iterator[Edit]:
    if len(slot.declared.non_null) < len(slot.declared.members) and slot.value is not ABSENT:
        yield slot.path, None


def _text(text: str, slot: Slot, examples: Examples) -> list[Edit]:
    return [(slot.path, text_for(slot.node, text and text + _numbering(slot.path)))]


@lru_cache(maxsize=4096)
def _numbering(path: Location) -> str:
    """A suffix that keeps the items of a list apart, since names and ids must often differ."""
    return "".join(f" {step + 1}" for step in path if type(step) is int and step)


def _longest_text(slot: Slot, examples: Examples) -> list[Edit]:
    length = min(slot.node.get("maxLength", _USUAL_TEXT), _LONGEST_TEXT)
    return _text((_SENTENCE * (length // len(_SENTENCE) + 1))[:length], slot, examples)


def _markup(slot: Slot, examples: Examples) -> list[Edit]:
    if slot.is_mapping:
        return [((*slot.path, MARKUP), value) for value in islice(slot.value.values(), 1)]
    fits = slot.node.get("maxLength", len(MARKUP)) >= len(MARKUP)
    return _text(MARKUP if fits else f"<{MARK}>", slot, examples)


def _number(number: float, slot: Slot, examples: Examples) -> list[Edit]:
    if not isinstance(slot.value, str):
        return [(slot.path, number_for(slot.node, number))]
    return [(slot.path, number_for(m, number)) for m in slot.declared.members if m.type == "number"]


def _present(slot: Slot, examples: Examples) -> list[Edit]:
    if slot.is_mapping:
        member = slot.node.child("additionalProperties").members[0]
        return [((*slot.path, "key"), example_of(member, examples))]
    member = next(iter(slot.declared.non_null), slot.node)
    return [(slot.path, example_of(slot.node if slot.value == [] else member, examples))]


def _emptied(slot: Slot, examples: Examples) -> list[Edit]:
    return [(slot.path, {} if slot.is_mapping else slot.value[: slot.node.get("minItems", 0)])]


def _short_list(slot: Slot, examples: Examples) -> Iterator[Edit]:
    if len(slot.node.child("items").members) == 1:
        yield slot.path, slot.value[: max(slot.node.get("minItems", 0), 2)]


def _longest_list(slot: Slot, examples: Examples) -> Iterator[Edit]:
    # Of lists within lists only the first grows, so that the sizes add up and do not multiply.
    if slot.value and not any(type(step) is int and step for step in slot.path):
        length = min(slot.node.get("maxItems", _USUAL_LIST), _LONGEST_LIST)
        yield slot.path, [*slot.value, *further_items(slot, length)]


def further_items(slot: Slot, length: int) -> list[Any]:
    """The copies of a list's last item that make the list this long."""
    last, numbers = slot.value[-1], range(len(slot.value) + 1, length + 1)
    inner = slots_of(last, slot.node.child("items"), ())
    texts = [s for s in inner if s.is_text and len(s.path) < 2 and not s.node.get("pattern")]
    # Keys and ids must often differ, so the texts of each copy start with its number.
    edits = [((n, *s.path), text_for(s.node, f"{n} {s.value}")) for n in numbers for s in texts]
    return list(edited(dict.fromkeys(numbers, last), edits).values())


_is_text, _is_number, _is_list = map(attrgetter, ("is_text", "is_number", "is_list"))
present = Kind(_is_unfilled, _present)
short_list = Kind(_is_list, _short_list)
markup = Kind(lambda slot: slot.is_text or slot.is_mapping, _markup)
script_address = Kind(_is_address, lambda s, _: [(s.path, text_for(s.node, SCRIPT_ADDRESS))])

REMOVALS = {
    "optionals absent": Kind(attrgetter("is_optional"), lambda slot, _: [(slot.path, ABSENT)]),
    "nulls": Kind(lambda slot: len(slot.declared.members) > 1, _set_null),
    "empty lists": Kind(lambda slot: slot.is_list or slot.is_mapping, _emptied),
    "shortest text": Kind(_is_text, partial(_text, "")),
    "zero": Kind(_is_number, partial(_number, 0)),
}
"""One of these edits can hide what another would break, so `check` also makes each alone."""

KINDS = {
    **REMOVALS,
    "optionals present": present,
    "longest lists": Kind(_is_list, _longest_list),
    "longest text": Kind(_is_text, _longest_text),
    "one long word": Kind(_is_text, partial(_text, _LONG_WORD)),
    "right to left": Kind(_is_text, partial(_text, "وصل الطلب رقم 42 اليوم")),
    "emoji": Kind(_is_text, partial(_text, "🫖 👩🏽‍🍳 🇳🇱 ✨")),
    "negative numbers": Kind(_is_number, partial(_number, -1234.5)),
    "huge numbers": Kind(_is_number, partial(_number, 987_654_321_098_765)),
    "markup": markup,
}


class Choice(NamedTuple):
    """Something else that a slot could hold: an enum value, a truth value or a union's member."""

    path: Location
    value: Any
    label: str
    is_class: bool = False
    """Whether the member is a class, and so brings fields of its own."""

    @property
    def name(self) -> str:
        return f"{field_of(self.path).removeprefix('input.')} is {self.label}"


def choices_in(slots: list[Slot], examples: Examples) -> list[Choice]:
    # The items of a list are alike, unless they are different members of a union.
    places = {(field_of(slot.path), slot.node): slot for slot in reversed(slots)}
    choices = (choice for slot in reversed(places.values()) for choice in _choices(slot, examples))
    # Truth values come last, so that they are the ones left off a page that is full.
    return sorted(choices, key=lambda choice: isinstance(choice.value, bool))


def _choices(slot: Slot, examples: Examples) -> Iterator[Choice]:
    members = slot.declared.non_null
    for member in members:
        fixed = [True, False] if member.type == "boolean" else member.fixed
        for value in fixed:
            if value != (member.get("default", ABSENT) if slot.value is ABSENT else slot.value):
                label = value if isinstance(value, str) else json.dumps(value)
                yield Choice(slot.path, value, label)
        if not fixed and len(members) > 1 and (member is not slot.node or slot.value is ABSENT):
            example = example_of(member, examples)
            yield Choice(slot.path, example, member.name, "title" in member.keywords)
