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
_PLAIN_NAMES = {"array": "list", "object": "map"}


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
    limits: list[str]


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
        about = description(node.get("description", ""))
        head = anchor, title, about, list(_own_limits(node.keywords))
        if node.is_record:
            rows = [self._row(key, f, key in node.required) for key, f in node.fields.items()]
            return TypeTable(*head, Markup("" if rows else "an object with no fields"), rows)
        tag_key = node.get("discriminator", {}).get("propertyName")
        if variants := [self._variant(variant, tag_key, title) for variant in node.variants]:
            return TypeTable(*head, tag_key=tag_key, variants=variants)
        summary = Markup(self._plain_type(node, title))
        return TypeTable(anchor, title, *self._notes(node, is_section=True), summary)

    def _row(self, name: str, field: SchemaNode, is_required: bool) -> Row:
        kind = Markup(self._type(field, name))
        about, limits = self._notes(field)
        # Pydantic leaves what `Annotated[…] | None` says on the member that is not null.
        sole = _sole_member(field)
        return Row(
            name,
            kind,
            is_required,
            bool(field.get("deprecated") or sole.get("deprecated")),
            _json(field.get("default")) if "default" in field.keywords else None,
            limits,
            list(map(_json, field.get("examples") or sole.get("examples", ()))),
            about or description(sole.target.get("description", "")),
        )

    def _variant(self, variant: SchemaNode, tag_key: str, owner: str) -> Variant:
        tags = variant.target.fields.get(tag_key, ANYTHING).target.fixed
        kind = Markup(self._type(variant, owner))
        about, limits = self._notes(variant)
        about = about or description(variant.target.get("description", "").partition("\n\n")[0])
        return Variant(list(map(_json, tags)), kind, about, limits)

    def _notes(self, node: SchemaNode, *, is_section: bool = False) -> tuple[Markup, list[str]]:
        """The descriptions and limits in a type, each with the part of the type that it is for."""
        if node.keywords.keys() <= _UNLIMITED:
            return description(node.get("description", "")), []
        texts: dict[str, None] = {}
        limits: list[str] = []
        for path, schema in self._parts(node, "", is_section=is_section):
            if text := schema.get("description"):
                texts[f"{path[:1].upper()}{path[1:]}{text}"] = None
            own = list(_own_limits(schema))
            limits += [path + ", ".join(own)] if own and path else own
        return Markup("".join(map(description, texts))), list(dict.fromkeys(limits))

    def _parts(
        self, given: SchemaNode, path: str, *, is_section: bool = False
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        """The keywords of a type and of each part of it. A type with a section states its own."""
        node = given.target
        if not is_section and (node in self._headings or (node is not given and _is_nested(node))):
            if node is not given:
                yield path, given.keywords
            return
        yield path, node.keywords | given.keywords
        if _NESTING.isdisjoint(node.keywords) and _INNER.keys().isdisjoint(node.keywords):
            return
        is_choice = _sole_member(node) is node
        for variant in node.variants:
            yield from self._parts(
                variant, f"{path}{_member_name(variant)}: " if is_choice else path
            )
        for part in node.children("allOf"):
            yield from self._parts(part, path)
        for number, item in enumerate(node.children("prefixItems"), 1):
            yield from self._parts(item, f"{path}item {number}: ")
        for value in node.children("patternProperties"):
            yield from self._parts(value, f"{path}each: ")
        for key in filter(node.get, _INNER):
            yield from self._parts(node.child(key), f"{path}{_INNER[key]}: ")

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


def _sole_member(node: SchemaNode) -> SchemaNode:
    """The one member of a union beside null, or else the node itself."""
    members = [variant for variant in node.variants if variant.type != "null"]
    return members[0] if len(members) == 1 else node


def _member_name(member: SchemaNode) -> str:
    node = member.target
    if node is not member and "title" in node.keywords:
        return node.name
    return (
        " or ".join(map(_json, node.fixed))
        or _PLAIN_NAMES.get(node.type or "")
        or node.type
        or "any"
    )


def _own_limits(schema: dict[str, Any]) -> Iterator[str]:
    for fewest, most, noun in _SIZES:
        if schema.get(fewest) or most in schema:
            yield _size(schema.get(fewest), schema.get(most), noun)
    yield from (f"{words} {schema[key]}" for key, words in _RULES.items() if key in schema)
    if schema.get("uniqueItems"):
        yield "no repeats"
    if schema.get("additionalProperties") is False:
        yield "no other keys"
    yield from (f"keys match {pattern}" for pattern in schema.get("patternProperties", ()))


def _is_nested(node: SchemaNode) -> bool:
    has_values = isinstance(node.get("additionalProperties"), dict)
    return has_values or "$ref" in node.keywords or not _NESTING.isdisjoint(node.keywords)


def _size(fewest: Any, most: int | None, noun: str) -> str:
    if most is None:
        return f"at least {counted(fewest, noun)}"
    if fewest == most:
        return f"exactly {counted(most, noun)}"
    return f"{fewest} to {counted(most, noun)}" if fewest else f"at most {counted(most, noun)}"
