"""The places in a payload, each with the piece of the JSON Schema that describes it."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from fable_gallery.folder.documents import Location
from fable_gallery.tooling.edge_cases.edits import ABSENT
from fable_gallery.tooling.json_schema import SchemaNode

_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class Slot(NamedTuple):
    path: Location
    value: Any
    declared: SchemaNode
    """The schema of this place, with its description and its default."""
    node: SchemaNode
    """The member of `declared` that the value is."""
    is_optional: bool
    is_text: bool
    """Whether the value is free text, with no format and no fixed values."""
    is_number: bool
    is_list: bool
    is_mapping: bool
    """Whether the value is an object whose keys are data, not fields."""


@lru_cache(maxsize=4096)
def field_of(path: Location) -> str:
    """A path's name, which the items of a list share: `input.rows[].label`."""
    return "".join("[]" if isinstance(s, int) else f".{s}" for s in path).removeprefix(".")


def slots_of(value: Any, schema: SchemaNode, path: Location, optional: bool = False) -> list[Slot]:
    """A value's slots, outer before inner. An optional field that is left out has a slot too."""
    members = schema.members
    node = members[0] if len(members) == 1 else max(members, key=lambda m: _fit(m, value))
    is_text = isinstance(value, str) and not node.fixed and "format" not in node.keywords
    is_decimal = isinstance(value, str) and _DECIMAL.fullmatch(value) is not None
    is_number = is_decimal or (type(value) in (int, float) and not node.fixed)
    is_list = isinstance(value, list) and "prefixItems" not in node.keywords
    is_mapping = isinstance(value, dict) and not node.is_record
    slots = [Slot(path, value, schema, node, optional, is_text, is_number, is_list, is_mapping)]
    if isinstance(value, list):
        first, rest = node.children("prefixItems"), node.child("items")
        for at, item in enumerate(value):
            slots += slots_of(item, first[at] if at < len(first) else rest, (*path, at))
    elif isinstance(value, dict):
        for key, field in node.fields.items():
            slots += slots_of(value.get(key, ABSENT), field, (*path, key), key not in node.required)
        for key in (key for key in value if key not in node.fields):
            slots += slots_of(value[key], node.child("additionalProperties"), (*path, key))
    return slots


def _fit(member: SchemaNode, value: Any) -> tuple[int, ...]:
    """A rank that is highest for the member of a union that the value is meant as."""
    if value is ABSENT:
        return (member.type != "null",)
    has_type = member.takes_type_of(value)
    if not isinstance(value, dict) or not has_type:
        return (has_type and (not member.fixed or value in member.fixed), bool(member.fixed))
    shared = {key: field.fixed for key, field in member.fields.items() if key in value}
    is_tagged = all(not tags or value[key] in tags for key, tags in shared.items())
    return (True, is_tagged, value.keys() >= set(member.required), len(shared))


def without_key_names(slots: list[Slot]) -> list[Slot]:
    """The slots but for text that names a key, as a column does: changing it would hide data."""
    keys = {key for slot in slots if slot.is_mapping for key in slot.value}
    return [slot for slot in slots if not (isinstance(slot.value, str) and slot.value in keys)]
