"""`Component.from_tool` with the frameworks' own tools, against what each framework sends."""

from typing import Annotated

import agents
import fastmcp
import pytest
from agents.models.openai_responses import Converter
from fastmcp.tools import Tool as ServedTool
from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.tools import BaseTool, InjectedToolArg, ToolException
from langchain_core.tools import tool as langchain_tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel
from pydantic_ai import Agent, FunctionToolset, ModelRetry, RunContext, Tool, ToolReturn, UserError
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from fable_gallery import Component, GalleryError, Registry, Renderer
from fable_gallery.adapters.pydantic_ai import toolset
from tests.support import finish


class Place(BaseModel):
    city: str


class Price(BaseModel):
    amount: int
    shop: str


DOCSTRING = """Price a product.

Args:
    sku: The product's code.
    place: Where it is sold.
"""
CALL = {"sku": "TEA", "place": {"city": "Ghent"}, "units": 2}


def documented(function):
    function.__doc__ = DOCSTRING
    return function


def from_tool(tool, **overrides):
    return Component.from_tool(tool, renderer=Renderer("view.html.jinja"), **overrides)


def told(card):
    return card.name, card.tool.description, card.json_schemas()["input"]


def converse(agent, *calls, deps=None):
    """What the model is sent, and what comes back from the calls that it makes in turn."""
    sent, waiting = [], list(calls)

    def model(messages, info):
        sent[:] = [(t.name, t.description, t.parameters_json_schema) for t in info.function_tools]
        return ModelResponse([ToolCallPart(*waiting.pop(0)) if waiting else TextPart("Done.")])

    result = finish(agent.run("Hello", model=FunctionModel(model), deps=deps))
    return sent, [message.parts[0].content for message in result.all_messages()[2::2]]


@documented
def get_price(ctx: RunContext[str], sku: str, place: Place, units: int = 1) -> ToolReturn[Price]:
    if units < 1:
        raise ModelRetry("Ask for one or more.")
    return ToolReturn(Price(amount=units, shop=f"{ctx.deps} {place.city}"))


shop_agent = Agent()


@shop_agent.tool_plain(name="refund", requires_approval=True)
@documented
def send_refund(sku: str, place: Place) -> None: ...


@pytest.mark.parametrize("tool", [get_price, Tool(get_price, name="price", description="Ours.")])
def test_pydantic_ai(tool):
    card = from_tool(tool)
    assert [told(card)] == converse(Agent(tools=[tool]))[0]
    assert card.json_schemas()["output"] == Price.model_json_schema()
    assert finish(card.run(CALL, "Ours")) == {"amount": 2, "shop": "Ours Ghent"}


def test_a_decorated_function_has_the_name_and_approval_that_its_agent_gave_it():
    for card in from_tool(send_refund), from_tool(shop_agent, name="refund"):
        assert [told(card)] == converse(shop_agent)[0]
        assert card.tool.needs_approval


def count(sku: str) -> int:
    """Count a product."""
    return 7


def test_the_toolset_adds_only_what_the_agent_lacks():
    def own_count(sku: str) -> int:
        return 8

    ours = toolset(Registry([from_tool(get_price), from_tool(count)]))
    theirs = FunctionToolset([Tool(own_count, name="count")])
    calls = [("count", {"sku": "A"}), ("get_price", CALL | {"units": 0}), ("get_price", CALL)]
    for agent in (
        Agent(tools=theirs.tools.values(), toolsets=[ours]),
        Agent(toolsets=[ours, theirs.filtered(lambda *_: True)]),
    ):
        sent, results = converse(agent, *calls, deps="Ours")
        assert sorted(name for name, *_ in sent) == ["count", "get_price"]
        assert results == [8, "Ask for one or more.", Price(amount=2, shop="Ours Ghent")]

    def names(other):
        return sorted(name for name, *_ in converse(Agent(toolsets=[ours, other]))[0])

    assert names(theirs.prefixed("shop")) == ["count", "get_price", "shop_count"]
    assert names(theirs.filtered(lambda *_: False)) == ["get_price"]


def test_the_agents_own_tool_cannot_drop_a_components_approval():
    ours = toolset(Registry([from_tool(count, needs_approval=True)]))
    with pytest.raises(UserError, match="would run without it"):
        converse(Agent(tools=[count], toolsets=[ours]))


@langchain_tool("price", parse_docstring=True)
@documented
def langchain_price(sku: str, place: Place, runtime: ToolRuntime[str], units: int = 1) -> Price:
    return Price(amount=units, shop=f"{runtime.context} {place.city}")


@documented
async def injected(
    sku: str, place: Place, shop: Annotated[str, InjectedToolArg], units: int
) -> Price:
    return Price(amount=units, shop=f"{shop} {place.city}")


class PriceTool(BaseTool):
    name: str = "price"
    description: str = "Price it."
    handle_tool_error: bool = True

    def _run(self, sku: str, place: dict, units: int = 1) -> Price:
        if not units:
            raise ToolException("No units.")
        return Price(amount=units, shop=f"Ours {place['city']}")


class Recorder(GenericFakeChatModel):
    sent: list = []  # noqa: RUF012

    def bind_tools(self, tools, **_):
        self.sent += [convert_to_openai_tool(tool)["function"] for tool in tools]
        return self


@pytest.mark.parametrize("tool", [langchain_price, injected, PriceTool()], ids=range(3))
def test_langchain(tool):
    model = Recorder(messages=iter(["Done."]))
    agent = create_agent(model, [tool])
    agent.invoke({"messages": ["Hello"]})
    card = from_tool(tool)
    assert [told(card)] == [(t["name"], t["description"], t["parameters"]) for t in model.sent]
    assert told(from_tool(agent, name=card.name)) == told(card)
    assert [*card.input.json_schema["properties"]] == [*CALL]
    assert finish(card.run(CALL, "Ours")) == {"amount": 2, "shop": "Ours Ghent"}


@documented
def agents_price(
    ctx: agents.RunContextWrapper[str], sku: str, place: Place, units: int = 1
) -> Price:
    return Price(amount=4 // units, shop=f"{ctx.context} {place.city}")


def test_openai_agents():
    tool = agents.function_tool(agents_price, name_override="price", needs_approval=True)
    (sent,) = Converter.convert_tools([tool], []).tools
    card = from_tool(tool)
    assert told(card) == (sent["name"], sent["description"], sent["parameters"])
    assert told(from_tool(agents_price)) == told(from_tool(agents.function_tool(agents_price)))
    assert told(from_tool(agents.Agent("Shop", tools=[tool]), name="price")) == told(card)
    assert card.tool.needs_approval
    assert card.json_schemas()["output"] == Price.model_json_schema()
    assert finish(card.run(CALL, "Ours")) == {"amount": 2, "shop": "Ours Ghent"}


def test_an_error_that_a_framework_would_return_as_text_is_raised():
    for tool, error in (PriceTool(), ToolException), (agents_price, ZeroDivisionError):
        with pytest.raises(error):
            finish(from_tool(tool).run(CALL | {"units": 0}))


def test_a_tool_is_not_run_past_a_guard_of_its_framework():
    guarded = [
        agents.function_tool(count, is_enabled=False),
        Tool(count, prepare=lambda *_: None),
        ServedTool.from_function(count, auth=lambda _: False),
    ]
    for tool in guarded:
        with pytest.raises(PermissionError, match="only its own framework"):
            finish(from_tool(tool).run({"sku": "A"}))


def test_a_tool_object_is_refused_as_a_schema():
    kinds = Tool, langchain_tool, agents.function_tool, ServedTool.from_function
    for tool in (kind(count) for kind in kinds):
        with pytest.raises(GalleryError, match=r"`schema` is a function, a tool .*from_tool"):
            from_tool(count, schema=tool)


def test_fastmcp():
    server = fastmcp.FastMCP("Shop")

    @server.tool(name="prices", title="Prices")
    @documented
    def find_prices(sku: str, place: Place, units: int = 1) -> list[Price]:
        return [Price(amount=units, shop=place.city)]

    @server.tool
    async def log(text: str, ctx: fastmcp.Context) -> Price: ...

    async def ask():
        async with fastmcp.Client(server) as client:
            listed = {tool.name: tool for tool in await client.list_tools()}
            return listed, (await client.call_tool("prices", CALL)).structured_content

    listed, result = finish(ask())
    for tool in find_prices, finish(server.get_tool("prices")), listed["prices"], log:
        card = from_tool(tool)
        sent = listed[card.name]
        assert told(card) == (sent.name, sent.description or "", sent.input_schema)
        assert card.json_schemas()["output"] == sent.output_schema
    assert finish(from_tool(find_prices).run(CALL)) == result
