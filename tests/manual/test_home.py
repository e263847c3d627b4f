"""The manual's home page shows the product itself, and the navigation has two halves."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY, Project, serving, violations

HOME = (REPOSITORY / "docs/index.md").read_text(encoding="utf-8")
LINES = {
    "Approval": "needs_approval=",
    "Ready": "to_props=",
    "Denied": "needs_approval=",
    "Error": "error_props=",
    "Loading": "loading_props=",
}
END_THE_STEP = """() => {
    const steps = document.getAnimations().filter((each) => each.animationName === "home-step");
    for (const step of steps) step.finish();
    return steps.length;
}"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("manual"))
    project.copy("gallery", "docs", "mkdocs.yml")
    project.build()
    with serving(project.site, is_fixed=True) as server:
        yield server.url


def fenced(language):
    return re.search(rf"^```{language}.*\n((?s:.*?))^```", HOME, re.MULTILINE)[1].splitlines()


def expect_state(page, name):
    expect(page.get_by_role("radio", name=name)).to_be_checked()
    card = page.frame_locator(".home-tour iframe:visible").locator(".fable")
    expect(card).to_have_attribute("data-fable-view", name.lower())


def test_the_card_steps_through_its_states_beside_its_source_until_it_is_paused(page, home):
    page.goto(home, wait_until="domcontentloaded")
    page.get_by_role("button", name="Pause").press("Enter")
    assert page.evaluate(END_THE_STEP) == 0
    source = (REPOSITORY / "gallery/issue_refund/component.py").read_text(encoding="utf-8")
    shown = page.locator(".home-tour pre > code").text_content()
    assert shown.strip() == source[source.index("issue_refund = Component(") :].strip()

    page.get_by_role("radio", name="Approval").click()
    page.add_style_tag(content="label::after { animation-duration: 1000s !important }")
    page.get_by_role("button", name="Play").click()
    for name, line in LINES.items():
        expect_state(page, name)
        (lit,) = page.locator(".home-tour .hll").evaluate_all("""(lines) => lines
            .filter((line) => getComputedStyle(line).getPropertyValue("--lit"))
            .map((line) => line.textContent)""")
        assert line in lit
        assert page.evaluate(END_THE_STEP) == 1
    expect_state(page, "Approval")

    page.frame_locator(".home-tour iframe:visible").get_by_role("button", name="Deny").focus()
    page.evaluate(END_THE_STEP)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect_state(page, "Approval")
    for answer, name in (("Deny", "Denied"), ("Approve", "Ready")):
        page.get_by_role("radio", name="Approval").click()
        page.frame_locator(".home-tour iframe:visible").get_by_role("button", name=answer).click()
        expect_state(page, name)


def test_a_phone_that_asks_for_less_motion_gets_a_still_page(page, home):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(reduced_motion="reduce")
    page.goto(home)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.evaluate(END_THE_STEP) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert violations(page) == []
    page.locator(".md-header__button[for=__search]").click()
    expect(page.locator(".md-search__output")).to_be_visible()


def test_with_no_script_each_state_can_be_chosen_and_is_whole(browser, home):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(home)
        page.get_by_role("radio", name="Approval").focus()
        for name in LINES:
            expect_state(page, name)
            frame = page.locator(".home-tour iframe:visible")
            card = frame.content_frame.locator(".fable-preview")
            assert card.bounding_box()["height"] <= frame.bounding_box()["height"]
            page.keyboard.press("ArrowRight")
        expect(page.locator(".home-play")).to_be_hidden()


def test_the_review_is_what_the_command_prints(project):
    (before, after), (command, *printed) = fenced("diff"), fenced("console")
    arguments = shlex.split(command)[2:]
    project.copy("gallery/_shared", "gallery/request_confirmation")
    project.approve(arguments[-1])
    project.edit("gallery/request_confirmation/view.html.jinja", before[1:], after[1:])
    # A difference in pixels would be printed beside the preview's name.
    assert project.command(*arguments).stdout.startswith("\n".join([*printed, "", ""]))


def test_the_score_is_the_measured_one():
    measured = (REPOSITORY / "docs/testing.md").read_text(encoding="utf-8")
    edits, *caught = re.search(r"\| All \| (\d+) \| (\d+) .*?\| (\d+)", measured).groups()
    assert f"{edits} one-line edits" in HOME
    assert re.findall(r"--caught: (\d+).*<dd>(\d+)", HOME) == [(n, n) for n in caught]


@pytest.mark.parametrize(
    ("path", "tab", "other"),
    [("agents/", "Manual", "Overview"), ("components/show_chart/", "Gallery", "Tutorial")],
)
def test_the_sidebar_shows_a_few_entries_of_the_gallery_or_the_manual(page, home, path, tab, other):
    page.goto(home + path, wait_until="domcontentloaded")
    expect(page.locator(".md-tabs a")).to_have_text(["Home", "Gallery", "Manual"])
    expect(page.locator(".md-tabs__item--active")).to_have_text(tab)
    entries = page.locator(".md-sidebar--primary .md-nav__link:visible").all_inner_texts()
    assert 5 < len(entries) < 20
    assert other not in map(str.strip, entries)
