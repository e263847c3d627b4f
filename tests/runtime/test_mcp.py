"""The MCP server, through the official client, which checks each result against its schema."""

import asyncio
import json
import time
from datetime import date

import pytest
from mcp.server.auth.middleware.auth_context import auth_context_var
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.mcpserver import MCPServer
from mcp.types import ElicitResult
from pydantic import BaseModel, computed_field, field_serializer, field_validator

from fable_gallery import Component, GalleryError, McpApp, Registry, Renderer, Tool
from fable_gallery.adapters.mcp import Cards, ledger
from fable_gallery.errors import Problems
from fable_gallery.folder.text import Folder
from fable_gallery.resources import Action, ActionResult, Column, MemoryResource, Resources
from fable_gallery.tooling.gallery.samples import read_samples
from tests.mcp_client import META, connected, server_of

MODES = pytest.mark.parametrize("mode", ["auto", "legacy"])


class Payment(BaseModel):
    amount: int


def one_tool(execute, *, output=Payment, needs_approval=False, draw=lambda names: "<p>Paid</p>"):
    tool = Tool("Pay.", execute=execute, needs_approval=needs_approval)
    card = Component(
        name="pay", schema=Payment, output_schema=output, tool=tool, renderer=Renderer(draw)
    )
    return Registry([card])


@pytest.fixture
def paid():
    return []


@pytest.fixture
def bank(paid):
    async def pay(payment):
        await asyncio.sleep(0.02)
        paid.append(payment.amount)
        return payment

    return one_tool(pay, needs_approval=True)


def text_of(result):
    return "\n".join(block["text"] for block in result["content"])


def key_of(result):
    return result["_meta"][META]["key"]


@MODES
def test_the_model_gets_data_and_only_a_host_gets_html(catalogue, mode):
    server = server_of(catalogue)
    with connected(server, mode=mode) as host, connected(server, apps=False, mode=mode) as plain:
        assert set(plain.tools()) == {component.name for component in catalogue}
        assert host.tools()["fable_card"]["_meta"]["ui"]["visibility"] == ["app"]
        assert "orderId" in plain.tools()["lookupOrder"]["inputSchema"]["properties"]
        for component in catalogue:
            given = read_samples(Folder(component.folder), Problems())[0].written["input"]
            shown, told = (client.call(component.name, given) for client in (host, plain))
            assert not shown["isError"] and "data-fable-view" in shown.pop("_meta")[META]["html"]
            assert "data-fable" not in json.dumps([shown, told])
            if component.kind == "answer":
                assert json.loads(told["content"][1]["text"]) == given
            elif not component.tool.needs_approval:
                assert json.loads(told["content"][0]["text"]) == shown["structuredContent"]


def test_the_output_schema_describes_what_is_written():
    class Receipt(BaseModel, extra="forbid"):
        day: date

        @field_validator("day", mode="before")
        @classmethod
        def read(cls, day):
            return date.fromordinal(day) if isinstance(day, int) else day

        @field_serializer("day")
        def write(self, day) -> int:
            return day.toordinal()

        @computed_field
        def year(self) -> int:
            return self.day.year

    registry = one_tool(lambda _: Receipt(day=date(1, 1, 9)), output=Receipt)
    with connected(server_of(registry)) as client:
        assert set(client.tools()["pay"]["outputSchema"]["properties"]) == {"day", "year"}
        assert client.call("pay", {"amount": 1})["structuredContent"] == {"day": 9, "year": 1}


@MODES
def test_an_output_that_is_no_object_is_text(mode):
    with connected(server_of(one_tool(lambda _: [1], output=list[int])), mode=mode) as client:
        assert client.call("pay", {"amount": 1})["content"][0]["text"] == "[1]"


def test_a_bad_input_is_explained_and_an_exception_is_masked():
    with connected(server_of(one_tool(lambda _: {}["secret"]))) as client:
        assert "amount: Field required" in text_of(client.call("pay", {}))
        failed = client.call("pay", {"amount": 1})
        assert failed["isError"] and "secret" not in json.dumps(failed)
    with connected(server_of(one_tool(None, output=list[int]))) as client:
        assert client.call("pay", {"amount": 1})["isError"]


def test_each_request_has_its_own_context_beside_the_servers_own_tools():
    async def context(request):
        return request.request_context.meta["shop"]

    registry = one_tool(lambda _, shop: {"amount": shop}, draw=lambda n: f"#{n['fable'].context}#")
    server = MCPServer("shop", extensions=[Cards(registry, context=context)], log_level=None)
    server.add_tool(lambda: "pong", name="ping")
    with connected(server) as client:
        assert text_of(client.call("ping", {})) == "pong"
        for shop in (1, 2):
            result = client.call("pay", {"amount": 0}, meta={"shop": shop})
            assert result["structuredContent"] == {"amount": shop}
            assert f"#{shop}#" in result["_meta"][META]["html"]


@MODES
def test_an_approval_needs_its_key_and_runs_the_kept_input_once(bank, paid, mode):
    with connected(server_of(bank), mode=mode) as client:
        asked = client.call("pay", {"amount": 5, "approved": True})
        key = key_of(asked)
        assert "Nothing has run" in text_of(asked) and key not in json.dumps(asked["content"])
        for wrong in (None, "", key[:-1]):
            assert client.fire("pay", wrong, "approve")["isError"]
        forged = {"action": "show", "tool": "pay", "input": {"amount": 9}}
        assert client.call("fable_card", forged)["isError"]
        assert paid == []

        approval = forged | {"action": "fire", "key": key, "fired": {"name": "approve"}}

        async def all_at_once():
            calls = (client.client.call_tool("fable_card", approval) for _ in range(5))
            return await asyncio.gather(*calls)

        assert all("Paid" in each.meta[META]["html"] for each in client.portal.call(all_at_once))
        assert "Paid" in client.fire("pay", key, "deny")["_meta"][META]["html"]
        assert paid == [5]


def test_a_denial_is_final_and_a_failed_run_is_not_repeated(paid):
    registry = one_tool(lambda payment: paid.append(payment.amount), needs_approval=True)
    with connected(server_of(registry)) as client:
        for amount, first, view in [(1, "deny", "denied"), (2, "approve", "error")]:
            key = key_of(client.call("pay", {"amount": amount}))
            for name in (first, "approve"):
                assert f'view="{view}"' in client.fire("pay", key, name)["_meta"][META]["html"]
    assert paid == [2]


def test_an_approval_belongs_to_who_was_signed_in(bank, paid):
    person = "ana"

    async def sign_in(request, call_next):
        token = AccessToken(token="t", client_id="chat", scopes=[], subject=person)
        auth_context_var.set(AuthenticatedUser(token))
        return await call_next(request)

    server = server_of(bank)
    server.middleware.append(sign_in)
    with connected(server) as client:
        key = key_of(client.call("pay", {"amount": 5}))
        person = "raj"
        assert client.fire("pay", key, "approve")["isError"] and paid == []
        person = "ana"
        assert not client.fire("pay", key, "approve")["isError"] and paid == [5]


def test_old_calls_are_forgotten(bank, paid, monkeypatch):
    monkeypatch.setattr(ledger, "_MOST_BYTES", 5_000)
    with connected(server_of(bank)) as client:
        first, second, third = (key_of(client.call("pay", {"amount": n})) for n in (1, 2, 3))
        assert "expired" in text_of(client.fire("pay", first, "approve"))
        client.fire("pay", second, "approve")
        later = time.time() + 25 * 60 * 60
        monkeypatch.setattr(time, "time", lambda: later)
        assert "expired" in text_of(client.fire("pay", third, "approve"))
    assert paid == [2]


@MODES
def test_a_client_with_no_apps_is_asked_by_elicitation_or_runs_nothing(bank, paid, mode):
    with connected(server_of(bank), apps=False, mode=mode) as client:
        refused = client.call("pay", {"amount": 1})
        assert refused["isError"] and META not in refused.get("_meta", {})

    answers = {2: ("decline", None), 3: ("accept", {"approved": False})}
    answers |= {4: ("accept", {"approved": True})}

    async def person(context, params):
        action, content = answers[int(params.message.rpartition("Amount: ")[2])]
        return ElicitResult(action=action, content=content)

    with connected(server_of(bank), apps=False, mode=mode, elicitation_callback=person) as client:
        assert [client.call("pay", {"amount": n})["isError"] for n in answers] == [
            True,
            True,
            False,
        ]
    assert paid == [4]


def test_a_card_can_do_only_what_its_call_offers(catalogue):
    acted = []
    action = Action(
        id="go", label="Go", run=lambda *row: acted.append(row) or ActionResult(ok=True)
    )
    resources = Resources(
        MemoryResource(
            id=name,
            label=name,
            rows=lambda context, name=name: [{"id": name}],
            columns=[Column(key="id", label="Id")],
            actions=[action],
        )
        for name in ("orders", "staff")
    )
    with connected(server_of(catalogue, context={"resources": resources})) as client:
        tool = "show_data_browser"
        key = key_of(client.call(tool, {"title": "Orders", "resourceId": "orders"}))
        other = client.fire(tool, key, "onQuery", payload={"resourceId": "staff"})
        assert "staff" not in other["_meta"][META]["html"]
        acting = {"action": {"actionId": "go", "rowId": "orders", "values": {}}}
        assert client.fire(tool, key, "onQuery", payload=acting)["isError"]
        assert client.fire(tool, None, "onRowAction", payload=acting)["isError"]
        assert client.fire(tool, key, "approve")["isError"]
        assert client.fire("issue_refund", key, "approve")["isError"]
        assert client.call("fable_card", {"action": "draw", "tool": tool})["isError"]
        assert acted == []

        form = {"title": "A", "fields": [{"name": "a", "label": "A", "type": "text"}]}
        key = key_of(client.call("collect_input", form))
        assert client.fire("collect_input", key, "onFormSubmit", payload={"a": [1]})["isError"]


def test_an_import_that_no_host_could_load_is_a_mistake(project):
    project.add(files={"script.js": 'import "https://cdn.example/chart.js";'})
    with pytest.raises(GalleryError, match=r"script\.js.*imports `https://cdn\.example/chart\.js`"):
        Cards(project.registry())


@pytest.mark.parametrize("needs_approval", [False, True])
def test_a_built_app_is_served_as_it_is_and_cannot_approve(tmp_path, needs_approval):
    (tmp_path / "app.html").write_text("<!doctype html>Built")
    meta = {"csp": {"connectDomains": ["https://api.example"]}}
    app = McpApp(tmp_path / "app.html", meta)
    registry = one_tool(lambda payment: payment, needs_approval=needs_approval, draw=app)
    with connected(server_of(registry)) as client:
        assert list(client.tools()) == ["pay"] and client.page("pay") == "<!doctype html>Built"
        assert client.portal.call(client.client.list_resources).resources[0].meta == {"ui": meta}
        result = client.call("pay", {"amount": 3})
        assert result.get("structuredContent") == (None if needs_approval else {"amount": 3})
        assert result["isError"] == needs_approval and META not in result.get("_meta", {})
