"""Makes values that fit a piece of a JSON Schema. The real schema has the last word on them."""

from __future__ import annotations

import math
from typing import Any

from fable_gallery.schema import fixed_values
from fable_gallery.tooling.edge_cases.slots import Node, members_of

_FORMATS = {
    "date": "2027-01-15",
    "date-time": "2027-01-15T09:30:00Z",
    "time": "09:30:00",
    "duration": "PT1H",
    "email": "someone@example.com",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "uuid4": "00000000-0000-4000-8000-000000000000",
}
_MOST_ITEMS = 200
_DEEPEST = 6


def text_for(node: Node, text: str) -> str:
    """The text, repeated or cut to a length that is allowed."""
    shortest = node.get("minLength", 0)
    if len(text) < shortest:
        text = ((text or "x") * shortest)[:shortest]
    return text[: node.get("maxLength")]


def number_for(node: Node, number: float) -> float:
    """The number, or the nearest that is allowed."""
    is_whole = node.get("type") == "integer"
    step = node.get("multipleOf") or (1 if is_whole else 0.001)
    lowest = max(node.get("minimum", -math.inf), node.get("exclusiveMinimum", -math.inf) + step)
    highest = min(node.get("maximum", math.inf), node.get("exclusiveMaximum", math.inf) - step)
    number = max(min(number, highest), lowest)
    if is_whole or "multipleOf" in node:
        number = (math.ceil if number == lowest else math.floor)(number / step) * step
    return number


def example_of(node: Node, root: Node, seen: dict[int, Any], depth: int = 0) -> Any:
    """A value with only what is required. `seen` has those of the samples, by their node's id."""

    def inner(schema: Any) -> Any:
        members = members_of(schema, root)
        # Deep in a recursive type, the member with the fewest fields is the one that ends it.
        member = min(members, key=lambda m: len(m.get("required", ()))) if depth > 1 else members[0]
        return example_of(member, root, seen, depth + 1)

    for value in (seen.get(id(node)), *node.get("examples", ()), *fixed_values(node)):
        if value is not None:
            return value
    if depth > _DEEPEST:
        return None
    match node.get("type"):
        case "null":
            return None
        case "boolean":
            return True
        case "integer" | "number":
            return number_for(node, 1)
        case "object":
            fields = node.get("properties", {})
            return {key: inner(fields.get(key)) for key in node.get("required", ())}
        case "array" if "prefixItems" in node:
            return list(map(inner, node["prefixItems"]))
        case "array":
            count = min(node.get("minItems", int(depth < 2)), _MOST_ITEMS)
            return [inner(node.get("items"))] * count if count else []
    return _FORMATS.get(node.get("format", "")) or node.get("default") or text_for(node, "Text")
