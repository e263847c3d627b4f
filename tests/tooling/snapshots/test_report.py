"""Ten regressions are planted in a copy of this gallery, and the report must show each."""

import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY, Project, commit, violations

PLANTED = {
    "a shared colour": (
        "_shared/style.css",
        "--fable-danger-soft: #fef1f1",
        "--fable-danger-soft: #fde0e0",
    ),
    "one level": (
        "issue_refund/style.css",
        "  line-height: 36px;",
        "  line-height: 36px; color: #18181c;",
    ),
    "wording": ("lookup_order/view.html.jinja", "No order to show", "No oder to show"),
    "layout": ("lookup_order/style.css", "  grid-auto-flow: column;", "  grid-auto-flow: row;"),
    "a lost element": ("show_metric/view.html.jinja", "{%- if context %}", "{%- if false %}"),
    "logic": (
        "show_metric/component.py",
        "not metric.value",
        "metric.value == '0' or not metric.value",
    ),
    "a script error": ("request_confirmation/script.js", "pressed.parentElement", "pressed.parent"),
    "a narrower schema": (
        "show_next_actions/component.py",
        "Field(min_length=1,",
        "Field(min_length=2,",
    ),
    "the manifest": (
        "show_metric/manifest.md",
        "Do not use it for a figure",
        "Use it for a figure",
    ),
    "a lost sample": ("show_next_actions/samples.yaml", "labels alone:", "renamed:"),
}
KEPT = [
    "_shared",
    "issue_refund",
    "lookup_order",
    "request_confirmation",
    "show_metric",
    "show_next_actions",
]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("planted"))
    for name in KEPT:
        shutil.copytree(REPOSITORY / "gallery" / name, project.gallery / name)
    project.write("gallery/gallery.yml", "themes: [light]\nwidths: [480]\n")
    project.write("gallery/_shared/style.css", ":root {\n  --fable-danger-soft: #fef1f1;\n}\n")
    listener = "onclick = ({ target: pressed }) => pressed.parentElement.normalize();"
    project.write("gallery/request_confirmation/script.js", listener)
    commit(project.root)
    for file, old, new in PLANTED.values():
        project.edit(f"gallery/{file}", old, new)
    project.add("note", '<p class="fable-card">{{ text }}</p>')
    project.result = project.test("--against", "main", "--report", "report")
    return project


@pytest.fixture
def report(planted, page):
    page.goto((planted.root / "report/index.html").as_uri())
    return page


def entry(report, id):
    found = report.locator(f'[id="{id}"]')
    found.scroll_into_view_if_needed()
    return found


def test_all_ten_are_caught(planted):
    run = planted.result
    assert run.code == 1
    assert run.found.items() >= {
        ("lookup-order.error", "changed"),
        ("issue_refund.two-broken-cups", "changed"),
        ("lookup-order.empty", "changed"),
        ("lookup-order.shipped", "changed"),
        ("show_metric.falling", "changed"),
        ("show_metric.figure-alone", "changed"),
        ("request_confirmation.pressed", "failed"),
        ("show_next_actions.labels-alone", "removed"),
        ("note.hello", "new"),
    }
    assert run.json["contracts"] == [
        {"component": "show_metric", "breaking": False},
        {"component": "show_next_actions", "breaking": True},
    ]


def test_each_is_plain_to_see(report):
    for id, cause in (
        ("issue_refund.two-broken-cups", "#18181c"),
        ("lookup-order.empty", "oder"),
        ("lookup-order.shipped", "row"),
        ("show_metric.weekly-revenue", "Paid orders from"),
        ("show_metric.figure-alone", "No figure yet"),
    ):
        body = entry(report, id).locator("> .body")
        expect(body.locator("mark", has_text=cause).first).to_be_visible()
        expect(body.locator(".picture i")).to_have_count(3)
        for image in body.locator("img").all():
            expect(image).to_have_js_property("naturalWidth", 480)
    expect(entry(report, "request_confirmation.pressed")).to_contain_text("Script error")
    expect(entry(report, "show_next_actions.labels-alone")).to_contain_text("removed")
    expect(report.get_by_text("input.actions has a tighter minItems")).to_be_attached()
    expect(report.locator("code[data-kind=added]", has_text="Use it for a figure")).to_be_attached()
    expect(report.locator(".component", has_text="new component").locator("img")).to_have_count(5)


def test_one_shared_colour_is_one_entry(report):
    lead = entry(report, "show_metric.error")
    expect(lead.locator("summary", has_text="The same edit changed")).to_contain_text("components")
    lead.get_by_text("The same edit changed").click()
    folded = lead.locator('[id="show_next_actions.error"]')
    folded.locator(".fold").click()
    expect(folded.locator("img")).to_have_count(3)
    expect(
        report.locator('[id="issue_refund.two-broken-cups"] [id="issue_refund.error"]')
    ).to_have_count(0)


def test_it_works_by_keyboard_and_has_live_pages(report):
    report.keyboard.press("j")
    report.keyboard.press("x")
    expect(report.locator("#command")).to_have_value(
        re.compile(r"^fable-gallery approve issue_refund\.two-broken-cups")
    )
    report.keyboard.press("s")
    first = entry(report, "issue_refund.two-broken-cups")
    first.get_by_role("slider").press("Home")
    expect(first.locator(".picture[data-side=after]")).to_have_css(
        "clip-path", "inset(0px 0px 0px 0%)"
    )
    for side, text in (("before", "No order to show"), ("after", "No oder to show")):
        with report.expect_popup() as live:
            entry(report, "lookup-order.empty").get_by_text(f"Live page {side}").click()
        expect(live.value.get_by_text(text)).to_have_css("font-weight", "500")


def test_the_keys_move_on_from_what_is_in_view(report):
    report.keyboard.press("j")
    last = report.locator("[data-lead]").last
    last.scroll_into_view_if_needed()
    report.keyboard.press("j")
    expect(report.locator("[data-lead]:focus")).to_be_in_viewport()
    expect(report.locator("[data-lead]").nth(1)).not_to_be_in_viewport()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_is_accessible_and_fits_a_phone(report, theme):
    report.emulate_media(color_scheme=theme)
    report.set_viewport_size({"width": 360, "height": 700})
    assert violations(report) == []
    assert report.evaluate("document.documentElement.scrollWidth") == 360


def test_the_summary_is_markdown_for_the_job_page(planted):
    summary = (planted.root / "report/summary.md").read_text(encoding="utf-8")
    assert "| `note` | 5 new |  |" in summary
    assert "**Breaking**: `input.actions has a tighter minItems`" in summary
    assert "- `request_confirmation.pressed` failed: `script error" in summary


def test_the_command_approves_what_was_ticked_and_no_more(project, page):
    project.add("note")
    project.add("$(odd)", folder="odd")
    project.approve()
    for folder in ("note", "odd"):
        project.edit(f"gallery/{folder}/component.py", "Show a", "Draw a")
        project.write(
            f"gallery/{folder}/view.html.jinja",
            f"{folder} {{{{ fable.view }}}} <script>'</template>'</script>",
        )
    project.test("--report", "report")
    page.goto((project.root / "report/index.html").as_uri())
    page.get_by_text("Tick all").click()
    page.get_by_label("note.disabled", exact=True).evaluate("tick => tick.click()")
    page.locator('[value="note:contract"]').uncheck()
    command = page.locator("#command").input_value()
    assert "$" not in command
    project.approve(*shlex.split(command)[2:])
    run = project.test()
    assert run.found == {"note.disabled": "changed"}
    assert run.json["contracts"] == [{"component": "note", "breaking": False}]


def test_a_report_replaces_only_its_own_files(project):
    project.add()
    project.test("--report", "out")
    mine = project.write("out/images/mine.png", "")
    project.approve()
    assert project.test("--report", "out").code == 0
    assert "Nothing changed" in (project.root / "out/index.html").read_text(encoding="utf-8")
    assert list((project.root / "out").glob("*/*")) == [mine]
    theirs = project.write("site/index.html", "mine")
    assert project.test("--report", "site").code == 2
    assert theirs.read_text() == "mine"


@pytest.mark.parametrize(("window", "shown"), [(1280, "light-720"), (360, "light-360")])
def test_it_opens_on_the_first_width_that_fits(project, page, window, shown):
    project.write("gallery/gallery.yml", "themes: [light]\nwidths: [720, 360]\n")
    project.add()
    project.test("note.hello", "--report", "report")
    page.set_viewport_size({"width": window, "height": 800})
    page.goto((project.root / "report/index.html").as_uri())
    expect(page.locator("button[data-cell][aria-pressed=true]")).to_have_attribute(
        "data-cell", shown
    )
    expect(page.locator("img:visible").first).to_have_attribute("src", re.compile(shown))


def opened(project, page, *names):
    project.test(*names, "--report", "report")
    page.goto((project.root / "report/index.html").as_uri())
    return page


def diff_lines(page, title):
    lines = page.locator(".text", has=page.locator("summary", has_text=title)).first.locator("code")
    signs = {"same": " ", "added": "+", "removed": "-", "gap": "…"}
    return [signs[line.get_attribute("data-kind")] + line.text_content() for line in lines.all()]


@pytest.mark.parametrize("size", ["", "h3 { margin-top: 30px }"])
def test_a_card_that_an_edit_damages_is_not_folded_with_those_it_recolours(project, page, size):
    """One rule gives each card one colour, which is also the background of one."""
    template = '<h3>Note</h3><p style="background: {{ text }}">What the reader needs to know</p>'
    samples = "".join(f"{name}:\n  input: {{text: {name}}}\n" for name in ("white", "snow", "teal"))
    project.add(template=template, files={"samples.yaml": samples})
    names = ("note.white", "note.snow", "note.teal")
    project.approve(*names)
    project.write("gallery/note/style.css", f"h3, p {{ color: teal }} {size}")
    opened(project, page, *names)
    expect(page.locator('[id="note.white"] [id="note.snow"]')).to_have_count(1)
    expect(page.locator('[data-lead][id="note.teal"]')).to_have_count(1)
    page.get_by_label("note.white", exact=True).check()
    page.get_by_text("The same edit changed").click()
    page.get_by_label("note.snow", exact=True).uncheck()
    expect(page.get_by_label("note.white", exact=True)).to_be_checked(indeterminate=True)
    assert diff_lines(page, "style.css (new)")[:3] == ["+h3, p {", "+  color: teal;", "+}"]


def test_an_edit_is_shown_in_its_rule_its_statement_or_its_field(project, page):
    rules = "".join(f".r{n}{{top:{n}px;left:0}}" for n in range(3000))
    css = (
        f"p{{top:0;left:0;right:0;bottom:0;color:red}}{rules}@media (width>1px){{p{{margin:1px}}}}"
    )
    script = "".join(f"var a{n}={n};" for n in range(200))
    fields = "size: int = Field(1, description='How big.', examples=[1], ge=1, le=9)"
    project.add(files={"style.css": css, "script.js": script}, fields=fields)
    project.approve("note.hello")
    project.edit("gallery/note/style.css", "color:red", "color:blue")
    project.edit("gallery/note/style.css", "margin:1px", "margin:2px")
    project.edit("gallery/note/script.js", "a100=100", "a100=7")
    project.edit("gallery/note/component.py", "ge=1", "ge=0")
    opened(project, page, "note.hello", "note:contract")
    assert diff_lines(page, "style.css") == [
        *(" p {", "…", "   right: 0;", "   bottom: 0;", "-  color: red;", "+  color: blue;", " }"),
        *(
            " @media (width>1px) {",
            "   p {",
            "-    margin: 1px;",
            "+    margin: 2px;",
            "   }",
            " }",
        ),
    ]
    assert diff_lines(page, "script.js")[2:4] == ["-var a100=100;", "+var a100=7;"]
    assert '     "size": {' in diff_lines(page, "Input schema")


def test_what_was_removed_has_a_picture_and_what_is_new_has_its_fields(project, page):
    two = "hello:\n  input: {text: Hello}\nbye:\n  input: {text: Bye}\n"
    project.add(files={"samples.yaml": two})
    project.add("old")
    project.approve("note.hello", "note.bye", "old.hello")
    project.edit("gallery/note/samples.yaml", "bye:\n  input: {text: Bye}\n", "")
    shutil.rmtree(project.gallery / "old")
    project.add(
        "memo", fields="replies: list['Note'] | None = None", files={"style.css": "p{top:0}"}
    )
    assert project.test("note.bye", "old").json["shots"] == 0
    opened(project, page, "note.bye", "old", "memo.hello")
    for id in ("note.bye", "old.hello"):
        expect(entry(page, id).locator("img")).to_have_js_property("naturalWidth", 320)
    expect(page.locator("[data-component-name=old]")).to_contain_text("What it says.")
    new = page.locator("[data-component-name=memo]")
    new.scroll_into_view_if_needed()
    expect(new.get_by_role("row")).to_have_text(
        ["textstring, requiredWhat it says.", "replieslist of Note or null"]
    )
    expect(new.get_by_text("gallery/memo/style.css (new)")).to_be_visible()
    assert violations(page) == []


def test_a_tick_lasts_until_what_was_ticked_changes(project, page):
    project.add()
    project.add("memo")
    names = ("note.hello", "note.disabled", "memo.hello")
    opened(project, page, *names).get_by_text("Tick all").click()
    page.get_by_label("note.disabled", exact=True).uncheck()
    page.keyboard.press("s")
    page.reload()
    command = page.locator("#command")
    expect(command).to_have_value("fable-gallery approve memo.hello note.hello")
    expect(page.locator("body")).to_have_attribute("data-mode", "slider")
    expect(page.get_by_label("All of its views").first).to_be_checked()
    expect(page.get_by_label("All of its views").last).to_be_checked(indeterminate=True)
    project.write("gallery/memo/style.css", "p { color: red }")
    opened(project, page, *names)
    expect(command).to_have_value("fable-gallery approve note.hello")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("<b>nose", "no component is named `<b>nose`"),
        ("--against main", "git cannot read this folder"),
        ("--shard 3/2", "counting from 1"),
    ],
)
def test_a_run_that_cannot_finish_leaves_its_reason_and_no_old_report(
    project, page, arguments, cause
):
    project.add()
    project.test("note.hello", "--report", "report")
    assert project.command("test", *arguments.split(), "--report", "report").returncode == 2
    page.goto((project.root / "report/index.html").as_uri())
    expect(page.get_by_role("heading")).to_have_text("The cards were not compared")
    expect(page.locator(".reason")).to_contain_text(cause)
    assert "not compared" in (project.root / "report/summary.md").read_text(encoding="utf-8")
    assert not list((project.root / "report").rglob("*.png"))
