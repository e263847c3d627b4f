"""What the approval card says would run."""

import re
from html import unescape
from typing import Literal
from uuid import UUID, uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from fable_gallery import Component, Registry, Renderer, Tool
from fable_gallery.render.arguments import field_title
from tests.support import part


class Line(BaseModel):
    sku: str
    quantity: int = 1


class Card(BaseModel):
    kind: Literal["card"]


class Voucher(BaseModel):
    kind: Literal["voucher"]
    months: int = Field(12, title="Valid for (months)")


class Payment(BaseModel, validate_by_name=True):
    order_id: str = Field(alias="orderId")
    amount: float = Field(title="Amount in euros")
    dry_run: bool = Field(False, alias="dryRun")
    notify: list[str] = Field(default_factory=lambda: ["accounts", "customer"])
    key: UUID = Field(default_factory=uuid4)
    note: str | None = None
    lines: list[Line] | None = None
    method: Card | Voucher | None = None


def rows(payload, schema=Payment, name="pay"):
    tool = Tool("Pay.", needs_approval=True)
    registry = Registry([Component(name="pay", schema=schema, tool=tool, renderer=Renderer("x"))])
    card = registry.draw(part(name, "approval-requested", input=payload))
    assert (card.view, card.failure) == ("approval", None)
    found = re.findall(r"<dt><bdi>(.*?)</bdi></dt>\s*<dd><bdi>(.*?)</bdi>", card.html, re.DOTALL)
    return [(unescape(label), unescape(text)) for label, text in found]


SENT = {"amount": 26, "orderId": "A-1"}
USUAL = {
    "Order ID": "A-1",
    "Amount in euros": "26",
    "Dry run": "No (default)",
    "Notify": "accounts\ncustomer (default)",
}


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ({}, {}),
        ({"dryRun": True, "notify": []}, {"Dry run": "Yes", "Notify": "[]"}),
        ({"amount": 1234567.891}, {"Amount in euros": "1234567.891"}),
        ({"dry_run": True}, {"Dry run": "Yes", "“dry_run”": "Yes"}),
        ({"Amount in euros": 1}, {"“Amount in euros”": "1"}),
        ({"orderId": "A-\u202e12"}, {"Order ID": "A-\\u202e12"}),
        ({"note": " "}, {"Note": '" "'}),
        ({"notify": ["a\nb", "c"]}, {"Notify": '["a\\nb", "c"]'}),
        (
            {"lines": [{"sku": "TEA"}, {"sku": "CUP", "quantity": 4}]},
            {"Lines 1 · SKU": "TEA", "Lines 1 · Quantity": "1 (default)"}
            | {"Lines 2 · SKU": "CUP", "Lines 2 · Quantity": "4"},
        ),
        (
            {"method": {"kind": "voucher"}},
            {"Method · Kind": "voucher", "Method · Valid for (months)": "12 (default)"},
        ),
    ],
)
def test_a_person_reads_titles_values_and_defaults(more, shown):
    assert rows(SENT | more) == list((USUAL | shown).items())


def test_what_has_no_titles_is_shown_as_it_was_sent():
    assert rows({"my_file.txt": 2}, dict[str, int]) == [("my_file.txt", "2")]
    assert rows({"orderId": {"a": 1}}, name="other") == [("orderId", '{"a": 1}')]
    assert rows([1, 2], list[int]) == [("Input", "[1, 2]")]


def test_an_empty_object_shows_the_defaults_inside_it():
    class Options(BaseModel):
        force: bool = True

    class Delete(BaseModel):
        options: Options

    assert rows({"options": {}}, Delete) == [("Options · Force", "Yes (default)")]


KEYS = st.sampled_from([*SENT, "lines", "method", "kind", "sku", "notify", "other"])
JSON = st.recursive(
    st.none() | st.just("needle") | st.just("voucher"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, JSON))
def test_no_value_is_left_out_even_of_an_input_that_is_not_valid(payload):
    assert str(rows(payload)).count("needle") == str(payload).count("needle")


def test_a_key_that_is_data_is_shown_as_it_was_sent():
    keys = ["2027-01-02", "ORD-12", "18-24", "Ann Lee", "YouTube", "iPhone", "ann_b@mail.test"]
    assert [field_title(key, {}) for key in keys] == keys
    assert [field_title(key, {}) for key in ("orderId", "unit-price")] == ["Order ID", "Unit price"]
