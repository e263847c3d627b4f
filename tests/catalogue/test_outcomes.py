"""A card claims nothing until its host answers."""

import pytest
from playwright.sync_api import expect

from fable_gallery import Registry
from tests.support import REPOSITORY, part

QUESTION = {"id": "q1", "title": "Delete?", "description": "For good.", "confirmLabel": "Delete"}
FIELD = {"name": "who", "label": "Name", "type": "text"}
FORM = part("collect_input", input={"title": "Details", "fields": [FIELD]})
APPROVAL = part("issue_refund", "approval-requested", input={}, approval={"id": "a"})
FAILED = "That did not go through. Try again."


def listen(page, name, answer=""):
    listener = f"event => {{ self.target = event.target; {answer} }}"
    page.evaluate(f"addEventListener('fable:{name}', {listener})")


@pytest.mark.parametrize(
    ("asked", "handler", "label", "success"),
    [
        (FORM, "onFormSubmit", "Submit", "Sent."),
        (
            part("request_confirmation", input=QUESTION),
            "onConfirm",
            "Delete",
            "You chose “Delete”.",
        ),
        (APPROVAL, "deny", "Deny", "Denied"),
    ],
    ids=["form", "confirmation", "approval"],
)
def test_a_card_waits_then_says_what_its_host_said(catalogue, show, asked, handler, label, success):
    page = show(catalogue, catalogue.render(asked))
    page.clock.install()
    listen(page, handler)
    button, status = page.get_by_role("button", name=label), page.get_by_role("status")

    button.press("Enter")
    expect(status).to_have_text("Sending…")
    expect(page.locator(":enabled")).to_have_count(0)
    page.evaluate("fable.fail(target)")
    expect(status).to_have_text(FAILED)
    expect(page.locator(":disabled")).to_have_count(0)
    expect(button).to_be_focused()

    button.evaluate("button => { button.click(); button.click() }")
    page.clock.run_for(30_000)
    expect(status).to_have_text("There is no answer yet, so this may not have arrived.")
    expect(button).to_be_enabled()

    page.evaluate("fable.succeed(target)")
    page.clock.run_for(60_000)
    expect(status).to_have_text(success)
    expect(page.locator(":enabled")).to_have_count(0)
    assert page.evaluate("fired.length") == 2


def test_a_form_that_is_refused_at_once_keeps_what_was_typed(catalogue, show):
    page = show(catalogue, catalogue.render(FORM))
    listen(page, "onFormSubmit", "fable.fail(target, '<b>Taken</b>')")
    page.get_by_label("Name").fill("Ann")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("<b>Taken</b>")
    page.keyboard.type("a\n")
    assert page.evaluate("fired.map(([, d]) => d.payload.who)") == ["Ann", "Anna"]


def test_a_late_failure_reaches_a_redrawn_form_but_not_a_receipt(catalogue, show):
    page = show(catalogue, catalogue.render(FORM))
    listen(page, "onFormSubmit")
    page.get_by_role("button").click()
    redraw = "html => { document.body.innerHTML = html; fable.fail(target); fable.succeed(target) }"
    page.evaluate(redraw, catalogue.render(FORM))
    expect(page.get_by_role("status")).to_have_text(FAILED)
    page.evaluate(redraw, catalogue.render(FORM | {"output": {"who": "Ann"}}))
    expect(page.get_by_text(FAILED)).to_have_count(0)


def test_a_card_that_does_not_wait_can_still_be_told_of_a_failure(catalogue, show):
    offered = part("show_next_actions", input={"actions": [{"label": "Go", "prompt": "Go on"}]})
    page = show(catalogue, catalogue.render(offered))
    listen(page, "onSuggestedAction", "if (fired.length === 1) fable.fail(target)")
    page.get_by_role("button").click()
    expect(page.locator(".fable-card").get_by_role("alert")).to_have_text(FAILED)
    page.get_by_role("button").click()
    expect(page.get_by_text(FAILED)).to_have_count(0)


def test_a_bound_approval_waits_in_the_apps_language(show):
    registry = Registry.from_folder(REPOSITORY / "gallery", words={"Sending…": "Wird gesendet…"})
    handlers = {"approve": lambda call, payload: {"data-mine": True}}
    page = show(registry, registry.render(APPROVAL, handlers=handlers))
    page.locator("[data-mine]").click()
    expect(page.get_by_role("status")).to_have_text("Wird gesendet…")
