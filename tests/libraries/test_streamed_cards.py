"""A card that `fable.update` puts in a page wakes as it would in a page load."""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fable_gallery.chat import LiveMessage
from tests.support import serving

HTMX = Path(find_spec("django_htmx").origin).parent / "static/django_htmx"
CALL = {"toolCallId": "c", "toolName": "note"}
RECORDER = """self.log = [];
document.addEventListener("fable:updated", (event) => log.push(`updated ${event.detail.toolCallId}`));"""
PLOT = """<div id="{{ fable.id('plot') }}"></div>
<script>
  const box = document.getElementById({{ fable.id('plot') | tojson }});
  Plotly.newPlot(box, [{ type: "bar", x: [{{ text | tojson }}, "b"], y: [1, 2] }]);
</script>"""


@pytest.fixture
def host(project, tmp_path):
    """Open an app's page, and give a function that streams a `note` into it."""
    with ExitStack() as stack:

        def open_page(page, template, files=None, *, head="", policy=None, nonce=""):
            project.add(template=template)
            registry, folder = project.registry(), tmp_path / "app"
            registry.assets().copy_to(folder)
            tags = str(registry.assets().tags("/")) + f'<script src="log.js"></script>{head}'
            tags = tags.replace("<script", f'<script nonce="{nonce}"') if nonce else tags
            html = f'<!doctype html><link rel="icon" href="log.js">{tags}<body>'
            for name, content in {"index.html": html, "log.js": RECORDER, **(files or {})}.items():
                data = content.read_bytes() if isinstance(content, Path) else content.encode()
                (folder / name).write_bytes(data)
            server = stack.enter_context(serving(folder, policy))
            page.goto(server.url)
            live = LiveMessage(registry)

            def stream(*texts):
                chunks = [
                    {"type": "tool-input-available", "input": {"text": text}} for text in texts
                ]
                updates = [update for chunk in chunks for update in live.apply(chunk | CALL)]
                page.evaluate(
                    "all => all.forEach(one => fable.update(one, document.body))", updates
                )

            return stream

        yield open_page


def logged(page, updates=1):
    expect(page.locator(".fable")).to_be_attached()
    return page.evaluate(
        """async count => {
            while (log.filter(line => line.startsWith("updated")).length < count) await new Promise(requestAnimationFrame);
            return log;
        }""",
        updates,
    )


def test_scripts_run_once_in_the_order_of_a_page_load(host, page):
    template = """<script type="module">import "/imported.js"; log.push("module")</script>
    <script defer src="/deferred.js"></script>
    <script src="/library.js"></script>
    <script nomodule src="/library.js"></script>
    <script type="application/json">{{ text | tojson }}</script>
    <script>
      const text = JSON.parse(document.currentScript.previousElementSibling.text);
      document.addEventListener("DOMContentLoaded", () => log.push("ready"));
      addEventListener("load", () => log.push("load"));
      log.push(text);
    </script>{{ text }}"""
    files = {f"{name}.js": f"log.push('{name}')" for name in ("imported", "deferred", "library")}
    stream, hostile = host(page, template, files), "</script><script>log.push('ran')</script>"
    stream(hostile)
    ending = ["module", "deferred", "ready", "load", "updated c"]
    first = ["library", hostile, "imported", *ending]
    assert logged(page) == first
    stream("again")
    assert logged(page, 2) == [*first, "library", "again", *ending]


def test_a_redrawn_card_runs_its_own_file_again_and_its_library_once(host, page):
    template = """<script src="/library.js"></script><script>Library.start()</script>
    <x-note>{{ text }}</x-note><script src="/card.js"></script>"""
    library = "log.push('library'); self.Library = { start: () => log.push('start') }"
    card = """const note = document.currentScript.previousElementSibling;
    customElements.define("x-note", class extends HTMLElement {});
    log.push(note.textContent);"""
    files, expected = {"library.js": library, "card.js": card}, ["library"]
    stream = host(page, template, files, policy="script-src 'self' 'unsafe-inline'")
    for count, text in enumerate(["one", "two", "three"], 1):
        stream(text)
        expected += ["start", text, "updated c"]
        assert logged(page, count) == expected


def test_a_card_that_is_replaced_while_its_library_loads_is_not_woken(host, page):
    template = '<script src="/library.js"></script><script>log.push({{ text | tojson }})</script>'
    host(page, template, {"library.js": ""})("first", "second")
    assert logged(page) == ["second", "updated c"]


@pytest.mark.parametrize(
    ("policy", "nonce", "ran"),
    [
        ("default-src 'self'", "", ["file"]),
        ("script-src 'self' 'nonce-abc'", "", ["trusted", "file"]),
        ("script-src 'nonce-abc' 'strict-dynamic'", "abc", ["trusted"]),
    ],
)
def test_a_script_that_the_policy_would_refuse_in_a_page_load_does_not_run(
    host, browser, policy, nonce, ran
):
    template = """<script>log.push("inline")</script><script type="module">log.push("module")</script>
    <script nonce="abc">log.push("trusted")</script><script src="/file.js"></script>"""
    with browser.new_page() as page:  # The browser reports each refusal as an error.
        host(page, template, {"file.js": "log.push('file')"}, policy=policy, nonce=nonce)("Hi")
        assert logged(page) == [*ran, "updated c"]


@pytest.mark.parametrize("version", [2, 4])
def test_htmx_sends_one_request_for_a_click(host, page, version):
    template = '<button hx-get="/more.html" hx-swap="afterend">{{ text }}</button>'
    files = {"htmx.js": HTMX / f"htmx-{version}.min.js", "more.html": "<p>More</p>"}
    stream, asked = host(page, template, files, head='<script src="htmx.js"></script>'), []
    page.on("request", lambda request: "more.html" in request.url and asked.append(request))
    stream("Draft", "Load")
    page.get_by_role("button", name="Load").click()
    expect(page.get_by_text("More")).to_be_visible()
    assert len(asked) == 1


def test_alpine_starts_once_after_the_script_that_defines_its_data(host, page, node_modules):
    template = """<button x-data="counter" @click="count++" x-text="count" title="{{ text }}"></button>
    <script src="/counter.js"></script>"""
    counter = """document.addEventListener("alpine:init", () => Alpine.data("counter", () => ({
        count: 0, init: () => log.push("init"), destroy: () => log.push("destroy") })))"""
    files = {"alpine.js": node_modules / "alpinejs/dist/cdn.min.js", "counter.js": counter}
    stream = host(page, template, files, head='<script defer src="alpine.js"></script>')
    stream("One")
    logged(page)
    stream("Two")
    assert logged(page, 2) == ["init", "updated c", "destroy", "init", "updated c"]
    page.get_by_role("button").click()
    expect(page.get_by_role("button")).to_have_text("1")


def test_plotly_draws_each_version_of_a_card_that_loads_it(host, page, node_modules):
    files = {"plotly.js": node_modules / "plotly.js-basic-dist-min/plotly-basic.min.js"}
    stream = host(page, f'<script src="/plotly.js"></script>{PLOT}', files)
    for label in ("first", "second"):
        stream(label)
        expect(page.locator(".xtick")).to_have_text([label, "b"])


def test_the_replay_puts_its_frames_in_as_a_stream_does(project, page):
    template = """<p></p><script>
      const said = {{ text | tojson }};
      document.addEventListener("fable:updated", ({ target }) => target.querySelector("p")?.replaceChildren(said));
    </script>"""
    project.add(template=template)
    address = project.build()["note"]["page"]
    with serving(project.site) as server:
        page.goto(f"{server.url}{address}?replay=Success&frame=99")
        expect(page.locator(".fg-player").frame_locator("iframe").locator("p")).to_have_text(
            "Hello"
        )


def test_an_edge_case_runs_its_own_inline_script(project, page):
    script = 'document.querySelector("p").title = {{ text | length | tojson }}'
    project.add(template=f"<p>Note</p><script>{script}</script>")
    address = project.build()["note"]["page"]
    with serving(project.site) as server:
        page.goto(f"{server.url}{address}?edges=shown#edge-cases")
        shortest = page.frame_locator("iframe[title='Edge case: shortest text']")
        expect(shortest.locator("p")).to_have_attribute("title", "0")
