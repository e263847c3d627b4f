"""`new --tool`, and the template that `new` writes for each shape of result."""

import json
import re

import pytest
import yaml

TOOLS = '''\
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field, RootModel, computed_field


class Line(BaseModel):
    sku: str
    product: str
    quantity: int
    unit_price: Decimal = Field(alias="unitPrice")
    in_stock: bool = True
    note: str | None = None


class Address(BaseModel):
    street: str
    city: str


class Order(BaseModel):
    order_id: str
    status: Literal["shipped", "open"]
    placed: datetime
    summary: str
    address: Address | None
    lines: list[Line]
    cost_price: int = Field(0, exclude=True)

    @computed_field
    def units(self) -> int:
        return sum(line.quantity for line in self.lines)


class Folder(BaseModel):
    name: str
    folders: list[Folder]


class Coded(BaseModel):
    code: Annotated[str, Field(pattern="^X[0-9]$")]


def never():
    open("called", "w").close()


def get_order(order_id: str) -> Order:
    """Look up an order."""
    never()


def find_lines(query: str, limit: int = 5) -> list[Line]:
    """Find lines."""
    never()


def suggest(topic: str) -> list[str]: never()
def find_address(name: str) -> Address | None: never()
def stock(city: str) -> dict[str, int]: never()
def weather(city: str) -> str: never()
def count() -> int: never()
def forget(order_id: str) -> None: never()
def untyped(city): never()
def tree() -> Folder: never()
def wrapped() -> RootModel[list[Address]]: never()
def either() -> Address | str: never()
def coded(code: Annotated[str, Field(pattern="^X[0-9]$")]) -> Coded: never()
def card() -> Address: never()


ODD = {"from": {"type": "string"}, "a-b": {"type": ["number", "null"], "title": "{{ 1 / 0 }}<b>"}}
DEFINITIONS = [
    {"type": "web_search"},
    {"name": "search", "input_schema": {"type": "object", "properties": {"q": {"type": "string"}}}},
    {"name": "odd", "inputSchema": {"type": "object"}, "outputSchema": {"properties": ODD}},
    {"name": "joined", "outputSchema": {"allOf": [{"properties": ODD, "required": ["from"]}]}},
]
'''
SHAPES = {
    "get_order": ["fable-badge", "<dt>Order ID</dt>", "<dd>2027-01-15 09:30 UTC</dd>", "<dd>22</dd>", "<table"],
    "find_lines": ["Query: Example query · Limit: 5", '<th scope="col" class="fable-number">Unit price</th>', "<td>No</td>"],
    "suggest": ["<li>Second item</li>"],
    "find_address": ["<dd>Example city</dd>"],
    "stock": ["<dd>12</dd>"],
    "weather": ['class="fable-text"'],
    "count": [">3</p>"],
    "forget": ["Done", "<dd>A-1001</dd>"],
    "untyped": ["<dd>Example</dd>"],
    "tree": ["<dd>Example name</dd>"],
    "wrapped": ["<td>Third street</td>"],
    "either": ["<dd>Example city</dd>"],
    "card": ["<dd>Example city</dd>"],
    "joined": ["<dd>Example from</dd>"],
    "search": ["<dd>Example</dd>"],
    "odd": ["<dd>Example from</dd>", "<dd>24.75</dd>"],
}  # fmt: skip


def new(project, *arguments):
    result = project.command("new", *arguments)
    assert result.returncode == 0, result.stderr
    return result


def first_card(project, name):
    sample = yaml.safe_load((project.gallery / name / "samples.yaml").read_text())["first"]
    part = {"type": f"tool-{name}", "toolCallId": "1", "state": "output-available"} | sample
    return str(project.registry().render(part))


def test_each_shape_of_result_gets_a_card_that_suits_it_and_no_tool_is_called(project):
    project.write("shop/tools.py", TOOLS)
    for name in SHAPES:
        source = "DEFINITIONS" if name in ("search", "odd", "joined") else name
        new(project, name, "--tool", f"shop.tools:{source}")
    checked = project.command("check")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    for name, expected in SHAPES.items():
        html = first_card(project, name)
        assert [text for text in expected if text not in html] == [], html
        assert "Cost price" not in html
    assert not (project.root / "called").exists()


def test_an_empty_mapping_leaves_no_heading_behind(project):
    source = (
        "class Pet(BaseModel):\n    name: str\n    tags: dict[str, int]\n\ndef pet() -> Pet: ..."
    )
    project.write("pets.py", f"from pydantic import BaseModel\n\n{source}")
    assert project.command("new", "pet", "--tool", "pets:pet").returncode == 0
    for tags in ({}, {"calm": 1}):
        call = {"type": "tool-pet", "state": "output-available", "input": {}, "toolCallId": "c"}
        project.write(
            "call.json", json.dumps(call | {"output": {"name": "Rex", "tags": tags}}).encode()
        )
        page = project.command("render", "call.json").stdout
        assert ">Rex<" in page and (">Tags<" in page) == bool(tags)


def test_a_tool_whose_result_cannot_be_made_up_waits_for_a_real_one(project):
    project.write("shop/tools.py", TOOLS)
    assert "`check` fails until" in new(project, "coded", "--tool", "shop.tools:coded").stdout
    call = {"type": "tool-coded", "toolCallId": "1", "state": "output-available"}
    call |= {"input": {"code": "X1"}, "output": {"code": "X2"}}
    project.write("chat.json", json.dumps([{"id": "1", "role": "assistant", "parts": [call]}]))
    assert project.command("sample", "chat.json").returncode == 0
    assert project.command("check").returncode == 0


def test_nothing_of_the_tool_is_written_again(project):
    project.write("shop/tools.py", TOOLS)
    said = new(project, "order", "--tool", "shop.tools:get_order").stdout
    assert "'get_order'" in said
    assert (project.gallery / "order/component.py").read_text() == (
        "from shop.tools import get_order\n"
        "from fable_gallery import Component, Renderer\n\n"
        "card = Component.from_tool(\n"
        "    get_order,\n"
        '    title="Order",\n'
        '    renderer=Renderer("view.html.jinja"),\n'
        ")\n"
    )
    project.edit("shop/tools.py", "Look up an order.", "Find one order.")
    assert project.registry()["get_order"].tool.description == "Find one order."


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"tempC": 21.5, "windy": False}, ["<dt>Temp C</dt>", "<dd>21.5</dd>", "<dd>No</dd>"]),
        ([{"day": "Mon", "mm": 2}, {"day": "<i>"}], ["<td>&lt;i&gt;</td>", '"fable-number">—<']),
        ('{"hours": [{"at": 9, "sky": "grey"}]}', ["<bdi>Hours</bdi>", "<td>grey</td>"]),
        (["Sun", "Rain"], ["<li>Rain</li>"]),
        ("{Sunny", ["{Sunny</p>"]),
        ([], ["Nothing to show"]),
    ],
)
def test_a_result_of_unknown_type_is_laid_out_as_it_comes(project, output, expected):
    project.write("shop/tools.py", TOOLS)
    part = {"type": "tool-untyped", "toolCallId": "7", "input": {"city": "Ghent"}, "output": output}
    project.write("part.json", json.dumps(part))
    new(project, "untyped", "--tool", "shop.tools:untyped", "--payload", "part.json")
    html = first_card(project, "untyped")
    assert [text for text in expected if text not in html] == [], html


@pytest.mark.parametrize(
    ("given", "output", "kind", "expected"),
    [
        ({"city": "Ghent"}, {"tempC": 21.5}, "result", "<dd>21.5</dd>"),
        ({}, [{"day": "Mon", "mm": 2}], "result", "<td>Mon</td>"),
        ({"city": "Ghent"}, "Sunny", "result", "Sunny</p>"),
        ({"city": "Ghent"}, {"city": "Ghent"}, "echo", "<dd>Ghent</dd>"),
        ({"city": "Ghent"}, None, "echo", "<dd>Ghent</dd>"),
    ],
)
def test_a_whole_part_is_taken_for_a_part(project, given, output, kind, expected):
    part = {"type": "tool-weather", "toolCallId": "call_7", "state": "output-available"}
    part |= {"input": given, "output": output, "callProviderMetadata": {"a": {"b": 1}}}
    project.write("part.json", json.dumps(part))
    new(project, "weather", "--payload", "part.json")
    component = project.registry()["weather"]
    assert (component.kind, list(component.input.json_schema["properties"])) == (kind, [*given])
    assert expected in first_card(project, "weather")
    assert not re.search("call_7|Provider", (project.gallery / "weather/samples.yaml").read_text())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a --tool shop.tools:get_ordr", "Did you mean `get_order`?"),
        ("a --tool shop.tools:Order", "the class `Order` is not a tool"),
        ("a --tool shop.tools:ODD", "this dict has no `name`"),
        ("serch --tool shop.tools:DEFINITIONS", "Did you mean `search`?"),
        ("a --tool shop.tools:count", "already there"),
        ("a --tool shop.tools:get_order --payload part.json", "part.json:2: order_id: expected text"),
        ("a --tool shop.tools:count --model shop.tools:Order", "--tool or --model"),
        ("a --model shop.tools:get_order", "use `--tool`"),
    ],
)  # fmt: skip
def test_new_says_what_is_wrong_with_a_tool_and_writes_nothing(project, arguments, cause):
    project.add("count")
    project.write("shop/tools.py", TOOLS)
    project.write("part.json", '{"type": "tool-get_order",\n"input": {"order_id": 7}}')
    result = project.command("new", *arguments.split())
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert {path.name for path in project.gallery.iterdir()} == {"count", "gallery.yml"}
    assert not (project.root / "called").exists()
