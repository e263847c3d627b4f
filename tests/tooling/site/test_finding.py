"""Search, and the index's filter."""

from playwright.sync_api import expect

FIRST = {
    "Put the column that names a row first": "lookupOrder manifest",
    "names a row first, and send initialSort (never": "lookupOrder manifest",
    "the first column names the row": "lookupOrder manifest",
    "Totals & tax": "lookupOrder manifest",
    "initialSort": "lookupOrder manifest",
    "descending": "lookupOrder manifest",
    "Where has my parcel got to?": "lookupOrder manifest",
    "onTrackParcel": "lookupOrder",
    "lookup_order": "lookupOrder",
    "the depot's code": "lookupOrder schema",
    "first steps": "First steps",
    "parcel -manifest order": "lookupOrder",
}


def search(page, query):
    box = page.get_by_placeholder("Search")
    for text, count in (("", "Type to start searching"), (query, "matching document")):
        box.fill(text)
        box.press("End")
        expect(page.locator(".md-search-result__meta")).to_contain_text(count)
    return page.locator(".md-search-result__item").first


def test_a_phrase_or_a_name_ranks_its_page_first(page, order):
    page.goto(f"{order}schema/")
    for query, title in FIRST.items():
        expect(search(page, query).locator("h1"), query).to_have_text(title)
    excerpt = search(page, "for one order").locator("p")
    expect(excerpt).to_have_text("Use it for one order, as in the guide.")
    expect(excerpt.locator("mark")).to_have_text("for one order")
    search(page, "the column that names")
    page.keyboard.press("Enter")
    expect(page).to_have_title("lookupOrder manifest - Cards")


def test_the_filter_finds_a_name_however_it_is_written(page, order):
    page.goto(f"{order}../")
    for text in ("lookup_order", "lookup-order", "LookupOrder", "lookup order", "parcels"):
        page.get_by_label("Filter components").fill(text)
        expect(page.locator(".fg-tile:visible a")).to_have_text(["lookupOrder"])
    expect(page.locator(".fg-tile:visible p")).to_have_text("Find an order by its orderId.")
