"""The playground's controls: one for each place in a payload, as its schema describes it."""

from __future__ import annotations

import json
from typing import Any

from fable_gallery.schema import fixed_values
from fable_gallery.tooling.edge_cases.kinds import Seen, further_items, member_name
from fable_gallery.tooling.edge_cases.slots import ABSENT, Node, Slot, members_of
from fable_gallery.tooling.edge_cases.values import example_of

_LONGEST_LINE = 60


def control_for(slot: Slot, seen: Seen) -> dict[str, Any]:
    members = [member for member in slot.members if member.get("type") != "null"] or slot.members
    node = slot.node if slot.node in members else members[0]
    value = None if slot.value is ABSENT else slot.value
    default = slot.field.get("default")
    control = {
        "path": slot.path,
        "isOptional": slot.is_optional,
        "about": slot.field.get("description", ""),
        "hint": "" if default is None else _as_text(default),
    }
    if isinstance(value, list | dict) or node.get("type") in ("array", "object"):
        return control | _group(slot, value, node, members, seen)
    return control | {"text": "" if value is None else _as_text(value)} | _field(value, members)


def _field(value: Any, members: list[Node]) -> dict[str, Any]:
    kinds = {member.get("type") for member in members}
    if kinds == {"boolean"} or all(map(fixed_values, members)):
        values = [value for member in members for value in fixed_values(member)] or [True, False]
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


def _group(slot: Slot, value: Any, node: Node, members: list[Node], seen: Seen) -> dict[str, Any]:
    """With what its buttons would put here: a first value, one more item, or another member."""
    group: dict[str, Any] = {"kind": "group", "hint": "" if value is None else member_name(node)}
    if value is None:
        group["first"] = example_of(node, slot.root, seen)
    elif isinstance(value, list) and len(value) < node.get("maxItems", len(value) + 1):
        item = example_of(members_of(node.get("items"), slot.root)[0], slot.root, seen)
        group["added"] = [len(value), *(further_items(slot, len(value) + 1) if value else [item])]
    others = (member for member in members if member is not node)
    group["others"] = [[member_name(m), _as_member(value, m, slot.root)] for m in others]
    return group


def _as_member(value: Any, member: Node, root: Node) -> Any:
    """It keeps the fields that both have, but for the one that tells them apart."""
    example, fields = example_of(member, root, {}), member.get("properties", {})
    if not (isinstance(value, dict) and isinstance(example, dict)):
        return example
    return example | {k: v for k, v in value.items() if k in fields and not fixed_values(fields[k])}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
