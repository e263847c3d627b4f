"""The playground's controls: one for each place in a payload, as its schema describes it."""

from __future__ import annotations

import json
from typing import Any

from fable_gallery.edges.kinds import choices
from fable_gallery.edges.slots import ABSENT, Slot, members_of
from fable_gallery.edges.values import example_of
from fable_gallery.schema import fixed_values

_KINDS: dict[type, str] = {bool: "boolean", int: "integer", float: "number", str: "string"}
_KINDS |= {list: "array", dict: "object"}
_LONGEST_LINE = 60


def control_for(slot: Slot, seen: dict[int, Any]) -> dict[str, Any]:
    members = [member for member in slot.members if member.get("type") != "null"] or slot.members
    node = slot.node if slot.node in members else members[0]
    value = None if slot.value is ABSENT else slot.value
    kind = node.get("type") or _KINDS.get(type(value), "string")
    control = {
        "path": slot.path,
        "kind": kind,
        "value": value,
        "isOptional": slot.is_optional,
        "about": slot.field.get("description", ""),
        "hint": _as_text(default) if (default := slot.field.get("default")) is not None else "",
    }
    if kind == "boolean" or all(map(fixed_values, members)):
        values = [value for member in members for value in fixed_values(member)] or [True, False]
        return control | {"kind": "choice", "choices": [[_as_text(v), v] for v in values]}
    if kind in ("integer", "number"):
        step = node.get("multipleOf", 1 if kind == "integer" else "any")
        limits = {"min": node.get("minimum"), "max": node.get("maximum"), "step": step}
        return control | {
            "kind": "number",
            "limits": {k: v for k, v in limits.items() if v is not None},
        }
    if kind not in ("array", "object"):
        is_long = isinstance(value, str) and ("\n" in value or len(value) > _LONGEST_LINE)
        return control | {"kind": "lines" if is_long else "text"}
    # What its buttons would put here: a first value, one more item, or another member of a union.
    offers: list[tuple[str, Any]] = []
    if value is None:
        offers.append(("Add", example_of(node, slot.root, seen)))
    elif isinstance(value, list) and len(value) < node.get("maxItems", len(value) + 1):
        item = members_of(node.get("items"), slot.root)[0]
        added = value[-1] if value else example_of(item, slot.root, seen)
        control["item"] = None if "prefixItems" in node else [added]
    others = list(choices(slot, seen)) if len(members) > 1 else []
    title = node.get("title", "") if others and value is not None else ""
    return control | {
        "kind": "group",
        "value": None,
        "offers": offers,
        "others": others,
        "hint": title,
    }


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
