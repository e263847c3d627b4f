"""Reading a cell's value."""

import pytest
from babel import numbers
from hypothesis import given
from hypothesis import strategies as st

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
