"""Metrics as models write them, and what each must show."""

import pytest

from tests.catalogue.faces import Face
from tests.support import part


def metric(**payload):
    return part("show_metric", input={"label": "Revenue", "value": "€5"} | payload)


@pytest.mark.parametrize(
    ("direction", "delta", "arrow", "tone", "read"),
    [
        ("up", "+12% on last week", ["arrow-up"], "success", "Up: +12% on last week"),
        ("down", "-$1,200", ["arrow-down"], "danger", "Down: -$1,200"),
        ("down", "3 fewer", ["arrow-down"], "danger", "Down: 3 fewer"),
        ("neutral", "+18% in costs", ["arrow-up"], "neutral", "Up: +18% in costs"),
        ("neutral", "−EUR 40", ["arrow-down"], "neutral", "Down: −EUR 40"),
        ("neutral", "12% more than May", [], "neutral", "12% more than May"),
        ("neutral", "+/-2%", [], "neutral", "+/-2%"),
        ("up", "-0.4 pp churn", ["arrow-down"], "neutral", "Down: -0.4 pp churn"),
        ("down", "+120 ms", ["arrow-up"], "neutral", "Up: +120 ms"),
        ("up", "▲ 3,2 %", ["arrow-up"], "success", "Up: 3,2 %"),
        ("up", "- best week yet", ["arrow-up"], "success", "Up: - best week yet"),
        ("down", " ", ["arrow-down"], "danger", "Down"),
        ("neutral", " ", [], "neutral", "Steady"),
    ],
)
def test_a_trend_never_contradicts_its_text(catalogue, direction, delta, arrow, tone, read):
    face = Face(catalogue.render(metric(trend={"direction": direction, "delta": delta})))
    assert face.attributes(".fable-badge svg", "data-icon") == arrow
    assert face.attributes(".fable-badge", "data-tone") == [tone]
    assert face.texts(".fable-badge") == [read]


FIGURES = [
    "0",
    "99.9995%",
    "1.234.567,89 €",
    "₹12,34,56,789.50",
    "$27,360,935,000,000.00",
    "6.02e23",
    "<0.001",
    "N/A",
    "2027-01-08T16:00:00Z",
    "4.8 / 5 (1,204 reviews)",
    "١٢٬٣٤٥ ر.س",
]


@pytest.mark.parametrize("value", FIGURES)
def test_a_figure_is_shown_as_sent(catalogue, value):
    assert Face(catalogue.render(metric(value=value))).texts(".metric-value") == [value]


def test_a_figure_is_shown_without_its_label_or_context(catalogue):
    face = Face(catalogue.render(metric(label=" ", context=" ")))
    assert face.texts("h3, p") == ["Metric", "€5"]


@pytest.mark.parametrize(
    "payload",
    [{"value": 48290}, {"value": None}, {"trend": "+5%"}, {"trend": {"direction": "flat"}}],
)
def test_a_payload_outside_the_schema_shows_no_figure(catalogue, payload):
    card = catalogue.draw(metric(**payload))
    assert (card.view, Face(card.html).texts(".metric-value")) == ("error", [])


def test_a_phone_does_not_break_a_number_across_lines(catalogue, show):
    unbroken = [value for value in [*FIGURES, "$88,888,888.00"] if " " not in value]
    page = show(catalogue, *(catalogue.render(metric(value=value)) for value in unbroken))
    page.set_viewport_size({"width": 344, "height": 640})
    heights = page.locator(".metric-value").evaluate_all("all => all.map(e => e.offsetHeight)")
    assert heights == [36] * len(unbroken)
