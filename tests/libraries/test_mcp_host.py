"""Our cards under the reference host of MCP Apps, in a frame that may only run scripts."""

import json
import subprocess
from base64 import b64decode
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fable_gallery.errors import Problems
from fable_gallery.folder.text import Folder
from fable_gallery.resources import Action, ActionResult, Column, MemoryResource, Resources
from fable_gallery.tooling.gallery.samples import read_samples
from tests.mcp_client import connected, server_of
from tests.support import serving

REFUND = {"orderId": "ORD-1042", "amount": 1, "currency": "EUR", "reason": "A cup broke."}
DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'


def first_input(component):
    return read_samples(Folder(component.folder), Problems())[0].written["input"]


class Host:
    def __init__(self, page, stack):
        self.page, self.stack, self.card = page, stack, page.frame_locator("iframe")
        page.expose_function("callTool", lambda *call: self.connection.call(*call))

    def serve(self, registry, apps=True, **options):
        server = server_of(registry, **options)
        self.connection = self.stack.enter_context(connected(server, apps=apps))

    def load(self, name, theme="light", state=None):
        given = {"html": self.connection.page(name), "theme": theme, "viewState": state}
        self.page.evaluate("given => load(given)", given)

    def send(self, method, params):
        self.page.evaluate(f"params => bridge.{method}(params)", params)

    def show(self, name, arguments, result=None, **options):
        self.load(name, **options)
        self.send("sendToolInput", {"arguments": arguments})
        result = result or self.connection.call(name, arguments)
        self.send("sendToolResult", result)
        return result

    def expect_view(self, view):
        expect(self.card.locator(".fable")).to_have_attribute("data-fable-view", view)

    def press(self, name):
        self.card.get_by_role("button", name=name).first.click()

    def heard(self, kind):
        found = self.page.wait_for_function("kind => heard.findLast(h => h[0] === kind)", arg=kind)
        return found.json_value()[1]

    def said(self, kind="message"):
        return self.heard(kind)["content"][0]["text"]

    def expect_to_fit(self, selector):
        fits = """async element => {
            const isCut = () => Math.max(element.scrollHeight, element.getBoundingClientRect().bottom) > innerHeight;
            for (let tries = 0; isCut() && tries < 500; tries++) await new Promise(go => setTimeout(go, 20));
            if (isCut()) return false;
            return document.documentElement.scrollWidth <= innerWidth;
        }"""
        assert self.card.locator(selector).evaluate(fits)


@pytest.fixture(scope="module")
def chat(node_modules, tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("host"), Path(__file__).with_name("reference_host.js")
    bundle = [node_modules / ".bin/esbuild", source, "--bundle", f"--outfile={folder}/host.js"]
    subprocess.run([*bundle, "--log-level=error"], check=True)
    head = '<!doctype html><link rel="icon" href="data:,"><script src="host.js"></script>'
    (folder / "index.html").write_text(head)
    with serving(folder) as server:
        yield server.url


@pytest.fixture
def host(page, chat, catalogue):
    page.goto(chat)
    with ExitStack() as stack:
        host = Host(page, stack)
        host.serve(catalogue)
        yield host


def test_each_card_draws_at_the_hosts_size_and_follows_its_theme(host, catalogue):
    host.page.set_viewport_size({"width": 376, "height": 800})
    for component in catalogue:
        host.show(component.name, first_input(component), theme="dark")
        host.expect_view("approval" if component.tool.needs_approval else "ready")
        host.expect_to_fit(".fable-card")
        expect(host.card.locator(".fable-card")).to_have_css("background-color", "rgb(24, 24, 27)")
    host.send("setHostContext", {"theme": "light"})
    expect(host.card.locator(".fable-card")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_card_streams_stops_and_fails(host):
    host.load("show_code_block")
    host.expect_view("loading")
    host.send("sendToolInputPartial", {"arguments": {"language": "python", "code": "import th"}})
    expect(host.card.locator("code")).to_have_text("import th")
    host.send("sendToolCancelled", {})
    host.expect_view("stopped")
    expect(host.card.locator("code")).to_have_text("import th")

    host.load("lookupOrder")
    host.send("sendToolInput", {"arguments": {"orderId": "ORD-1042"}})
    expect(host.card.locator(".fable-card")).to_contain_text("Running")
    host.show("show_metric", {})
    expect(host.card.locator(".fable-alert")).to_contain_text("expected data contract")
    text = "<img src=x> $& timed out"
    host.show("show_metric", {}, {"isError": True, "content": [{"type": "text", "text": text}]})
    expect(host.card.locator(".fable-alert")).to_contain_text(text)


def test_a_suggestion_is_the_persons_next_message(host, catalogue):
    given = first_input(catalogue["show_next_actions"])
    host.show("show_next_actions", given)
    host.press(given["actions"][1]["label"])
    assert host.said() == given["actions"][1]["prompt"]


def test_a_form_is_checked_survives_a_refusal_and_a_restart_and_stays_sent(host, catalogue):
    field = {"name": "cups", "label": "Cups", "type": "number", "required": True}
    form = {"title": "Return", "fields": [field]}
    result = host.show("collect_input", form)
    cups = host.card.get_by_label("Cups")
    host.press("Submit")
    expect(cups).to_have_attribute("aria-invalid", "true")

    host.page.evaluate("refuses = true")
    cups.fill("2")
    cups.press("Enter")
    expect(host.card.locator("form")).to_have_attribute("data-fable-action", "failed")
    host.page.evaluate("refuses = false")
    host.serve(catalogue)
    cups.fill("3")
    host.press("Submit")
    assert host.said() == 'My answer to collect_input: {"cups":3}'
    expect(host.card.locator("dd")).to_have_text("3")

    host.show(
        "collect_input", form, result, state=host.page.wait_for_function("state").json_value()
    )
    expect(host.card.locator("dd")).to_have_text("3")


def test_a_confirmation_is_answered_in_a_host_that_did_not_declare_apps(host, catalogue):
    host.serve(catalogue, apps=False)
    host.show("request_confirmation", {"id": "a", "title": "Ship it?", "description": "Today."})
    host.press("Cancel")
    assert host.said() == 'My answer to request_confirmation: {"confirmed":false}'
    expect(host.card.locator(".fable-badge")).to_have_text("Cancelled")


def test_an_approval_runs_is_told_and_is_not_offered_again(host, catalogue):
    result = host.show("issue_refund", REFUND)
    host.press("Approve")
    host.expect_view("ready")
    assert host.said() == "I approved the call of issue_refund."
    assert "RF-" in host.said("context")
    host.show("issue_refund", REFUND, result)
    host.expect_view("ready")

    host.show("issue_refund", REFUND)
    host.press("Deny")
    host.expect_view("denied")

    host.show("issue_refund", REFUND)
    host.serve(catalogue)
    host.press("Approve")
    expect(host.card.locator("[data-fable-status]")).to_contain_text("expired")


def test_the_data_browser_pages_searches_and_acts(host, catalogue):
    shipped = []

    def ship(row, values, context):
        shipped.append(row["id"])
        return ActionResult(ok=True, message="It is on its way.")

    orders = MemoryResource(
        id="orders",
        label="orders",
        rows=lambda context: [{"id": f"O-{n}", "shop": context["shop"]} for n in range(1, 31)],
        columns=[Column(key="id", label="Order"), Column(key="shop", label="Shop")],
        actions=[Action(id="ship", label="Ship", run=ship, requires_confirmation=True)],
    )
    context = {"resources": Resources([orders]), "shop": "Ghent"}
    host.serve(catalogue, context=lambda request: context)
    host.show("show_data_browser", {"title": "Orders", "resourceId": "orders"})
    count = host.card.locator(".table-footer [role=status]")
    host.press("Next")
    expect(count).to_have_text("9–16 of 30 orders")

    host.serve(catalogue, context=context)
    host.card.get_by_role("searchbox").fill("O-27")
    expect(count).to_have_text("1 result")
    host.card.locator(".table-open button").click()
    host.expect_to_fit("dialog")
    host.press("Ship…")
    assert shipped == []
    host.card.get_by_role("button", name="Ship", exact=True).click()
    expect(host.card.locator(".fable-card")).to_contain_text("It is on its way.")
    assert shipped == ["O-27"]
    assert "It is on its way." in host.said("context")


def test_links_and_downloads_go_through_the_host(host):
    host.show("show_email_composer", {"to": ["a@shop.example"], "subject": "Hi", "body": "Thé"})
    host.card.get_by_role("link", name="Mail app").click()
    assert host.heard("link") == {"url": "mailto:a@shop.example?subject=Hi&body=Th%C3%A9"}
    host.press("Download")
    (file,) = host.heard("download")["contents"]
    assert file["resource"]["text"] == "To: a@shop.example\nSubject: Hi\n\nThé"
    host.page.evaluate("refuses = true")
    host.press("Download")
    expect(host.card.locator("#fable-notice")).to_have_text("The file was not saved.")


def test_a_projects_own_modules_styles_images_and_handlers_work(host, project):
    template = """
        <img src="{{ fable.asset('dot.svg') }}" alt=""><p>{{ text }}</p><output></output>
        <a href="{{ fable.asset('dot.png') }}" download="dot.png">Save</a>
        <form {{ fable.on("onNote", {"id": 7}) }}><input name="note" aria-label="Note"></form>
    """
    script = r"""
        import twice, { count, raise as more } from "./lib/count.js";
        import * as all from "./lib/all.js";
        // import "./missing.js";
        const odd = [/["'`]import x from "y"/.source, `a${`b${{ c: "}" }.c}`}</script><!--`, 4 / 2 / 1];
        const later = await import("./lib/later.js");
        more();
        const found = [count, twice(2), Object.keys(all).sort(), all.b, all.even(4), later.default, odd];
        fable.wake("output", (output) => (output.textContent = JSON.stringify(found)));
    """
    files = {
        "script.js": script,
        "lib/count.js": "export let count = 0\nexport function raise() { count++ }\nexport default function (n) { return 2 * n }\n[].at(0)",
        "lib/all.js": 'export*from"./even.js";export{raise as up}from"./count.js";export const{a,x:[b=f(1,2)]}={a:1,x:[2]},c=[3,4];',
        "lib/even.js": 'import { odd } from "./odd.js"; export const even = (n) => !n || odd(n - 1);',
        "lib/odd.js": 'import { even } from "./even.js"; const odd = (n) => !!n && even(n - 1); export { odd };',
        "lib/later.js": 'export default { is: "late" };',
        "style.css": '@import "lib/a.css" layer(a) (width > 1px); @import "lib/b.css" print;',
        "lib/a.css": 'p { width: 11px; background: url(../dot.svg); content: "</style>" }',
        "lib/b.css": "p { width: 99px }",
        "dot.svg": DOT,
        "dot.png": b"\x89PNG\xff",
    }
    project.add(template=template, files=files, renderer="handlers=['onNote']")
    theme = project.write("app.css", "html.night p { height: 13px }")
    host.serve(project.registry(), stylesheets=[theme], dark_mode="html.night")
    host.show("note", {"text": "Hello"}, theme="dark")

    odd = ['["\'`]import x from "y"', "ab}</script><!--", 2]
    found = [1, 4, ["a", "b", "c", "even", "up"], 2, True, {"is": "late"}, odd]
    expect(host.card.locator("output")).to_have_text(json.dumps(found, separators=(",", ":")))
    expect(host.card.locator("img")).to_have_js_property("naturalWidth", 7)
    expect(host.card.locator("main p")).to_have_css("width", "11px")
    expect(host.card.locator("main p")).to_have_css("height", "13px")
    host.card.get_by_role("link").click()
    assert b64decode(host.heard("download")["contents"][0]["resource"]["blob"]) == b"\x89PNG\xff"
    host.card.get_by_label("Note").fill("Hi")
    host.card.get_by_label("Note").press("Enter")
    assert host.said().endswith('note: {"payload":{"id":7},"values":{"note":"Hi"}}')
