"""Schemas in spellings that Pydantic does not write are read as the ones that it does."""

import pytest
from jsonschema import validate

from fable_gallery.tooling.edge_cases.slots import slots_of
from fable_gallery.tooling.edge_cases.values import example_of
from fable_gallery.tooling.json_schema import ANYTHING, SchemaNode
from fable_gallery.tooling.site.reference import Reference
from fable_gallery.tooling.snapshots.contracts import compare_contracts

CODE = {"type": "string", "minLength": 6}
SCHEMA = {
    "title": "Order",
    "type": "object",
    "definitions": {"a/b c": CODE, "never": False},
    "properties": {
        "code": {"$ref": "#/definitions/a~1b%20c"},
        "count": {"type": ["integer", "null"], "minimum": 3, "description": "How many."},
        "size": {"type": ["string", "null"], "enum": ["s", None]},
        "pair": {"type": "array", "prefixItems": [{"type": "boolean"}, True]},
        "flag": {"$ref": "#/properties/pair/prefixItems/0"},
        "parts": {"type": "array", "items": {"$ref": "#"}},
        "extra": True,
    },
    "required": ["code", "count", "size", "pair", "flag", "extra"],
}


def breaks(old, new):
    rest = {"needs_approval": False, "handlers": []}
    contracts = (rest | {"schemas": {"input": schema}} for schema in (old, new))
    return compare_contracts("tool", *contracts).breaks


def test_an_example_fits_the_schema():
    validate(example_of(SchemaNode(SCHEMA), {}), SCHEMA)


def test_a_reference_to_the_root_is_the_root():
    root = SchemaNode(SCHEMA)
    nodes = {slot.path: slot.node for slot in slots_of({"parts": [{"count": None}]}, root, ())}
    assert nodes["parts", 0] is root
    assert nodes["parts", 0, "count"].type == "null"
    assert root.records() == [root]


def test_the_table_has_each_type_and_its_limits():
    (table,) = Reference("input", SCHEMA).sections
    assert {row.name: (row.type.striptags(), *row.limits) for row in table.rows} == {
        "code": ("string", "at least 6 characters"),
        "count": ("integer or null", "≥ 3"),
        "size": ('"s" or null',),
        "pair": ("[boolean, any]",),
        "flag": ("boolean",),
        "parts": ("list of Order",),
        "extra": ("any",),
    }
    assert table.rows[1].description == "<p>How many.</p>"


@pytest.mark.parametrize(
    ("field", "narrower", "cause"),
    [
        ("count", {"type": "integer", "minimum": 3}, "input.count no longer takes null"),
        ("count", {"type": ["integer", "null"], "minimum": 4}, "input.count has a tighter minimum"),
        ("code", CODE | {"minLength": 7}, "input.code has a tighter minLength"),
        ("extra", {"$ref": "#/definitions/never"}, "input.extra is no longer allowed"),
    ],
)
def test_a_narrower_field_breaks_the_contract(field, narrower, cause):
    new = SCHEMA | {"properties": SCHEMA["properties"] | {field: narrower}}
    assert breaks(SCHEMA, new) == [cause]
    assert breaks(new, SCHEMA) == []


@pytest.mark.parametrize("pointer", ["#/nowhere", "#/title/0/x", "other.json#/title", "#anchor"])
def test_a_reference_that_leads_nowhere_is_left_as_it_is(pointer):
    node = SchemaNode({"$ref": pointer, "title": "Order"})
    assert node.members == [node]


def test_a_union_of_only_itself_allows_anything():
    assert SchemaNode({"anyOf": [{"$ref": "#"}]}).members == [ANYTHING]
