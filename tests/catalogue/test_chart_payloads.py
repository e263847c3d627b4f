"""Charts as models write them, and what each must show."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.catalogue.faces import Face
from tests.support import part

EUROS = {"value": "currency", "currency": "EUR"}
PERCENT = {"value": "percent"}
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
COUNTRIES = [
    "Netherlands",
    "Germany",
    "Belgium",
    "France",
    "Denmark",
    "Austria",
    "United Kingdom",
    "Portugal",
]
DAYS = [str(date(2026, 12, 1) + timedelta(n)) for n in range(200)]
SEGMENTS = [f"Enterprise customers in the region of {end}" for end in ("Ghent", "Liège", "Namur")]
SHOPS = {"shop": ["Leeds", "York"], "orders": [12, 30], "revenue": [900, 100]}
SHOWN = {
    "legend": ".chart-legend li",
    "ticks": ".chart-ticks span",
    "axis": "[data-size=narrow] > svg",
    "caption": ".chart-caption",
    "rows": ".chart-rows li",
    "slices": ".chart-slices li",
    "total": ".chart-ring > .chart-middle",
    "notes": ".chart-note",
    "table": ".chart-data tr",
    "values": ".chart-data td",
}


def chart(kind, columns, **payload):
    """`columns` is the rows themselves, or each key's cells."""
    rows = columns
    if isinstance(columns, dict):
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return part(
        "show_chart", input={"title": "T", "data": rows, "defaultChartType": kind} | payload
    )


def of(kind, *cells, **payload):
    return chart(kind, {"x": list("ABCDEFGH"[: len(cells)]), "y": cells}, **payload)


def by(kind, names, key="x", **payload):
    return chart(kind, {key: names, "y": [5 + n * 7 % 11 for n in range(len(names))]}, **payload)


# fmt: off
CASES = {
    "a pie plots the named series": (
        chart("pie", SHOPS, xKey="shop", series=[{"key": "revenue"}], format=EUROS),
        {"slices": ["Leeds €900.00 90%", "York €100.00 10%"], "table": ["Shop Orders Revenue", "Leeds 12 €900.00", "York 30 €100.00"]},
    ),
    "bars plot the keys named for a pie": (
        chart("bar", SHOPS, categoryKey="shop", valueKey="revenue"),
        {"legend": ["Revenue"], "axis": ["Leeds", "York"]},
    ),
    "a pie of two series": (
        chart("pie", SHOPS, series=[{"key": "Revenue"}, {"key": "orders"}]),
        {"total": ["Total 1,000"], "notes": ["The pie shows Revenue. Not in it: Orders."]},
    ),
    "a series that was not sent": (
        chart("bar", {"shop": ["Leeds"], "orders": [12]}, series=[{"key": "revenue"}], format=EUROS),
        {"values": ["12"], "notes": ["No numbers were sent for: Revenue."]},
    ),
    "a count beside money": (
        chart("bar", SHOPS, format=EUROS),
        {"values": ["12", "€900.00", "30", "€100.00"], "notes": ["These are in different units, but share one scale."]},
    ),
    "uptime": (of("line", 0.9995, 0.9999, 1, format=PERCENT), {"values": ["99.95%", "99.99%", "100%"]}),
    "nearly all": (of("bar", 0.9999, 0.5, format=PERCENT), {"values": ["99.99%", "50%"]}),
    "exchange rates": (of("line", 1.0842, 1.0811, 1.0794), {"values": ["1.0842", "1.0811", "1.0794"]}),
    "close prices": (of("line", 1.501, 1.504, 1.5, format=EUROS), {"values": ["€1.501", "€1.504", "€1.50"]}),
    "close millions": (of("bar", 1_204_000, 1_201_000, format={"compact": True}), {"values": ["1.204M", "1.201M"]}),
    "closer millions": (of("bar", 1_204_001, 1_204_002, format={"compact": True}), {"values": ["1,204,001", "1,204,002"]}),
    "float noise": (of("line", 0.1 + 0.2, 0.3, 1 / 3), {"values": ["0.3", "0.3", "0.33"]}),
    "huge": (of("bar", 5.97e24, 6.42e23), {"values": ["5.97e24", "6.42e23"], "ticks": ["6e24", "4e24", "2e24", "0"]}),
    "tiny": (of("bar", 3e-9, 1.2e-9), {"values": ["3e-9", "1.2e-9"], "ticks": ["3e-9", "2e-9", "1e-9", "0"]}),
    "grouped digits": (of("pie", "950", "12,000", "50"), {"total": ["Total 13,000"]}),
    "money as text": (of("bar", "$1.2M", "$950K", "($40,000)", 0), {"values": ["$1,200,000", "$950,000", "-$40,000", "$0"]}),
    "pounds under a format of dollars": (of("bar", "£5.50", "£7", format={"value": "currency"}), {"values": ["£5.50", "£7.00"]}),
    "percentages as text": (of("bar", "45%", "-3.5%", 30, format=PERCENT), {"values": ["45%", "-3.5%", "30%"]}),
    "a fraction among percentages": (
        of("line", "45%", 0.3),
        {"values": ["45%", "0.3"], "notes": ["Not drawn, as the unit or scale differs: B (0.3)."]},
    ),
    "shares of a hundred": (of("pie", 52, 28, 20, format=PERCENT), {"slices": ["A 52%", "B 28%", "C 20%"], "total": ["Total 100%"]}),
    "equal shares": (of("pie", 33.3, 33.3, 33.3, format=PERCENT), {"values": ["33.3%"] * 3}),
    "shares in each row": (chart("bar", {"x": ["A", "B"], "yes": [60, 45], "no": [40, 55]}, format=PERCENT), {"values": ["60%", "40%", "45%", "55%"]}),
    "one series that adds up by chance": (
        chart("line", {"x": ["A", "B"], "y": [60, 40], "z": [30, 44]}, format=PERCENT),
        {"values": ["6,000%", "3,000%", "4,000%", "4,400%"], "notes": [f"Percentages are read as fractions, so {n} is shown as {n * 100:,}%." for n in (60, 44)]},
    ),
    "a price per month": (of("bar", "$9/mo", "$19.50/mo"), {"values": ["$9.00/mo", "$19.50/mo"]}),
    "euros with either mark": (of("pie", "€1.200", "€950"), {"total": ["Total shown €950"], "notes": ["Not drawn, as no number could be read: A (€1.200)."]}),
    "ratings": (by("bar", ["5 stars", "4 stars", "1 star"]), {"axis": ["5 stars", "4 stars", "1 star"], "legend": ["Y"]}),
    "percentages that are not fractions": (
        of("line", 4.2, 3.1, format=PERCENT),
        {"values": ["420%", "310%"], "notes": ["Percentages are read as fractions, so 4.2 is shown as 420%."]},
    ),
    "part of a whole": (of("pie", 0.5, 0.3, format=PERCENT), {"slices": ["A 50%", "B 30%"], "notes": ["The slices add up to 80%, not 100%."]}),
    "mixed units": (
        of("line", "1.5 kg", "900 g", "2 kg", 3),
        {"values": ["1.5 kg", "900 g", "2 kg", "3 kg"], "notes": ["Not drawn, as the unit or scale differs: B (900 g)."]},
    ),
    "bytes or billions": (of("line", "2KB", "512B", "3KB"), {"notes": ["Not drawn, as the unit or scale differs: B (512B)."]}),
    "codes for names": (chart("bar", {"n": [4, 9], "sku": ["PEN-1", "PEN-2"]}), {"legend": ["N"], "values": ["4", "9"]}),
    "keys that are names": (
        chart("bar", {"m": ["a", "b"], "CustomerId": [7, 8]} | dict.fromkeys(["YouTube", "iPhone", "18-24", "netSales"], (1, 2))),
        {"legend": ["YouTube", "iPhone", "18-24", "Net sales"], "notes": ["Only in the table: CustomerId."]},
    ),
    "a count beside a rate": (
        chart("bar", {"m": ["a", "b"], "rate": [0.03, 0.04], "sessions": [5000, 7000]}, format=PERCENT),
        {"values": ["3%", "5,000", "4%", "7,000"], "notes": ["These are in different units, but share one scale."]},
    ),
    "millions or metres": (of("line", "1.2m", "900k", "1.4m"), {"notes": ["Not drawn, as the unit or scale differs: B (900k)."]}),
    "German text": (of("pie", "1.200", "950", "12.500", format=EUROS | {"locale": "de-DE"}), {"total": ["Total 14.650,00 €"]}),
    "decimal commas": (of("line", "1,25", "1,375", "1,5"), {"values": ["1.25", "1.38", "1.5"]}),
    "decimal points in German": (of("line", "1.084", "1.09", format={"locale": "de"}), {"values": ["1,08", "1,09"]}),
    "lakhs": (of("bar", "1,20,000", 3_450_000, format={"locale": "en-IN"}), {"values": ["1,20,000", "34,50,000"]}),
    "words among numbers": (
        of("bar", 5, "n/a", None, True, "7"),
        {"values": ["5", "n/a", "–", "Yes", "7"], "notes": ["Not drawn, as no number could be read: B (n/a), D (Yes).", "No value was sent for: C."]},
    ),
    "a loss in a pie": (
        of("pie", 500, -300, 200, format={"value": "currency"}),
        {"total": ["Total shown $700.00"], "values": ["$500.00", "-$300.00", "$200.00"], "notes": ["Not drawn, as a slice must be above zero: B (-$300.00)."]},
    ),
    "only losses in a pie": (of("pie", -5, -3), {"values": ["-5", "-3"], "notes": ["Not drawn, as a slice must be above zero: A (-5), B (-3)."]}),
    "a total among the slices": (
        chart("pie", {"team": ["Sales", "Support", "Total"], "people": [30, 10, 40]}),
        {"slices": ["Sales 30 75%", "Support 10 25%"], "notes": ["Total (40) is the sum of the rest, so it has no slice."]},
    ),
    "a sliver": (of("pie", 99_999, 1), {"slices": ["A 99,999 99.999%", "B 1 0.001%"]}),
    "six keys": (chart("line", {"x": ["A", "B"]} | {key: [1, 2] for key in "abcdef"}), {"legend": list("ABCDEF")}),
    "ten keys": (
        chart("line", {"x": ["A"]} | {key: [n] for n, key in enumerate("abcdefghij")}),
        {"values": list("0123456789"), "notes": ["Only in the table: I, J."]},
    ),
    "an id and a remark": (
        chart("bar", [{"id": 7001, "note": "new", "shop": "Leeds", "sales": 4}, {"id": 7002, "shop": "York", "sales": 6}]),
        {"legend": ["Sales"], "table": ["Shop Id Note Sales", "Leeds 7001 new 4", "York 7002 – 6"], "notes": ["Only in the table: Id."]},
    ),
    "years": (chart("line", {"year": [2022, 2023], "revenue": [120, 150]}), {"axis": ["2022", "2023"], "legend": ["Revenue"]}),
    "years last": (chart("pie", {"Umsatz": [120, 80], "Jahr": [2022, 2023]}), {"slices": ["2022 120 60%", "2023 80 40%"]}),
    "numbers across": (chart("line", {"threads": [1, 2, 4], "speed": [9, 17, 30]}), {"axis": ["1", "2", "4"], "caption": ["Threads"]}),
    "no names": (chart("line", {"loss": [0.9, 0.4, 0.5]}), {"axis": ["1", "2", "3"], "caption": ["Row"]}),
    "keys for names": (chart("pie", [{"search": 60, "direct": 40}]), {"slices": ["Search 60 60%", "Direct 40 40%"]}),
    "a key for each row": (chart("bar", [{"Jan": 5}, {"Feb": 6}]), {"axis": ["Jan", "Feb"], "values": ["5", "6"]}),
    "one row of a pie": (chart("pie", [{"quarter": "Q1", "web": 3, "shop": 1}]), {"slices": ["Web 3 75%", "Shop 1 25%"]}),
    "a row for each month and region": (
        chart("line", {"region": ["EU", "US"] * 2, "month": ["Jan", "Jan", "Feb", "Feb"], "sales": [1, 5, 2, 6]}),
        {"axis": ["Jan", "Feb"], "legend": ["EU", "US"], "values": ["EU", "1", "US", "5", "EU", "2", "US", "6"]},
    ),
    "years and quarters": (
        chart("bar", {"year": [2025, 2025, 2026], "quarter": ["Q1", "Q2", "Q1"], "sales": [1, 2, 3]}),
        {"axis": ["2025 Q1", "2025 Q2", "2026 Q1"], "legend": ["Sales"]},
    ),
    "a name twice": (by("bar", ["Ann", "Ann", None]), {"axis": ["Ann", "Ann", "–"]}),
    "six dates": (by("bar", DAYS[20:26]), {"axis": [f"Dec {n}" for n in range(21, 27)], "caption": ["2026"]}),
    "six dates in French": (by("line", DAYS[28:34], format={"locale": "fr"}), {"axis": ["29 déc.", "30 déc.", "31 déc.", "1 janv.", "2 janv.", "3 janv."], "caption": ["2026–2027"]}),
    "ISO months": (by("line", ["2026-11", "2026-12", "2027-01"]), {"axis": ["Nov 2026", "Dec 2026", "Jan 2027"]}),
    "hours": (by("line", [f"2027-01-08T{h}:00:00Z" for h in (10, 11, 12)]), {"axis": ["10:00", "11:00", "12:00"], "caption": ["Jan 8, 2027, UTC"]}),
    "a day that never was": (by("line", ["2026-02-28", "2026-02-30"]), {"axis": ["2026-02-28", "2026-02-30"]}),
    "twelve months": (by("bar", MONTHS), {"axis": MONTHS}),
    "eight countries": (chart("bar", {"country": COUNTRIES, "orders": range(8)}), {"rows": [f"{name} {n}" for n, name in enumerate(COUNTRIES)]}),
    "names that differ at the end": (by("bar", SEGMENTS), {"rows": [f"{name} {n}" for name, n in zip(SEGMENTS, (5, 12, 8), strict=True)]}),
    "thirty products": (chart("bar", {"sku": [f"SKU-{n}" for n in range(30)], "sold": range(30)}), {"rows": [f"SKU-{n} {n}" for n in range(30)]}),
    "countries on a line": (by("line", COUNTRIES[:6]), {"axis": COUNTRIES[:6]}),
    "long names on a line": (by("line", SEGMENTS), {"notes": ["Names that do not fit are in the data table."]}),
    "an empty remark": (chart("line", {"note": [None, None], "threads": [1, 2], "speed": [9, 5]}), {"caption": ["Threads"], "legend": ["Speed"]}),
    "twenty postcodes": (chart("bar", {"zip": [10001 + n * n for n in range(20)], "homes": range(20)}), {"rows": [f"{10001 + n * n} {n}" for n in range(20)]}),
    "two hundred days": (by("line", DAYS), {"caption": ["2026–2027"], "values": [str(5 + n * 7 % 11) for n in range(200)]}),
}
# fmt: on


@pytest.mark.parametrize(("call", "expected"), CASES.values(), ids=CASES)
def test_a_chart_shows_what_was_sent_or_says_what_it_left_out(catalogue, call, expected):
    face, expected = Face(catalogue.render(call)), {"notes": []} | expected
    assert {name: face.texts(SHOWN[name]) for name in expected} == expected


def test_a_line_keeps_the_distance_between_dates(catalogue):
    face = Face(catalogue.render(by("line", [2020, 2021, 2024], "year")))
    first, second, last = (float(x[:-1]) for x in face.attributes(".chart-dot", "cx"))
    assert last - second == pytest.approx(3 * (second - first), rel=0.01)


def test_rows_with_keys_of_their_own_do_not_make_a_vast_table(catalogue):
    rows = [{"x": f"n{row}"} | {f"k{row}-{n}": n for n in range(5)} for row in range(20)]
    face = Face(catalogue.render(chart("line", rows)))
    assert len(face.texts("thead th")) == 40
    assert face.texts(".chart-note")[-1].endswith("and 57 more.")


@settings(max_examples=40)
@given(
    st.lists(st.decimals(-1e4, 1e4, places=5).map(float), min_size=2, max_size=6, unique=True),
    st.sampled_from([1e-6, 1, 1000]),
    st.sampled_from([{}, EUROS, PERCENT, {"compact": True}, {"locale": "ja", "compact": True}]),
)
def test_values_that_differ_read_differently(catalogue, numbers, scale, format):
    face = Face(catalogue.render(of("line", *(n * scale for n in numbers), format=format)))
    for texts in (face.texts(SHOWN["values"]), face.texts(SHOWN["ticks"])):
        assert len(set(texts)) == len(texts)


CLASHES = """cards => cards.flatMap(card => {
    const edge = card.getBoundingClientRect();
    const shown = [...card.querySelectorAll(".chart-labels > svg")].filter(e => getComputedStyle(e.parentNode).display != "none");
    const boxes = shown.map(label => [...label.querySelectorAll("text")].map(e => e.getBoundingClientRect()));
    return shown.filter((label, at) => boxes[at].some(box =>
        box.left < edge.left || box.right > edge.right ||
        (label.parentNode.dataset.style != "slanted" && boxes[at + 1]?.some(next => next.left < box.right))
    )).map(label => label.textContent.trim());
})"""


def test_names_stay_in_the_card_and_clear_of_each_other(catalogue, show):
    cards = [catalogue.render(call) for call, _ in CASES.values()]
    page = show(catalogue, *cards)
    for width in (344, 500):
        page.set_viewport_size({"width": width, "height": 640})
        assert page.locator(".fable-card").evaluate_all(CLASHES) == []
