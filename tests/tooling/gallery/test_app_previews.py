"""What a preview borrows from an app: static files, canned answers, dark mode and words."""

import json
import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from fable_gallery import Registry
from fable_gallery.parts import STATE_LABELS
from tests.support import OWN, REPOSITORY, part, serving

SETTINGS = "themes: [light]\nwidths: [320]\n"


def square(size, fill="red"):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}"><rect width="99" height="99" fill="{fill}"/></svg>'


@pytest.fixture
def opened(project, page):
    """Build the site under a sub-path, and open a preview alone."""
    project.configure("site_dir: out/ui\n")
    project.site = project.root / "out/ui"
    with serving(project.root / "out") as server:

        def open_preview(sample="hello", query=""):
            previews = project.build()["note"]["previews"]
            url = next(preview["url"] for preview in previews if preview["sample"] == sample)
            page.goto(f"{server.url}ui/{url}{query}", wait_until="networkidle")
            return server.requests

        yield open_preview


def test_a_script_at_the_top_of_the_project_publishes_only_the_web_files_it_loads(project):
    script = 'import "./lib.js"; fetch(`data/${id}.json`); fetch("config.json"); go("users/" + id)'
    project.add()
    project.write("app.js", script)
    project.write("gallery/gallery.yml", "scripts: [../app.js]\n")
    private = {"data/orders.json", "config.json", "users/me.png"}
    for name in ("lib.js", *private):
        project.write(name, "")
    project.build()
    built = {file.name for file in project.site.rglob("*")}
    assert "lib.js" in built
    assert not built & {name.rpartition("/")[2] for name in private}


def test_static_addresses_hold_under_a_sub_path_and_in_baselines(project, page, opened):
    template = """
        <img id="plain" src="/static/café 1.svg?v=2" alt="/static/dot.svg"><img id="late" alt="">
        <img id="set" srcset="/static/dot.svg 1x,/static/img/a.svg 2x" alt="">
        <p class="tile">/static/dot.svg</p><a href="/static-site/x">{{ text }}</a>
    """
    script = """import { name } from "/static/js/names.js";
        document.querySelector("#late")?.setAttribute("src", `/static/img/${name}.svg`);"""
    project.add(template=template, files={"script.js": script})
    for name, content in {
        "café 1.svg": square(11),
        "dot.svg": square(12),
        "img/a.svg": square(13),
        "tile.svg": square(14),
        "unused.svg": square(15),
        "js/names.js": 'export { name } from "./more.js";',
        "js/more.js": 'export const name = "a";',
        "css/app.css": ".tile { background: url(/static/tile.svg) }",
        ".env": "SECRET",
    }.items():
        project.write(f"app/public/{name}", content)
    static = "static: {/static/: ../app/public}\nstylesheets: [../app/public/css/app.css]\n"
    project.write("gallery/gallery.yml", SETTINGS + static)

    assert any("/ui/" in asked and asked.endswith("tile.svg") for asked in opened())
    assert page.evaluate("[...document.images].map(i => i.naturalWidth)") == [11, 13, 12]
    expect(page.locator("#plain")).to_have_attribute("alt", "/static/dot.svg")
    expect(page.locator("p")).to_have_text("/static/dot.svg")
    expect(page.locator("a")).to_have_attribute("href", "/static-site/x")
    assert not list(project.site.rglob(".env"))
    assert 'src="/static/café' in project.registry().render(part(input={"text": "a"}))

    project.approve(*OWN)
    project.write("app/public/unused.svg", square(15, "blue"))
    assert project.test(*OWN).json["shots"] == 0
    project.write("app/public/tile.svg", square(14, "blue"))
    assert project.test(*OWN).found == {"note.hello": "changed", "note.disabled": "changed"}


def test_awkward_static_addresses_are_found_and_no_other_file_is_stored(project):
    template = """<img class="[&>p]:m-0" src="/static/logo (1).svg"><img src="/static/linked/a.svg">
        <p style="background: url(&#39;/static/b.svg&#39;)">b</p><script src="/static/c.js"></script>"""
    project.add(template=template)
    for name in ("static/logo (1).svg", "static/b.svg", "elsewhere/a.svg"):
        project.write(name, square(9))
    project.write("static/c.js", 'const path = "../secrets.json";')
    project.write("secrets.json", "SECRET")
    (project.root / "static/linked").symlink_to("../elsewhere")
    (project.root / "static/loop").symlink_to("..")
    project.write("gallery/gallery.yml", SETTINGS + "static: {/static: ../static}\n")
    project.approve(*OWN)
    assert b"SECRET" not in project.stored().values()


def test_requests_get_canned_answers_and_a_samples_come_first(project, page, opened):
    template = '<output></output><button hx-post="/basket?id=1">{{ text }}</button>'
    script = """const response = await fetch("/api/stock/tea");
        const text = `${response.status} ${await response.text()}`;
        for (const output of document.querySelectorAll("output")) output.value = text;"""
    samples = """
        hello:
          input: {text: Add}
          steps: [click: button]
        down:
          input: {text: Add}
          responses: {/api/*: {status: 503, text: "</script>Later"}}
    """
    project.add(template=template, files={"script.js": script, "samples.yaml": samples})
    project.write(
        "htmx.js", (files("django_htmx") / "static/django_htmx/htmx-2.min.js").read_bytes()
    )
    settings = "scripts: [../htmx.js]\nresponses:\n  get /api/stock/*: {json: {units: 40}}\n  POST /basket: {html: <b>Added</b>}\n"
    project.write("gallery/gallery.yml", SETTINGS + settings)
    opened()
    page.get_by_role("button").click()
    expect(page.locator("button b")).to_have_text("Added")
    expect(page.locator("output")).to_have_text('200 {"units":40}')
    opened("down")
    expect(page.locator("output")).to_have_text("503 </script>Later")

    project.write("part.json", json.dumps(part(input={"text": "Add"})))
    project.command("render", "part.json", "-o", "out/chat.html")
    page.goto(page.url.partition("ui/")[0] + "chat.html")
    expect(page.locator("output")).to_have_text('200 {"units":40}')

    project.approve()
    project.edit("gallery/gallery.yml", "Added", "Done")
    assert project.test().found == {"note.hello": "changed"}


@pytest.mark.parametrize("mark", [".dark", "body.night.on", "html[data-theme='dusk']"])
def test_the_apps_own_mark_follows_the_theme(project, page, opened, mark):
    project.add()
    project.write("gallery/gallery.yml", f'dark_mode: "{mark}"\nlight_mode: html[data-sun]\n')
    marked = "marks => marks.map(mark => Boolean(document.querySelector(mark)))"
    opened(query="?theme=dark")
    assert page.evaluate(marked, [mark, "[data-sun]"]) == [True, False]
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    opened(query="?theme=light")
    assert page.evaluate(marked, [mark, "[data-sun]"]) == [False, True]


def test_the_manual_lists_every_word_and_each_is_translated(project):
    manual = (REPOSITORY / "docs/apps.md").read_text(encoding="utf-8")
    words = re.split(r" \| |\n", manual.rpartition("```text\n")[2].partition("\n```")[0])
    project.add("1", "")
    project.write("gallery/gallery.yml", json.dumps({"words": dict.fromkeys(words, "§")}))
    registry = project.registry()
    parts = [part(name, state) for name in "12" for state in [*STATE_LABELS, "new"]]
    parts += [part("1", toolMetadata={"fableState": "empty"}), part("1", input="x" * 10**7), None]
    html = [registry.render(p, disabled=True, finished=f) for p in parts for f in (False, True)]
    others = [
        {"type": kind, "text": "1"}
        for kind in ("reasoning", "source-url", "file", "steering-message")
    ]
    html.append(registry.render_message({"role": "assistant", "parts": others}))
    text = re.sub(r"<[^>]*>", "", "".join(html))
    assert "§" in text
    assert re.findall(r"[a-zA-Z][a-zA-Z ]*", text) == []


def test_a_function_translates_each_time_and_never_sees_a_payload():
    asked = []
    registry = Registry([], words=lambda text: asked.append(text) or f"<{len(asked)}>")
    failed = part(state="output-error", errorText="From the model")
    assert registry.render(failed) != registry.render(failed)
    assert "&lt;" in registry.render(failed)
    assert "From the model" not in asked


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("static: {/static: ../nope}", "there is no folder `../nope`"),
        ("static: {/: ..}", "all of it would be published"),
        ("dark_mode: dark", "expected a selector such as `html.dark`"),
        ("language: <x>", "expected a language tag"),
        ("words: {Aprove: Ja}", "Did you mean `Approve`?"),
        ("responses: {/a: {jsno: 1}}", "Did you mean `json`?"),
        ("responses: {/a: {json: 1, text: a}}", "expected one of json, html and text"),
        ("responses: {orders: {json: 1}}", "expected a request such as"),
    ],
)
def test_a_wrong_setting_is_a_mistake_on_its_line(project, setting, said):
    project.add()
    project.write("gallery/gallery.yml", f"widths: [320]\n{setting}\n")
    result = project.command("check")
    assert result.stdout.startswith("gallery/gallery.yml:2: ")
    assert said in result.stdout
