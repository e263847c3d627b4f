"""Lists the fields of a contract's schemas, for a tool that the reviewer has not met."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fable_gallery.tooling.json_schema import ANYTHING, NOTHING, SchemaNode


class Field(NamedTuple):
    path: str
    type: str
    is_required: bool
    description: str


def contract_fields(contract: Mapping[str, Any]) -> dict[str, list[Field]]:
    """The fields of each schema that has any, by its role."""
    schemas = {role: schema for role, schema in contract.get("schemas", {}).items() if schema}
    found = {role: list(_fields(SchemaNode(schema), "", set())) for role, schema in schemas.items()}
    return {role: fields for role, fields in found.items() if fields}


def _fields(node: SchemaNode, path: str, seen: set[SchemaNode]) -> Iterator[Field]:
    """A model is listed where it first appears, and is only named after that."""
    for member in (m for m in node.non_null if m not in seen and m not in (ANYTHING, NOTHING)):
        seen.add(member)
        at = f"{path}({member.name})" if member.is_record and len(node.non_null) > 1 else path
        for name, field in member.fields.items():
            inner = f"{at}.{name}".removeprefix(".")
            said = (each.get("description") for each in (field, *field.variants, *field.members))
            yield Field(inner, _type(field), name in member.required, next(filter(None, said), ""))
            yield from _fields(field, inner, seen)
        yield from _fields(member.child("items"), f"{at}[]", seen)
        yield from _fields(member.child("additionalProperties"), f"{at}.*", seen)


def _type(node: SchemaNode, depth: int = 0) -> str:
    def named(member: SchemaNode) -> str:
        if member.fixed:
            return " or ".join(json.dumps(value, ensure_ascii=False) for value in member.fixed)
        if member.type == "array" and member.get("items") and depth < 3:
            return f"list of {_type(member.child('items'), depth + 1)}"
        return member.name if member.is_record else member.get("format") or member.type or "any"

    return " or ".join(dict.fromkeys(map(named, node.members)))
