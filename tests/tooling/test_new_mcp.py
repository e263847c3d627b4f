"""`new --mcp`, with servers that behave and servers that do not."""

import json
import shlex
import socket
import sys
from threading import Thread

import pytest
import uvicorn
from mcp.server import MCPServer

# This server starts in a few milliseconds, and does what `state.json` says.
SERVER = """\
import json, sys, time

state = json.load(open("state.json"))
print("Listening", flush=True)
for message in map(json.loads, sys.stdin):
    method, params = message["method"], message.get("params", {})
    if method == state.get("dies"):
        sys.exit("No API key")
    if method == state.get("hangs"):
        time.sleep(60)
    page = int(params.get("cursor", 0))
    following = 0 if state.get("loops") else page + 1
    if method == "tools/call":
        print(params["name"], json.dumps(params["arguments"]), file=open("calls", "a"), flush=True)
    result = {
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "shop", "version": "1"}},
        "tools/list": {"tools": state["tools"][page:][:1]} | ({"nextCursor": str(following)} if state["tools"][following:] else {}),
        "resources/read": {"contents": [{"uri": "ui://a", "text": state["page"]}]},
        "resources/list": {"resources": [{"uri": "ui://a", "name": "a", "_meta": {"ui": {"csp": {"connectDomains": ["https://a.example"]}}}}]},
        "tools/call": {"content": [{"type": "text", "text": "One order"}], "structuredContent": {"total": 7}, "isError": "fails" in state},
    }.get(method)
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "No such method"}}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""
FIELDS = {"id": {"type": "string"}, "note": {"type": "string"}}
PLAIN = {
    "name": "../orders.delete",
    "description": "Delete an order.",
    "inputSchema": {"type": "object", "properties": FIELDS, "required": ["id"]},
    "outputSchema": {"type": "object", "properties": {"total": {"type": "integer"}}},
}
VIEWED = PLAIN | {"name": "show-order", "_meta": {"ui": {"resourceUri": "ui://a"}}}


def new(project, *options, tools=(VIEWED, PLAIN), page="<p>One</p>", **state):
    project.write("server.py", SERVER)
    project.write("state.json", json.dumps({"tools": tools, "page": page, **state}))
    return project.command(
        "new", "--mcp", shlex.join([sys.executable, "-I", "server.py"]), *options
    )


def files(project):
    return {
        f.relative_to(project.gallery).as_posix(): f.read_text()
        for f in project.gallery.glob("*/*.*")
    }


def test_each_tool_of_a_paged_list_gets_a_component_and_only_the_named_one_is_called(project):
    assert new(project, "--call", "show-order").returncode == 0
    assert (project.root / "calls").read_text() == 'show-order {"id": "A-1001"}\n'
    assert project.build().keys() == {"show-order", "../orders.delete"}
    ready = project.page("assets/fable-gallery/gallery/show_order/recorded.preview.html")
    assert "connect-src https://a.example;" in ready
    assert "One order" in ready
    assert "total" in files(project)["orders_delete/view.html.jinja"]


def test_a_second_run_updates_what_the_server_owns_and_keeps_the_rest(project):
    new(project, "--call", "show-order")
    first = files(project)
    assert new(project, "--call", "show-order").stdout.split()[::2] == ["same", "same"]
    assert files(project) == first
    project.edit(
        "gallery/show_order/component.py", "    renderer", '    group="Shop",\n    renderer'
    )
    project.edit("gallery/orders_delete/samples.yaml", "A-1001", "mine")
    (project.gallery / "show_order").rename(project.gallery / "order")
    edited = files(project)
    result = new(project, tools=[VIEWED | {"description": "Show it."}, PLAIN], page="<p>Two</p>")
    assert "updated gallery/order  server.json, app.html" in result.stdout
    assert {f for f, text in files(project).items() if text != edited.get(f)} == {
        "order/server.json",
        "order/app.html",
    }
    assert project.registry()["show-order"].tool.description == "Show it."
    new(project, "--call", PLAIN["name"])
    assert all(
        text in files(project)["orders_delete/samples.yaml"] for text in ("mine", "recorded:")
    )
    assert (project.root / "calls").read_text().count("\n") == 2


def test_a_tool_may_gain_a_view_lose_it_or_go(project):
    new(project)
    assert (
        new(
            project, tools=[VIEWED | {"name": PLAIN["name"]}, PLAIN | {"name": "show-order"}]
        ).returncode
        == 0
    )
    assert [f for f in files(project) if f.endswith("app.html")] == ["orders_delete/app.html"]
    assert [c.name for c in project.registry() if callable(c.renderer.template)] == [PLAIN["name"]]
    project.build()
    result = new(project, tools=[PLAIN])
    assert result.returncode == 1
    assert "gone    gallery/show_order  The server no longer has this tool." in result.stdout


def test_a_component_of_the_users_and_a_broken_schema_are_skipped(project):
    project.add("show-order", folder="mine")
    broken = PLAIN | {
        "name": "bad",
        "inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/no"}}},
    }
    result = new(project, "--call", "show-order", tools=[VIEWED, broken, PLAIN])
    assert (result.returncode, [line.split()[0] for line in result.stdout.splitlines()[:3]]) == (
        1,
        ["skipped", "skipped", "added"],
    )
    assert not (project.root / "calls").exists()
    assert {f.partition("/")[0] for f in files(project)} == {"mine", "orders_delete"}


@pytest.mark.parametrize(
    ("options", "state", "said"),
    [
        ([], {"dies": "initialize"}, "the server stopped while connecting"),
        ([], {"dies": "resources/read"}, "It printed:\n  | No API key"),
        (["--timeout", "1"], {"hangs": "tools/list"}, "the server gave no answer in 1 s while"),
        ([], {"loops": True}, "list of tools never ends"),
        ([], {"tools": []}, "the server has no tools"),
        (["--call", "show-order"], {"fails": True}, "`show-order` answered with an error: One order"),
        (["--call", "show-order", "--call", "show_order"], {}, "no tool `show_order`. Did you mean `show-order`?"),
    ],
)  # fmt: skip
def test_a_server_that_fails_gets_a_clear_result_and_nothing_is_written(
    project, options, state, said
):
    result = new(project, *options, **state)
    assert (result.returncode, files(project)) == (2, {})
    assert said in result.stderr


@pytest.mark.parametrize("server", ["", "'open", "./no-such-program"])
def test_a_command_line_that_cannot_run_is_refused(project, server):
    assert project.command("new", "--mcp", server).returncode == 2


def test_a_server_of_the_official_sdk_is_read_at_its_address(project):
    shop = MCPServer("shop")

    @shop.tool()
    def double(number: int) -> int:
        """Double a number."""
        return number * 2

    web = uvicorn.Server(uvicorn.Config(shop.streamable_http_app(), log_config=None))
    project.write("input.json", '{"number": 21}')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        (thread := Thread(target=web.run, args=([listener],))).start()
        try:
            result = project.command(
                "new", "--mcp", address, "--call", "double", "--payload", "input.json"
            )
        finally:
            web.should_exit = True
            thread.join()
    assert result.returncode == 0, result.stderr
    assert ">42<" in project.page(project.build()["double"]["previews"][0]["url"])
