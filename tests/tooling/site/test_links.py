"""A link opens what its sender saw, and Back undoes a step."""

import re

import pytest
from playwright.sync_api import expect

from tests.tooling.site.test_site import press, stage


def reopen(page):
    link = page.url
    page.goto("about:blank")
    page.goto(link)


def test_the_headers_theme_is_in_the_address(page, order_anywhere):
    page.goto(f"{order_anywhere}?theme=light")
    page.get_by_title("Go dark").click()
    expect(page).to_have_url(f"{order_anywhere}?theme=dark")
    expect(stage(page).locator("html")).to_have_attribute("data-theme", "dark")
    page.goto(f"{order_anywhere}../fixed/#states")
    expect(page).to_have_url(re.compile(r"/fixed/\?theme=dark#states$"))


def test_a_link_opens_where_the_last_choice_was_made(page, order_anywhere):
    page.goto(f"{order_anywhere}?edges=shown")
    expect(page.locator("[data-fg-edges] .fg-cell").first).to_be_in_viewport()
    page.get_by_role("button", name="Play the call").click()
    slider = page.get_by_role("slider")
    expect(slider).not_to_have_value("0")
    page.get_by_role("button", name="Pause").click()
    frame = slider.input_value()
    reopen(page)
    expect(slider).to_have_value(frame)
    expect(slider).to_be_in_viewport()
    press(page, "Empty")
    reopen(page)
    expect(slider).to_have_value(frame)
    expect(page.locator(".fg-title")).to_be_in_viewport()
    expect(stage(page).locator("[data-fable-view=empty]")).to_be_in_viewport()


def test_back_and_forward_change_the_page_with_the_address(page, order_anywhere):
    page.goto(f"{order_anywhere}?preview=loading")
    page.evaluate("location.hash = 'states'")
    press(page, "Error")
    page.get_by_role("button", name="Show the edge cases").click()
    edges, card = page.locator("[data-fg-edges] .fg-cell").first, stage(page).locator(".fable")
    expect(edges).to_be_visible()
    page.go_back()
    expect(card).to_have_attribute("data-fable-view", "loading")
    expect(edges).to_be_hidden()
    page.go_forward()
    expect(card).to_have_attribute("data-fable-view", "error")
    expect(edges).to_be_visible()


@pytest.mark.parametrize("host", ["mkdocs", "instant"])
def test_the_page_for_a_wrong_address_works_under_a_sub_path(browser, hosts, host):
    site = hosts(host)
    with browser.new_page() as page:  # Its console has errors, as any page that is not found has.
        body = page.request.get(f"{site}404.html").text()
        page.route("**/gone/", lambda route: route.fulfill(status=404, body=body))
        page.goto(f"{site}components/long/gone/")
        expect(page.get_by_role("heading", name="404 - Not found")).to_be_visible()
        expect(page.locator(".md-header")).to_have_css("position", "sticky")
        page.get_by_placeholder("Search").press_sequentially("parcel")
        page.locator(".md-search-result__link", has_text="manifest").click()
        expect(page).to_have_url(f"{site}components/lookup-order/manifest/")
