"""Disabled and waiting cards, with the real htmx and Shoelace."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY, part, serving

HELLO = part(input={"text": "Hello"})
REQUESTS = """\
<a hx-post="/sent/link" href="/sent/address" hx-swap="none">Link</a>
<sl-button hx-post="/sent/button" hx-swap="none">Button</sl-button>
<p data-hx-put=/sent/hover hx-trigger="mouseenter once" hx-swap="none">Hover</p>
<p HX-GET="/sent/load" hx-trigger="load" hx-swap="none">Load</p>
<p hx-action="/sent/afar" hx-trigger="ping from:body" hx-swap="none">Afar</p>
<p hx-on:click="htmx.ajax('POST', '/sent/script', {swap: 'none'})">Script</p>
<button hx-get="/sent/local" hx-swap="none" data-fable-local>Local</button>
<a href="#more">Plain</a> <sl-details summary="More">Small print</sl-details>
"""
FIELDS = """\
<sl-switch {{ fable.on("go", "switch") }}>Alerts</sl-switch>
<sl-input label="Name" {{ fable.on("go", "input") }}></sl-input>
<sl-button {{ fable.on("go", "button") }}>Save</sl-button>
"""
ELEMENTS = ("button", "details", "input", "switch")


@pytest.fixture
def app(browser, node_modules, tmp_path):
    """Open a card in a page with both libraries. `page.sent` lists the requests that it makes."""
    (tmp_path / "npm").symlink_to(node_modules)
    with serving(tmp_path) as server, browser.new_page() as page:

        def answer(route):
            page.sent.append(route.request.url.rpartition("/")[2])
            route.fulfill(status=500 if page.sent[-1] == "broken" else 204)

        def show(registry, card, elements=ELEMENTS):
            registry.assets().copy_to(tmp_path / "static")
            head = '<script src="/npm/htmx.org/dist/htmx.js"></script>' + "".join(
                f'<script type="module" src="/npm/@shoelace-style/shoelace/cdn/components/{name}/{name}.js"></script>'
                for name in elements
            )
            html = f'<!doctype html><meta charset="utf-8">{head}{registry.assets().tags("/static")}'
            (tmp_path / "index.html").write_text(f"{html}<body>{card}", encoding="utf-8")
            page.goto(server.url)
            page.evaluate(
                "self.fired = []; addEventListener('fable:go', e => fired.push(e.detail))"
            )
            return page

        page.sent = []
        page.route("**/sent/*", answer)
        yield show


@pytest.mark.parametrize("disabled", [False, True])
def test_a_disabled_card_sends_nothing_and_can_be_read(project, app, disabled):
    project.add(template=REQUESTS)
    registry = project.registry()
    page = app(registry, registry.render(HELLO, disabled=disabled))
    for text in ("Link", "Button", "Hover", "Script", "More", "Plain"):
        page.get_by_text(text, exact=True).click(force=True)
    for text in ("Link", "Button"):
        page.get_by_text(text, exact=True).dispatch_event("keydown", {"key": "Enter"})
    page.locator("body").dispatch_event("ping")
    with page.expect_response("**/sent/local"):
        page.get_by_text("Local").click()
    expect(page.get_by_text("Small print")).to_be_visible()
    others = [] if disabled else ["afar", "button", "hover", "link", "load", "script"]
    assert sorted(page.sent) == sorted([*others, "local"])
    assert page.url.endswith("#more")


def test_a_custom_field_fires_once_with_its_value(project, app):
    project.add(template=FIELDS, renderer="handlers=['go']")
    registry = project.registry()
    page = app(registry, registry.render(HELLO))
    page.get_by_text("Alerts").click()
    page.get_by_role("switch").press("Space")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Name").fill("Ann")
    page.get_by_text("Save").click()
    assert [(d["payload"], d.get("value")) for d in page.evaluate("fired")] == [
        *[("switch", is_on) for is_on in (True, False, True)],
        ("input", "Ann"),
        ("button", None),
    ]


def test_a_switch_stays_as_it_is_even_if_a_script_enables_it(project, app):
    project.add(template=FIELDS, renderer="handlers=['go']")
    registry = project.registry()
    page = app(registry, registry.render(HELLO, disabled=True))
    switch = page.locator("sl-switch")
    expect(switch).to_have_js_property("disabled", True)
    for is_disabled in (True, False):
        switch.evaluate("(it, off) => { it.disabled = off; return it.updateComplete }", is_disabled)
        page.get_by_text("Alerts").click(force=True)
        assert not switch.evaluate("it => (it.focus(), it.checked)")
        for key in ("Space", "ArrowRight"):
            page.keyboard.press(key)
            assert not switch.evaluate("it => it.checked")
    assert page.evaluate("fired") == []


def test_the_manuals_listeners_tell_a_bound_form_of_a_failure(catalogue, app):
    manual = (REPOSITORY / "docs/rendering.md").read_text(encoding="utf-8")
    field = {"name": "who", "label": "Name", "type": "text"}
    asked = part("collect_input", input={"title": "Details", "fields": [field]})
    handlers = {"onFormSubmit": lambda *_: {"hx-post": "/sent/broken", "hx-swap": "none"}}
    page = app(catalogue, catalogue.render(asked, handlers=handlers), elements=())
    page.add_script_tag(content=re.search(r'```js\n(for [^`]*"htmx:error[^`]*)```', manual)[1])
    page.get_by_label("Name").fill("Ann")
    for is_offline in (False, True):
        if is_offline:
            page.route("**/sent/*", lambda route: route.abort())
        with page.expect_request("**/sent/broken") as request:
            page.get_by_role("button").click()
        assert request.value.post_data_json["payload"] == '{"who":"Ann"}'
        expect(page.get_by_role("status")).to_have_text("That did not go through. Try again.")
        expect(page.get_by_label("Name")).to_be_editable()
