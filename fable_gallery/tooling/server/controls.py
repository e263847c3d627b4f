"""The playground's controls: one for each place in a payload, as its schema describes it.

A value that a control can set is sent as JSON text, since JavaScript would round a long number,
drop the `.0` of another and sort an object's numeric keys.
"""

import json
from typing import Any

from fable_gallery.folder.documents import Location
from fable_gallery.tooling.edge_cases.edits import ABSENT
from fable_gallery.tooling.edge_cases.kinds import further_items
from fable_gallery.tooling.edge_cases.slots import Slot
from fable_gallery.tooling.edge_cases.values import Examples, example_of
from fable_gallery.tooling.json_schema import SchemaNode

type Control = dict[str, Any]
"""Its `form` decides what its row is made of. The other keys may change under a caret."""
_GROUPS = ("array", "object")


def controls_for(slots: list[Slot], examples: Examples) -> dict[Location, Control]:
    collections = {slot.path for slot in slots if slot.is_list or slot.is_mapping}
    return {slot.path: _control(slot, examples, slot.path[:-1] in collections) for slot in slots}


def _control(slot: Slot, examples: Examples, is_item: bool) -> Control:
    members = slot.declared.non_null or slot.declared.members
    node = slot.node if slot.node in members else members[0]
    value = None if slot.value is ABSENT else slot.value
    default = slot.declared.get("default")
    form = {
        "isOptional": slot.is_optional,
        "isRemovable": is_item,
        "about": slot.declared.get("description", ""),
        "hint": "" if default is None else _as_text(default),
    }
    control: Control = {"path": slot.path, "form": form}
    if len(members) > 1 and any(member.type in _GROUPS for member in members):
        form["members"] = [member.name for member in members]
        control["member"] = None if value is None else members.index(node)
        control["asMembers"] = [_as_json(_as_member(value, member)) for member in members]
    if not (isinstance(value, list | dict) or node.type in _GROUPS):
        form |= _field(members)
        return control | {"text": "" if value is None else _as_text(value), "json": _as_json(value)}
    form |= {"kind": "group", "isRemovable": is_item or (slot.is_optional and value is not None)}
    if value is None:
        form["adding"] = "Add"
        control["added"] = [slot.path, _as_json(example_of(node, examples))]
    elif isinstance(value, list) and len(value) < node.get("maxItems", len(value) + 1):
        first = example_of(node.child("items").members[0], examples)
        (item,) = further_items(slot, len(value) + 1) if value else [first]
        form["adding"] = "Add an item"
        control["added"] = [(*slot.path, len(value)), _as_json(item)]
    return control


def _field(members: list[SchemaNode]) -> dict[str, Any]:
    kinds = {member.type for member in members}
    if kinds == {"boolean"} or all(member.fixed for member in members):
        values = [value for member in members for value in member.fixed] or [True, False]
        return {"kind": "choice", "choices": [[_as_text(each), _as_json(each)] for each in values]}
    if kinds <= {"integer", "number"}:
        node = members[0]
        step = node.get("multipleOf", 1 if kinds == {"integer"} else "any")
        limits = {"min": node.get("minimum"), "max": node.get("maximum"), "step": step}
        return {"kind": "number", "limits": {k: v for k, v in limits.items() if v is not None}}
    return {"kind": "text" if kinds == {"string"} else "any"}


def _as_member(value: Any, member: SchemaNode) -> Any:
    """The value as another member of its union. Shared fields stay, but for the tag."""
    example, fields = example_of(member, {}), member.fields
    if not (isinstance(value, dict) and isinstance(example, dict)):
        return example
    return example | {k: v for k, v in value.items() if k in fields and not fields[k].fixed}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else _as_json(value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
