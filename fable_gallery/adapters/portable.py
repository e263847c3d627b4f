"""A JSON Schema in the form that every model's API accepts.

A rule that an API would refuse moves into a description. Calls are still validated against it.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from fable_gallery.schema import resolve

type Node = dict[str, Any]

_NOT_AT_ROOT = ("anyOf", "oneOf", "allOf", "not", "enum", "const")
_HOLD_NAMED = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
_HOLD_SCHEMAS = (
    *("anyOf", "oneOf", "allOf", "not", "if", "then", "else", "contentSchema"),
    *("items", "prefixItems", "contains", "additionalProperties", "propertyNames"),
)


def portable(schema: Node) -> Node:
    """A copy that is plain JSON, with a definition at its root in place of a reference."""
    rest = {key: value for key, value in schema.items() if key != "$ref"}
    root: Node = to_jsonable_python({**resolve(schema, schema), **rest}, serialize_unknown=True)
    for node in subschemas(root):
        _drop_infinities(node)
        if node.get("type") in ("array", ["array", "null"]):
            node.setdefault("items", {})  # OpenAI wants this of a tuple too.
        if not _compiles(node.get("pattern", "")):
            _describe(node, "pattern")
    return root


def as_parameters(root: Node) -> Node | None:
    """A portable schema as one object with no union at its root, or None if it is no object."""
    records = [each for each in _members(root, root, set()) if each.get("type") != "null"]
    if not records or not all(_is_object(record, root) for record in records):
        return None
    merged = {"type": "object", "properties": {}} | root
    if "type" not in root:
        merged |= _merged(records)
        merged.pop("discriminator", None)
    _describe(merged, *_NOT_AT_ROOT)
    return merged


def subschemas(schema: Any) -> Iterator[Node]:
    """A schema and each one inside it. A default or an example is data, and is not entered."""
    if isinstance(schema, list):
        for each in schema:
            yield from subschemas(each)
    elif isinstance(schema, dict):
        yield schema
        named = [each for key in _HOLD_NAMED for each in schema.get(key, {}).values()]
        yield from subschemas([*named, *map(schema.get, _HOLD_SCHEMAS)])


def _members(node: Node, root: Node, seen: set[int]) -> Iterator[Node]:
    if id(node := resolve(node, root)) in seen:
        return
    seen.add(id(node))
    if "type" in node or not (variants := node.get("anyOf") or node.get("oneOf")):
        yield node
        return
    for variant in variants:
        yield from _members(variant, root, seen)


def _is_object(node: Node, root: Node) -> bool:
    """A schema that is written by hand often has fields and no `type`."""
    if "type" in node:
        return bool(node["type"] == "object")
    pieces = [node, *(resolve(each, root) for each in node.get("allOf", ()) if each is not True)]
    return any("properties" in piece for piece in pieces)


def _merged(records: list[Node]) -> Node:
    """The fields of an object that can hold any one of the records."""
    fields: dict[str, list[Node]] = {}
    for record in records:
        for name, field in record.get("properties", {}).items():
            if field not in fields.setdefault(name, []):
                fields[name].append(field)
    return {
        "properties": {name: f[0] if len(f) == 1 else {"anyOf": f} for name, f in fields.items()},
        "required": [n for n in fields if all(n in each.get("required", ()) for each in records)],
    }


def _describe(node: Node, *keywords: str) -> None:
    if rules := {key: node.pop(key) for key in keywords if key in node}:
        rule = f"It must also fit {json.dumps(rules, ensure_ascii=False)}."
        node["description"] = f"{node.get('description', '')}\n\n{rule}".lstrip()


def _compiles(pattern: str) -> bool:
    """OpenAI refuses what Pydantic's engine has and Python's lacks, such as a Unicode class."""
    try:
        re.compile(pattern)
    except re.PatternError:
        return False
    return True


def _drop_infinities(node: Node) -> None:
    """JSON has no `Infinity` or `NaN`, so a default, bound or choice that has one is left out."""
    for key in node.keys() - {*_HOLD_NAMED, *_HOLD_SCHEMAS}:
        if key in ("enum", "examples") and isinstance(node[key], list):
            node[key] = list(filter(_is_finite, node[key]))
        if not _is_finite(node[key]) or (key, node[key]) == ("enum", []):
            del node[key]


def _is_finite(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)
