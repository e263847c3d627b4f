"""The kinds of edge case. Each says which slots it changes, and how."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from fable_gallery.folder.documents import Location
from fable_gallery.schema import fixed_values
from fable_gallery.tooling.edge_cases.slots import (
    ABSENT,
    Edit,
    Node,
    Slot,
    edited,
    members_of,
    slots_of,
)
from fable_gallery.tooling.edge_cases.values import example_of, number_for, text_for

Seen: TypeAlias = dict[int, Any]

MARK = "fgx"
"""A tag or an attribute with this name can only have come from a payload."""
MARKUP = f"\"' {MARK}=1 ></textarea><b {MARK}>Markup</b>"
SCRIPT_ADDRESS = f"javascript:{MARK}"
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SENTENCE = "A model can go on for much longer than the author of a sample does. "
_LONG_WORD = "Rindfleischetikettierungsüberwachungsaufgaben" * 2
_USUAL_TEXT, _LONGEST_TEXT = 300, 2000
_USUAL_LIST, _LONGEST_LIST = 30, 200


class Kind(NamedTuple):
    suits: Callable[[Slot], bool]
    edits: Callable[[Slot, Seen], Iterable[Edit]]


def _is_text(slot: Slot) -> bool:
    return isinstance(slot.value, str) and not fixed_values(slot.node) and "format" not in slot.node


def _is_address(slot: Slot) -> bool:
    return _is_text(slot) or (isinstance(slot.value, str) and slot.node.get("format") == "uri")


def _is_number(slot: Slot) -> bool:
    if isinstance(slot.value, str):
        return bool(_DECIMAL.fullmatch(slot.value))
    return type(slot.value) in (int, float) and not fixed_values(slot.node)


def _is_list(slot: Slot) -> bool:
    return isinstance(slot.value, list) and "prefixItems" not in slot.node


def _is_collection(slot: Slot) -> bool:
    return _is_list(slot) or slot.is_mapping


def _is_lacking(slot: Slot) -> bool:
    return slot.value is ABSENT or slot.value is None or (not slot.value and _is_collection(slot))


def _may_go(slot: Slot) -> bool:
    return slot.is_optional and slot.value is not ABSENT


def _may_be_null(slot: Slot) -> bool:
    is_union = len(slot.members) > 1 and slot.value is not ABSENT
    return is_union and any(member.get("type") == "null" for member in slot.members)


def _text(text: str, slot: Slot, seen: Seen) -> list[Edit]:
    return [(slot.path, text_for(slot.node, text and text + _numbering(slot.path)))]


@lru_cache(maxsize=4096)
def _numbering(path: Location) -> str:
    """The items of a list are kept apart, since names and ids must often differ."""
    return "".join(f" {step + 1}" for step in path if type(step) is int and step)


def _longest_text(slot: Slot, seen: Seen) -> list[Edit]:
    length = min(slot.node.get("maxLength", _USUAL_TEXT), _LONGEST_TEXT)
    return _text((_SENTENCE * (length // len(_SENTENCE) + 1))[:length], slot, seen)


def _markup(slot: Slot, seen: Seen) -> list[Edit]:
    if slot.is_mapping:
        return [((*slot.path, MARKUP), value) for value in islice(slot.value.values(), 1)]
    fits = slot.node.get("maxLength", len(MARKUP)) >= len(MARKUP)
    return _text(MARKUP if fits else f"<{MARK}>", slot, seen)


def _script_address(slot: Slot, seen: Seen) -> list[Edit]:
    return [(slot.path, text_for(slot.node, SCRIPT_ADDRESS))]


def _number(number: float, slot: Slot, seen: Seen) -> list[Edit]:
    if not isinstance(slot.value, str):
        return [(slot.path, number_for(slot.node, number))]
    return [(slot.path, number_for(m, number)) for m in slot.members if m.get("type") == "number"]


def _present(slot: Slot, seen: Seen) -> list[Edit]:
    if slot.is_mapping:
        member = members_of(slot.node.get("additionalProperties"), slot.root)[0]
        return [((*slot.path, "key"), example_of(member, slot.root, seen))]
    member = next((m for m in slot.members if m.get("type") != "null"), slot.node)
    return [(slot.path, example_of(slot.node if slot.value == [] else member, slot.root, seen))]


def _emptied(slot: Slot, seen: Seen) -> list[Edit]:
    return [(slot.path, {} if slot.is_mapping else slot.value[: slot.node.get("minItems", 0)])]


def _short_list(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if len(members_of(slot.node.get("items"), slot.root)) == 1:
        yield slot.path, slot.value[: max(slot.node.get("minItems", 0), 2)]


def _longest_list(slot: Slot, seen: Seen) -> Iterator[Edit]:
    # Of lists within lists only the first grows, so that the sizes add up and do not multiply.
    if slot.value and not any(type(step) is int and step for step in slot.path):
        length = min(slot.node.get("maxItems", _USUAL_LIST), _LONGEST_LIST)
        yield slot.path, [*slot.value, *further_items(slot, length)]


def further_items(slot: Slot, length: int) -> list[Any]:
    """Copies of a list's last item, to make it this long."""
    items = slot.value
    node = slot.node | {"$defs": slot.root.get("$defs", {})}
    texts = [s for s in slots_of(items[-1:], node, ("list",)) if _is_text(s) and len(s.path) < 4]
    texts = [s for s in texts if "pattern" not in s.node]

    def numbered(number: int) -> Any:  # Keys and ids must often differ.
        edits = [(s.path, text_for(s.node, f"{number} {s.value}")) for s in texts]
        return edited({"list": items[-1:]}, edits)["list"][0]

    return list(map(numbered, range(len(items) + 1, length + 1)))


def member_name(member: Node) -> str:
    return str(member.get("title") or member.get("format") or member.get("type", "any value"))


present = Kind(_is_lacking, _present)
short_list = Kind(_is_list, _short_list)
markup = Kind(lambda slot: _is_text(slot) or slot.is_mapping, _markup)
script_address = Kind(_is_address, _script_address)
huge_number = Kind(_is_number, partial(_number, 987_654_321_098_765))
"""A card may count up to it, so it is drawn within a budget."""

TAKING_AWAY = {
    "optionals absent": Kind(_may_go, lambda slot, _: [(slot.path, ABSENT)]),
    "nulls": Kind(_may_be_null, lambda slot, _: [(slot.path, None)]),
    "empty lists": Kind(_is_collection, _emptied),
    "shortest text": Kind(_is_text, partial(_text, "")),
    "zero": Kind(_is_number, partial(_number, 0)),
}
"""One of these edits can hide what another would break, so `check` also makes each alone."""

KINDS = {
    **TAKING_AWAY,
    "optionals present": present,
    "longest lists": Kind(_is_list, _longest_list),
    "longest text": Kind(_is_text, _longest_text),
    "one long word": Kind(_is_text, partial(_text, _LONG_WORD)),
    "right to left": Kind(_is_text, partial(_text, "وصل الطلب رقم 42 اليوم")),
    "emoji": Kind(_is_text, partial(_text, "🫖 👩🏽‍🍳 🇳🇱 ✨")),
    "negative numbers": Kind(_is_number, partial(_number, -1234.5)),
    "huge numbers": huge_number,
    "markup": markup,
}
