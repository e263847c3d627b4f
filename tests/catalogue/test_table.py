"""The table and the data browser."""

import re
import runpy
from datetime import UTC, date, datetime
from html import unescape

import pytest
from babel import Locale, dates, numbers
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from fable_gallery.tooling.gallery.loader import Gallery
from tests.support import REPOSITORY, finish, part

NOW = datetime(2027, 1, 15, tzinfo=UTC)
STOCK = {
    "title": "Stock",
    "pageSize": 3,
    "detail": {"fields": ["item", "price"]},
    "columns": [
        {"key": "item", "label": "Item"},
        {"key": "kind", "label": "Kind"},
        {"key": "price", "label": "Price", "type": "currency"},
        {"key": "day", "label": "Day", "type": "date", "sortable": False},
        {"key": "new", "label": "New", "type": "boolean"},
        {"key": "code", "label": "Code", "hidden": True},
    ],
    "rows": [
        {
            "item": "Cup 10",
            "kind": "cup",
            "price": 1200.5,
            "day": "2027-01-15",
            "new": True,
            "code": "zz",
        },
        {"item": "cup 9", "kind": "cup", "price": "EUR 300", "day": "2027-01-09", "new": False},
        {"item": "Écru pot", "kind": "pot", "price": None, "day": "2026-12-01"},
        {"item": "Fan", "kind": "fan", "price": "4", "day": "2027-01-08", "new": 1},
    ],
}
ALL = ["Cup 10", "cup 9", "Écru pot", "Fan"]


def browsing(**intent):
    return part("show_data_browser", input=STOCK | intent, output=STOCK | intent)


def items(scope):
    return scope.locator("tbody tr:visible td:first-child")


def one_cell(catalogue, value, kind, context=None):
    table = {
        "title": "T",
        "columns": [{"key": "a", "label": "A", "type": kind}],
        "rows": [{"a": value}],
    }
    html = catalogue.render(part("show_table", input=table), context=context)
    return unescape(re.sub("<.*?>", "", re.search("<td.*?>(.*?)</td>", html)[1]))


@pytest.mark.parametrize(
    ("value", "kind", "context", "text"),
    [
        (1234.565, "currency", None, "1,234.57"),
        (-5, "currency", {"currency": "usd"}, "-$5.00"),
        (12345678901234567891, "number", None, "12,345,678,901,234,567,891"),
        (-0.001, "currency", {"locale": "no such", "timezone": "../x", "currency": 5}, "-0.001"),
        ("2027-01-01", "date", {"timezone": "America/Los_Angeles"}, "Jan 1, 2027"),
        ("2027-01-01T02:00Z", "datetime", None, "Jan 1, 2027, 2:00\u202fAM UTC"),
        (
            "2027-01-01T02:00Z",
            "datetime",
            {"timezone": "America/Lima", "locale": "de"},
            "31.12.2026, 21:00",
        ),
        (2.5e-300, "number", None, "2.5e-300"),
        ("2027-13-01", "date", None, "2027-13-01"),
        ("false", "boolean", None, "No"),
        ("unknown", "boolean", None, "unknown"),
        ("12345678901234567891", "number", None, "12,345,678,901,234,567,891"),
        (1234, "number", {"locale": "de-CH-u-nu-latn"}, "1'234"),
        ({"a": [1, None, True]}, "text", None, "a: 1, , true"),
        (None, "badge", None, "–"),
    ],
)
def test_cells_are_written_for_their_type_and_the_locale(catalogue, value, kind, context, text):
    assert one_cell(catalogue, value, kind, context) == text


@pytest.mark.parametrize(
    "tag", ["en_US", "de_DE", "fr_FR", "hi_IN", "sv_SE", "nl_NL", "ja_JP", "ar_EG", "hu_HU"]
)
def test_formats_agree_with_babels_own(catalogue, tag):
    context, locale = {"locale": tag, "currency": "EUR"}, Locale.parse(tag)
    for value in (0, 7, -12345678.25):
        assert one_cell(catalogue, value, "number", context) == numbers.format_decimal(
            value, locale=locale
        )
        assert one_cell(catalogue, value, "currency", context) == numbers.format_currency(
            value, "EUR", locale=locale
        )
    day = date(2027, 3, 4)
    assert one_cell(catalogue, str(day), "date", context) == dates.format_date(day, locale=locale)


def test_search_sort_and_paging_by_keyboard_in_one_of_two_tables(catalogue, show):
    page = show(
        catalogue, catalogue.render(browsing()), catalogue.render(browsing() | {"toolCallId": "2"})
    )
    card, other = page.locator(".fable").all()
    card.get_by_label("Next page").press("Enter")
    expect(items(card)).to_have_text(["Fan"])
    expect(card.get_by_label("Previous page")).to_be_focused()
    expect(card.get_by_role("status")).to_have_text("4–4 of 4 rows")
    for heading, expected in (
        ("Price", ["Fan", "cup 9", "Cup 10"]),
        ("Price", ["Cup 10", "cup 9", "Fan"]),
        ("Price", ALL[:3]),
        ("Item", ["cup 9", "Cup 10", "Écru pot"]),
    ):
        card.get_by_role("button", name=heading).press("Enter")
        expect(items(card)).to_have_text(expected)
    expect(card.locator("[aria-sort=ascending]")).to_have_text("Item")
    card.get_by_label("Search").fill(" 1,200")
    expect(items(card)).to_have_text(["Cup 10"])
    card.get_by_label("Search").fill("zz")
    expect(card.get_by_text("No matches")).to_be_visible()
    card.get_by_role("button", name="Clear").press("Enter")
    expect(items(card)).to_have_count(3)
    expect(items(other)).to_have_text(ALL[:3])
    assert page.evaluate("fired") == []


def typed(*texts):
    def fill(card):
        card.locator("summary").press("Enter")
        for field, text in zip(card.locator("details input").all(), texts, strict=False):
            field.check() if text is True else field.fill(text)

    return fill


def chosen(value):
    return lambda card: card.locator("select[data-filter]").select_option(value)


@pytest.mark.parametrize(
    ("key", "kind", "value", "act", "expected"),
    [
        ("item", "text", "CUP", lambda card: card.get_by_placeholder("Pick").fill("CUP"), ALL[:2]),
        ("kind", "select", "POT", chosen("pot"), ["Écru pot"]),
        ("kind", "multi-select", ["cup", "pot"], typed(True, True), ALL[:3]),
        ("new", "boolean", False, chosen("false"), ALL[1:3]),
        ("price", "number", {"min": 4, "max": 300}, typed("4", "300"), ["cup 9", "Fan"]),
        ("day", "date", {"max": "2027-01-08"}, typed("", "2027-01-08"), ALL[2:]),
        ("day", "date-preset", "last_7_days", chosen("last_7_days"), ALL[:2]),
    ],
)
def test_a_filter_gives_the_same_rows_by_hand_from_the_model_and_with_no_script(
    catalogue, show, key, kind, value, act, expected
):
    filters = [{"key": key, "label": "Pick", "type": kind}]
    preset = catalogue.render(
        browsing(filters=filters, initialFilters={key: value}) | {"toolCallId": "2"}, now=NOW
    )
    page = show(catalogue, preset, catalogue.render(browsing(filters=filters), now=NOW))
    from_the_model, by_hand = page.locator(".fable").all()
    act(by_hand)
    expect(items(by_hand)).to_have_text(expected)
    expect(items(from_the_model)).to_have_text(expected)
    assert re.findall(r'<tr data-row="\d"><td><bdi>(.*?)<', preset) == expected


@pytest.mark.parametrize(
    ("kind", "ascending"),
    [
        ("currency", ["(500)", "$15", "$900K", "$1.2M", "$5B"]),
        ("text", ["-10", "-3", "1.25", "1.5", "2", "a2", "A10"]),
        ("datetime", ["2026-11-01T05:45Z", "2026-11-01T06:15Z"]),
    ],
)
def test_the_server_and_the_page_sort_alike(catalogue, show, kind, ascending):
    call = browsing(
        columns=[{"key": "a", "label": "A", "type": kind}],
        rows=[{"a": value} for value in reversed(ascending)],
        initialSort={"key": "a", "direction": "asc"},
    )
    html = catalogue.render(call, context={"timezone": "America/New_York"})
    order = [str(index) for index in reversed(range(len(ascending)))]
    assert re.findall(r'data-row="(\d)"', html) == order
    rows = show(catalogue, html).locator("tbody tr")
    assert rows.evaluate_all("rows => rows.map(row => row.dataset.row)") == order


def test_one_nested_value_shown_in_many_columns_stays_small(catalogue):
    row = "<" * 100_000
    for _ in range(60):
        row = {"a": row}
    columns = [{"key": ".".join("a" * depth), "label": "A"} for depth in range(1, 60)]
    assert len(catalogue.render(browsing(columns=columns, rows=[row]))) < 400_000


def test_a_listing_with_a_filter_and_no_columns_draws(catalogue):
    filters = [{"key": "status", "label": "Status"}]
    listing = {"request": {"resourceId": "r"}, "entityLabel": "rows", "columns": [], "total": 1}
    output = {
        "title": "T",
        "resourceId": "r",
        "listing": listing | {"filters": filters, "rows": [{}]},
    }
    card = catalogue.draw(part("show_data_browser", input={"title": "T"}, output=output))
    assert (card.view, card.failure) == ("ready", None)


def test_a_row_opens_in_a_dialog(catalogue, show):
    sort = {"key": "price", "direction": "asc"}
    page = show(catalogue, catalogue.render(browsing(initialSort=sort)))
    opener = page.locator("tr:visible").get_by_label("View details").nth(1)
    opener.press("Enter")
    expect(page.locator("dialog dl > *")).to_have_text(["Item", "cup 9", "Price", "EUR 300"])
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_a_disabled_table_shows_every_row(catalogue, show):
    page = show(catalogue, catalogue.render(browsing(), disabled=True))
    expect(items(page)).to_have_text(ALL)
    expect(page.locator(":is(button, input, select):enabled")).to_have_count(0)


def test_a_hidden_column_and_a_picture_never_reach_the_page(catalogue):
    rows = [{"name": "Ann Lee", "avatarUrl": "https://far.example/a.png", "code": "zz"}]
    columns = [
        {"key": "name", "label": "N", "width": "1px;x"},
        {"key": "code", "label": "C", "hidden": True},
    ]
    html = catalogue.render(
        browsing(
            rows=rows,
            columns=columns,
            initialSort={"key": "code", "direction": "asc"},
            filters=[{"key": "code", "label": "C", "type": "select"}],
        )
    )
    assert 'data-initials="AL"' in html
    assert not re.search("far.example|zz|1px", html)


@pytest.fixture
def context():
    example = runpy.run_path(str(REPOSITORY / "gallery/show_data_browser/example.py"))
    return {"resources": example["resources"], "shop": "utrecht"}


def test_the_samples_are_what_the_tool_really_returns(catalogue, context):
    browser = catalogue["show_data_browser"]
    (previews,) = Gallery(REPOSITORY / "gallery").map(lambda entry: entry.previews, [browser.name])
    reminded = {"call-after-an-action": "INV-209", "call-an-action-refused": "INV-204"}
    for sample in (preview.part for preview in previews if not preview.is_derived):
        output = finish(browser.run(sample["input"], context))
        if row := reminded.get(sample["toolCallId"]):
            payload = output["listing"]["request"] | {
                "action": {"actionId": "remind", "rowId": row}
            }
            output["listing"] = context["resources"].answer(payload, context)
        assert catalogue.render(sample | {"output": output}, now=NOW) == catalogue.render(
            sample, now=NOW
        )


def test_a_resource_ignores_the_models_own_rows_and_listing(catalogue, context):
    forged = STOCK | {"resourceId": "orders", "listing": {"rows": [{"id": "Fan"}]}}
    output = finish(catalogue["show_data_browser"].run(forged, context | {"shop": "ghent"}))
    assert [row["id"] for row in output["listing"]["rows"]] == ["ORD-2204"]
    assert "Fan" not in str(output)
    unregistered = finish(catalogue["show_data_browser"].run(forged))
    assert "no data source named “orders”" in catalogue.render(
        browsing() | {"output": unregistered}
    )


def test_a_host_answers_the_browsers_queries_and_actions(catalogue, show, context):
    asked = {"title": "Orders", "resourceId": "orders", "pageSize": 2}
    asked["initialFilters"] = {"total": {"min": 1}}
    call = part(
        "show_data_browser",
        input=asked,
        output=finish(catalogue["show_data_browser"].run(asked, context)),
    )

    def answer(payload):
        call["output"]["listing"] = context["resources"].answer(payload, context)
        return catalogue.render(call, context=context)

    page = show(catalogue, catalogue.render(call))
    page.expose_function("answer", answer)
    page.evaluate("""() => {
        for (const name of ["onQuery", "onRowAction"])
            addEventListener(`fable:${name}`, async ({ detail }) => {
                const html = await answer(detail.payload);
                document.querySelector(".fable").outerHTML = html;
            });
    }""")
    page.get_by_label("Next page").click()
    expect(items(page)).to_have_text(["ORD-1042", "ORD-1048"])
    page.get_by_role("button", name="Total").click()
    expect(items(page)).to_have_text(["ORD-1033", "ORD-1017"])
    page.get_by_label("Status").select_option("Pending")
    expect(items(page)).to_have_text(["ORD-1051", "ORD-1048"])
    page.locator("summary").click()
    page.get_by_label("To", exact=True).press_sequentially("21")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No matches")).to_be_visible()
    page.keyboard.type("00")
    page.keyboard.press("Enter")
    expect(items(page)).to_have_text(["ORD-1051", "ORD-1048"])
    page.get_by_label("Search").press_sequentially("ho")
    expect(items(page)).to_have_text(["ORD-1048"])
    page.keyboard.type("tel")
    page.wait_for_function("() => document.querySelector('[type=search]').defaultValue === 'hotel'")

    page.get_by_label("View details").click()
    page.get_by_label("Reason").fill("Ordered twice")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Back")).to_be_focused()
    assert "onRowAction" not in str(page.evaluate("fired"))
    page.get_by_role("button", name="Cancel order", exact=True).click()
    expect(page.get_by_text("ORD-1048 was cancelled.")).to_be_visible()
    expect(page.locator(".fable-scroll")).to_be_focused()
    expect(page.get_by_text("No matches")).to_be_visible()


def test_nothing_is_claimed_until_the_host_answers(catalogue, show, context):
    asked = {"title": "Orders", "resourceId": "orders", "pageSize": 2}
    output = finish(catalogue["show_data_browser"].run(asked, context))
    page = show(catalogue, catalogue.render(part("show_data_browser", input=asked, output=output)))
    page.get_by_role("button", name="Total").click()
    expect(page.get_by_text("Loading…")).to_be_visible()
    expect(page.locator("[aria-sort]")).to_have_count(0)
    page.wait_for_function("() => fired.length === 1")
    page.locator(".table-toolbar").evaluate("form => fable.fail(form, 'Offline.')")
    expect(page.get_by_text("Offline.")).to_be_visible()
    expect(page.get_by_text("Loading…")).to_be_hidden()

    page.get_by_label("View details").first.click()
    page.get_by_label("Reason").fill("Ordered twice")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Cancel order", exact=True).click()
    expect(page.get_by_text("Sending…")).to_be_visible()
    page.get_by_label("Close").click()
    page.locator(".table-action").evaluate("form => fable.fail(form, 'No connection.')")
    expect(page.get_by_text("No connection.")).to_be_visible()
    expect(page.get_by_label("Reason")).to_have_value("Ordered twice")

    page.get_by_role("button", name="Cancel order", exact=True).click()
    page.locator(".table-action").evaluate("form => fable.succeed(form)")
    page.get_by_label("Close").click()
    page.get_by_label("View details").last.click()
    expect(page.get_by_label("Reason")).to_be_editable()
    expect(page.get_by_text("Sent.")).to_have_count(0)


TEXT = st.sampled_from(
    ["<x-y>", '"><x-y a="', "a.b", "cells", "2027-01-01", "0001-01-01T00:00+14:00", "9e999", " "]
)
SCALAR = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT
)
VALUE = (
    SCALAR
    | st.lists(SCALAR, max_size=2)
    | st.dictionaries(st.sampled_from(["min", "max", "b"]), SCALAR)
)
TYPES = ["text", "number", "currency", "date", "datetime", "boolean", "badge"]
KINDS = ["text", "select", "multi-select", "date", "date-preset", "number", "boolean"]


def keyed(**more):
    return st.lists(
        st.fixed_dictionaries({"key": TEXT, "label": TEXT} | more), min_size=1, max_size=4
    )


@given(
    st.fixed_dictionaries(
        {"title": TEXT, "rows": st.lists(st.dictionaries(TEXT, VALUE), min_size=1, max_size=3)},
        optional={
            "columns": keyed(type=st.sampled_from(TYPES), width=TEXT),
            "filters": keyed(type=st.sampled_from(KINDS), options=st.lists(TEXT, max_size=2)),
            "sortOptions": keyed(),
            "initialFilters": st.dictionaries(TEXT, VALUE),
            "initialSort": st.fixed_dictionaries({"key": TEXT, "direction": st.just("desc")}),
            "initialSearch": TEXT,
        },
    )
)
def test_any_valid_intent_draws(catalogue, intent):
    card = catalogue.draw(part("show_data_browser", output=intent))
    assert card.failure is None
    assert "<x-y" not in card.html
