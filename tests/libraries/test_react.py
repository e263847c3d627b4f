"""The manual's React chat, as it is written there, with the real AI SDK in a browser."""

import asyncio
import json
import subprocess
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from examples.chat import scripted
from examples.chat.shop import Shop
from tests.manual.test_chat_example import serve
from tests.manual.test_examples import BLOCK
from tests.support import REPOSITORY, violations


async def pieces(text):
    """A short text comes at once. A long one takes long enough to be stopped."""
    for at in range(0, len(text), 100):
        await asyncio.sleep(0.3 if len(text) > 2000 else 0)
        yield text[at : at + 100]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, node_modules):
    """The names of the manual's server, which runs with a scripted model, and its `url`."""
    folder = tmp_path_factory.mktemp("react")
    (folder / "shop").mkdir()
    (folder / "gallery").symlink_to(REPOSITORY / "gallery")
    (folder / "node_modules").symlink_to(node_modules)
    blocks = BLOCK.findall((REPOSITORY / "docs/react.md").read_text(encoding="utf-8"))
    files = {title or language: text for language, title, text in blocks}
    for title in ("shop/page.jsx", "shop/page.css"):
        (folder / title).write_text(files[title], encoding="utf-8")
    # A second page mounts every part anew with each render, and has an answer of its own.
    restless = files["shop/page.jsx"].replace("<Part key={at}", "<Part key={Math.random()}")
    answers = 'answers: { onFormSubmit: ({ payload }) => ({ ...payload, day: "2027-02-01" }) }'
    restless = restless.replace("{ transport", f"{{ {answers}, transport")
    (folder / "shop/restless.jsx").write_text(f"{restless}globalThis.chat = chat;")
    build = next(line for line in files["sh"].splitlines() if line.startswith("npx ")).split()
    subprocess.run(build, cwd=folder, check=True)
    # Without `--minify` React is in development mode, where `StrictMode` runs things twice.
    second = [word.replace("page", "restless") for word in build if word != "--minify"]
    subprocess.run(second, cwd=folder, check=True)
    names = {}
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        exec(files["shop/chat.py"], names)
        names["agent"].model = scripted.scripted_model
        orders, refund = Shop(folder / "shop.db"), names["registry"]["issue_refund"]
        names["context"] |= {"resources": orders.resources, "shop": "utrecht"}
        patch.setattr(refund, "tool", orders.connect(refund).tool)
        patch.setattr(scripted, "_pieces", pieces)
        with serve(names["app"]) as port:
            yield names | {"url": f"http://127.0.0.1:{port}/"}


def opened(page, shop, script="page.js"):
    page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    if script != "page.js":
        page.route("**/page.js", lambda route: route.fulfill(path=f"static/{script}"))
    with page.expect_response("**/api/chat"):
        page.goto(shop["url"])
    return page


@pytest.fixture
def chat(page, shop):
    return opened(page, shop)


@pytest.fixture
def unlucky(browser, shop):
    """A tab whose requests may fail, which a browser reports as errors."""
    with browser.new_page() as page:
        yield opened(page, shop, "restless.js")


def stored(shop):
    return [*shop["chats"].values()][-1]


def say(chat, text):
    chat.get_by_label("Message").fill(text)
    with chat.expect_request("**/api/chat"):
        chat.get_by_role("button", name="Send").click()


def wait_for_reply(chat, text):
    expect(chat.locator(".fable-message").last).to_contain_text(text)
    expect(chat.get_by_role("button", name="Send")).to_be_enabled()


def press(chat, name):
    chat.get_by_role("button", name=name).last.click()


def test_a_form_makes_the_round_trip_in_one_request_for_each_turn(chat, shop):
    posted = []
    chat.on("request", lambda request: request.post_data and posted.append(request.post_data))
    say(chat, "Hello")
    wait_for_reply(chat, "Anything else?")
    press(chat, "Book a return")
    wait_for_reply(chat, "Order number")
    chat.get_by_label("Order number").fill("<b>7")
    chat.keyboard.press("Enter")
    wait_for_reply(chat, "Anything else?")
    expect(chat.locator("dd").first).to_have_text("<b>7")
    assert len(posted) == 3
    assert "data-fable" not in json.dumps([posted, stored(shop).messages])
    before = chat.locator("main").inner_text()
    chat.reload()
    expect(chat.locator("dd").first).to_have_text("<b>7")
    assert chat.locator("main").inner_text() == before


def test_two_approvals_are_decided_after_a_reload(chat):
    say(chat, "Refund ORD-3001 and ORD-3002")
    wait_for_reply(chat, "ORD-3002")
    chat.reload()
    expect(chat.get_by_text("Needs approval")).to_have_count(2)
    assert violations(chat, "fable-card") == []
    chat.get_by_role("button", name="Approve").first.dblclick()
    press(chat, "Deny")
    wait_for_reply(chat, "Very well")
    expect(chat.locator(".refund-amount")).to_have_text("€26.00")
    expect(chat.locator("[data-fable-view=denied]")).to_have_count(1)
    expect(chat.locator(".fable-chat > [role=alert]")).to_have_count(0)


def test_the_data_browser_works_in_an_earlier_message(chat):
    for text in ("Show the orders", "Hello"):
        say(chat, text)
        wait_for_reply(chat, "Anything else?")
    chat.get_by_role("row").filter(has_text="ORD-3000").get_by_role("button").click()
    press(chat, "Mark as shipped")
    expect(chat.get_by_text("ORD-3000 is marked as shipped.")).to_be_visible()
    chat.get_by_role("searchbox").fill("ORD-3398")
    expect(chat.locator("tbody tr")).to_have_count(1)
    expect(chat.get_by_role("searchbox")).to_be_focused()
    chat.reload()
    expect(chat.locator("tbody tr")).to_contain_text(["ORD-3398"])


def test_a_long_card_streams_and_stop_leaves_nothing_spinning(chat):
    say(chat, "Hello")
    press(chat, "Write a newsletter")
    card = chat.locator("[data-fable-tool=show_text_editor]")
    chat.wait_for_function(
        "document.querySelectorAll('fable-card')[1]?.innerHTML.split('January').length > 4"
    )
    press(chat, "Stop")
    expect(card).to_have_attribute("data-fable-view", "stopped")
    say(chat, "Please fail")
    expect(chat.locator(".fable-chat > [role=alert]")).to_have_text("An error occurred.")
    expect(chat.get_by_text("did not go through")).to_have_count(0)


def test_a_failed_answer_keeps_its_text_through_remounts_and_can_be_sent_again(unlucky):
    chat, held = unlucky, []
    say(chat, "A return")
    wait_for_reply(chat, "Order number")
    field = chat.get_by_label("Order number")
    field.press_sequentially("ORD")
    chat.evaluate(
        "document.querySelector('fable-card').isOld = true; chat.messages = chat.messages"
    )
    chat.wait_for_function("!document.querySelector('fable-card').isOld")
    chat.keyboard.type("-7")
    expect(field).to_have_value("ORD-7")

    chat.route("**/api/chat", lambda route: held.append(route), times=1)
    chat.keyboard.press("Enter")
    expect(chat.get_by_text("Sending…")).to_be_visible()
    expect(field).to_be_disabled()
    held[0].abort()
    expect(chat.locator("[data-fable-action=failed]")).to_be_visible()
    expect(field).to_have_value("ORD-7")
    field.press("Enter")
    wait_for_reply(chat, "Anything else?")
    expect(chat.locator("dd").first).to_have_text("ORD-7")
    expect(chat.locator("dd").last).to_have_text("Feb 1, 2027")
    assert "data-fable" not in chat.evaluate("JSON.stringify(chat.messages)")


def test_an_approval_whose_reply_is_lost_ends_as_its_receipt(unlucky):
    say(unlucky, "Refund ORD-3004")
    wait_for_reply(unlucky, "Needs approval")
    unlucky.route("**/api/chat", lambda route: (route.fetch(), route.abort()), times=1)
    press(unlucky, "Approve")
    expect(unlucky.locator(".refund-amount")).to_have_text("€26.00")
    expect(unlucky.locator("[data-fable-action=failed]")).to_have_count(0)


def test_the_page_and_the_server_agree_after_failures_and_the_sdks_own_calls(unlucky, shop):
    chat = unlucky
    chat.route("**/api/chat", lambda route: route.abort(), times=2)
    say(chat, "This never arrives")
    expect(chat.locator(".fable-chat > [role=alert]")).to_be_visible()
    say(chat, "A return")
    wait_for_reply(chat, "Order number")
    chat.evaluate("chat.regenerate()")
    say(chat, "Refund ORD-3005")
    wait_for_reply(chat, "Needs approval")
    expect(chat.get_by_label("Order number")).to_be_disabled()
    chat.evaluate("""async () => {
        await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: false });
        await chat.sendMessage();
    }""")
    wait_for_reply(chat, "Very well")
    assert chat.evaluate("JSON.parse(JSON.stringify(chat.messages))") == stored(shop).messages
    assert len(stored(shop).messages) == 4


def test_calls_that_share_an_id_keep_their_own_cards_and_answers(chat, shop):
    async def ask_twice(messages, context):
        count = sum(part["type"] == "step-start" for part in messages[-1]["parts"])
        question = {"id": "q", "title": f"Question {count + 1}", "description": "Go on?"}
        call = {"toolCallId": "0", "toolName": "request_confirmation", "input": question}
        yield {"type": "start-step"}
        if count < 2:
            yield {"type": "tool-input-available", **call}
            await asyncio.sleep(0.5)  # The card is answered before its turn has ended.
        else:
            yield {"type": "text-start", "id": "t"}
            yield {"type": "text-delta", "id": "t", "delta": "Both are in."}

    stored(shop).reply = ask_twice
    say(chat, "Ask me")
    press(chat, "Confirm")
    expect(chat.locator("fable-card")).to_contain_text(["Question 1", "Question 2"])
    press(chat, "Cancel")
    wait_for_reply(chat, "Both are in.")
    outputs = [part["output"] for part in stored(shop).messages[-1]["parts"] if "output" in part]
    assert outputs == [{"confirmed": True}, {"confirmed": False}]


def test_nothing_spins_when_the_server_cannot_be_reached(unlucky):
    say(unlucky, "Write the newsletter")
    expect(unlucky.locator("[data-fable-view=loading]")).to_be_visible()
    unlucky.route("**/api/chat", lambda route: route.abort())
    press(unlucky, "Stop")
    expect(unlucky.locator("fable-card")).to_contain_text("The connection was lost")
    unlucky.reload()
    expect(unlucky.locator(".fable-chat > [role=alert]")).to_be_visible()
    unlucky.unroute("**/api/chat")
    unlucky.evaluate("chat.resumeStream()")
    expect(unlucky.locator("[data-fable-view=stopped]")).to_be_visible()
