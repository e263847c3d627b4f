"""The playground's controls: one for each place in a payload, as its schema describes it."""

import json
from typing import Any

from fable_gallery.tooling.edge_cases.edits import ABSENT
from fable_gallery.tooling.edge_cases.kinds import further_items
from fable_gallery.tooling.edge_cases.slots import Slot
from fable_gallery.tooling.edge_cases.values import Examples, example_of
from fable_gallery.tooling.json_schema import SchemaNode

_LONGEST_LINE = 60


def control_for(slot: Slot, examples: Examples) -> dict[str, Any]:
    members = slot.declared.non_null or slot.declared.members
    node = slot.node if slot.node in members else members[0]
    value = None if slot.value is ABSENT else slot.value
    default = slot.declared.get("default")
    control = {
        "path": slot.path,
        "isOptional": slot.is_optional,
        "about": slot.declared.get("description", ""),
        "hint": "" if default is None else _as_text(default),
    }
    if isinstance(value, list | dict) or node.type in ("array", "object"):
        return control | _group(slot, value, node, examples)
    return control | {"text": "" if value is None else _as_text(value)} | _field(value, members)


def _field(value: Any, members: list[SchemaNode]) -> dict[str, Any]:
    kinds = {member.type for member in members}
    if kinds == {"boolean"} or all(member.fixed for member in members):
        values = [value for member in members for value in member.fixed] or [True, False]
        return {"kind": "choice", "choices": [[_as_text(each), each] for each in values]}
    if kinds <= {"integer", "number"}:
        node = members[0]
        step = node.get("multipleOf", 1 if kinds == {"integer"} else "any")
        limits = {"min": node.get("minimum"), "max": node.get("maximum"), "step": step}
        return {"kind": "number", "limits": {k: v for k, v in limits.items() if v is not None}}
    if kinds != {"string"}:
        return {"kind": "any"}
    is_long = isinstance(value, str) and ("\n" in value or len(value) > _LONGEST_LINE)
    return {"kind": "text", "isLong": is_long}


def _group(slot: Slot, value: Any, node: SchemaNode, examples: Examples) -> dict[str, Any]:
    """A list or an object, with what its buttons add: a first value, an item or another member."""
    group: dict[str, Any] = {"kind": "group", "hint": "" if value is None else node.name}
    if value is None:
        group["first"] = example_of(node, examples)
    elif isinstance(value, list) and len(value) < node.get("maxItems", len(value) + 1):
        item = example_of(node.child("items").members[0], examples)
        group["added"] = [len(value), *(further_items(slot, len(value) + 1) if value else [item])]
    others = [[m.name, _as_member(value, m)] for m in slot.declared.non_null if m is not node]
    return group | {"others": others}


def _as_member(value: Any, member: SchemaNode) -> Any:
    """The value as another member of its union. Shared fields stay, but for the tag."""
    example, fields = example_of(member, {}), member.fields
    if not (isinstance(value, dict) and isinstance(example, dict)):
        return example
    return example | {k: v for k, v in value.items() if k in fields and not fields[k].fixed}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
