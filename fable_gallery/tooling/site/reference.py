"""Turns a JSON Schema into tables that people can read: one for each named type."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

from markupsafe import Markup, escape

from fable_gallery.errors import counted
from fable_gallery.schema import fixed_values, resolve, union_members
from fable_gallery.tooling.site.prose import description

_LONGEST_INLINE_UNION = 4
_LONGEST_INLINE_ENUM = 8
_NESTING = ("properties", "items", "prefixItems", "anyOf", "oneOf", "allOf", "$ref")
_BOUNDS = {
    "minimum": "≥",
    "exclusiveMinimum": ">",
    "maximum": "≤",
    "exclusiveMaximum": "<",
    "multipleOf": "multiple of",
}
_json = json.JSONEncoder(ensure_ascii=False).encode
_SIZES = {"Length": "character", "Items": "item", "Properties": "key"}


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


@dataclass
class TypeTable:
    """An object with rows, a union with variants, or any other type with its summary alone."""

    anchor: str
    title: str
    description: Markup
    summary: Markup = field(default_factory=Markup)
    limits: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    tag_key: str | None = None
    variants: list[Variant] = field(default_factory=list)


class Reference:
    """The sections of one schema: the root first, then each type in the order it is met."""

    def __init__(self, role: str, root: dict[str, Any]) -> None:
        self._role, self._root = role, root
        self._sections: dict[int, TypeTable] = {}
        self._anchors: set[str] = set()
        self._unfilled: list[tuple[TypeTable, dict[str, Any]]] = []
        top = self._resolve(root)
        self._section(top, top.get("title", role.capitalize()))
        for section, schema in self._unfilled:  # Filling one may add more.
            self._fill(section, schema)
        self.sections = list(self._sections.values())

    def _resolve(self, schema: Any) -> dict[str, Any]:
        return resolve(schema, self._root)

    def _section(self, schema: dict[str, Any], title: str) -> TypeTable:
        if id(schema) not in self._sections:
            anchor = "-".join([self._role, *re.findall(r"\w+", title.lower())])
            if anchor in self._anchors:
                anchor += f"-{len(self._anchors)}"
            self._anchors.add(anchor)
            section = TypeTable(anchor, title, description(schema.get("description", "")))
            self._sections[id(schema)] = section
            self._unfilled.append((section, schema))
        return self._sections[id(schema)]

    def _fill(self, section: TypeTable, schema: dict[str, Any]) -> None:
        section.limits = list(self._limits(schema))
        if "properties" in schema:
            required = schema.get("required", ())
            section.rows = [
                self._row(name, given if isinstance(given, dict) else {}, name in required)
                for name, given in schema["properties"].items()
            ]
            if not section.rows:
                section.summary = Markup("an object with no fields")
        elif members := union_members(schema):
            section.tag_key = schema.get("discriminator", {}).get("propertyName")
            section.variants = [self._variant(m, section.tag_key, section.title) for m in members]
        else:
            section.summary = Markup(self._plain_type(schema, section.title))

    def _row(self, name: str, schema: dict[str, Any], is_required: bool) -> Row:
        return Row(
            name,
            Markup(self._type(schema, name)),
            is_required,
            bool(schema.get("deprecated")),
            _json(schema["default"]) if "default" in schema else None,
            list(dict.fromkeys(self._limits(schema))),
            [_json(example) for example in schema.get("examples", ())],
            description(schema.get("description") or self._resolve(schema).get("description", "")),
        )

    def _variant(self, member: Any, tag_key: str | None, owner: str) -> Variant:
        schema = self._resolve(member)
        tag = self._resolve(schema.get("properties", {}).get(tag_key))
        tags = fixed_values(tag)
        about = schema.get("description", "").partition("\n\n")[0]
        phrase = Markup(self._type(member, owner))
        return Variant(list(map(_json, tags)), phrase, description(about))

    def _type(self, given: Any, name: str) -> str:
        """A short phrase of HTML. What would not fit in one gets a section, and is a link to it."""
        schema = self._resolve(given)
        members = union_members(schema)
        is_named = schema is not given and _is_nested(schema)
        is_long = len(members) > _LONGEST_INLINE_UNION and any(map(_is_nested, members))
        choices = len(members or fixed_values(schema))
        is_long = is_long or len(fixed_values(schema)) > _LONGEST_INLINE_ENUM
        if is_named or is_long or "properties" in schema or "discriminator" in schema:
            title = schema.get("title") or unquote(given.get("$ref", name)).rpartition("/")[2]
            section = self._section(schema, title)
            link = f'<a href="#{section.anchor}">{escape(section.title)}</a>'
            return link + f" (one of {choices})" if choices else link
        if members:
            return " or ".join(dict.fromkeys(self._type(m, name) for m in members))
        return self._plain_type(schema, name)

    def _plain_type(self, schema: dict[str, Any], name: str) -> str:
        def inner(child: Any) -> str:
            text = self._type(child, name)
            choices = union_members(self._resolve(child)) or fixed_values(self._resolve(child))
            return f"({text})" if choices and " or " in text else text

        if values := fixed_values(schema):
            return " or ".join(f"<code>{escape(_json(v))}</code>" for v in values)
        if "allOf" in schema:
            return " and ".join(map(inner, schema["allOf"]))
        if "prefixItems" in schema:
            return f"[{', '.join(map(inner, schema['prefixItems']))}]"
        kind = schema.get("type", "any")
        if kind == "array":
            return f"list of {inner(schema.get('items'))}"
        patterned = schema.get("patternProperties", {}).values()
        held = next(iter(patterned), schema.get("additionalProperties"))
        if kind == "object" and isinstance(held, dict):
            keys = schema.get("propertyNames")
            by = f" by {inner(keys)}" if fixed_values(self._resolve(keys)) else ""
            return f"map of {inner(held)}{by}"
        return str(escape(kind if isinstance(kind, str) else " or ".join(kind)))

    def _limits(self, given: Any) -> Iterator[str]:
        if not isinstance(given, dict):
            return
        target = self._resolve(given)
        # A type that has a section states its own limits there.
        schema = given if _is_nested(target) else target | given
        yield from (f"{sign} {schema[key]}" for key, sign in _BOUNDS.items() if key in schema)
        for suffix, noun in _SIZES.items():
            if size := _size(schema.get(f"min{suffix}"), schema.get(f"max{suffix}"), noun):
                yield size
        if "format" in schema:
            yield f"format: {schema['format']}"
        if "pattern" in schema:
            yield f"matches {schema['pattern']}"
        if schema.get("uniqueItems"):
            yield "no repeats"
        if schema.get("additionalProperties") is False:
            yield "no other keys"
        yield from (f"keys match {pattern}" for pattern in schema.get("patternProperties", ()))
        yield from (f"keys: {limit}" for limit in self._limits(schema.get("propertyNames")))
        for member in union_members(schema):
            yield from self._limits(member)
        for child in (schema.get("items"), schema.get("additionalProperties")):
            yield from (f"each: {limit}" for limit in self._limits(child))


def _is_nested(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    has_values = isinstance(schema.get("additionalProperties"), dict)
    return has_values or "patternProperties" in schema or any(key in schema for key in _NESTING)


def _size(fewest: int | None, most: int | None, noun: str) -> str:
    if most is None:
        return f"at least {counted(fewest, noun)}" if fewest else ""
    if fewest == most:
        return f"exactly {counted(most, noun)}"
    return f"{fewest} to {counted(most, noun)}" if fewest else f"at most {counted(most, noun)}"
