"""Whole messages: drawn at once, streamed into a page, and read from a file."""

import json
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fable_gallery.chat import LiveMessage
from tests.support import REPOSITORY, as_sse, part, serving

METRIC = {"label": "Sales", "value": "12"}
CARD = part("show_metric", input=METRIC)
TABLE = {
    "title": "T",
    "columns": [{"key": "a", "label": "A"}],
    "rows": [{"a": "pear"}, {"a": "fig"}],
}


def message(*parts, role="assistant"):
    return {"id": "m", "role": role, "parts": list(parts)}


def test_every_kind_of_part_is_drawn_and_none_can_run_or_load_anything(catalogue, show):
    text = "**Hi** <img src=x> [a](javascript:x) [b](/logout) ![c](https://far.example/c.png)\n\n|a|\n|-:|\n|1|"
    html = catalogue.render_message(
        message(
            {"type": "reasoning", "text": "Hmm"},
            {"type": "text", "text": text},
            {"type": "source-url", "url": "https://bank.example@far.example/x", "title": "Bank"},
            {"type": "source-url", "url": "javascript:x", "title": "Trap"},
            {"type": "source-document", "title": "Terms", "filename": "terms.pdf"},
            {"type": "file", "url": "data:text/html;base64,PGI+", "filename": "../a.html"},
            {"type": "data-secret", "data": "hidden"},
        )
    )
    page = show(catalogue, html)
    expect(page.locator("strong")).to_have_text("Hi")
    expect(page.locator(".fable-attachment")).to_have_text(
        ["Bankfar.example", "Trap", "Termsterms.pdf", "../a.html"]
    )
    assert page.locator("a").evaluate_all("links => links.map(link => link.href)") == [
        "https://far.example/c.png",
        "https://bank.example@far.example/x",
        "data:application/octet-stream;base64,PGI+",
    ]
    expect(page.locator("img")).to_have_count(0)
    assert "hidden<" not in html


def test_a_users_text_is_not_markdown_and_a_system_message_is_not_shown(catalogue):
    said = {"type": "text", "text": "*a*"}
    assert "*a*" in catalogue.render_message(message(said, role="user"))
    assert "a*" not in catalogue.render_message(message(said, role="system"))


def test_a_bad_part_does_not_harm_its_neighbours(catalogue):
    bad = [
        None,
        3,
        {"type": "steering-message"},
        {"type": "text", "text": 5},
        part("show_metric", input=[]),
    ]
    html = catalogue.render_message(message(*bad, part("show_metric", input=METRIC)))
    assert "Sales" in html
    assert "could not be shown" in html
    assert catalogue.render_message("nonsense").endswith("></div>")


def test_ids_are_unique_across_steps_and_messages(catalogue):
    call, step = part("show_metric", input=METRIC), {"type": "step-start"}
    one = message(step, call, call, step, call)
    ids = re.findall(
        r' id="(.*?)"', catalogue.render_message(one) + catalogue.render_message(one | {"id": "n"})
    )
    assert len(set(ids)) == len(ids) == 8


def stream(page, live, *chunks):
    updates = [update for chunk in chunks for update in live.apply(chunk)]
    page.evaluate(
        "updates => updates.forEach(update => fable.update(update, document.body))", updates
    )
    return updates


def test_updates_touch_one_part_and_keep_focus_typing_and_open_details(catalogue, show):
    page, live = show(catalogue), LiveMessage(catalogue)
    call = {"toolCallId": "c", "toolName": "show_text_editor"}
    stream(
        page,
        live,
        {"type": "start", "messageId": "m"},
        {"type": "reasoning-start", "id": "r"},
        {"type": "reasoning-delta", "id": "r", "delta": "First"},
        {"type": "tool-input-available", "input": {"content": "ac"}, **call},
    )
    page.get_by_text("Reasoning").click()
    page.get_by_role("textbox").press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("b")
    assert len(stream(page, live, {"type": "reasoning-delta", "id": "r", "delta": " more"})) == 1
    expect(page.get_by_text("First more")).to_be_visible()
    stream(
        page,
        live,
        {"type": "tool-output-available", "output": {"content": "ac", "label": "New"}, **call},
    )
    expect(page.get_by_role("heading")).to_have_text("New")
    page.keyboard.type("B")
    expect(page.get_by_role("textbox")).to_have_value("abBc")
    stream(page, live, {"type": "reset-step"})
    expect(page.locator(".fable-message > *")).to_have_count(0)


def test_a_streamed_message_ends_as_a_reload_draws_it_and_costs_linear_work(catalogue):
    live, shown, sent = LiveMessage(catalogue), {}, 0
    chunks = [
        {"type": "text-start", "id": "t"},
        *[{"type": "text-delta", "id": "t", "delta": "word "}] * 4000,
        {
            "type": "tool-input-available",
            "toolCallId": "a",
            "toolName": "issue_refund",
            "input": {},
        },
        {"type": "tool-approval-request", "toolCallId": "a", "approvalId": "x"},
        {"type": "tool-input-start", "toolCallId": "b", "toolName": "show_metric"},
    ]
    for update in [*(update for chunk in chunks for update in live.apply(chunk)), *live.finish()]:
        shown[update["id"]] = update["html"]
        sent += len(update["html"])
    reloaded = catalogue.render_message(json.loads(json.dumps(live.message)), finished=True)
    assert "\n".join(list(shown.values())[1:]) in reloaded
    assert re.findall(r'data-fable-view="(\w+)"', reloaded) == ["approval", "stopped"]
    assert sent < 60 * len(reloaded)


def test_parts_keep_the_places_of_a_reload_across_steps_resets_and_undrawn_parts(catalogue):
    live, shown = LiveMessage(catalogue), {}
    step = [
        {"type": "start-step"},
        {"type": "data-note", "data": 1},
        *CHUNKS,
        {"type": "source-url", "sourceId": "s", "url": "https://far.example/"},
    ]
    for chunk in [*step, *step, {"type": "reset-step"}, *step[1:], *step]:
        shown |= {update["id"]: update["html"] for update in live.apply(chunk) if update["parent"]}
        assert "\n".join(filter(None, shown.values())) + "</div>" in live.whole()["html"]
    assert len(list(filter(None, shown.values()))) == 6


@pytest.mark.parametrize("version", [2, 4])
def test_handlers_can_be_bound_to_real_htmx(catalogue, page, version, tmp_path):
    htmx = (
        Path(find_spec("django_htmx").origin).parent / f"static/django_htmx/htmx-{version}.min.js"
    )
    form = {"title": "F", "fields": [{"name": "n", "label": "N", "type": "number"}]}
    asked = part("collect_input", "input-available", input=form)

    def bind(call, payload):
        return {
            "hx-post": f"/answer/{call.id}",
            "hx-target": f"#{call.element_id}",
            "hx-swap": "outerHTML",
        }

    def answer(route):
        output = json.loads(route.request.post_data_json["payload"])
        route.fulfill(
            body=catalogue.render(asked | {"state": "output-available", "output": output})
        )

    assets = catalogue.assets()
    assets.copy_to(tmp_path)
    card = catalogue.render(asked, handlers={"onFormSubmit": bind})
    shutil.copy(htmx, tmp_path / "htmx.js")
    html = f'<link rel="icon" href="data:,">{assets.tags("")}<script src="htmx.js"></script>{card}'
    (tmp_path / "index.html").write_text(html, encoding="utf-8")
    page.route("**/answer/call-1", answer)
    with serving(tmp_path) as server:
        page.goto(server.url)
        page.get_by_label("N", exact=True).fill("1234.5")
        page.get_by_role("button").click()
        expect(page.locator("dd")).to_have_text("1,234.5")


@pytest.fixture
def project(project):
    for name in ("_shared", "show_table", "show_metric"):
        shutil.copytree(REPOSITORY / "gallery" / name, project.gallery / name)
    return project


CHUNKS = [
    {"type": "tool-input-available", "toolCallId": "c", "toolName": "show_metric", "input": METRIC}
]


@pytest.mark.parametrize(
    ("saved", "cards"),
    [
        (json.dumps(CARD, indent=2), 1),
        (json.dumps(message(CARD)), 1),
        (json.dumps([message(CARD)] * 2), 2),
        ("\ufeff" + json.dumps({"messages": [message(CARD)]}), 1),
        (f"{json.dumps(CARD)}\r\n\r\n{json.dumps([message(CARD)])}\r\n", 2),
        (as_sse(CHUNKS).rstrip(), 1),
        (as_sse([*CHUNKS, {"type": "start", "messageId": "next"}, *CHUNKS]), 2),
    ],
    ids=["part", "message", "list", "chat", "lines", "recording", "two messages"],
)
def test_render_reads_each_kind_of_file(project, saved, cards):
    project.write("saved.txt", saved if isinstance(saved, bytes) else saved.encode())
    result = project.command("render", "saved.txt")
    assert (result.returncode, result.stdout.count('data-fable-view="ready"')) == (0, cards)


def test_a_rendered_page_works_alone_and_never_spins(project, page):
    project.write(
        "chat.json",
        json.dumps(message(part("show_table", input=TABLE), part(state="input-streaming"))),
    )
    assert project.command("render", "chat.json", "-o", "out/page.html").returncode == 0
    page.goto((project.root / "out/page.html").as_uri())
    page.get_by_label("Search").fill("fig")
    expect(page.locator("tbody tr:visible")).to_have_text(["fig"])
    expect(page.locator(".table-card")).to_have_css("max-width", "720px")
    expect(page.get_by_text("Stopped")).to_be_visible()


def test_render_keeps_what_came_before_a_break(project):
    project.write("cut.sse", as_sse(CHUNKS) + b"data: {oops\n\n")
    result = project.command("render", "cut.sse")
    assert (result.returncode, "Sales" in result.stdout) == (1, True)
    assert "cut.sse:3: this event is not JSON" in result.stderr
    for content, cause in (
        ("", "no chat in this file"),
        ("\n{", ":2: this is not valid JSON"),
        ("[1]", "neither"),
    ):
        project.write("bad.json", content.encode())
        result = project.command("render", "bad.json")
        assert (result.returncode, cause in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("saved", "code", "cause"),
    [
        (json.dumps(message(CARD, role="Assistant") | {"type": "message"}).encode(), 0, ""),
        (
            json.dumps(CARD).encode() + b'\n{"type": "text", "text": "\xe2\x82',
            1,
            ":2: the file is not",
        ),
        (b"{oops}\n" + json.dumps(CARD).encode(), 1, ":1: this is not valid JSON"),
        (as_sse(CHUNKS) + b'data: {"type": "\xe2\x82', 1, "not JSON"),
        (as_sse([*CHUNKS, {"type": "error", "errorText": "Busy"}]), 1, 'an error: "Busy"'),
        (
            json.dumps([message(), message(role="model")]).encode(),
            2,
            "item 2 of this list has the role",
        ),
        (f"{json.dumps(CARD)}\n{json.dumps(message(role=chr(27)))}".encode(), 1, r"role `\x1b`"),
        (json.dumps(CHUNKS).encode(), 2, "is a chunk of a stream"),
        (as_sse([{"type": "tool-output-denied", "toolCallId": "c"}]), 2, "continues another"),
    ],
)
def test_render_drops_nothing_without_a_word(project, saved, code, cause):
    project.write("saved", saved)
    result = project.command("render", "saved")
    assert (result.returncode, "Sales" in result.stdout) == (code, code < 2)
    assert cause in result.stderr


def test_a_link_that_is_used_many_times_does_not_swell_the_page(catalogue):
    text = f"[r]: https://far.example/{'a' * 20_000}\n\n{'[r] ' * 5_000}"
    assert len(catalogue.render_message(message({"type": "text", "text": text}))) < 2 * len(text)


def test_a_new_part_replaces_the_last_call_with_its_id(project):
    project.add()
    earlier, waiting = part(input={"text": "Earlier"}), part(state="approval-requested")
    parts = [earlier, {"type": "step-start"}, waiting]
    live = LiveMessage(project.registry(), {"id": "m", "role": "assistant", "parts": parts})
    done = part(input={"text": "Done"})
    (update,) = live.changed(done)
    assert "<p>Done</p>" in update["html"]
    assert live.message["parts"][::2] == [earlier, done]
    with pytest.raises(ValueError, match="no call `other`"):
        live.changed(part(toolCallId="other"))
