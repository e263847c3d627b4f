import re

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from fable_gallery.stream import Reducer
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.replays import streams_of
from tests.support import REPOSITORY, finish, part


@pytest.fixture(scope="module")
def entries():
    return Gallery(REPOSITORY / "gallery").map(lambda entry: entry)


def accepts(component, payload):
    try:
        component.parse(part(component.name, "input-available", input=payload))
    except ValueError:
        return False
    return True


def overflowing(page):
    page.set_viewport_size({"width": 360, "height": 640})
    return page.locator("html, .fable-card").evaluate_all(
        "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth).map(b => b.parentNode.dataset?.fableTool)"
    )


def test_fables_payloads_get_fables_verdict_and_draw(catalogue, fable_payloads):
    rows = [row for row in fable_payloads if row["tool"] in catalogue]
    assert {row["tool"] for row in rows} == {c.name for c in catalogue} - {
        "lookupOrder",
        "issue_refund",
    }
    for row in rows:
        component, payload = catalogue[row["tool"]], row["payload"]
        card = catalogue.draw(part(row["tool"], input=payload, output=payload))
        assert card.failure is None, row
        if not row.get("quirk"):
            assert accepts(component, payload) == row["valid"], row
            assert ("expected data contract" in card.html) != row["valid"], row
            validator = jsonschema.Draft202012Validator(component.input.json_schema)
            assert validator.is_valid(payload) == row["valid"], row


@pytest.mark.parametrize(
    ("name", "payload"),
    [
        ("show_metric", {"label": "A", "value": 1}),
        ("show_metric", {"label": "A", "value": "1", "context": None}),
        ("show_metric", {"label": "", "value": "1"}),
        ("show_next_actions", {"actions": [{"label": "A", "prompt": "B"}] * 7}),
        ("show_chart", {"title": "A", "data": [{"a": [1]}]}),
        ("show_chart", {"title": "A", "data": [{"a": float("nan")}]}),
        ("show_chart", {"title": "A", "data": [{}] * 201}),
        ("show_chart", {"title": "A", "data": [], "format": {"compact": 1}}),
        ("request_confirmation", {"id": "a", "title": "A", "description": "B", "details": None}),
        (
            "collect_input",
            {"title": "A", "fields": [{"name": "a", "label": "A", "type": "text", "min": 1}]},
        ),
        (
            "show_table",
            {"title": "A", "columns": [{"key": "a", "label": "A"}], "rows": [], "pageSize": 2.5},
        ),
        ("show_text_editor", {"content": "A", "maxLength": True}),
        ("show_email_composer", {"subject": "A", "body": "B", "to": "a@b.example"}),
        ("lookupOrder", {"order_id": "ORD-1042"}),
    ],
)
def test_nothing_is_coerced_and_optional_is_not_nullable(catalogue, name, payload):
    assert not accepts(catalogue[name], payload)


@given(st.data())
def test_no_prefix_of_a_samples_stream_raises(catalogue, entries, data):
    entry = data.draw(st.sampled_from(entries))
    sample = data.draw(st.sampled_from([p for p in entry.previews if not p.is_derived]))
    streams = streams_of(entry.component, [sample], pieces=data.draw(st.integers(1, 60)))
    reducer = Reducer()
    for chunk in data.draw(st.sampled_from(list(streams.values()))):
        reducer.apply(chunk)
        for finished in (False, True):
            card = catalogue.draw(reducer.message["parts"][0], finished=finished)
            assert card.failure is None
        assert card.view != "loading"


def test_each_is_finished(entries):
    for entry in entries:
        assert entry.manifest.front_matter["tool"] == entry.component.name
        assert entry.readme
        assert entry.component.renderer.loading_props is not None
        assert entry.component.renderer.empty_props is not None


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_every_preview_fits_a_phone_under_a_strict_policy(catalogue, entries, show, direction):
    cards = [preview.html for entry in entries for preview in entry.previews]
    assert overflowing(show(catalogue, *cards, direction=direction)) == []


def test_the_order_samples_are_what_the_tool_really_returns(catalogue, entries):
    lookup = catalogue["lookupOrder"]
    (entry,) = (entry for entry in entries if entry.component.name == "lookupOrder")
    parts = {preview.key: preview.part for preview in entry.previews}
    for key in ("shipped", "delivered", "cancelled"):
        assert finish(lookup.run(parts[key]["input"])) == {"quantity": 1} | parts[key]["output"]
    with pytest.raises(LookupError, match=parts["no-such-order"]["errorText"]):
        finish(lookup.run(parts["no-such-order"]["input"]))


def test_blank_text_is_not_drawn(catalogue):
    assert catalogue.draw(part("show_metric", input={"label": "A", "value": " "})).view == "empty"
    blank, fine = {"label": "A", "prompt": " "}, {"label": "B", "prompt": "C"}
    assert catalogue.draw(part("show_next_actions", input={"actions": [blank]})).view == "empty"
    html = catalogue.render(part("show_next_actions", input={"actions": [blank, fine]}))
    assert html.count("<button") == 1


def test_a_suggestion_fires_with_the_whole_action(catalogue, show):
    action = {"label": "Go", "prompt": 'Say "hi"'}
    page = show(catalogue, catalogue.render(part("show_next_actions", input={"actions": [action]})))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    ((name, detail),) = page.evaluate("fired")
    assert (name, detail["payload"]) == ("onSuggestedAction", action)


def luminance(colour):
    levels = [int(colour[at : at + 2], 16) / 255 for at in (0, 2, 4)]
    r, g, b = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_the_colours_meet_wcag_aa(catalogue, theme):
    css = catalogue.assets().files["_fable/fable.css"].read_text(encoding="utf-8")
    found = re.findall(r"--fable-([\w-]+): light-dark\(#(\w+), #(\w+)\)", css)
    light = {name: luminance(pair[theme]) + 0.05 for name, *pair in found}
    surfaces, statuses = ["canvas", "card", "muted"], ["success", "warning", "danger"]
    needs = [
        (
            4.5,
            ["text", "text-muted", "accent", *statuses],
            surfaces + [f"{s}-soft" for s in statuses],
        ),
        (4.5, ["on-solid"], ["primary", "accent", *statuses]),
        (3, ["border-control", *(f"chart-{n}" for n in range(1, 6))], surfaces),
    ]
    for ratio, inks, papers in needs:
        for ink in inks:
            for paper in papers:
                pair = light[ink], light[paper]
                assert max(pair) / min(pair) >= ratio, (ink, paper)


def test_a_whole_number_may_have_a_point(catalogue):
    assert accepts(catalogue["show_text_editor"], {"content": "A", "maxLength": 8.0})


WORD = "W" * 300
COLUMNS = [{"key": f"c{n}", "label": WORD, "filterable": True, "type": "badge"} for n in range(12)]
TABLE = {"title": WORD, "columns": COLUMNS, "rows": [{c["key"]: WORD for c in COLUMNS}] * 200}
FIELD = {"label": WORD, "type": "select", "options": [{"label": WORD, "value": WORD}] * 12}
LARGEST = {
    "show_metric": {"label": WORD, "value": WORD, "trend": {"direction": "up", "delta": WORD}},
    "show_next_actions": {"actions": [{"label": WORD, "prompt": WORD, "description": WORD}] * 6},
    "request_confirmation": dict.fromkeys(("id", "title", "description", "confirmLabel"), WORD)
    | {"details": [WORD] * 8},
    "collect_input": {
        "title": WORD,
        "submitLabel": WORD,
        "fields": [FIELD | {"name": str(n)} for n in range(8)],
    },
    "show_chart": {
        "title": WORD,
        "data": [{"x": WORD} | {f"{WORD}{n}": row * 1e12 for n in range(8)} for row in range(200)],
        "series": [{"key": f"{WORD}{n}"} for n in range(8)],
    },
    "show_table": TABLE,
    "show_data_browser": TABLE | {"entityLabel": WORD, "detail": {}, "initialFilters": {WORD: 1}},
    "show_code_block": {"language": WORD, "filename": WORD, "code": f"{WORD}\n" * 2000},
    "show_text_editor": {"label": WORD, "content": f"{WORD}\n" * 2000, "maxLength": 1},
    "show_email_composer": {"to": [WORD] * 60, "subject": WORD, "body": WORD * 100},
    "lookupOrder": {"orderId": WORD, "item": WORD, "status": "shipped", "carrier": WORD},
    "issue_refund": {
        "orderId": WORD,
        "amount": 1e5,
        "currency": "IDR",
        "reason": WORD,
        "reference": WORD,
        "status": "paid",
    },
}


def test_the_largest_payloads_fit_a_phone(catalogue, show):
    assert LARGEST.keys() == {component.name for component in catalogue}
    cards = [catalogue.draw(part(n, input=p, output=p, toolCallId=n)) for n, p in LARGEST.items()]
    assert {card.view for card in cards} == {"ready"}
    assert overflowing(show(catalogue, *(card.html for card in cards))) == []


def test_with_no_script_the_content_is_still_there(catalogue, entries, show, page):
    page.route("**/*.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    show(catalogue, *(entry.previews[0].html for entry in entries))
    for text in ("INV-214", "Steel strainer", "FREE_FROM", "Between 08:00", "Wholesale invoices"):
        expect(page.get_by_text(text).first).to_be_visible()
    expect(page.get_by_label("Body")).to_have_value(re.compile("Purchase order 5531"))
    expect(page.locator(".table-toolbar:visible")).to_have_count(0)
