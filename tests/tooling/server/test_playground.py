"""The playground, in a browser, under `mkdocs serve`."""

import json
import shutil
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import yaml
from playwright.sync_api import expect

from tests.live import served
from tests.support import Project, violations

FIELDS = """count: int = Field(1, ge=0)
    tone: __import__("typing").Literal["calm", "loud"] = "calm"
    is_new: bool = False
    tags: list[str] = []"""
TEMPLATE = '<p>{{ text }}|{{ count }}|{{ tone }}|{{ is_new }}|{{ tags | join("+") }}{% for _ in range(count) %}{% endfor %}</p>'
ENDPOINT = "assets/fable-gallery/gallery/note/fable-playground"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("playground") / "my prøject")
    runs = "execute=lambda note: open('executed', 'w')"
    project.add(template=TEMPLATE, fields=FIELDS, tool=runs)
    files = {
        "component.py": SHAPES,
        "samples.yaml": "a:\n  input: {cell: 4, shapes: [{kind: box, name: A, size: 2}, {kind: dot, name: B}]}",
        "script.js": 'for (const p of document.querySelectorAll("p")) p.append(" awake");',
    }
    template = (
        "<p>{{ cell | tojson }}{% for s in shapes %} {{ s.kind }}:{{ s.name }}{% endfor %}</p>"
    )
    project.add("shapes", template, files=files)
    template = "<p>{{ text }}</p>{{ years }} {{ rate }} {{ tags }}<button>Go</button>"
    project.add("report", template, fields=REPORT, files={"samples.yaml": REPORTS})
    return project


REPORT = """years: dict[str, int] = {}
    rate: int | float = 1
    body: str | int = ""
    tags: list[str] = []
    pair: tuple[int, int] = (0, 0)
    rows: list[dict[str, int | float]] = []"""
REPORTS = r"""
plain:
  input: {text: Plain, tags: [a, b, c], pair: [1, 2]}
awkward:
  description: All that JavaScript would change.
  input:
    text: "One\r\nTwo"
    years: {"2026": 5, "2025": 4, __proto__: 3, 'a": b': 2}
    rate: 2.0
    body: "12.50"
    rows: [{"2": 2.0, "1": 9007199254740993}]
  steps: [{click: button}]
  responses: {GET /rows: {json: {"9": 1.0, "8": 2}}}
awkward 2:
  invalid: true
  input: {text: 1}
"""
SHAPES = """
from typing import Literal
from pydantic import BaseModel
from fable_gallery import Component, Renderer, Tool

class Dot(BaseModel):
    kind: Literal["dot"]
    name: str

class Box(BaseModel):
    kind: Literal["box"]
    name: str
    size: int

class Ring(BaseModel):
    kind: Literal["ring"]
    name: str

class Drawing(BaseModel):
    shapes: list[Dot | Box | Ring]
    cell: int | str | None

card = Component(name="shapes", schema=Drawing, tool=Tool("Draw."), renderer=Renderer("view.html.jinja"))
"""


@pytest.fixture(scope="module")
def site(project):
    with served(project) as site:
        yield site


@pytest.fixture
def card(page, site):
    page.goto(f"{site.url}components/note/")
    expect(page.get_by_label("input text")).to_have_value("Hello")
    return page.frame_locator(".fg-stage iframe").locator(".fable")


def open_report(page, site, preview):
    page.goto(f"{site.url}components/report/?preview={preview}")
    return page.frame_locator(".fg-stage iframe").locator(".fable")


def copied(page):
    page.evaluate("navigator.clipboard.writeText('')")
    page.locator("[data-sample]").click()
    return page.evaluate("""async () => {
        for (let tries = 0; tries < 500; tries++) {
            const text = await navigator.clipboard.readText();
            if (text) return text;
            await new Promise((resolve) => setTimeout(resolve, 20));
        }
    }""")


def test_controls_redraw_the_card_and_the_copy_is_a_sample(page, card, project, tmp_path):
    files = {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}
    page.get_by_label("input text").press_sequentially(" <b>no</b>")
    page.get_by_label("input count").fill("3")
    page.get_by_label("input tone").select_option("loud")
    page.get_by_label("input is_new").select_option("true")
    page.get_by_label("Add: input tags").click()
    page.get_by_label("input tags 0", exact=True).fill("no")
    page.get_by_label("Add an item: input tags").click()
    page.get_by_label("input tags 1", exact=True).fill("12:30")
    expect(card).to_contain_text("<b>no</b>")
    expect(card).to_contain_text("|3|loud|True|no+12:30")
    drawn = card.inner_text()
    assert violations(page, ".fg-bench") == []

    page.get_by_role("button", name="Disabled").click()
    expect(card).to_have_attribute("data-fable-view", "disabled")
    expect(card).to_have_text(drawn)
    page.reload()
    expect(card).to_have_text(drawn)
    lines = copied(page)
    assert files == {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}

    pasted = Project(tmp_path)
    samples = "hello:\n  input: {text: Hi}\n" + lines
    pasted.add(template=TEMPLATE, fields=FIELDS, files={"samples.yaml": samples})
    preview = pasted.build()["note"]["previews"][-1]
    assert preview["view"] == "disabled"
    assert "|3|loud|True|no+12:30" in pasted.page(preview["url"])


def test_mistakes_are_shown_at_their_fields(page, card):
    count, editor = page.get_by_label("input count"), page.get_by_label("The sample as JSON")
    count.fill("-1")
    expect(count).to_have_accessible_description("expected greater than or equal to 0, got -1")
    expect(card).to_have_attribute("data-fable-view", "error")
    editor.fill('{"input": {"tone": "lout"}}')
    expect(page.get_by_label("input text")).to_have_accessible_description("this is required")
    expect(page.get_by_label("input tone")).to_have_attribute("aria-invalid", "true")
    editor.fill('{\n"input": {')
    expect(page.locator("#fg-panel-play")).to_contain_text("Line 2: this is not valid JSON")
    expect(count).to_be_disabled()
    editor.fill('{"input": {"text": "a", "count": 9007199254740991}}')
    expect(page.locator("#fg-panel-play")).to_contain_text("has no upper limit")
    page.get_by_role("button", name="Reset").click()
    expect(card).to_have_text("Hello|1|calm|False|")


def test_unions_keep_what_was_typed_and_the_cards_script_runs_again(page, site):
    page.goto(f"{site.url}components/shapes/")
    card = page.frame_locator(".fg-stage iframe").locator(".fable")
    page.get_by_label("input cell").clear()
    page.get_by_label("input cell").press_sequentially("9007199254740993")
    page.get_by_label("input shapes 1", exact=True).select_option("Box")
    expect(card).to_have_text("9007199254740993 box:A box:B awake")
    page.get_by_label("input cell").fill("007")
    page.get_by_label("Add an item: input shapes").click()
    page.get_by_label("Remove: input shapes 0").click()
    expect(card).to_have_text('"007" box:B box:3 B awake')
    page.get_by_role("button", name="Show the edge cases").click()
    edge = page.locator("iframe[title='Edge case: zero']")
    edge.scroll_into_view_if_needed()
    expect(edge.content_frame.locator("p")).to_have_text("0 box:A dot:B awake")


@pytest.mark.parametrize(("width", "act"), [(1280, "click"), (360, "press")])
def test_a_list_is_edited_without_losing_a_value_or_the_focus(page, site, width, act):
    def use(label):
        button = page.get_by_role("button", name=label, exact=True)
        expect(button).to_be_enabled()
        button.click() if act == "click" else button.press("Enter")

    page.set_viewport_size({"width": width, "height": 740})
    card, first = open_report(page, site, "plain"), page.get_by_label("input tags 0", exact=True)
    use("Remove: input tags 0")
    expect(first).to_have_value("b")
    expect(page.get_by_label("Remove: input tags 0")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("End")
    page.keyboard.type("x")
    expect(card).to_contain_text("['bx', 'c']")
    use("Remove: input tags 1")
    expect(page.get_by_label("Remove: input tags 0")).to_be_focused()
    use("Remove: input tags 0")
    expect(page.get_by_label("Add an item: input tags")).to_be_focused()
    use("Add an item: input tags")
    expect(first).to_be_focused()
    expect(page.get_by_label("Remove: input pair 0")).to_have_count(0)
    use("Reset")
    expect(card).to_contain_text("['a', 'b', 'c']")
    expect(first).to_have_value("a")
    expect(page.get_by_role("button", name="Reset", exact=True)).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_arrow_keys_reach_every_member_of_a_union(page, site):
    page.goto(f"{site.url}components/shapes/")
    member = page.get_by_label("input shapes 1", exact=True)
    member.focus()
    for kind in ("box", "ring"):
        expect(member).to_be_focused()
        page.keyboard.press("ArrowDown")
        expect(page.frame_locator(".fg-stage iframe").locator("p")).to_contain_text(f"{kind}:B")


def test_what_was_not_touched_stays_as_it_was_and_each_copy_is_whole(page, site):
    card = open_report(page, site, "plain")
    expect(page.get_by_label("input text")).to_have_value("Plain")
    page.get_by_label("Sample", exact=True).select_option(label="awkward")
    expect(page.get_by_label("input text")).to_have_value("One\nTwo")
    page.get_by_label("Add an item: input rows").click()
    page.get_by_label("input body").fill("12.75")
    page.get_by_label("input text").fill("One\nTwo!")
    copies = [yaml.safe_load(copied(page)) for _ in range(2)]
    expect(card).to_contain_text("{'2026': 5, '2025': 4, '__proto__': 3, 'a\": b': 2} 2.0")
    page.reload()
    expect(card).to_contain_text("Two!")
    copies.append(yaml.safe_load(copied(page)))

    expected = yaml.safe_load(REPORTS)["awkward"]
    rows = expected["input"]["rows"] * 2
    expected["input"] |= {"text": "One\r\nTwo!", "body": "12.75", "rows": rows}
    assert json.dumps(copies) == json.dumps([{f"awkward {n}": expected} for n in (3, 4, 5)])


def test_a_copy_is_marked_invalid_only_while_it_is(page, site):
    open_report(page, site, "awkward-2")
    assert "invalid: true" in copied(page)
    page.get_by_label("input text").fill("Mended")
    assert list(yaml.safe_load(copied(page)).values()) == [{"input": {"text": "Mended"}}]


@pytest.mark.parametrize("folder", ["a_copy", "report copy"])
def test_a_copied_folder_leaves_the_original_its_page(page, site, project, folder):
    def edit(*change):
        with site.one_rebuild():
            project.edit(*change)

    template, definition = "gallery/report/view.html.jinja", "gallery/report/component.py"
    with site.one_rebuild():
        shutil.copytree(project.gallery / "report", project.gallery / folder)
    edit(definition, "card = ", "card == ")
    assert "gallery/report/component.py:" in site.get("components/report/")
    assert "fg-bench" not in site.get("components/report/")
    edit(definition, "card == ", "card = ")
    edit(template, "Go", "Saved")
    expect(open_report(page, site, "plain")).to_contain_text("Saved")
    expect(page.locator(".fg-mistakes")).to_contain_text(f"gallery/{folder}/component.py")
    expect(page.locator(".fg-mistakes")).to_contain_text("report is repeated")
    page.close()

    edit(f"gallery/{folder}/component.py", "'report'", "'second'")
    assert "fg-mistakes" not in site.get("components/report/")
    assert "fg-bench" in site.get("components/second/")
    edit(template, "Saved", "Go")
    with site.one_rebuild():
        shutil.rmtree(project.gallery / folder)


def play(site, sample):
    body = json.dumps({"preview": "hello", "text": json.dumps(sample)}).encode()
    with urlopen(Request(site.url + ENDPOINT, body, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def test_a_mistake_that_has_no_control_is_listed_by_its_path(site):
    reply = play(site, {"input": {"text": 1, "tags": [*["a"] * 200, 2, 3]}})
    assert {tuple(c["path"]): c["error"] for c in reply["controls"] if "error" in c} == {
        ("input", "text"): "expected text, got 1"
    }
    assert reply["mistakes"] == [
        "input.tags[200]: expected text, got 2",
        "input.tags[201]: expected text, got 3",
    ]


def test_samples_are_drawn_once_for_each_edit_to_a_file_and_not_for_each_key(tmp_path):
    project, drawn = Project(tmp_path / "project"), tmp_path / "drawn.txt"
    log = f"print(note.text, file=open({str(drawn)!r}, 'a'), flush=True)"
    project.add(renderer=f"to_props=lambda note: {log} or dict(note)")
    with served(project) as site:
        site.get("gallery.json")
        play(site, {"input": {"text": "A"}})
        drawn.write_text("")
        play(site, {"input": {"text": "AB"}})
        assert drawn.read_text() == "AB\n"
        with site.one_rebuild():
            project.edit("gallery/note/view.html.jinja", "p>", "b>")
        assert "<b>ABC</b>" in play(site, {"input": {"text": "ABC"}})["html"]


def test_another_tab_shows_the_sample_as_it_is_saved(page, card):
    page.get_by_label("input text").fill("Typed")
    expect(card).to_contain_text("Typed")
    page.get_by_role("tab", name="HTML").click()
    expect(card).to_contain_text("Hello")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Content-Type": "text/plain"}, 400),
        ({"Content-Type": "application/json", "Content-Length": "20000000"}, 413),
    ],
)
def test_a_plain_form_post_and_a_huge_one_are_refused(site, headers, status):
    with pytest.raises(HTTPError) as refusal:
        urlopen(Request(site.url + ENDPOINT, json.dumps({"preview": "hello"}).encode(), headers))
    assert refusal.value.code == status


def test_a_published_site_has_none_of_it(tmp_path):
    project = Project(tmp_path)
    project.add()
    assert "playground" not in project.page(project.build()["note"]["page"]).lower()
    assert not list(project.site.rglob("*playground*"))
