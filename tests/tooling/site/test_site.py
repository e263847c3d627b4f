"""The built site in a browser: this gallery, under a sub-path, in each style of address."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY, Project, serving, violations

STYLES = {
    "folders": ("", "[]"),
    "files": ("use_directory_urls: false\nrepo_url: https://github.com/example/cards\n", "[]"),
    "instant": ("site_url: {url}\n", "[navigation.instant, navigation.tabs]"),
}
PALETTE = """[
    {scheme: default, toggle: {icon: material/brightness-7, name: Go dark}},
    {scheme: slate, toggle: {icon: material/brightness-4, name: Go light}}]"""


class Site:
    def __init__(self, url, components, style):
        self.url, self.components, self.style = url, components, style
        self.index = f"{url}components/index.html"

    def at(self, name, kind="page"):
        return self.url + self.components[name][kind]


@pytest.fixture(scope="module", params=STYLES)
def site(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("site"))
    project.copy("gallery")
    with serving(project.root, is_fixed=True) as server:
        url = f"{server.url}site/"
        extra, features = STYLES[request.param]
        theme = f"{{name: material, features: {features}, palette: {PALETTE}}}"
        project.configure(extra.format(url=url), theme)
        yield Site(url, project.build(), request.param)


def stage(page):
    return page.frame_locator(".fg-stage iframe")


def press(page, name):
    page.locator(".fg-toolbar").get_by_role("button", name=name, exact=True).click()


def test_the_index_has_live_thumbnails_and_a_filter(page, site):
    page.goto(site.index)
    thumbnail = page.frame_locator('iframe[title="show_next_actions"]')
    expect(thumbnail.get_by_text("Split by region")).to_be_visible()
    page.get_by_label("Filter components").fill("PIE data")
    page.reload()
    expect(page.locator(".fg-tile:visible a")).to_have_text(["show_chart"])
    expect(page.locator(".fg-group:visible h2")).to_have_text(["Data"])
    page.get_by_label("Filter components").fill("zzz")
    expect(page.get_by_text("No component matches")).to_be_visible()
    page.get_by_label("Filter components").fill("")
    tile = page.locator(".fg-tile", has_text="lookupOrder")
    tile.scroll_into_view_if_needed()
    if site.style == "instant":
        # Material notes a scroll 100 ms late, and after a click it would note it for the next page.
        page.wait_for_function("history.state?.y === scrollY")
    tile.click()
    expect(stage(page).get_by_text("Order ORD-1042")).to_be_in_viewport()
    press(page, "Empty")
    expect(stage(page).get_by_text("No order to show")).to_be_visible()
    page.locator(".fg-pages").get_by_text("Schema").click()
    expect(page.get_by_role("heading", name="Output")).to_be_visible()
    page.locator(".fg-pages").get_by_text("Manifest").click()
    expect(page.locator(".fg-guidance")).to_contain_text("It only reads.")


def test_every_choice_is_reopened_by_its_link(page, site):
    page.goto(site.at("show_metric"))
    for view in ("Loading", "Empty", "Error", "Disabled", "Ready"):
        press(page, view)
        expect(stage(page).locator(".fable")).to_have_attribute("data-fable-view", view.lower())
    page.get_by_label("Sample", exact=True).select_option(label="falling")
    press(page, "360")
    press(page, "Dark")
    page.get_by_role("tab", name="Tool part").press("ArrowRight")
    link = page.url
    page.goto(site.index)
    page.goto(link)
    expect(stage(page).get_by_text("Checkout conversion")).to_be_visible()
    root = stage(page).locator("html")
    expect(root).to_have_attribute("data-theme", "dark")
    expect(root).to_have_js_property("clientWidth", 360)
    assert root.evaluate("() => matchMedia('(prefers-color-scheme: dark)').matches")
    expect(page.locator("#fg-panel-html pre:visible")).to_contain_text("<bdi>Checkout conversion")
    with page.expect_popup() as alone:
        page.get_by_label("Open alone").click()
    expect(alone.value.locator("html")).to_have_attribute("data-theme", "dark")


def test_previews_follow_the_sites_theme_and_not_its_styles(page, site):
    page.goto(site.at("show_chart") + "?preview=nonsense&width=1")
    expect(stage(page).locator("html")).to_have_attribute("data-theme", "light")
    page.get_by_title("Go dark").click()
    expect(stage(page).locator(".fable-card")).to_have_css("background-color", "rgb(24, 24, 27)")
    expect(stage(page).locator("h3")).to_have_css("font-size", "16px")


def test_states_stand_side_by_side_and_open_in_the_preview(page, site):
    page.goto(site.at("lookupOrder") + "#states")
    cells = page.locator("#states + .fg-grid .fg-cell")
    expect(cells.locator("a")).to_have_text(["Ready", "Loading", "Empty", "Error", "Disabled"])
    assert cells.nth(0).bounding_box()["y"] == cells.nth(1).bounding_box()["y"]
    page.locator(".fg-cell").get_by_text("no such order").click()
    expect(stage(page).get_by_role("alert")).to_be_in_viewport()


def test_a_frame_fits_its_content_as_it_changes(page, site):
    page.goto(site.at("show_chart"))
    for _ in ("open", "close"):
        stage(page).locator("summary:visible").click()
        height = stage(page).locator("main").bounding_box()["height"]
        expect(page.locator(".fg-stage iframe")).to_have_css("height", f"{round(height)}px")


def test_copy_gives_the_part_and_the_source(page, site):
    page.goto(site.at("lookupOrder") + "?preview=no-such-order")
    page.locator("#fg-panel-part [data-copy]:visible").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert (copied["state"], copied["input"]) == ("output-error", {"orderId": "ORD-9999"})
    page.get_by_role("tab", name="Source").click()
    page.locator(".fg-code", has_text="component.py").get_by_text("Copy").click()
    source = (REPOSITORY / "gallery/lookup_order/component.py").read_text(encoding="utf-8")
    assert page.evaluate("navigator.clipboard.readText()") == source


def test_fired_handlers_are_logged(page, site):
    page.goto(site.at("show_next_actions") + "?tab=log")
    stage(page).get_by_text("Split by region").click()
    expect(page.locator(".fg-log li")).to_have_count(1)
    expect(page.locator(".fg-log li")).to_contain_text("fable:onSuggestedAction")
    expect(page.locator(".fg-log li")).to_contain_text("revenue down by region")


@pytest.mark.parametrize(
    ("query", "title"), [("metric", "show_metric"), ("carrier", "lookupOrder schema")]
)
def test_search_finds_components_and_fields(page, site, query, title):
    page.goto(site.at("show_chart", "manifest"))
    page.get_by_placeholder("Search").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")
    page.keyboard.type(query)
    page.locator(".md-search-result__link", has_text=title).first.click()
    expect(page).to_have_title(f"{title} - Cards")


def test_no_page_overflows_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    # The styles differ only around a page's content, so they share the components out.
    names = list(site.components)[list(STYLES).index(site.style) :: len(STYLES)]
    urls = [site.at(name, kind) for name in names for kind in ("page", "manifest", "schema")]
    for url in (site.index, site.at("show_chart") + "?width=720", *urls):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, url


def test_a_frame_fits_a_dialog_and_does_not_chase_its_own_height(page, project):
    dialog = "<dialog><p style='height: 500px'></p></dialog>"
    project.add("tall", "<p style='height: 100vh'></p>")
    project.add("modal", f"<button onclick='this.nextSibling.showModal()'>Open</button>{dialog}")
    built = project.build()
    frame = page.locator(".fg-stage iframe")
    with serving(project.site) as server:
        page.goto(server.url + built["modal"]["page"])
        stage(page).get_by_text("Open").click()
        expect(stage(page).locator("dialog p")).to_be_in_viewport(ratio=1)
        page.goto(server.url + built["tall"]["page"])
        page.wait_for_timeout(500)
        assert frame.bounding_box()["height"] == 600


@pytest.mark.parametrize(
    "template", ["<input autofocus>", "<input id='i'><script>i.focus()</script>"]
)
def test_a_preview_does_not_take_the_focus(page, project, template):
    project.add(template=template)
    note = project.build()["note"]
    with serving(project.site) as server:
        page.goto(server.url + note["page"])
        page.wait_for_timeout(500)
        assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "BODY"]
        stage(page).locator("input").fill("It still works")


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("manual"))
    project.copy("gallery", "docs", "mkdocs.yml")
    project.build()
    with serving(project.site, is_fixed=True) as server:
        yield server.url


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_this_projects_own_site_has_no_accessibility_violation(browser, manual, theme):
    pages = ["", "testing/", "components/"]
    pages += [f"components/show_data_browser/{kind}" for kind in ("", "manifest/", "schema/")]
    with browser.new_page(color_scheme=theme) as page:
        for url in pages:
            page.goto(manual + url)
            page.add_style_tag(content="* { transition: none !important }")
            assert violations(page) == [], url


def test_the_replay_loads_on_demand_plays_scrubs_and_has_a_link(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site.at("issue_refund"))
    assert not any(url.endswith("replay.json") for url in asked)
    page.get_by_role("button", name="Play the call").click()
    player = page.locator(".fg-player")
    card = player.frame_locator("iframe").locator(".fable")
    expect(player.locator("pre")).to_contain_text('"rawInput"')
    expect(card).to_have_attribute("data-fable-view", "approval")
    player.get_by_role("button", name="Pause").click()
    for name, view in (
        ("Approval", "ready"),
        ("Denial", "denied"),
        ("Failure", "error"),
        ("Stop", "stopped"),
    ):
        player.get_by_role("button", name=name, exact=True).click()
        player.get_by_role("slider").press("End")
        expect(card).to_have_attribute("data-fable-view", view)
    page.reload()
    expect(card).to_have_attribute("data-fable-view", "stopped")
