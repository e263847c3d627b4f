"""The kinds of edge case. Each gives the edits that it makes at one slot."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from fable_gallery.edges.slots import ABSENT, Edit, Node, Slot, edited, members_of, slots_of
from fable_gallery.edges.values import example_of, number_for, text_for
from fable_gallery.schema import fixed_values

Seen: TypeAlias = dict[int, Any]
Kind: TypeAlias = Callable[[Slot, Seen], Iterable[Edit]]

MARK = "fgx"
"""A tag or an attribute with this name can only have come from a payload."""
MARKUP = f"\"' {MARK}=1 ></textarea><b {MARK}>Markup</b>"
SCRIPT_ADDRESS = f"javascript:{MARK}"
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SENTENCE = "A model can go on for much longer than the author of a sample does. "
_USUAL_TEXT, _LONGEST_TEXT = 300, 2000
_USUAL_LIST, _LONGEST_LIST = 30, 200


def _is_text(slot: Slot) -> bool:
    return isinstance(slot.value, str) and not fixed_values(slot.node) and "format" not in slot.node


def _is_list(slot: Slot) -> bool:
    return isinstance(slot.value, list) and "prefixItems" not in slot.node


def _text(text: str, slot: Slot, seen: Seen) -> Iterator[Edit]:
    if _is_text(slot):
        # The items of a list are kept apart, since names and ids must often differ.
        numbers = "".join(f" {step + 1}" for step in slot.path if type(step) is int and step)
        yield slot.path, text_for(slot.node, text and text + numbers)


def _longest_text(slot: Slot, seen: Seen) -> Iterator[Edit]:
    length = min(slot.node.get("maxLength", _USUAL_TEXT), _LONGEST_TEXT)
    return _text((_SENTENCE * (length // len(_SENTENCE) + 1))[:length], slot, seen)


def markup(slot: Slot, seen: Seen) -> Iterator[Edit]:
    fits = slot.node.get("maxLength", len(MARKUP)) >= len(MARKUP)
    yield from _text(MARKUP if fits else f"<{MARK}>", slot, seen)
    if slot.is_mapping and slot.value:
        yield (*slot.path, MARKUP), next(iter(slot.value.values()))


def script_address(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if _is_text(slot) or (isinstance(slot.value, str) and slot.node.get("format") == "uri"):
        yield slot.path, text_for(slot.node, SCRIPT_ADDRESS)


def _number(number: float, slot: Slot, seen: Seen) -> Iterator[Edit]:
    if type(slot.value) in (int, float) and not fixed_values(slot.node):
        yield slot.path, number_for(slot.node, number)
    elif isinstance(slot.value, str) and _DECIMAL.fullmatch(slot.value):
        numeric = (member for member in slot.members if member.get("type") == "number")
        yield from ((slot.path, number_for(member, number)) for member in numeric)


def _absent(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if slot.is_optional and slot.value is not ABSENT:
        yield slot.path, ABSENT


def present(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if slot.value is ABSENT or slot.value is None or (_is_list(slot) and not slot.value):
        member = next((m for m in slot.members if m.get("type") != "null"), slot.node)
        yield slot.path, example_of(slot.node if slot.value == [] else member, slot.root, seen)
    elif slot.is_mapping and not slot.value:
        member = members_of(slot.node.get("additionalProperties"), slot.root)[0]
        yield (*slot.path, "key"), example_of(member, slot.root, seen)


def _null(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if slot.value not in (ABSENT, None) and any(m.get("type") == "null" for m in slot.members):
        yield slot.path, None


def _empty_list(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if _is_list(slot):
        yield slot.path, slot.value[: slot.node.get("minItems", 0)]
    elif slot.is_mapping:
        yield slot.path, {}


def short_list(slot: Slot, seen: Seen) -> Iterator[Edit]:
    if _is_list(slot) and len(members_of(slot.node.get("items"), slot.root)) == 1:
        yield slot.path, slot.value[: max(slot.node.get("minItems", 0), 2)]


def _longest_list(slot: Slot, seen: Seen) -> Iterator[Edit]:
    # Of lists within lists only the first grows, so that the sizes add up and do not multiply.
    if not _is_list(slot) or not slot.value or any(type(s) is int and s for s in slot.path):
        return
    length = min(slot.node.get("maxItems", _USUAL_LIST), _LONGEST_LIST)
    yield slot.path, [*slot.value, *further_items(slot, length)]


def further_items(slot: Slot, length: int) -> list[Any]:
    """Copies of a list's last item, to make it this long."""
    items = slot.value
    node = slot.node | {"$defs": slot.root.get("$defs", {})}
    texts = [s for s in slots_of(items[-1:], node, ("list",)) if _is_text(s) and len(s.path) < 4]
    texts = [s for s in texts if "pattern" not in s.node]

    def numbered(number: int) -> Any:  # Keys and ids must often differ.
        edits = ((s.path, text_for(s.node, f"{number} {s.value}")) for s in texts)
        return edited({"list": items[-1:]}, edits)["list"][0]

    return list(map(numbered, range(len(items) + 1, length + 1)))


def member_name(member: Node) -> str:
    return str(member.get("title") or member.get("format") or member.get("type", "any value"))


huge_number: Kind = partial(_number, 987_654_321_098_765)
"""A card may count up to it, so it is drawn within a budget."""

TAKING_AWAY: dict[str, Kind] = {
    "optionals absent": _absent,
    "nulls": _null,
    "empty lists": _empty_list,
    "shortest text": partial(_text, ""),
    "zero": partial(_number, 0),
}
"""One of these edits can hide what another would break, so `check` also makes each alone."""

KINDS: dict[str, Kind] = {
    **TAKING_AWAY,
    "optionals present": present,
    "longest lists": _longest_list,
    "longest text": _longest_text,
    "one long word": partial(_text, "Rindfleischetikettierungsüberwachungsaufgaben" * 2),
    "right to left": partial(_text, "وصل الطلب رقم 42 اليوم"),
    "emoji": partial(_text, "🫖 👩🏽‍🍳 🇳🇱 ✨"),
    "negative numbers": partial(_number, -1234.5),
    "huge numbers": huge_number,
    "markup": markup,
}
