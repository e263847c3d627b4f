import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.support import part

ROWS = [{"day": "Mon", "pageViews": 10, "sales": "4"}, {"day": "Tue", "pageViews": 30, "sales": 6}]
ALL = ["line", "bar", "pie"]


def chart(**payload):
    return part("show_chart", input={"title": "Week", "data": ROWS} | payload)


def values(*numbers):
    return [{"x": f"n{index}", "y": number} for index, number in enumerate(numbers)]


def ticks(html):
    return re.findall(r"<span>(.*?)</span>", re.search(r"chart-ticks.*?</div>", html, re.S)[0])[
        ::-1
    ]


def cells(html):
    return re.findall(r'<td class="fable-number">(.*?)</td>', html)


@pytest.mark.parametrize(
    ("keys", "label"),
    [
        ({}, "line chart of Page views, Sales by Day"),
        (
            {"series": [{"key": "sales", "label": "Sold"}, {"key": "gone"}]},
            "line chart of Sold by Day",
        ),
        ({"xKey": "sales", "series": [{"key": "day"}]}, "line chart of Page views by Sales"),
        ({"defaultChartType": "pie"}, "pie chart of Page views by Day"),
        ({"defaultChartType": "pie", "valueKey": "sales"}, "pie chart of Sales by Day"),
    ],
)
def test_keys_are_resolved_from_the_data(catalogue, keys, label):
    assert f'aria-label="Week: {label}"' in catalogue.render(chart(**keys))


@pytest.mark.parametrize(
    ("offered", "wanted", "first"),
    [
        (["pie", "bar"], None, "pie"),
        (["bar", "line"], "pie", "line"),
        (["bar", "bar"], "pie", "bar"),
    ],
)
def test_the_first_type_shown(catalogue, offered, wanted, first):
    default = {"defaultChartType": wanted} if wanted else {}
    html = catalogue.render(chart(availableChartTypes=offered, **default))
    assert re.findall(r'data-type="(\w+)" data-first', html) == [first]


@pytest.mark.parametrize(
    ("numbers", "kind", "expected"),
    [
        ((0, 0), "line", ["0", "1"]),
        ((7,), "line", ["0", "2", "4", "6", "8"]),
        ((-3, None, 12), "bar", ["-5", "0", "5", "10", "15"]),
        ((991, 994), "line", ["991", "992", "993", "994"]),
        ((991, 994), "bar", ["0", "200", "400", "600", "800", "1,000"]),
        ((0.001, 0.003), "bar", ["0", "0.001", "0.002", "0.003"]),
    ],
)
def test_axes_have_round_ticks(catalogue, numbers, kind, expected):
    assert ticks(catalogue.render(chart(data=values(*numbers), defaultChartType=kind))) == expected


@pytest.mark.parametrize(
    ("number", "format", "expected"),
    [
        (1234.565, {}, "1,234.57"),
        (0.00042, {}, "0.00042"),
        (0.125, {"value": "currency"}, "$0.13"),
        (1234.5, {"value": "currency", "currency": "jpy"}, "¥1,235"),
        (1234.5, {"value": "currency", "currency": "EUR", "locale": "de-DE"}, "1.234,50\xa0€"),
        (12_450, {"value": "currency", "compact": True}, "$12.5K"),
        (-0.0002, {"value": "percent"}, "-0.02%"),
        (0.004, {"value": "currency"}, "$0.004"),
        (999_999, {"compact": True}, "1M"),
        (25_000, {"compact": True, "locale": "sw"}, "elfu\xa025"),
        (25_000, {"compact": True, "locale": "ja"}, "2.5万"),
        (
            -2e6,
            {"compact": True, "locale": "de", "value": "currency", "currency": "EUR"},
            "-2\xa0Mio.\xa0€",
        ),
        (0.3856, {"value": "percent", "compact": True}, "38.6%"),
        (5, {"value": "currency", "currency": "dollars", "locale": "../../x"}, "5"),
    ],
)
def test_numbers_follow_the_format(catalogue, number, format, expected):
    assert cells(catalogue.render(chart(data=values(number), format=format))) == [expected]


def test_empty_and_error_views(catalogue):
    losses = chart(data=values(0, -1), defaultChartType="pie", emptyState={"title": "No gains"})
    assert catalogue.draw(losses).view == "empty"
    assert "No gains" in catalogue.render(losses)
    assert catalogue.draw(chart(data=[{"day": "Mon", "open": True}])).view == "error"


def test_only_a_colour_reaches_the_markup(catalogue):
    series = [{"key": "sales", "color": "#0a7"}, {"key": "pageViews", "color": "url(//evil)"}]
    html = catalogue.render(chart(series=series))
    assert 'color="#0a7"' in html
    assert "evil" not in html


CELL = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.integers()
TEXT = st.sampled_from(["<x-y>", "1e400", "-0", " ", "fr", "zh-Hant-TW", "root", "USD", "XXX"])


@given(
    st.lists(st.fixed_dictionaries({"x": TEXT, "y": CELL, "<x-y>": CELL | TEXT}), max_size=9),
    st.fixed_dictionaries(
        {"value": st.sampled_from(["number", "currency", "percent"]), "compact": st.booleans()},
        optional={"locale": TEXT, "currency": TEXT},
    ),
)
def test_any_valid_payload_draws(catalogue, data, format):
    card = catalogue.draw(chart(data=data, format=format, availableChartTypes=ALL))
    assert card.failure is None
    assert not re.search(r"<x-y|\b(nan|inf)\b", card.html)


def test_switch_hover_and_table_work_and_two_charts_do_not_interfere(catalogue, show):
    first = chart(availableChartTypes=ALL)
    page = show(catalogue, catalogue.render(first), catalogue.render(first | {"toolCallId": "2"}))
    card, other = page.locator(".fable").all()
    card.locator(".chart-hover:visible > rect").nth(1).hover()
    expect(card.locator(".chart-tip:visible")).to_have_text(
        re.compile(r"Tue\s*Page views30\s*Sales6")
    )
    card.get_by_text("Bar").click()
    short, tall = (
        bar.bounding_box() for bar in card.locator(".chart-bars").first.locator("rect").all()
    )
    assert tall["y"] < short["y"]
    page.keyboard.press("ArrowRight")
    card.locator(".chart-ring").hover(position={"x": 14, "y": 80})
    expect(card.locator(".chart-middle:visible")).to_have_text("Tue30")
    card.locator("summary:visible").click()
    expect(card.locator("td:visible")).to_have_text(["10", "4", "30", "6"])
    expect(other.locator("figure:visible")).to_have_attribute("data-type", "line")
