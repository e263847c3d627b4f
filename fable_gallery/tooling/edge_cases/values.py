"""Makes values that fit a piece of a JSON Schema. Validators may still refuse them."""

import math
from functools import lru_cache
from typing import Any

from fable_gallery.tooling.json_schema import ANYTHING, SchemaNode

type Examples = dict[SchemaNode, Any]
"""A value from the samples for each piece of a schema that they fill."""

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


def text_for(node: SchemaNode, text: str) -> str:
    """The text, repeated or cut to a length that is allowed."""
    if len(text) < (shortest := node.get("minLength", 0)):
        text = ((text or "x") * shortest)[:shortest]
    return text[: node.get("maxLength")]


@lru_cache(maxsize=64)  # The rows of a table share their nodes.
def number_for(node: SchemaNode, number: float) -> float:
    """The number, or the nearest that is allowed."""
    is_whole = node.type == "integer"
    step = node.get("multipleOf") or (1 if is_whole else 0.001)
    lowest = max(node.get("minimum", -math.inf), node.get("exclusiveMinimum", -math.inf) + step)
    highest = min(node.get("maximum", math.inf), node.get("exclusiveMaximum", math.inf) - step)
    number = max(min(number, highest), lowest)
    if is_whole or "multipleOf" in node.keywords:
        number = (math.ceil if number == lowest else math.floor)(number / step) * step
    return number


def example_of(node: SchemaNode, examples: Examples, depth: int = 0) -> Any:
    """A value for the node: one of `examples`, or else one with only what is required."""

    def inner(schema: SchemaNode) -> Any:
        members = schema.members
        # Deep in a recursive type, the member with the fewest fields is the one that ends it.
        member = min(members, key=lambda m: len(m.required)) if depth > 1 else members[0]
        return example_of(member, examples, depth + 1)

    for value in (examples.get(node), *node.get("examples", ()), *node.fixed):
        if value is not None:
            return value
    if depth > _DEEPEST:
        return None
    match node.type:
        case "null":
            return None
        case "boolean":
            return True
        case "integer" | "number":
            return number_for(node, 1)
        case "object":
            return {key: inner(node.fields.get(key, ANYTHING)) for key in node.required}
        case "array" if "prefixItems" in node.keywords:
            return list(map(inner, node.children("prefixItems")))
        case "array":
            count = min(node.get("minItems", int(depth < 2)), _MOST_ITEMS)
            return [inner(node.child("items"))] * count if count else []
    return _FORMATS.get(node.get("format", "")) or node.get("default") or text_for(node, "Text")
