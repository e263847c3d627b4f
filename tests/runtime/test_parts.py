import asyncio
import subprocess
import sys
from datetime import date
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

import fable_gallery as fg
from fable_gallery import Component, Renderer, Tool
from tests.support import REPOSITORY, part


class Query(BaseModel):
    order_id: str = Field(alias="orderId")


class Order(BaseModel):
    model_config = ConfigDict(strict=True)
    due: date


def lookup(execute=None):
    tool = Tool("Find.", execute=execute)
    return Component(
        name="note", schema=Query, output_schema=Order, tool=tool, renderer=Renderer("none")
    )


INPUT = {"orderId": "A"}


@pytest.mark.parametrize(
    ("given", "static", "dynamic", "failed", "name"),
    [
        ({"type": "tool-look-up"}, True, False, False, "look-up"),
        ({"type": "tool-a", "toolName": "b", "state": "output-error"}, True, False, True, "a"),
        ({"type": "dynamic-tool", "toolName": "b"}, False, True, False, "b"),
        ({"type": "dynamic-tool", "toolName": 3}, False, True, False, None),
        ({"type": "text", "state": "output-error"}, False, False, False, None),
        ({"type": ["tool-a"]}, False, False, False, None),
        ("tool-a", False, False, False, None),
        (None, False, False, False, None),
    ],
)
def test_helpers_classify_any_value(given, static, dynamic, failed, name):
    assert fg.is_static_tool_part(given) is static
    assert fg.is_dynamic_tool_part(given) is dynamic
    assert fg.is_tool_part(given) is (static or dynamic)
    assert fg.is_failed_tool_part(given) is failed
    assert fg.get_tool_name(given) == name


@pytest.mark.parametrize(
    ("given", "label"),
    [
        (part(state="input-streaming"), "preparing"),
        (part(), "done"),
        (part(preliminary=True), "running"),
        (part(state="approval-responded", approval={"approved": True}), "approved"),
        (part(state="approval-responded", approval={"approved": False}), "denied"),
        (part(state="teleporting"), "working"),
        (part(state=["odd"]), "working"),
        (None, "working"),
    ],
)
def test_state_label(given, label):
    assert fg.state_label(given) == label


@pytest.mark.parametrize(
    ("state", "fields"),
    [
        ("input-streaming", {"input"}),
        ("input-available", {"input"}),
        ("approval-requested", {"input", "approval"}),
        ("approval-responded", {"input", "approval"}),
        ("output-available", {"input", "output"}),
        ("output-error", {"input", "error_text"}),
        ("output-denied", {"input", "approval"}),
        ("teleporting", set()),
    ],
)
def test_each_state_offers_only_what_it_guarantees(state, fields):
    stale = {"output": {"due": "2027-01-02"}, "errorText": "x", "approval": {"id": "a"}}
    parsed = lookup().parse(part(state=state, input=INPUT, **stale))
    assert {
        f for f in ("input", "output", "approval", "error_text") if hasattr(parsed, f)
    } == fields
    assert parsed.state == (state if fields else "unknown")


def test_payloads_are_validated_as_json_by_wire_name():
    parsed = lookup().parse(part(input=INPUT, output={"due": "2027-01-02"}))
    assert (parsed.input.order_id, parsed.output.due) == ("A", date(2027, 1, 2))
    with pytest.raises(ValueError, match="orderId"):
        lookup().parse(part(state="input-available", input={"order_id": "A"}))
    with pytest.raises(ValueError, match="not a part of the tool note"):
        lookup().parse(part("other", "input-available", input=INPUT))


def test_a_rejected_input_is_read_from_where_older_sdks_put_it():
    assert lookup().parse(part(state="output-error", rawInput="{oops")).input == "{oops"


def test_only_a_real_true_is_an_approval():
    answered = part(state="approval-responded", input=INPUT, approval={"approved": "false"})
    assert lookup().parse(answered).approval.approved is False


def test_run_executes_sync_and_async_tools_and_checks_their_output():
    async def find(query, context):
        return Order(due=context[query.order_id])

    context = {"A": date(2027, 1, 2)}
    assert asyncio.run(lookup(find).run(INPUT, context)) == {"due": "2027-01-02"}
    assert asyncio.run(lookup(lambda q: {"due": "2027-03-04"}).run(INPUT)) == {"due": "2027-03-04"}
    assert asyncio.run(lookup().run(INPUT)) == INPUT
    with pytest.raises(ValueError, match="due"):
        asyncio.run(lookup(lambda query: {}).run(INPUT))


def test_a_type_checker_catches_a_field_that_is_not_there(project):
    source = project.write(
        "typed.py",
        """\
        from pydantic import BaseModel
        from fable_gallery import Component, Renderer, Tool
        class Query(BaseModel):
            sku: str
        class Stock(BaseModel):
            units: int
        def of_query(query: Query) -> dict[str, str]:
            return {}
        good = Component(name="a", schema=Query, output_schema=Stock, tool=Tool("A"),
                         renderer=Renderer("v", to_props=lambda stock: {"n": stock.units}))
        Component(name="b", schema=Query, tool=Tool("B"),
                  renderer=Renderer("v", to_props=lambda query: {"n": query.units}))  # wrong
        Component(name="c", schema=Query, output_schema=Stock, tool=Tool("C"),  # wrong
                  renderer=Renderer("v", to_props=of_query))
        call = good.parse({})
        if call.state == "output-available":
            print(call.input.sku, call.output.units)
            print(call.output.sku)  # wrong
        if call.state == "input-available":
            print(call.output)  # wrong
        """,
    )
    command = [sys.executable, "-m", "mypy", "--strict", str(source)]
    report = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True).stdout
    blamed = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    lines = source.read_text().splitlines()
    assert blamed == {n for n, line in enumerate(lines, 1) if "# wrong" in line}, report


def test_rendering_loads_neither_mkdocs_nor_playwright():
    script = (
        "import sys, fable_gallery;"
        "fable_gallery.Registry.from_folder('gallery').render({'type': 'tool-show_metric'});"
        "print([name for name in ('mkdocs', 'playwright', 'PIL') if name in sys.modules])"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY, text=True)
    assert output.strip() == "[]"


def test_run_validates_once_and_never_gives_what_could_not_be_drawn():
    class Price(BaseModel):
        cents: Annotated[int, AfterValidator(lambda euros: euros * 100)]

    class OneWay(BaseModel):
        order_id: str = Field(exclude=True)

    def run(result):
        tool = Tool("Find.", execute=lambda query, ctx: ctx)
        found = Component(
            name="a", schema=Query, output_schema=type(result), tool=tool, renderer=Renderer("v")
        )
        return asyncio.run(found.run(INPUT, result))

    assert run(Price(cents=1)) == {"cents": 100}
    with pytest.raises(ValueError, match="accept what it writes"):
        run(OneWay(order_id="A"))


def test_only_one_parameter_gets_the_context():
    with pytest.raises(TypeError, match="'db'"):
        asyncio.run(lookup(lambda query, db, context: query).run(INPUT, "the context"))
