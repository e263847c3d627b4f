import re

import jsonschema
import pytest

from fable_gallery.loading.gallery import Gallery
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


def test_fables_payloads_get_fables_verdict_and_draw(catalogue, fable_payloads):
    rows = [row for row in fable_payloads if row["tool"] in catalogue]
    assert {row["tool"] for row in rows} >= {"show_metric", "show_next_actions", "show_chart"}
    for row in rows:
        component, payload = catalogue[row["tool"]], row["payload"]
        assert catalogue.draw(part(row["tool"], input=payload)).failure is None, row
        if not row.get("quirk"):
            assert accepts(component, payload) == row["valid"], row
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
        ("lookupOrder", {"order_id": "ORD-1042"}),
    ],
)
def test_nothing_is_coerced_and_optional_is_not_nullable(catalogue, name, payload):
    assert not accepts(catalogue[name], payload)


def test_each_is_finished(entries):
    for entry in entries:
        assert entry.manifest.front_matter["tool"] == entry.component.name
        assert entry.readme
        assert entry.component.renderer.loading_props is not None
        assert entry.component.renderer.empty_props is not None


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_every_preview_fits_a_phone_under_a_strict_policy(catalogue, entries, show, direction):
    cards = [preview.html for entry in entries for preview in entry.previews]
    page = show(catalogue, *cards, direction=direction)
    page.set_viewport_size({"width": 360, "height": 640})
    overflowing = page.locator(".fable-card").evaluate_all(
        "cards => cards.filter(c => c.scrollWidth > c.clientWidth).map(c => c.parentNode.dataset)"
    )
    assert overflowing == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
