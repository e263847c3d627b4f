"""Payloads as models write them, each with what its card must show."""

import re
from html import unescape
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import finish, part

ASK = {"id": "q", "title": "Go on?", "description": "It is final."}
MAIL = {"subject": "Hello", "body": "Hi"}
ORDER = {"orderId": "ORD-9", "item": "Whisk", "status": "cancelled"}
REFUND = {"orderId": "ORD-9", "amount": 26, "currency": "EUR", "reason": "Broken."}
PAID = REFUND | {"reference": "RF-1", "status": "paid"}
NUMBERS = [{"name": name, "label": name, "type": "number"} for name in ("Year", "Dose", "Zero")]
FORM = {"title": "Details", "fields": NUMBERS}


def case(name, payload, *shown, output=None, state="output-available", without=()):
    return part(name, state, input=payload, output=output), shown, without


CASES = {
    "a fence is code too": case(
        "show_code_block", {"language": "md", "code": "```py\nx\n```"}, "1 2 3", "```py"
    ),
    "a path is the heading": case(
        "show_code_block",
        {"language": "TypeScript", "filename": "src/a b.ts", "code": "a<b>(c)\r\n"},
        "src/a b.ts | TypeScript | 1 | a<b>(c)",
    ),
    "a null name spoils no code": case(
        "show_code_block",
        {"language": "text", "filename": None, "code": "ls"},
        "This may be incomplete",
        "| ls",
    ),
    "a draft over its limit is whole": case(
        "show_text_editor", {"label": " ", "maxLength": 3, "content": "A &amp; B"}, "A &amp; B"
    ),
    "a copy is owned up to": case(
        "show_email_composer",
        MAIL | {"cc": ["c@x.example"], "bcc": [], "attachments": [{"name": "a.pdf"}]},
        "Not in this draft: cc (c@x.example), attachments (…)",
        without=["bcc"],
    ),
    "one address outside a list": case(
        "show_email_composer", MAIL | {"to": "a@x.example"}, "may be incomplete", "a@x.example"
    ),
    "a question about cancelling": case(
        "request_confirmation",
        ASK | {"title": "Cancel order 9?", "confirmLabel": "Cancel order"},
        "Go back | Cancel order",
    ),
    "a no to cancelling": case(
        "request_confirmation",
        ASK | {"title": "Cancel order 9?"},
        "Declined",
        output={"confirmed": False},
        without=["Cancelled"],
    ),
    "two buttons with one label": case(
        "request_confirmation", ASK | {"confirmLabel": "OK", "cancelLabel": "ok"}, "Go back | OK"
    ),
    "a blank suggestion": case(
        "show_next_actions",
        {"actions": [{"label": "Track", "prompt": "Where?"}, {"label": "Other", "prompt": " "}]},
        "Track | 1 more came incomplete, and cannot be sent.",
    ),
    "numbers as they were typed": case(
        "collect_input",
        FORM,
        "Year | 2027 | Dose | 0.00000000000125 | Zero | 0",
        output={"Year": 2027.0, "Dose": 1.25e-12, "Zero": 0},
    ),
    "a receipt with a blank label": case(
        "collect_input",
        FORM | {"fields": [{"name": "note", "label": " ", "type": "text"}]},
        "note | –",
        output={"note": "  "},
    ),
    "a cancelled order that had a date": case(
        "lookupOrder",
        {"orderId": "9"},
        "Cancelled",
        "Was due | Monday, January 18, 2027 | Carrier | DHL",
        output=ORDER | {"carrier": "DHL", "deliveryDate": "2027-01-18"},
    ),
    "a quantity with a point": case(
        "lookupOrder", {"orderId": "9"}, "Quantity 2 |", output=ORDER | {"quantity": 2.0}
    ),
    "a part of a cent": case("issue_refund", REFUND, "€26.005", output=PAID | {"amount": 26.005}),
    "a part of a yen": case(
        "issue_refund", REFUND, "¥99.5", output=PAID | {"amount": 99.5, "currency": "JPY"}
    ),
    "three decimals": case(
        "issue_refund", REFUND, "1.500", output=PAID | {"amount": 1.5, "currency": "KWD"}
    ),
    "a refund to approve": case(
        "issue_refund",
        dict(reversed(REFUND.items())),
        "Order | ORD-9 | Amount | 26 | Currency | EUR | Reason | Broken.",
        state="approval-requested",
    ),
    "a refund with a made-up key": case(
        "issue_refund",
        REFUND | {"amount": "26,00", "toIban": "NL00"},
        "Amount | 26,00",
        "“toIban” | NL00",
        state="approval-requested",
    ),
}


@pytest.mark.parametrize(("given", "shown", "without"), CASES.values(), ids=CASES)
def test_a_card_shows_what_was_sent_or_says_what_it_left_out(catalogue, given, shown, without):
    card = catalogue.draw(given)
    pieces = re.split(
        r"<[^>]*>", re.sub(r"</?bdi>|<span class=\"code-\w+\">|</span>", "", card.html)
    )
    text = " | ".join(" ".join(unescape(piece).split()) for piece in pieces if piece.strip())
    assert card.failure is None
    assert [each for each in shown if each not in f"{text} |"] == [], text
    assert [each for each in without if each in text] == []


def test_the_tools_read_an_order_number_as_people_write_it(catalogue):
    assert finish(catalogue["lookupOrder"].run({"orderId": " #ord-1042"}))["orderId"] == "ORD-1042"
    for change, refusal in (
        ({"orderId": "#ord-1017", "amount": 900}, "EUR of ORD-1017 can be refunded"),
        ({"orderId": "ORD-1017", "currency": "USD"}, "no order ORD-1017 that was paid in USD"),
        ({"orderId": "ORD-1017", "amount": 0.001}, "0.001 has more decimals than EUR"),
    ):
        with pytest.raises(ValueError, match=refusal):
            finish(catalogue["issue_refund"].run(REFUND | change))


def test_recipients_are_read_as_a_mail_app_reads_them(catalogue, show):
    both = "a@x.example,b@y.example"
    cases = [
        (["a@x.example; b@y.example;"], both),
        (["Orders <a@x.example>", "", "<b@y.example>"], both),
        (['"Sales; EU" <a@x.example>, b@y.example'], both),
        (["Sales, EU <a@x.example>", "b@y.example (Sales, UK)"], both),
        (["mailto:a@x.example b@y.example"], both),
        (["a@x.example、b@y.example"], both),
        (["o'neil+é@x.example"], "o'neil+é@x.example"),
        (["[Customer email]"], None),
        (["a@x.example <b@y.example>"], None),
        (["Orders <a@x.example"], None),
        (["a@x.example."], None),
    ]
    parts = (part("show_email_composer", input=MAIL | {"to": to}) for to, _ in cases)
    page = show(catalogue, *map(catalogue.render, parts))
    links = page.locator("[data-service=mailto]").evaluate_all("links => links.map(a => a.href)")
    assert [unquote(urlsplit(link).path) or None for link in links] == [to for _, to in cases]


def test_on_a_phone_no_recipient_is_hidden_and_no_line_runs_on(catalogue, show):
    mail = MAIL | {"to": [f"person{n}@x.example" for n in range(8)], "subject": "Long " * 30}
    ask = ASK | {"description": "It will:\n- close\n- delete", "details": ["One", " "]}
    parts = part("show_email_composer", input=mail), part("request_confirmation", input=ask)
    page = show(catalogue, *map(catalogue.render, parts))
    page.set_viewport_size({"width": 360, "height": 640})
    is_whole = "box => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight"
    assert page.locator("[data-email]").evaluate_all(f"all => all.every({is_whole})")
    assert page.get_by_text("It will").inner_text() == ask["description"]
    expect(page.get_by_role("listitem")).to_have_text(["One"])


def test_a_form_refuses_what_only_looks_like_an_answer(catalogue, show):
    wrong = {
        "text": ["   ", "\u200b"],
        "textarea": ["\n\t\u3000"],
        "date": ["202777-01-02", "0027-01-02"],
        "number": ["12345678901234567891"],
    }
    right = {"text": "Ann", "textarea": " a\n", "date": "2027-01-02", "number": "0"}
    fields = [{"name": kind, "label": kind, "type": kind, "required": True} for kind in right]
    page = show(catalogue, catalogue.render(part("collect_input", input=FORM | {"fields": fields})))
    for kind, values in wrong.items():
        field = page.get_by_label(f"{kind} *")
        for value in values:
            field.evaluate("(field, value) => { field.value = value }", value)
            page.get_by_role("button").click()
            expect(field).to_have_attribute("aria-invalid", "true")
        field.fill(right[kind])
        expect(field).to_have_attribute("aria-invalid", "false")
    page.get_by_role("button").click()
    assert page.evaluate("fired.map(([, d]) => d.payload)") == [right | {"number": 0}]
