"""A field that is read under one name and written under another, on a real call."""

import asyncio
from typing import Annotated, Literal, TypedDict

import jsonschema
import pytest
from pydantic import AliasChoices, AliasGenerator, AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel, to_pascal
from pydantic.dataclasses import dataclass

from fable_gallery import Component, Registry, Renderer, Tool
from fable_gallery.adapters import run_call, tool_definitions
from tests.support import part


class Written(BaseModel, extra="forbid"):
    order_id: str = Field(serialization_alias="orderId")


class Read(BaseModel):
    order_id: str = Field("the default", validation_alias="order")


class Choices(BaseModel):
    order_id: str = Field(validation_alias=AliasChoices("order", "id"))


class Deep(BaseModel):
    order_id: str = Field(validation_alias=AliasPath("orders", 0), serialization_alias="orderId")


class Generated(BaseModel):
    model_config = ConfigDict(
        alias_generator=AliasGenerator(validation_alias=to_camel, serialization_alias=to_pascal)
    )
    order_id: str


class Tree(BaseModel, defer_build=True):
    type: Read | None = None
    children: dict[str, list[Tree]] = {}


class Cat(Generated):
    pet_kind: Literal["cat"]


class Dog(Generated):
    pet_kind: Literal["dog"]


class Owner(BaseModel):
    pet: Cat | Dog = Field(discriminator="pet_kind")


@dataclass
class Record:
    order_id: str = Field(validation_alias="order", serialization_alias="orderId")


class Typed(TypedDict):
    order_id: Annotated[str, Field(serialization_alias="orderId")]


@pytest.mark.parametrize("kind", ["echo", "result", "answer"])
@pytest.mark.parametrize(
    ("schema", "payload"),
    [
        (Written, {"order_id": "A-17"}),
        (Read, {"order": "A-17"}),
        (Choices, {"id": "A-17"}),
        (Deep, {"orders": ["A-17"]}),
        (Deep, {"order_id": "A-17"}),
        (Generated, {"orderId": "A-17"}),
        (Tree, {"children": {"a": [{"type": {"order": "A-17"}}]}}),
        (Owner, {"pet": {"petKind": "dog", "orderId": "A-17"}}),
        (Record, {"order": "A-17"}),
        (Typed, {"order_id": "A-17"}),
    ],
)
def test_a_real_call_draws_what_was_sent(tmp_path, kind, schema, payload):
    roles = {"result": {"output_schema": schema}, "answer": {"answer_schema": schema}}
    component = Component(
        name="order",
        schema=Written if kind in roles else schema,
        tool=Tool("Find.", execute=(lambda _: payload) if kind in roles else None),
        renderer=Renderer("view.html.jinja", to_props=lambda value: {"shown": repr(value)}),
        **roles.get(kind, {}),
    )
    component.folder = tmp_path
    (tmp_path / "view.html.jinja").write_text("{{ shown }} {{ fable.answer }}")
    registry = Registry([component])
    given = {"order_id": "asked"} if kind in roles else payload
    done = asyncio.run(run_call(registry, part("order", "input-available", input=given)))
    card = registry.draw(done)
    assert (card.view, "A-17" in card.html) == ("ready", True)
    assert component.parse(done).output == component.returned.validate(payload)
    if kind in roles:
        jsonschema.validate(done["output"], tool_definitions(registry, "mcp")[0]["outputSchema"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (
            "a: int = Field(1, serialization_alias='b'); b: int = Field(2, serialization_alias='a')",
            "`a` is written as `b`, which `b` reads",
        ),
        (
            "text: __import__('typing').Annotated[str, __import__('pydantic').PlainSerializer(len, int)]",
            "text: Input should be a valid string",
        ),
    ],
)
def test_check_names_an_output_that_cannot_be_read_back(project, fields, cause):
    project.add(fields=fields)
    result = project.command("check")
    assert result.returncode == 1
    assert f"its output cannot be read back: {cause}" in result.stdout + result.stderr
