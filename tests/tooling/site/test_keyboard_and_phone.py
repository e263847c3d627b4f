from playwright.sync_api import expect

from tests.support import violations
from tests.tooling.site.test_site import stage

PHONE = {"width": 360, "height": 740}
FOCUS_IS_SEEN = """() => {
    const focused = document.activeElement;
    const shown = focused.matches("[name=__palette]") ? focused.form : focused;
    const { x, y, width, height } = shown.getBoundingClientRect();
    return shown.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def tab_to(page, target, most):
    """Press Tab until the target has the focus, which must be in sight all the way."""
    for _ in range(most):
        if target.evaluate("target => target === document.activeElement"):
            break
        page.keyboard.press("Tab")
        page.wait_for_function(FOCUS_IS_SEEN)
    expect(target).to_be_focused()


def test_the_first_tab_skips_to_the_preview_and_a_sample_brings_the_focus(page, order_anywhere):
    page.goto(order_anywhere)
    tab_to(page, page.get_by_role("link", name="Skip to the preview"), 1)
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("button", name="Ready"), 1)
    page.locator(".fg-cell").get_by_role("link", name="late").press("Enter")
    expect(page.locator(".fg-bench")).to_be_focused()
    expect(stage(page).get_by_text("Late")).to_be_in_viewport()
    page.locator(".fg-pages").get_by_text("Schema").click()
    page.get_by_role("link", name="Skip to content").press("Enter")
    tab_to(page, page.locator(".fg-pages a").first, 1)


def test_on_a_phone_every_stop_is_seen_and_the_menu_opens(page, order_anywhere):
    page.set_viewport_size(PHONE)
    page.goto(order_anywhere)
    menu = page.locator("button.md-header__button").first
    tab_to(page, page.locator(".fg-pages a").first, 8)
    for key in ("Enter", "Space"):
        menu.press(key)
        expect(page.locator(".md-sidebar--primary :focus")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(menu).to_be_focused()
    menu.press("Enter")
    tab_to(page, page.locator(".fg-pages a").first, 20)


def test_the_menus_panels_open_and_close_by_keyboard(page, order):
    page.set_viewport_size(PHONE)
    page.goto(order)
    assert violations(page, "button.md-header__button") == []
    page.get_by_role("button", name="Menu").press("Enter")
    for title in ("Desk", "Components"):
        expect(page.locator(":focus")).to_have_text(title)
        page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("link", name="Themes"), 9)


def test_a_wide_preview_fits_a_phone_and_keeps_its_width(page, order):
    page.set_viewport_size(PHONE)
    for width in (360, 720):
        page.goto(f"{order}?width={width}")
        expect(page.locator(".fg-stage iframe")).to_be_in_viewport(ratio=0.99)
        expect(stage(page).locator("html")).to_have_js_property("clientWidth", width)


def test_a_panel_that_is_laid_out_for_a_window_gets_one(page, order):
    for name in ("fixed", "sheet"):
        page.goto(f"{order}../{name}/")
        expect(page.locator(".fg-stage iframe")).to_have_css("height", "600px")
