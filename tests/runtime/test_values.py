"""Reading a cell's value, and putting a column's values in order."""

from datetime import date

import pytest
from babel import numbers
from hypothesis import given
from hypothesis import strategies as st

from fable_gallery.resources import Sort
from fable_gallery.resources.memory import in_order
from fable_gallery.resources.values import as_amount


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        (950, 950, ""),
        ("950", 950, ""),
        ("12,000", 12000, ""),
        ("1,20,000.5", 120000.5, ""),
        ("12\u202f000", 12000, ""),
        ("1.234.567", 1234567, ""),
        ("0,125", 0.125, ""),
        ("9,007,199,254,740,993", 2**53 + 1, ""),
        ("$1,200", 1200, "$"),
        ("-$45.9", -45.9, "$"),
        ("US$-3", -3, "US$"),
        ("($500)", -500, "$"),
        ("$1.1M", 1_100_000, "$"),
        ("£3m", 3_000_000, "£"),
        ("2.5 million", 2_500_000, ""),
        ("12k users", 12000, "users"),
        ("$9/month", 9, "$/month"),
        ("EGP 1,200", 1200, "EGP"),
        ("CHF 1\u2019000\u2019000.50", 1000000.5, "CHF"),
        ("1.200,50 €", 1200.5, "€"),
        ("\u22123%", -3, "%"),
        ("+5 %", 5, "%"),
        ("1.5 kg", 1.5, "kg"),
        ("5m", 5, "m"),
        ("5MB", 5, "MB"),
        ("-4°C", -4, "°C"),
    ],
)
def test_an_amount_is_read_with_its_unit(text, number, unit):
    assert as_amount(text) == (number, unit)


@pytest.mark.parametrize(
    "text",
    [
        *(None, True, [1], "", "n/a", "$", "--3", "-$-3", "1e999", "1,2,3", "1.200 €", "10-20"),
        *("<5", "3.10.1", "192.168.100.200", "2027-01-05", "5 March", "3rd", "9am", "1h 30m"),
        *("INV 208", "Q1", "555 0100"),
    ],
)
def test_other_text_is_no_amount(text):
    assert as_amount(text) is None


@given(
    st.decimals(-(10**12), 10**12, places=2),
    st.sampled_from(["en_US", "en_IN", "de_DE", "fr_FR", "nl_NL", "pt_BR"]),
    st.sampled_from(["USD", "EUR", "CHF"]),
)
def test_money_is_read_back_in_any_of_these_locales(amount, locale, currency):
    written = numbers.format_currency(amount, currency, locale=locale)
    assert as_amount(written).number == float(amount)


def sorted_as_text(values):
    order = in_order([{"v": value} for value in values], Sort(key="v", direction="asc"))
    return [values[at] for at in order]


@pytest.mark.parametrize(
    "ascending",
    [
        ["3 Elm Rd", "12 Oak St", "100 Main"],
        ["2C", "12A", "12B", "101A"],
        ["3:05", "59:00", "1:02:03"],
        ["9.1.1.1", "10.0.0.2", "10.0.0.10"],
        ["1.20", "1.35", "1.5"],
        ["↓ 12%", "↑ 5%", "↑ 20%"],
        ["Jan", "May", "Dec"],
        ["Monday", "Thursday", "Friday"],
        ["S", "M", "XL"],
        ["Nov-26", "Dec-26", "Jan-27"],
        ["2025-06", "2026", "2026-Q4"],
        ["Jan 5 - Jan 9", "Feb 1 - Feb 3"],
    ],
)
def test_text_sorts_as_a_reader_would(ascending):
    assert sorted_as_text(ascending[::-1]) == ascending


@given(
    st.lists(st.integers(-(10**7), 10**7), unique=True),
    st.sampled_from(["{:,}", "${:,.2f}", "{:+}%", "{} kg", "EUR {:,}"]),
)
def test_written_amounts_sort_by_size(sizes, form):
    assert sorted_as_text([*map(form.format, sizes)]) == [*map(form.format, sorted(sizes))]


@given(
    st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1)), unique=True),
    st.sampled_from(["%b %d, %Y", "%A, %d %B %Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y"]),
)
def test_written_days_sort_by_time(days, form):
    written = [day.strftime(form) for day in days]
    assert sorted_as_text(written) == [day.strftime(form) for day in sorted(days)]
