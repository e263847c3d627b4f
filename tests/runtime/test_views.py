"""The table from part to view, through `Registry.render`."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import ImmutableMultiDict

from fable_gallery.parts import STATE_LABELS
from tests.support import Project, part

GOOD, BAD = {"text": "Hello"}, {"text": 1}
CONTRACT = "The tool result did not match the expected data contract."


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("views"))
    project.add("note", renderer="is_empty=lambda note: not note.text")
    project.add("runs", tool="execute=lambda note: note")
    project.add("asks", tool="needs_approval=True")
    project.add("counts", "<p>{{ value }}</p>", extra="output_schema=int")
    answer = "<p>{{ text }}:{{ fable.answer.text if fable.answer else 'open' }}</p>"
    project.add("form", answer, fields="size: int = 3", extra="answer_schema=Note")
    return project.registry()


def view(html):
    return re.match(r'<div [^>]*data-fable-view="(\w+)"', html)[1]


def flag(state):
    return {"toolMetadata": {"fableState": state}}


@pytest.mark.parametrize(
    ("given", "expected", "when_finished"),
    [
        ({"type": "text", "text": "Hi"}, "unknown", "unknown"),
        (None, "unknown", "unknown"),
        (part(state="output-error", **flag("loading")), "error", "error"),
        (part("nobody", "output-error"), "error", "error"),
        (part(state="output-denied", **flag("error")), "error", "error"),
        (part(state="output-denied", input=GOOD), "denied", "denied"),
        (part("asks", "approval-responded", approval={"approved": False}), "denied", "denied"),
        (part("asks", "approval-responded", approval={"approved": True}), "loading", "stopped"),
        (part("nobody", "approval-requested", **flag("loading")), "approval", "approval"),
        (part(state="input-streaming"), "loading", "stopped"),
        (part("nobody", "input-streaming"), "loading", "stopped"),
        (part(input=GOOD, **flag("loading")), "loading", "stopped"),
        (part(state="teleporting", input=GOOD), "loading", "stopped"),
        (part(state=None, input=GOOD), "loading", "stopped"),
        (part("nobody", input=GOOD, **flag("empty")), "unknown", "unknown"),
        (part(input=BAD, **flag("empty")), "empty", "empty"),
        (part("runs", "input-available", input=GOOD), "loading", "stopped"),
        (part("asks", "input-available", input=GOOD), "loading", "stopped"),
        (part("counts", "input-available", input=GOOD, output=1), "loading", "stopped"),
        (part("counts", input=GOOD, output=0), "ready", "ready"),
        (part("counts", input=GOOD), "error", "error"),
        (part("counts", output="many", preliminary=True), "loading", "stopped"),
        (part("counts", output=2, preliminary=True), "ready", "stopped"),
        (part(input=BAD, **flag("disabled")), "error", "error"),
        (part(input=GOOD, output=BAD), "error", "error"),
        (part(input=GOOD, output=None), "ready", "ready"),
        (part(state="input-available", input=GOOD, output=BAD), "ready", "ready"),
        (part(input={"text": ""}, **flag("disabled")), "empty", "empty"),
        (part(input=GOOD, **flag("disabled")), "disabled", "disabled"),
        (part("form", "input-available", input=GOOD), "ready", "ready"),
        (part(input=GOOD) | {"type": "dynamic-tool", "toolName": "note"}, "ready", "ready"),
    ],
)
def test_first_matching_row_wins(registry, given, expected, when_finished):
    assert view(registry.render(given)) == expected
    assert view(registry.render(given, finished=True)) == when_finished


def test_error_texts(registry):
    assert "An error occurred." in registry.render(part(state="output-error"))
    assert "No &lt;b&gt;" in registry.render(part(state="output-error", errorText="No <b>"))
    assert CONTRACT in registry.render(part(input=BAD))


def test_an_unknown_tool_shows_its_name_and_state_but_no_payload(registry):
    html = registry.render(part("<i>x", input={"secret": "hunter2"}))
    assert "<bdi>&lt;i&gt;x</bdi>" in html
    assert "Done" in html
    assert "hunter2" not in html
    assert "Stopped" in registry.render(part("x", "input-available"), finished=True)


def test_the_approval_card_shows_exactly_what_would_run(registry):
    asked = {"text": "Pay", "to": {"ids": [1]}, "note": ""}
    html = registry.render(part("asks", "approval-requested", input=asked, approval={"id": "a"}))
    shown = re.findall(r"<dd><bdi>(.*)</bdi>", html)
    assert shown == ["Pay", "{&#34;ids&#34;: [1]}", "&#34;&#34;"]


@pytest.mark.parametrize(
    ("output", "shown"),
    [
        (None, "Hello:open"),
        (GOOD, "Hello:open"),
        ({"text": "Hello", "size": 3}, "Hello:open"),
        ({"text": "Yes"}, "Hello:Yes"),
    ],
)
def test_an_echo_is_not_an_answer(registry, output, shown):
    assert shown in registry.render(part("form", input=GOOD, output=output))


def test_the_root_id_depends_on_the_call_alone(registry):
    def root_id(**keys):
        return re.search(r' id="([\w-]+)"', registry.render(part(input=GOOD) | keys))[1]

    assert len({root_id(state=state) for state in STATE_LABELS}) == 1
    assert len({root_id(toolCallId=call) for call in ("a b", "a-b", 'a"b', "A b")}) == 4


def test_payloads_past_a_limit_get_the_error_view(registry):
    def nested(depth):
        value = []
        for _ in range(depth - 2):
            value = [value]
        return GOOD | {"more": value}

    assert view(registry.render(part(input=nested(100)))) == "ready"
    assert view(registry.render(part(input={"a": "\\", "text": '\\"' + "[" * 200}))) == "ready"
    for depth in (101, 100_000):
        assert "nested deeper than 100" in registry.render(part(input=nested(depth)))
    large = part("asks", "approval-requested", input={"text": "x" * 10_000_001})
    assert "larger than 10 MB" in registry.render(large)


def test_a_mapping_of_the_hosts_is_read_as_it_presents_itself(registry):
    form = ImmutableMultiDict([("text", "From a form")])
    assert "From a form" in registry.render(part(input=form))


def test_half_a_surrogate_pair_still_encodes(registry):
    assert b"Hi ?" in registry.render(part(input={"text": "Hi \ud83d"})).encode()
    assert b"Hi ?" in registry.render(part(state="output-error", errorText="Hi \ud83d")).encode()


MARKUP = st.sampled_from(["<x-y>", '"><x-y a="', "text"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | MARKUP,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(MARKUP, inner, max_size=2),
    max_leaves=4,
)
PARTS = st.fixed_dictionaries(
    {"type": st.sampled_from(["tool-note", "tool-form", "tool-<x-y>", "dynamic-tool"])},
    optional={
        "state": st.sampled_from(list(STATE_LABELS)) | JSON,
        "approval": st.fixed_dictionaries({"id": JSON, "reason": JSON}) | JSON,
        **dict.fromkeys(("toolName", "toolCallId", "input", "output", "errorText"), JSON),
        "toolMetadata": JSON,
    },
)


@given(PARTS)
def test_any_part_draws_and_its_text_stays_text(registry, anything):
    card = registry.draw(anything)
    assert card.failure is None
    assert "<x-y" not in card.html
