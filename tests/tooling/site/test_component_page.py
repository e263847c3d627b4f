import pytest
from playwright.sync_api import expect

from tests.tooling.site.test_site import press, stage

FAILURES = {
    "did not answer": lambda route: route.abort(),
    "status 503": lambda route: route.fulfill(status=503),
    "something else": lambda route: route.fulfill(body="<h1>Sign in</h1>"),
}


@pytest.mark.parametrize(
    ("label", "file", "failures", "shown"),
    [
        ("Show the edge cases", "fable-edges.json", FAILURES, "[data-fg-edges] .fg-cell"),
        ("Play the call", "fable-replay.json", FAILURES, ".fg-frames pre span"),
        ("Play the call", "chat.js", {"script": FAILURES["status 503"]}, ".fg-frames pre span"),
    ],
)
def test_a_failed_load_says_why_and_can_be_retried(browser, order, label, file, failures, shown):
    with browser.new_page() as page:  # Its console has errors.
        page.goto(order)
        button = page.get_by_role("button", name=label)
        for cause, fail in failures.items():
            page.route(f"**/{file}", fail, times=1)
            button.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text(cause)
            button = page.get_by_role("button", name="Try again")
            expect(button).to_be_focused()
        button.click()
        expect(page.locator(shown).first).to_be_visible()


def test_the_current_view_and_the_restart_button_reset_the_card(page, order):
    page.goto(order)
    reason = stage(page).get_by_label("Reason")
    for name, left in (("360", "Typed"), ("Ready", ""), ("Restart the card", "")):
        reason.fill("Typed")
        press(page, name)
        expect(reason).to_have_value(left)


def test_the_source_has_the_schemas_types_and_the_macros_and_nothing_private(page, order_anywhere):
    page.goto(f"{order_anywhere}?tab=source")
    source = page.locator("#fg-panel-source")
    names = ["view.html.jinja", "_shared/rows.html.jinja", "_shared/cell.html.jinja"]
    names += ["component.py", "models.py", "_shared/kinds.py", "style.css"]
    expect(source.locator("figcaption span")).to_have_text(names)
    for text in ("class Order(BaseModel):", "Code = Annotated[", '<a href="orders/1">'):
        expect(source).to_contain_text(text)
    assert "SECRET" not in page.content()
    sheet = source.get_by_role("link", name="rows.css").evaluate("link => link.href")
    assert "font-weight" in page.request.get(sheet).text()


def test_the_schema_says_which_part_of_a_type_each_note_is_for(page, order):
    page.goto(f"{order}schema/")
    rows = {
        "code": ["The depot's code.", 'For example, "LHR"', "at least 3 characters"],
        "tags": ["Each: A short label.", "each: at most 9 characters"],
        "at": ["Item 1: Latitude.", "Item 2: Longitude.", "exactly 2 items", "item 1: ≤ 90"],
        "size": ["integer: ≥ 1, ≤ 5", "string: at most 3 characters"],
        "stock": ["Each: How many are left."],
    }
    for name, notes in rows.items():
        row = page.locator("tr", has=page.get_by_role("rowheader", name=name, exact=True))
        expect(row.locator("td:last-child > *")).to_have_text(notes)
