"""The chat example, in a browser, under its own strict policy."""

import asyncio
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from threading import Event, Thread

import pytest
import uvicorn
from playwright.sync_api import expect
from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from examples.chat.app import create_app
from examples.chat.conversation import Conversation
from fable_gallery.adapters.pydantic_ai import toolset
from tests.support import REPOSITORY, finish, violations


@contextmanager
def serve(app, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0)
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "examples.chat", "--port", str(port)]
    with subprocess.Popen(command, cwd=REPOSITORY) as server:
        for _ in range(1200):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/"
        server.terminate()


@pytest.fixture
def chat(page, url):
    assert page.goto(url).headers["content-security-policy"] == "default-src 'self'"
    return page


@pytest.fixture
def unlucky(browser):
    """A tab whose requests may fail, which a browser reports as errors."""
    with browser.new_page() as page:
        yield page


def say(chat, text):
    chat.get_by_label("Message").fill(text)
    chat.keyboard.press("Enter")
    expect(chat.locator(".fable-bubble").last).to_have_text(text)


def wait_for_reply(chat, text):
    expect(chat.locator(".fable-message").last).to_contain_text(text)
    expect(chat.locator("#send")).to_be_visible()


def post(chat, name, payload=None):
    call = chat.locator(".fable").last.get_attribute("data-fable-call")
    return chat.request.post(
        f"{chat.url}act", data={"name": name, "toolCallId": call, "payload": payload}
    ).status


def test_a_suggestion_opens_a_form_whose_answer_survives_a_reload(chat):
    say(chat, "Hello")
    chat.keyboard.type("half a thought")
    wait_for_reply(chat, "Anything else?")
    expect(chat.get_by_text("stand-in, not a model")).to_be_visible()
    expect(chat.get_by_label("Message")).to_have_value("half a thought")
    chat.get_by_role("button", name="Book a return").click()
    wait_for_reply(chat, "Order number")
    assert violations(chat) == []
    chat.get_by_label("Order number").fill("ORD-7")
    chat.keyboard.press("Enter")
    wait_for_reply(chat, "Anything else?")
    before = chat.locator("main").inner_text()
    chat.reload()
    expect(chat.locator("dd").first).to_have_text("ORD-7")
    assert chat.locator("main").inner_text() == before
    assert post(chat, "onFormSubmit", {"order": "again"}) == 409


def test_a_refund_runs_once_with_the_input_that_was_shown(chat):
    say(chat, "Refund it")
    wait_for_reply(chat, "Needs approval")
    chat.reload()
    chat.get_by_role("button", name="Deny").click()
    wait_for_reply(chat, "I have not done that")
    assert post(chat, "approve") == 409

    say(chat, "Refund it after all")
    wait_for_reply(chat, "Needs approval")
    assert post(chat, "onFormSubmit", {"amount": 52}) == 409
    assert [post(chat, "approve", {"amount": 52}), post(chat, "approve")] == [204, 409]
    wait_for_reply(chat, "Anything else?")
    expect(chat.locator(".refund-amount")).to_have_text("€26.00")

    say(chat, "Refund the others")
    wait_for_reply(chat, "Needs approval")
    chat.get_by_role("button", name="Approve").click()
    wait_for_reply(chat, "RF-2082")


def test_an_approval_that_was_passed_over_is_off(chat):
    say(chat, "Refund it")
    wait_for_reply(chat, "Needs approval")
    say(chat, "Hello")
    wait_for_reply(chat, "Anything else?")
    expect(chat.get_by_role("button", name="Approve")).to_be_disabled()
    call = chat.locator(".fable").first.get_attribute("data-fable-call")
    assert (
        chat.request.post(f"{chat.url}act", data={"name": "approve", "toolCallId": call}).status
        == 409
    )


def test_the_browser_pages_through_the_database_and_keeps_what_is_typed(chat):
    say(chat, "Show the orders")
    wait_for_reply(chat, "1–5 of 300 orders")
    chat.get_by_label("Next page").click()
    expect(chat.locator("td").first).to_have_text("ORD-3006")
    chat.get_by_label("Search").press_sequentially("éto")
    expect(chat.get_by_text("1–5 of 60 orders")).to_be_visible()
    chat.keyboard.type("ile x")
    expect(chat.get_by_text("No matches")).to_be_visible()
    chat.reload()
    expect(chat.get_by_label("Search")).to_have_value("étoile x")


def test_stop_leaves_nothing_spinning_and_the_chat_goes_on(chat):
    say(chat, "Write the newsletter")
    expect(chat.locator("textarea")).to_have_value(re.compile("slow mornings"))
    chat.reload()
    chat.get_by_role("button", name="Stop").click()
    wait_for_reply(chat, "Stopped")
    chat.reload()
    wait_for_reply(chat, "Stopped")
    expect(chat.locator("[aria-busy]")).to_have_count(0)
    say(chat, "Hello")
    wait_for_reply(chat, "Browse the orders")


def test_a_models_error_stays_until_the_next_turn(chat):
    say(chat, "Please fail")
    expect(chat.locator("#problem")).to_contain_text("the reply broke off")
    wait_for_reply(chat, "Try these.")
    chat.reload()
    expect(chat.locator("#problem")).to_contain_text("the reply broke off")
    say(chat, "Track it")
    wait_for_reply(chat, "Anything else?")
    expect(chat.locator("#problem")).to_be_empty()


def test_offline_nothing_spins_or_claims_success_and_the_page_catches_up(unlucky, url):
    chat, problem = unlucky, unlucky.locator("#problem")
    chat.goto(url)
    say(chat, "Write the newsletter")
    expect(chat.locator("[aria-busy]")).to_be_visible()
    chat.context.set_offline(True)
    expect(problem).to_contain_text("connection was lost")
    expect(chat.locator("[aria-busy], #stop:visible")).to_have_count(0)
    chat.context.set_offline(False)
    expect(chat.locator("textarea")).to_have_value(re.compile("slow mornings"))
    expect(problem).to_be_empty()
    post(chat, "stop")
    expect(chat.locator("#send")).to_be_visible()

    say(chat, "Book a return")
    wait_for_reply(chat, "Order number")
    chat.context.set_offline(True)
    chat.get_by_label("Order number").fill("ORD-7")
    chat.keyboard.press("Enter")
    expect(chat.locator("main")).to_contain_text("could not be reached")
    chat.get_by_label("Message").fill("Hello?")
    chat.keyboard.press("Enter")
    expect(chat.get_by_label("Message")).to_have_value("Hello?")
    chat.context.set_offline(False)
    expect(problem).not_to_contain_text("connection was lost")
    chat.get_by_label("Order number").press("Enter")
    expect(chat.locator("dd").first).to_have_text("ORD-7")


def test_a_connection_that_goes_silent_is_noticed(chat):
    chat.clock.install()
    chat.reload()
    say(chat, "Track it")
    wait_for_reply(chat, "Anything else?")
    with chat.expect_request("**/updates"):
        chat.clock.run_for(17_000)


def test_a_restarted_server_ends_the_chat_and_offers_a_new_one(unlucky, tmp_path_factory):
    chat, apps = unlucky, [create_app(None, tmp_path_factory.mktemp("shop")) for _ in range(2)]
    with serve(apps[0]) as port:
        chat.goto(f"http://127.0.0.1:{port}/")
        say(chat, "Write the newsletter")
        expect(chat.locator("[aria-busy]")).to_be_visible()
    expect(chat.locator("#problem")).to_contain_text("connection was lost")
    with serve(apps[1], port):
        expect(chat.locator("#problem")).to_contain_text("no longer has this chat")
        expect(chat.locator("[aria-busy], #stop:visible")).to_have_count(0)
        with chat.expect_event("load"):
            chat.get_by_role("link", name="Start a new chat").click()
        say(chat, "Track it")
        wait_for_reply(chat, "Bamboo whisks")


def test_a_double_click_approves_one_of_two_refunds_which_runs_though_the_other_waits(chat):
    say(chat, "Refund ORD-3005 and ORD-3008")
    wait_for_reply(chat, "ORD-3008")
    approve = chat.get_by_role("button", name="Approve")
    approve.first.dblclick()
    expect(chat.locator(".refund-amount")).to_have_text("€26.00")
    approve.dispatch_event("click", {"detail": 2})  # It has moved under the pointer.
    wait_for_reply(chat, "Needs approval")
    say(chat, "Track it")
    wait_for_reply(chat, "Anything else?")
    expect(approve).to_be_disabled()
    expect(chat.locator(".refund-amount")).to_have_count(1)
    expect(chat.locator("[aria-busy], .fable-problem:not(:empty)")).to_have_count(0)


def test_a_double_click_on_send_does_not_stop_the_reply_and_sending_scrolls_to_it(chat):
    chat.set_viewport_size({"width": 360, "height": 400})
    say(chat, "Hello")
    wait_for_reply(chat, "Anything else?")
    chat.get_by_label("Message").fill("Track it")
    assert chat.evaluate("document.documentElement.scrollHeight - innerHeight") > 100
    chat.evaluate("scrollTo(0, 0)")
    chat.locator("#send").click()
    expect(chat.locator("#stop")).to_be_visible()
    chat.mouse.down(click_count=2)
    chat.mouse.up(click_count=2)
    wait_for_reply(chat, "Bamboo whisks")
    expect(chat.get_by_text("Anything else?").nth(1)).to_be_in_viewport()


def test_a_listed_order_can_be_opened_changed_and_looked_up(chat):
    say(chat, "Show the orders")
    wait_for_reply(chat, "Anything else?")
    chat.get_by_role("row").filter(has_text="ORD-3000").get_by_role("button").click()
    expect(chat.get_by_role("dialog")).to_contain_text("€12.50")
    chat.get_by_role("button", name="Mark as shipped").click()
    expect(chat.get_by_text("ORD-3000 is marked as shipped.")).to_be_visible()
    say(chat, "Where is ORD-3000?")
    wait_for_reply(chat, "€12.50")
    expect(chat.locator(".fable").last.locator(".fable-badge")).to_have_text("Shipped")


def test_stop_waits_for_an_approved_call_and_keeps_its_result(project):
    project.add(tool="needs_approval=True, execute=lambda note, context: context(note)")
    registry, started, may_end = project.registry(), Event(), Event()

    async def model(messages, info):
        if len(messages) > 1:
            await asyncio.Event().wait()
        yield {0: DeltaToolCall("note", '{"text": "Paid"}', tool_call_id="c")}

    def pay(note):
        started.set()
        may_end.wait(30)
        return note

    async def converse():
        agent = Agent(FunctionModel(stream_function=model), toolsets=[toolset(registry)])
        chat = Conversation(registry, agent, pay)
        events = chat.follow()
        await anext(events)

        async def until_idle():
            while not (await anext(events))["busy"]:
                pass
            while (await anext(events))["busy"]:
                pass

        await chat.act("say", None, "Pay")
        await until_idle()
        await chat.act("approve", "c", None)
        await asyncio.to_thread(started.wait, 30)
        await chat.act("stop", None, None)
        may_end.set()
        await until_idle()
        return (await anext(chat.follow()))["updates"][-1]["html"]

    assert 'data-fable-view="ready"' in finish(asyncio.wait_for(converse(), 60))
