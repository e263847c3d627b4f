"""Turns a JSON Schema into tables that people can read: one for each named type."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from markupsafe import Markup, escape

from fable_gallery.tooling.json_schema import ANYTHING, NOTHING, SchemaNode
from fable_gallery.tooling.phrases import counted
from fable_gallery.tooling.site.prose import description

_LONGEST_INLINE_UNION = 4
_LONGEST_INLINE_ENUM = 8
_NESTING = {"properties", "patternProperties", "items", "prefixItems", "anyOf", "oneOf", "allOf"}
_RULES = {
    "minimum": "≥",
    "exclusiveMinimum": ">",
    "maximum": "≤",
    "exclusiveMaximum": "<",
    "multipleOf": "multiple of",
    "format": "format:",
    "pattern": "matches",
}
_json = json.JSONEncoder(ensure_ascii=False).encode
_SIZES = (
    ("minLength", "maxLength", "character"),
    ("minItems", "maxItems", "item"),
    ("minProperties", "maxProperties", "key"),
)
_UNLIMITED = {"type", "title", "description", "default", "enum", "const"}
_INNER = {"propertyNames": "keys", "items": "each", "additionalProperties": "each"}


class Row(NamedTuple):
    name: str
    type: Markup
    is_required: bool
    is_deprecated: bool
    default: str | None
    limits: list[str]
    examples: list[str]
    description: Markup


class Variant(NamedTuple):
    tags: list[str]
    type: Markup
    description: Markup


class TypeTable(NamedTuple):
    """An object with rows, a union with variants, or any other type with its summary alone."""

    anchor: str
    title: str
    description: Markup
    limits: list[str]
    summary: Markup = Markup()
    rows: Sequence[Row] = ()
    tag_key: str | None = None
    variants: Sequence[Variant] = ()


class Reference:
    """The sections of one schema: the root first, then each type in the order it is met."""

    def __init__(self, role: str, schema: dict[str, Any]) -> None:
        self._role, root = role, SchemaNode(schema).target
        self._headings: dict[SchemaNode, tuple[str, str]] = {}
        self._link(root, root.get("title", role.capitalize()))
        self.sections: list[TypeTable] = []
        while len(self.sections) < len(self._headings):  # A section may link to further types.
            self.sections += map(self._section, list(self._headings)[len(self.sections) :])

    def _link(self, node: SchemaNode, title: str) -> str:
        """A link to a type's section. The first link gives the section its anchor and title."""
        if node not in self._headings:
            anchor = "-".join([self._role, *re.findall(r"\w+", title.lower())])
            if any(anchor == taken for taken, _ in self._headings.values()):
                anchor += f"-{len(self._headings)}"
            self._headings[node] = anchor, title
        anchor, title = self._headings[node]
        return f'<a href="#{anchor}">{escape(title)}</a>'

    def _section(self, node: SchemaNode) -> TypeTable:
        anchor, title = self._headings[node]
        head = anchor, title, description(node.get("description", "")), list(_limits(node))
        if node.is_record:
            rows = [self._row(key, f, key in node.required) for key, f in node.fields.items()]
            return TypeTable(*head, Markup("" if rows else "an object with no fields"), rows)
        tag_key = node.get("discriminator", {}).get("propertyName")
        if variants := [self._variant(variant, tag_key, title) for variant in node.variants]:
            return TypeTable(*head, tag_key=tag_key, variants=variants)
        return TypeTable(*head, Markup(self._plain_type(node, title)))

    def _row(self, name: str, field: SchemaNode, is_required: bool) -> Row:
        return Row(
            name,
            Markup(self._type(field, name)),
            is_required,
            bool(field.get("deprecated")),
            _json(field.get("default")) if "default" in field.keywords else None,
            list(dict.fromkeys(_limits(field))),
            list(map(_json, field.get("examples", ()))),
            description(field.get("description") or field.target.get("description", "")),
        )

    def _variant(self, variant: SchemaNode, tag_key: str, owner: str) -> Variant:
        tags = variant.target.fields.get(tag_key, ANYTHING).target.fixed
        about = description(variant.target.get("description", "").partition("\n\n")[0])
        return Variant(list(map(_json, tags)), Markup(self._type(variant, owner)), about)

    def _type(self, given: SchemaNode, name: str) -> str:
        """A type as a short phrase of HTML. A longer type gets a section, and is a link to it."""
        node = given.target
        variants = node.variants
        is_named = node is not given and _is_nested(node)
        is_long = len(variants) > _LONGEST_INLINE_UNION and any(map(_is_nested, variants))
        is_long = is_long or len(node.fixed) > _LONGEST_INLINE_ENUM
        if is_named or is_long or node.is_record or "discriminator" in node.keywords:
            title = node.get("title") or unquote(given.get("$ref", name)).rpartition("/")[2]
            choices = len(variants or node.fixed)
            return self._link(node, title) + (f" (one of {choices})" if choices else "")
        if variants:
            return " or ".join(dict.fromkeys(self._type(variant, name) for variant in variants))
        return self._plain_type(node, name)

    def _plain_type(self, node: SchemaNode, name: str) -> str:
        def inner(child: SchemaNode) -> str:
            text = self._type(child, name)
            is_choice = " or " in text and (child.target.variants or child.target.fixed)
            return f"({text})" if is_choice else text

        if node.fixed:
            return " or ".join(f"<code>{escape(_json(value))}</code>" for value in node.fixed)
        if "allOf" in node.keywords:
            return " and ".join(map(inner, node.children("allOf")))
        if "prefixItems" in node.keywords:
            return f"[{', '.join(map(inner, node.children('prefixItems')))}]"
        if node.type == "array":
            return f"list of {inner(node.child('items'))}"
        if node.type == "object":
            held = [*node.children("patternProperties"), node.child("additionalProperties")][0]
            if held not in (ANYTHING, NOTHING):
                keys = node.child("propertyNames")
                by = f" by {inner(keys)}" if keys.target.fixed else ""
                return f"map of {inner(held)}{by}"
        return str(escape(node.type or "any"))


def _limits(given: SchemaNode) -> Iterator[str]:
    if given.keywords.keys() <= _UNLIMITED:
        return
    # A type that has a section states its own limits there.
    node = given if _is_nested(given.target) else given.target
    schema = node.keywords | given.keywords
    for fewest, most, noun in _SIZES:
        if schema.get(fewest) or most in schema:
            yield _size(schema.get(fewest), schema.get(most), noun)
    yield from (f"{words} {schema[key]}" for key, words in _RULES.items() if key in schema)
    if schema.get("uniqueItems"):
        yield "no repeats"
    if schema.get("additionalProperties") is False:
        yield "no other keys"
    yield from (f"keys match {pattern}" for pattern in schema.get("patternProperties", ()))
    for variant in node.variants:
        yield from _limits(variant)
    for key in filter(schema.get, _INNER):
        yield from (f"{_INNER[key]}: {limit}" for limit in _limits(node.child(key)))


def _is_nested(node: SchemaNode) -> bool:
    has_values = isinstance(node.get("additionalProperties"), dict)
    return has_values or "$ref" in node.keywords or not _NESTING.isdisjoint(node.keywords)


def _size(fewest: Any, most: int | None, noun: str) -> str:
    if most is None:
        return f"at least {counted(fewest, noun)}"
    if fewest == most:
        return f"exactly {counted(most, noun)}"
    return f"{fewest} to {counted(most, noun)}" if fewest else f"at most {counted(most, noun)}"
