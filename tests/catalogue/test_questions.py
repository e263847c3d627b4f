"""The confirmation, the form and the refund."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import finish, part

QUESTION = {"id": "q1", "title": "Delete?", "description": "For good.", "confirmLabel": "Delete"}
FORM = {
    "title": "Details",
    "fields": [
        {"name": "dataset", "label": "Name", "type": "text", "required": True},
        {"name": "rate", "label": "Rate", "type": "number", "min": 9, "max": 1},
        {"name": "blank", "label": "Blank", "type": "number"},
        {"name": "day", "label": "Day", "type": "date"},
        {
            "name": "size",
            "label": "Size",
            "type": "select",
            "options": [{"label": "Large", "value": "l"}],
        },
        {"name": "size", "label": "Repeated", "type": "textarea"},
        {"name": "__proto__", "label": "Agree", "type": "toggle", "required": True},
    ],
}
VALUES = {
    "dataset": "Ann",
    "rate": 2.5,
    "blank": None,
    "day": "2027-01-02",
    "size": "l",
    "size_2": "Roomy",
    "__proto__": True,
}


def test_the_first_press_answers_and_locks_its_own_card_only(catalogue, show):
    asked = part("request_confirmation", input=QUESTION)
    page = show(catalogue, catalogue.render(asked), catalogue.render(asked | {"toolCallId": "2"}))
    page.get_by_role("button", name="Delete").first.dblclick(force=True)
    expect(page.locator("button:enabled")).to_have_count(2)
    page.get_by_role("button", name="Cancel").last.press("Enter")
    assert [(name, d["toolCallId"], d["payload"]) for name, d in page.evaluate("fired")] == [
        ("onConfirm", "call-1", {"id": "q1", "label": "Delete"}),
        ("onCancel", "2", {"id": "q1", "label": "Cancel"}),
    ]


@pytest.mark.parametrize(
    ("name", "payload", "output", "receipt"),
    [
        ("request_confirmation", QUESTION, None, None),
        ("request_confirmation", QUESTION, QUESTION | {"variant": "default"}, None),
        ("request_confirmation", QUESTION, {"confirmed": True}, "Confirmed"),
        ("request_confirmation", QUESTION, QUESTION | {"confirmed": False}, "Cancelled"),
        ("request_confirmation", QUESTION, {"id": "q1", "label": "Delete"}, "Answered"),
        ("collect_input", FORM, FORM, None),
        ("collect_input", FORM, VALUES, "Jan 2, 2027"),
        ("collect_input", FORM, VALUES, "Large"),
        ("collect_input", FORM, VALUES, "Roomy"),
        ("collect_input", FORM, {}, "Sent"),
        ("collect_input", FORM, "anything", "Sent"),
    ],
)
def test_an_answered_card_is_a_receipt_with_no_controls(catalogue, name, payload, output, receipt):
    html = catalogue.render(part(name, input=payload, output=output))
    assert ("<button" in html) == (receipt is None)
    assert receipt is None or f">{receipt}<" in html


def test_a_form_checks_its_fields_then_sends_typed_values_once(catalogue, show):
    asked = part("collect_input", input=FORM)
    page = show(catalogue, catalogue.render(asked), catalogue.render(asked | {"toolCallId": "2"}))
    form, other = page.locator("form").all()
    form.get_by_label("Rate").fill("10")
    form.get_by_role("button").click()
    expect(form.locator(".fable-problem:visible")).to_have_count(3)
    expect(form.get_by_label("Name")).to_be_focused()
    expect(other.locator(".fable-problem:visible")).to_have_count(0)

    page.keyboard.type("Ann")
    expect(form.locator(".fable-problem:visible")).to_have_count(2)
    form.get_by_label("Rate").fill("2.5")
    form.get_by_label("Day").fill("2027-01-02")
    form.get_by_label("Size").select_option(label="Large")
    form.get_by_label("Repeated").fill("Roomy")
    form.get_by_label("Agree").press("Space")
    form.get_by_label("Name").press("Enter")
    ((name, payload),) = page.evaluate(
        "fired.map(([name, d]) => [name, JSON.stringify(d.payload)])"
    )
    assert (name, json.loads(payload)) == ("onFormSubmit", VALUES)
    expect(form.locator(":enabled:not(option)")).to_have_count(0)
    expect(other.get_by_role("button")).to_be_enabled()


def test_a_repeated_name_gets_a_key_that_no_other_field_has(catalogue):
    fields = [{"name": name, "label": "A", "type": "text"} for name in ("a", "a", "a_2", "a")]
    html = catalogue.render(part("collect_input", input=FORM | {"fields": fields}))
    assert re.findall(r'data-name="(.*?)"', html) == ["a", "a_3", "a_2", "a_4"]


def test_options_that_share_a_value_are_all_offered(catalogue):
    options = [{"label": label, "value": "post"} for label in ("Letter", "Parcel")]
    form = FORM | {"fields": [{"name": "by", "label": "By", "type": "select", "options": options}]}
    html = catalogue.render(part("collect_input", input=form))
    assert re.findall(r'<option value="post">(\w+)', html) == ["Letter", "Parcel"]
    receipt = catalogue.render(part("collect_input", input=form, output={"by": "post"}))
    assert ">Letter or Parcel<" in receipt


def test_a_bound_form_posts_its_values_to_the_host(catalogue, show):
    asked = part("collect_input", input=FORM | {"fields": FORM["fields"][:1]})
    handlers = {"onFormSubmit": lambda call, payload: {"method": "post", "action": "/answer"}}
    page = show(catalogue, catalogue.render(asked, handlers=handlers))
    page.route(
        "**/answer", lambda route: route.fulfill(body=route.request.post_data_json["payload"])
    )
    page.get_by_label("Name").fill("Ann")
    page.keyboard.press("Enter")
    expect(page.locator("body")).to_have_text('{"dataset":"Ann"}')


def test_a_refund_waits_for_approval_and_cannot_exceed_what_was_paid(catalogue):
    asked = {"orderId": "ORD-1042", "amount": 40, "currency": "EUR", "reason": "Chipped."}
    assert catalogue.draw(part("issue_refund", "input-available", input=asked)).view == "loading"
    output = finish(catalogue["issue_refund"].run(asked))
    done = part("issue_refund", input=asked, output=output)
    assert "40,00\xa0€" in catalogue.render(done, context={"locale": "de-DE"})
    with pytest.raises(ValueError, match=r"Only 24\.00 EUR"):
        finish(catalogue["issue_refund"].run(asked))
