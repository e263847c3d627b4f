"""Makes up a first sample that fills a whole card: every field, and a few rows."""

from typing import Any

from fable_gallery.render.arguments import field_title
from fable_gallery.tooling.edge_cases.values import example_of, number_for, text_for
from fable_gallery.tooling.json_schema import SchemaNode

_ROWS = 3
_DEEPEST = 4
_WHOLE_NUMBERS = (3, 12, 7)
_NUMBERS = (24.75, 129.95, 8.25)
_ORDINALS = ("First", "Second", "Third")
_UNKNOWN = {"name": "Example", "count": 3}
# A field's last word says what it holds. Each text takes the number of its row.
_TEXTS = {
    ("id", "number", "code", "sku", "ref", "reference"): "A-100{}",
    ("email",): "person{}@example.com",
    ("url", "link"): "https://example.com/{}",
    ("currency",): "EUR",
    ("date", "day"): "2027-01-1{}",
    ("status",): "open",
    ("description", "summary", "body", "text", "content", "message"): (
        "This text is made up, and stands where a real call's text will be."
    ),
}


def placeholder_of(
    schema: SchemaNode, name: str = "", row: int | None = None, within: tuple[SchemaNode, ...] = ()
) -> Any:
    """A value for the schema. A pattern or a validator may still refuse it."""
    node, at = (schema.non_null or schema.members)[0], row or 0
    if given := schema.get("examples") or node.get("examples") or node.fixed:
        return given[at % len(given)]
    if row is None and schema.get("default") not in (None, "", [], {}):
        return schema.get("default")
    if node in within or len(within) > _DEEPEST:
        may_be_null = len(schema.non_null) < len(schema.members)
        return None if may_be_null else example_of(node, {}, depth=2)
    within = (*within, node)
    pieces = (*node.children("allOf"), node)
    if fields := {key: field for each in pieces for key, field in each.target.fields.items()}:
        return {key: placeholder_of(field, key, row, within) for key, field in fields.items()}
    match node.type:
        case "array" if "prefixItems" not in node.keywords:
            items = node.child("items")
            count = 0 if items.members[0] in within else _ROWS
            count = min(max(count, node.get("minItems", 0)), node.get("maxItems", 200), 200)
            noun = name.removesuffix("s") or "item"
            return [placeholder_of(items, noun, n % _ROWS, within) for n in range(count)]
        case "object" if (values := node.child("additionalProperties")).members[0].type:
            return {key: placeholder_of(values, name, n, within) for n, key in enumerate(_ORDINALS)}
        case "object" | None if not name or row is not None or node.type:
            return _UNKNOWN | {"count": _WHOLE_NUMBERS[at]}
        case "integer" | "number":
            return number_for(node, (_WHOLE_NUMBERS if node.type == "integer" else _NUMBERS)[at])
        case "boolean":
            return at != 1
        case "string" | None if "format" not in node.keywords:
            return text_for(node, _text(name or "text", row))
    return example_of(node, {})


def _text(name: str, row: int | None) -> str:
    words = field_title(name, {}).lower()
    last = words.rpartition(" ")[2]
    known = next((text for endings, text in _TEXTS.items() if last in endings), None)
    if known and not (row is not None and last == "description"):
        return known.format((row or 0) + 1)
    return f"{'Example' if row is None else _ORDINALS[row]} {words}"
