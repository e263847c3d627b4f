"""The app's own page around a preview, and scripts that a card's inline script uses."""

import json

import pytest
from playwright.sync_api import expect

from tests.live import served
from tests.support import ONE_CELL, Project, part, serving

BASE = """<!DOCTYPE html>
<html lang="nl" class="brand" data-theme="shop">
<head>
  <title>Shop</title><base href="/shop/"><link rel="shortcut icon" href="/favicon.ico">
  <script type="importmap">{"imports": {"words": "/static/words.js"}}</script>
  <script src="{{ url_for('early.js') }}"></script>
  {% block head %}{% endblock %}
</head>
<body class="shop">{% block body %}{% endblock %}<footer style="height: 900px">Shop</footer></body>
</html>
"""
PAGE = """{% extends "base.html" %}
{% block head %}{{ head }}<link rel="stylesheet" href="../shop/chat.css">{% endblock %}
{% block body %}<main class="chat">{{ card }}</main>{% endblock %}
"""
WEB = """
from jinja2 import Environment, FileSystemLoader
env = Environment(loader=FileSystemLoader("shop/html"))
previews = {"url_for": lambda name: f"/static/{name}"}
"""
CARD = """<p>{{ text }}</p>
<script>const line = document.currentScript.previousElementSibling; line.append(early + late());</script>
<output></output>"""
SCRIPT = """import { word } from "words";
fable.wake("output", (output) => (output.value = word));"""


def write_shop(project):
    project.add(template=CARD, files={"script.js": SCRIPT})
    for name, text in {
        "shop/web.py": WEB,
        "shop/html/base.html": BASE,
        "shop/chat.css": ".brand .shop .chat { display: flex; color: rgb(1, 2, 3) }",
        "shop/late.js": 'document.querySelector("footer").id = "end"; self.late = () => " late";',
        "shop/static/early.js": 'const early = " early";',
        "shop/static/words.js": 'export const word = "mapped";',
        "gallery/page.html.jinja": PAGE,
    }.items():
        project.write(name, text)
    settings = """
page: page.html.jinja
environment: shop.web:env
stand_ins: shop.web:previews
scripts: [../shop/late.js]
static: {/static: ../shop/static}
"""
    project.write("gallery/gallery.yml", ONE_CELL + settings)
    project.configure("site_url: https://example.org/ui/\n")


def expect_in_the_shop(frame, text="Hello"):
    expect(frame.locator("main.chat .fable p")).to_have_text(f"{text} early late")
    expect(frame.locator(".fable p")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("output")).to_have_text("mapped")
    expect(frame.locator("html[lang=nl][data-theme=shop] footer#end")).to_be_attached()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("page") / "my prøject")
    write_shop(project)
    return project


def test_the_page_holds_in_every_part_of_the_site_and_follows_edits(page, shop):
    with served(shop) as site:
        page.goto(f"{site.url}components/note/")
        stage = page.frame_locator(".fg-stage iframe")
        expect_in_the_shop(stage)
        page.wait_for_function("document.querySelector('.fg-stage iframe').offsetHeight > 900")

        page.get_by_label("input text").fill("Typed")
        expect_in_the_shop(stage, "Typed")

        page.get_by_role("button", name="Play the call").click()
        page.get_by_label("Frame", exact=True).press("End")
        expect_in_the_shop(page.frame_locator(".fg-frames iframe"))

        page.get_by_role("button", name="Show the edge cases").click()
        case = page.locator(".fg-cell:has(.fg-chip:text-is('ready')) iframe[title^=Edge]").first
        case.scroll_into_view_if_needed()
        text = case.evaluate("frame => frame.fableCard").partition("<p>")[2].partition("</p>")[0]
        assert text != "Hello"
        expect_in_the_shop(case.content_frame, text)

        page.goto("about:blank")
        for name, old, new in [
            ("shop/html/base.html", "Shop</footer>", "Store</footer>"),
            ("gallery/page.html.jinja", "</main>", "</main><hr>"),
        ]:
            with site.one_rebuild():
                shop.edit(name, old, new)
            assert new[:9] in site.preview()


def test_the_page_holds_in_a_drawn_chat_and_an_export(page, shop):
    shop.write("part.json", json.dumps(part(input={"text": "Saved"})))
    assert shop.command("render", "part.json", "-o", "chat.html").returncode == 0
    page.goto((shop.root / "chat.html").as_uri())
    expect_in_the_shop(page, "Saved")
    assert shop.command("export", "out").returncode == 0
    with serving(shop.root) as server:
        page.goto(f"{server.url}out/assets/fable-gallery/gallery/note/hello.preview.html")
        expect_in_the_shop(page)


def test_a_change_to_what_the_page_loads_is_caught(project):
    write_shop(project)
    project.approve("note.hello")
    project.edit("shop/static/words.js", "mapped", "other")
    assert project.test("note.hello").found == {"note.hello": "changed"}


@pytest.mark.parametrize(
    "text",
    [
        "<style>b { color: red }</style><b>{{ card }}</b>",
        "<head><style>b { color: red }</style></head><b>{{ card }}</b>",
        "<!-- <body> --><HTML><style>b { color: red }</style><BODY><b>{{ card }}</b></BODY></HTML>",
    ],
)
def test_a_page_may_leave_out_the_tags_that_html_may(project, text):
    project.add()
    project.write("gallery/page.html", text)
    project.write("gallery/gallery.yml", "page: page.html\n")
    html = project.page(project.build()["note"]["previews"][0]["url"])
    head, body = html.split("</head>\n<body>\n")
    assert head.index("color: red") < head.index("fable.css")
    assert body.startswith('<b><div class="fable-preview">')
    assert body.endswith("</div></b>\n</body>\n</html>\n")


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("<p>\n{{ crad }}", 2, "Did you mean `card`?"),
        ("{{ card }}\n{% if %}", 2, "invalid template"),
        ("{{ card }}\n{% include 'gone.html' %}", 2, "there is no template `gone.html`"),
        ("<p>", 1, "Put `{{ card }}` in its body, once."),
        ("{{ card }}\n{{ card }}", 2, "Put `{{ card }}` in its body, once."),
        ("\n<script>{{ card }}</script>", 2, "Put `{{ card }}` in its body, once."),
        ("\n<script src='gone.js'></script>{{ card }}", 2, "it starts at this file"),
        ("\n<link rel=stylesheet href=/static/a.css>{{ card }}", 2, "Map its folder with `static`"),
    ],
)
def test_a_mistake_in_the_page_has_its_line(project, text, line, said):
    project.add()
    project.write("gallery/page.html", text)
    project.write("gallery/gallery.yml", "page: page.html\n")
    result = project.command("check")
    assert result.stdout.startswith(f"gallery/page.html:{line}: ")
    assert said in result.stdout


def test_an_apps_own_theme_is_all_that_its_page_gets(project, page):
    project.add()
    project.write("gallery/page.html", "<html data-mode=day>{{ card }}")
    project.write("gallery/gallery.yml", "page: page.html\ndark_mode: html[data-mode=night]\n")
    page.emulate_media(color_scheme="dark")
    page.goto((project.site / project.build()["note"]["previews"][0]["url"]).as_uri())
    for scheme, mode in [("dark", "night"), ("light", "day")]:
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mode", mode)
        assert page.locator("html").evaluate("e => e.getAttributeNames()") == ["lang", "data-mode"]


def test_a_script_that_fails_with_the_apps_scripts_loaded_is_still_an_error(project):
    project.add(template="<p>{{ text }}</p><script>Plotty.draw()</script>")
    project.write("app.js", "")
    project.write("gallery/gallery.yml", ONE_CELL + "scripts: [../app.js]\n")
    assert "Plotty is not defined" in project.command("approve", "note.hello").stdout
