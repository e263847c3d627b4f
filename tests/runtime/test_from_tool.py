"""`Component.from_tool` with functions and definitions."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, SecretStr, ValidationError

from fable_gallery import Component, GalleryError, Registry, Renderer, Tool
from fable_gallery.adapters import tool_definitions
from tests.support import finish

VIEW = Renderer("view.html.jinja")


def from_tool(tool, /, **overrides):
    return Component.from_tool(tool, renderer=VIEW, **overrides)


class Price(BaseModel):
    amount: float
    note: str


@dataclass
class Shop:
    name: str


class Session:
    pass


def get_price(ctx: Shop, sku: str, /, day: date | None = None, *, schema: int = 2) -> Price:
    """Price a product.

    Prices include tax.

    Args:
        sku (str): The product's
            code: see its label.
        day: When.
    """
    return Price(amount=schema, note=f"{ctx.name} {sku} {day and day.year}")


def test_a_function_gives_its_name_description_and_schemas():
    card = from_tool(get_price)
    assert (card.name, card.kind, card.file.name) == ("get_price", "result", "test_from_tool.py")
    assert card.tool.description == "Price a product.\n\nPrices include tax."
    asked = card.json_schemas()["input"]
    assert {name: field.get("description") for name, field in asked["properties"].items()} == {
        "sku": "The product's code: see its label.",
        "day": "When.",
        "schema": None,
    }
    assert asked["required"] == ["sku"]
    assert card.json_schemas()["output"] == Price.model_json_schema()
    output = finish(card.run({"sku": "TEA", "day": "2027-01-15"}, Shop("Ours")))
    assert output == {"amount": 2, "note": "Ours TEA 2027"}
    with pytest.raises(ValidationError):
        finish(card.run({"sku": "TEA", "ctx": {"name": "Theirs"}}, Shop("Ours")))


@pytest.mark.parametrize(
    "docstring",
    [
        "Add.\n\nParameters\n----------\na, b : int\n    A whole\n    number.\n\nNotes\n-----\nFast.",
        "Add.\n\n:param a: A whole\n    number.\n:type a: int\n:param int b: A whole number.\n\nFast.",
        "Add.\n\nArgs:\n  a: A whole number.\n  b:\n    A whole number.\n\nFast.",
    ],
)
def test_each_style_of_docstring_describes_the_arguments(docstring):
    def add(
        a: int, b: int, c: Annotated[int, Field(description="Own.")], d: int = Field(1, gt=0)
    ): ...

    add.__doc__ = docstring
    card = from_tool(add)
    fields = card.input.json_schema["properties"]
    assert [field.get("description") for field in fields.values()] == [
        *("A whole number.", "A whole number.", "Own.", None)
    ]
    assert (fields["d"]["default"], fields["d"]["exclusiveMinimum"]) == (1, 0)
    assert card.tool.description.endswith("Fast.") and "whole" not in card.tool.description


class Service:
    async def __call__(self, word: str, context: str = "none") -> str:
        return f"{word} in {context}"

    def price(self, price: Price, context) -> list:
        return [price.amount, context]


def search(query: "str", tenant: str, key: SecretStr, **more) -> list:  # noqa: UP037
    return [query, tenant, key.get_secret_value(), more]


@pytest.mark.parametrize(
    ("tool", "name", "payload", "output"),
    [
        (Service(), "Service", {"word": "a", "context": "b"}, "a in b"),
        (Service().price, "price", {"amount": 1, "note": ""}, [1, "host"]),
        (partial(search, tenant="ours"), "search", {"query": "q", "key": "k", "tenant": "theirs", "n": 1}, ["q", "ours", "k", {"n": 1}]),
    ],
)  # fmt: skip
def test_any_callable_is_given_its_arguments(tool, name, payload, output):
    card = from_tool(tool)
    assert (card.name, finish(card.run(payload, "host"))) == (name, output)


def test_any_argument_of_component_overrides_the_tools():
    class Narrow(BaseModel):
        sku: str = Field(max_length=3)
        day: date

    tool = Tool("Ours.", needs_approval=True)
    card = from_tool(
        get_price, name="price", schema=Narrow, output_schema=dict, tool=tool, group="G"
    )
    assert (card.name, card.group, card.tool.description) == ("price", "G", "Ours.")
    assert card.tool.needs_approval and card.json_schemas()["input"] == Narrow.model_json_schema()
    assert finish(card.run({"sku": "T", "day": "2027-01-15"}, Shop("A")))["note"] == "A T 2027"
    assert from_tool(get_price, output_schema=None).kind == "echo"
    assert from_tool(get_price, answer_schema=bool).kind == "answer"


SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}
ABOUT = {"name": "get_price", "description": "Price it."}


@pytest.mark.parametrize(
    "definition",
    [
        {"type": "function", "function": ABOUT | {"parameters": SCHEMA, "strict": False}},
        {"type": "function", **ABOUT, "parameters": SCHEMA},
        ABOUT | {"input_schema": SCHEMA, "cache_control": {"type": "ephemeral"}},
        ABOUT | {"inputSchema": SCHEMA},
        {"toolSpec": ABOUT | {"inputSchema": {"json": SCHEMA}}},
        ABOUT | {"parametersJsonSchema": SCHEMA},
        ABOUT | {"parameters": SCHEMA | {"type": "OBJECT", "properties": {"sku": {"type": "STRING"}}}},
    ],
)  # fmt: skip
def test_a_definition_in_each_providers_shape(definition):
    card = from_tool(definition)
    assert tool_definitions(Registry([card]), "anthropic") == [ABOUT | {"input_schema": SCHEMA}]


@pytest.mark.parametrize("format", ["ai-sdk", "openai", "openai-chat", "anthropic", "mcp"])
def test_our_own_definitions_are_read_back(format):
    written = tool_definitions(Registry([from_tool(get_price, needs_approval=True)]), format)
    card = from_tool(written, name="get_price")
    if format == "mcp":  # A server promises an output only for a tool that it can execute.
        assert card.json_schemas()["output"] == written[0].pop("outputSchema")
    assert tool_definitions(Registry([card]), format) == written


def needs_session(db: Session, sku: str): ...
def needs_import(sku: "Missing"): ...  # noqa: F821, UP037
def takes_tool(refund: list[get_price]): ...


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        (needs_session, "the parameter `db` of `needs_session`"),
        (needs_import, "the parameter `sku` of `needs_import`"),
        (takes_tool, "the parameter `refund`"),
        (Price, "the class `Price` is not a tool"),
        ("get_price", "a `str` is not a tool"),
        (SCHEMA, "has no `name`"),
        (ABOUT | {"args": SCHEMA}, "under an unknown key"),
        ([get_price], "Name one of them: get_price."),
    ],
)
def test_what_is_no_usable_tool_is_refused_where_it_is_given(tool, cause):
    with pytest.raises(GalleryError, match=r"test_from_tool.py:\d+: ") as raised:
        from_tool(tool)
    assert cause in str(raised.value)
