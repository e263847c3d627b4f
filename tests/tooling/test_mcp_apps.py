"""A built MCP App as a card: in an app's page, in a stream, in the site and under `test`."""

import json
import re
from contextlib import contextmanager
from html import unescape

import pytest
from playwright.sync_api import expect

from fable_gallery import McpApp
from tests.live import served
from tests.support import part, serving

PAGE = """\
<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Note</title>
<style>body { margin: 0; height: 120px } .later { color: green }</style></head>
<body><p id="text">Waiting</p><button>Ask</button><p hidden>Small print</p>
<script type="module">
  const waiting = {};
  const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  self.ask = (method, params) => new Promise((done) => (waiting[method] = done, send({ id: method, method, params })));
  self.heard = [];
  localStorage.setItem("visits", 1);
  addEventListener("message", ({ data: { id, method, params, result, error } }) => {
    if (!method) return waiting[id](result ?? error);
    heard.push([method.split("/").at(-1), params]);
    if (params.isError) throw new Error("No note");
    if (params.structuredContent) setTimeout(() => (text.textContent = params.structuredContent.text), 300);
  });
  document.querySelector("button").onclick = async () => {
    const { structuredContent } = await ask("tools/call", { name: "more", arguments: {} });
    ask("ui/message", { role: "user", content: [{ type: "text", text: structuredContent.next }] });
  };
  self.context = (await ask("ui/initialize", {})).hostContext;
  send({ method: "ui/notifications/initialized" });
  send({ method: "ui/notifications/size-changed", params: { height: 120 } });
</script></body></html>
"""
COMPONENT = """\
from pydantic import BaseModel

from fable_gallery import Component, McpApp, Renderer, Tool


class Note(BaseModel):
    text: str
    tags: list[str] = []


card = Component(
    name="note",
    schema=Note,
    output_schema=Note,
    tool=Tool(description="Show a note."),
    renderer=Renderer(McpApp("../../web/dist/card.html", {meta})),
)
"""
SAMPLES = """\
hello:
  input: {text: Hi}
  output: {text: Hello}
  responses:
    tools/call more: {json: {next: Go on}}
  steps:
    - hover: text=Hello
    - click: button
    - expect: {handler: onMessage, payload: {role: user, content: [{type: text, text: Go on}]}}
"""
BUILT = "web/dist/card.html"
DONE = {"input": {"text": "Hi"}, "output": {"text": "Hello", "tags": ["a"]}}
INPUT = {"tool-input": {"arguments": {"text": "Hi"}}}


def add_app(project, meta=None):
    project.write(BUILT, PAGE)
    project.write("gallery/note/component.py", COMPONENT.format(meta=meta))
    project.write("gallery/note/samples.yaml", SAMPLES)
    return project


def result_of(data):
    text = json.dumps(data, separators=(",", ":"))
    return {"tool-result": {"content": [{"type": "text", "text": text}], "structuredContent": data}}


def started(page, within=None):
    """The frame of the app, once it has been told something."""
    body = (
        (within or page)
        .frame_locator("fable-mcp-app iframe")
        .frame_locator("iframe")
        .locator("body")
    )
    frame = body.element_handle().owner_frame()
    while not frame.evaluate("self.heard?.length"):
        page.wait_for_timeout(20)
    return frame


@contextmanager
def hosting(project, page, html):
    """An app's page that allows no inline script."""
    project.registry().assets().copy_to(project.root / "static/cards")
    policy = (
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'self'; img-src data:\">"
    )
    tags = project.registry().assets().tags("/static/cards")
    head = f'<!doctype html><html lang="de">{policy}<link rel="icon" href="data:,">{tags}'
    project.write("chat.html", f"{head}<body>{html}".encode())
    with serving(project.root) as server:
        page.goto(f"{server.url}chat.html")
        yield server


@pytest.mark.parametrize(
    ("given", "options", "told"),
    [
        (part(state="input-streaming"), {}, {}),
        (part(state="input-streaming", input={"text": "H"}), {}, {"tool-input-partial": {"arguments": {"text": "H"}}}),
        (part(state="input-available", input={"text": "Hi"}), {}, INPUT),
        (part(**DONE), {}, INPUT | result_of(DONE["output"])),
        (part(**DONE, toolMetadata={"fableState": "empty"}), {}, INPUT | result_of({"text": "Hello", "tags": []})),
        (part(state="output-error", input={"text": "Hi"}, errorText="No."), {}, INPUT | {"tool-result": {"content": [{"type": "text", "text": "No."}], "isError": True}}),
        (part(state="input-available", input={"text": "Hi"}), {"finished": True}, INPUT | {"tool-cancelled": {"reason": "stopped"}}),
        (part(state="output-denied", input={"text": "Hi"}), {}, INPUT | {"tool-cancelled": {"reason": "denied"}}),
        (part(**DONE, resultProviderMetadata={"mcp": {"content": [], "_meta": {"a": 1}}}), {}, INPUT | {"tool-result": {"content": [], "structuredContent": DONE["output"], "_meta": {"a": 1}}}),
    ],
)  # fmt: skip
def test_each_view_is_told_in_the_protocols_words(project, given, options, told):
    html = add_app(project).registry().render(given, **options)
    assert json.loads(unescape(re.search('data-notifications="(.*?)"', html)[1])) == told


def test_a_payload_stays_data_and_approval_is_not_the_apps_to_draw(project):
    registry = add_app(project).registry()
    assert "<img" not in registry.render(
        part(input={"text": '"><img \ud83d'}, output={"text": "'><img"})
    )
    assert "fable-mcp-app" not in registry.render(part(state="approval-requested", **DONE))


@pytest.mark.parametrize("domains", [["a.example; script-src *"], ["'unsafe-eval'"], "a.example"])
def test_a_declared_source_cannot_rewrite_the_policy(domains):
    with pytest.raises(ValueError, match="`connectDomains` must be a list of origins"):
        McpApp("card.html", {"csp": {"connectDomains": domains}})


def test_the_page_is_served_once_and_as_text_and_a_missing_one_is_named(project):
    add_app(project).build()
    assert [
        f.suffix
        for f in project.site.rglob("*.*")
        if f.is_file() and b"Small print" in f.read_bytes()
    ] == [".txt"]
    assert project.command("check").returncode == 0
    (project.root / BUILT).unlink()
    assert f"{BUILT}: the page of `note` is not there. Build the app" in project.mistakes()


def test_the_app_reaches_only_what_it_declares(project, browser, tmp_path):
    (tmp_path / "index.html").touch()
    with serving(tmp_path) as declared, browser.new_page() as page:
        registry = add_app(project, {"csp": {"connectDomains": [declared.url]}}).registry()
        with hosting(project, page, registry.render(part(**DONE))) as own:
            app = started(page)
            reaches = "url => fetch(url, {mode: 'no-cors'}).then(() => true, () => false)"
            assert app.evaluate(reaches, declared.url)
            assert not app.evaluate(reaches, f"{own.url}private")
            assert (
                app.evaluate(
                    "() => { try { return top.document.title } catch (e) { return e.name } }"
                )
                == "SecurityError"
            )
            with page.expect_console_message(lambda note: "frame-src" in note.text):
                app.evaluate("url => void (location = url)", f"{own.url}private")
            assert "/private" not in own.requests


def test_a_stream_keeps_the_frame_and_the_host_answers_and_sets_the_theme(project, page):
    registry = add_app(project).registry()

    def update(given, **options):
        html = registry.render(given, **options)
        page.evaluate("html => fable.update({id: document.querySelector('.fable').id, html})", html)

    with hosting(project, page, registry.render(part(state="input-streaming", input={}))):
        app = started(page)
        assert app.evaluate("[context.theme, context.locale]") == ["light", "de"]
        update(part(state="input-available", input={"text": "Hi"}))
        update(part(**DONE))
        expect(app.locator("#text")).to_have_text("Hello")
        expect(page.locator("[data-fable-view=ready]:not([aria-busy]) iframe")).to_have_css(
            "height", "120px"
        )
        page.evaluate("document.documentElement.dataset.theme = 'dark'")
        call = "name => ask('tools/call', {name, arguments: {text: 'Hi'}})"
        assert app.evaluate(call, "note")["structuredContent"] == DONE["output"]
        assert app.evaluate(call, "more")["message"] == "Nothing answers a call of more."
        page.evaluate(
            "addEventListener('fable:onCallTool', ({detail}) => detail.respond(Promise.resolve({content: []})))"
        )
        assert app.evaluate(call, "more") == {"content": []}
        heard = app.evaluate("heard")
        assert [name for name, _ in heard[:3]] == [
            "tool-input-partial",
            "tool-input",
            "tool-result",
        ]
        assert heard[3:] == [["host-context-changed", {"theme": "dark"}]]
        update(part(**DONE), disabled=True)
        assert page.locator("fable-mcp-app").evaluate("app => app.inert")
        assert app.evaluate(call, "more")["message"] == "Nothing answers a call of more."


def test_steps_text_and_axe_reach_inside(project):
    add_app(project).approve("note.hello")
    project.edit(
        BUILT, "Small print</p>", 'Fine print</p><input style="opacity: 0; position: fixed">'
    )
    assert "label at <input" in project.test("--a11y", "note.hello").reasons["note.hello"]
    project.write(BUILT, PAGE.replace("Small print", "Fine print"))
    (preview,) = project.test("note.hello").json["previews"]
    assert preview["differences"] == [
        {"kind": "text", "message": 'p: says "Fine print", was "Small print"'}
    ]


@pytest.mark.parametrize("built", [BUILT, f"../{BUILT}"])
def test_an_edit_that_no_preview_shows_fails_once(project, built):
    add_app(project).write(built, PAGE)
    project.edit("gallery/note/component.py", BUILT, built)
    project.approve("note:source")
    project.edit(built, "green", "red")
    (unseen,) = project.test("note:source").json["unseen"]
    assert unseen["line"] == 3
    assert (project.root / unseen["file"]).samefile(project.root / built)


def test_what_the_app_throws_fails_only_the_ready_view(project):
    add_app(project).edit(BUILT, "params.isError", "params.content")
    project.write("gallery/note/samples.yaml", json.dumps({"hello": DONE}))
    found = project.test("note.hello", "note.error")
    assert found.statuses == {"note.hello": "failed", "note.error": "new"}
    assert "script error: No note" in found.reasons["note.hello"]


def test_the_served_page_logs_replays_and_follows_a_rebuild(project, page):
    add_app(project).edit(BUILT, "params.isError", "false")
    page.set_default_timeout(60_000)  # The page has seven copies of the app.
    with served(project) as site:
        page.goto(f"{site.url}components/note/")
        stage = page.frame_locator(".fg-stage iframe")
        started(page, stage).get_by_role("button").click()
        log = page.locator(".fg-log strong")
        log.nth(1).wait_for(state="attached")
        assert log.all_text_contents() == ["fable:onMessage", "fable:onCallTool"]
        page.get_by_role("button", name="Play the call").click()
        replay = (
            page.frame_locator(".fg-frames iframe").frame_locator("iframe").frame_locator("iframe")
        )
        page.get_by_role("slider", name="Frame").press("End")
        replay.get_by_text("Hello").wait_for()
        with page.expect_navigation():
            project.edit(BUILT, ">Ask<", ">Tell<")
        assert started(page, stage).get_by_role("button").text_content() == "Tell"
        page.close()  # Its long poll would fail when the server stops.
