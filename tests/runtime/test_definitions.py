"""Schemas that a provider would refuse as Pydantic writes them."""

import asyncio
import json
import math
from datetime import date
from typing import Annotated, Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field, RootModel

from fable_gallery import Component, GalleryError, Registry, Renderer, Tool
from fable_gallery.adapters import run_call, tool_definitions

FORMATS = ["ai-sdk", "openai", "openai-chat", "anthropic", "mcp"]


class Refund(BaseModel):
    kind: Literal["refund"]
    amount: int


class Swap(BaseModel):
    kind: Literal["swap"]
    sku: str


class Contact(BaseModel, json_schema_extra={"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}):
    a: str = ""
    b: str = ""


class Awkward(BaseModel, json_schema_extra={"examples": [{"day": date(2026, 1, 2)}]}):
    most: float = Field(math.inf, le=math.inf, examples=[1, math.nan])
    span: tuple[float, float] = (0, 1)
    default: str = Field("é", pattern=r"^\p{L}+$")


def registry_of(schema, **more):
    tool = Tool("Do it.")
    return Registry([Component(name="do", schema=schema, tool=tool, renderer=Renderer(""), **more)])


def parameters(schema, format="anthropic"):
    (tool,) = json.loads(json.dumps(tool_definitions(registry_of(schema), format), allow_nan=False))
    tool = tool.get("function", tool)
    return tool.get("parameters") or tool.get("input_schema") or tool["inputSchema"]


def run(schema, **keys):
    return asyncio.run(run_call(registry_of(schema), {"type": "tool-do", **keys}))


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (Refund | Swap, {"kind": "swap", "sku": "A"}, {"kind": "swap"}),
        (RootModel[Refund | Swap | None], {"kind": "refund", "amount": 1}, {"kind": "refund"}),
        (Annotated[Refund | Swap, Field(discriminator="kind")], {"kind": "swap", "sku": "A"}, {}),
        (Contact, {"a": "x"}, {"a": 1}),
        (Awkward, {"span": [1, 2], "default": "ß"}, {"default": "1"}),
        (dict[str, int], {"a": 1}, {"a": "x"}),
    ],
)
def test_a_schema_is_made_acceptable_and_calls_are_still_validated(schema, good, bad):
    for format in FORMATS:
        given = parameters(schema, format)
        assert (given["type"], type(given["properties"])) == ("object", dict)
        assert not given.keys() & {"anyOf", "oneOf", "allOf", "not", "enum", "$ref"}
    jsonschema.validate(good, given)
    assert run(schema, input=good)["output"] == good
    assert run(schema, input=bad)["state"] == "output-error"


def test_the_model_is_still_told_each_rule():
    union = parameters(Refund | Swap)
    assert (list(union["properties"]), union["required"]) == (["kind", "amount", "sku"], ["kind"])
    assert '{"required": ["b"]}' in parameters(Contact)["description"]
    fields = parameters(Awkward)["properties"]
    assert fields["most"] == {"type": "number", "title": "Most", "examples": [1]}
    assert fields["span"]["items"] == {}
    assert "p{L}" in fields["default"]["description"]


def test_the_ai_sdk_is_told_not_to_be_strict():
    (tool,) = tool_definitions(registry_of(Refund, output_schema=Awkward), "ai-sdk")
    assert tool["strict"] is False
    assert "Infinity" not in json.dumps(tool)


@pytest.mark.parametrize("schema", [list[int], str, Refund | str])
def test_an_input_that_is_no_object_is_a_mistake(schema):
    for format in FORMATS:
        with pytest.raises(GalleryError, match="takes only an object"):
            parameters(schema, format)


@pytest.mark.parametrize("name", ["größe", "first name", "$top", "ids[]", "a" * 65])
def test_a_field_name_is_a_mistake_where_it_would_be_refused(name):
    class Inner(BaseModel):
        field: int = Field(alias=name)

    assert name in parameters(Inner, "openai")["properties"]
    for format, schema in ("anthropic", Inner), ("ai-sdk", dict[str, list[Inner]]):
        with pytest.raises(GalleryError, match="anthropic refuses the field name"):
            parameters(schema, format)


def test_tools_and_check_name_the_field(project):
    project.add(fields="größe: int = 1")
    for command, status in ("tools", 2), ("check", 1):
        result = project.command(command)
        assert result.returncode == status
        mistake = "component.py:11: anthropic refuses the field name `größe`"
        assert mistake in result.stdout + result.stderr


@pytest.mark.parametrize("keys", [{}, {"input": None}, {"input": ""}])
def test_a_call_with_no_input_has_no_arguments(keys):
    done = run(Contact, **keys)
    assert (done["state"], done["input"], done["output"]) == ("output-available", {}, {})
    assert run(Refund, **keys)["state"] == "output-error"


def test_a_schema_with_fields_is_an_object_even_without_a_type():
    fields = {"properties": {"tags": {"type": ["array", "null"]}}, "required": ["tags"]}
    assert parameters(fields) == {
        "type": "object",
        "properties": {"tags": {"type": ["array", "null"], "items": {}}},
        "required": ["tags"],
    }
    joined = parameters({"allOf": [fields, {"properties": {"more": {}}}]})
    assert joined["type"] == "object" and '"more"' in joined["description"]
