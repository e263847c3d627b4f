"""What each library saves, as `record.py` and `record.mjs` had it do."""

import datetime as dt
import json
import tracemalloc
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import get_args
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.responses import ResponseOutputItem
from pydantic import BaseModel
from pydantic_ai.messages import ModelMessagesTypeAdapter

from fable_gallery import Component, Registry, Renderer, get_tool_name
from fable_gallery.adapters import to_messages
from fable_gallery.errors import Problems
from fable_gallery.tooling.chats import saved, scanner

FILES = Path(__file__).parent / "files"
ORDER = {"number": "A-1", "item": "Thé, 'loose'", "paid": True, "note": None}
MISSING = "There is no order B-2."
FAILED = {"state": "output-error", "errorText": MISSING}
UNMARKED = {"state": "output-available", "output": MISSING}
SECOND_CALL = {
    "ai-sdk-4.core.json": UNMARKED,
    "ai-sdk-4.ui.json": UNMARKED,
    "anthropic.json": FAILED | {"errorText": f"LookupError('{MISSING}')"},
    "langchain.dumps.json": FAILED,
    "langchain.model-dump.jsonl": FAILED,
    "langchain.to-dict.json": FAILED,
    "langgraph.repr.json": FAILED,
    "langgraph.state.json": FAILED,
    "openai-agents.json": FAILED | {"errorText": "An error occurred while running the tool."},
    "openai-chat.json": UNMARKED,
    "openai-responses.jsonl": UNMARKED,
    "pydantic-ai.json": FAILED,
}


def loaded(name):
    text = (FILES / name).read_text(encoding="utf-8")
    return json.loads(text if name.endswith(".json") else f"[{','.join(text.splitlines())}]")


def calls_in(messages):
    return [part for message in messages for part in message["parts"] if get_tool_name(part)]


def expected(name):
    def call(id, tool, number, **keys):
        return {"type": f"tool-{tool}", "toolCallId": id, "input": {"number": number}, **keys}

    return [
        call("c1", "find_order", "A-1", state="output-available", output=ORDER),
        call("c2", "find_order", "B-2", **SECOND_CALL[name]),
        call("c3", "refund", "A-1", state="input-available"),
    ]


def answered(content, name="note"):
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": '{"text": "a"}'}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": content},
    ]


@pytest.mark.parametrize("name", SECOND_CALL)
def test_a_librarys_chat_becomes_messages(name):
    messages = to_messages((FILES / name).read_bytes())
    assert calls_in(messages) == expected(name)
    said = [(m["role"], p["text"]) for m in messages for p in m["parts"] if p["type"] == "text"]
    assert said[-2:] == [("user", "Where are A-1 and B-2?"), ("assistant", "I will look.")]
    assert to_messages(loaded(name)) == messages == to_messages(messages)


WRAPPERS = {
    "chats": lambda chat: json.dumps([chat, chat], indent=1),
    "a chat to a line": lambda chat: f"{json.dumps(chat)}\n" * 2,
    "records": lambda chat: f"{json.dumps({'user': {'role': 'admin'}, 'log': chat})}\n" * 2,
    "a column of text": lambda chat: json.dumps([{"id": 1, "messages": json.dumps(chat)}] * 2),
    "by id": lambda chat: json.dumps({"count": 12345, "chats": {"a": chat, "b": chat}}),
}


@pytest.mark.parametrize("window", [40, 100_000])
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_chats_are_found_in_their_wrappers(tmp_path, monkeypatch, wrapper, window):
    for module in (saved, scanner):
        monkeypatch.setattr(module, "WINDOW", window * 25)
    for name in SECOND_CALL:
        file, problems = tmp_path / "chats.txt", Problems()
        file.write_text(text := WRAPPERS[wrapper](loaded(name)))
        found = calls_in(saved.read_chat(file, problems))
        assert (list(problems), found) == ([], expected(name) * 2), name
        assert calls_in(to_messages(text)) == found


def test_a_result_in_a_later_run_reaches_its_call():
    *_, last = calls_in(to_messages(loaded("pydantic-ai.denied.jsonl")))
    assert (last["state"], last["approval"]["reason"]) == ("output-denied", "Too late.")


def test_each_line_of_a_log_of_requests_is_a_chat():
    found = calls_in(to_messages(loaded("openai-chat.log.jsonl")))
    assert [part["state"] for part in found[:2]] == ["input-available"] * 2
    assert found[2:] == expected("openai-chat.json")


def test_a_frameworks_own_objects_are_read():
    messages = ModelMessagesTypeAdapter.validate_python(loaded("pydantic-ai.json"))
    assert calls_in(to_messages(messages)) == expected("pydantic-ai.json")


class Status(Enum):
    PAID = "is paid=1"


@dataclass
class Line:
    price: Decimal
    tags: tuple[str, ...]


class Receipt(BaseModel):
    id: UUID
    status: Status
    lines: list[Line]
    times: list[dt.datetime]
    day: dt.date
    wait: dt.timedelta
    change: float


def test_a_value_that_python_printed_is_read():
    times = ["2027-01-02T03:04:05Z", "2027-01-02T03:04:05-05:00", dt.datetime(2027, 1, 2)]
    times += [dt.datetime(2027, 7, 1, tzinfo=zone) for zone in (dt.UTC, ZoneInfo("Asia/Tokyo"))]
    lines = [Line(Decimal("1.50"), ("a b=c", 'it\'s "<X.y: 1>"\n'))]
    others = {"day": "2027-01-02", "wait": 90, "change": -0.5}
    receipt = Receipt(id=UUID(int=1), status=Status.PAID, lines=lines, times=times, **others)
    for printed in (str(receipt), repr(receipt), str(receipt.model_dump())):
        (call,) = calls_in(to_messages(answered(printed)))
        assert call["output"] == receipt.model_dump(mode="json")


@pytest.mark.parametrize(
    ("content", "output"),
    [
        ("[1, 2]", [1, 2]),
        ('"12"', "12"),
        ([{"type": "text", "text": '{"a": 1}'}], {"a": 1}),
        ([{"type": "text", "text": '{"a": 1}'}] * 2, [{"a": 1}] * 2),
        *((text, text) for text in ("NaN", "[see above]", "a=b", "{cut", "[1 + 1]", "[" * 9999)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_result_is_the_data_in_its_text(content, output):
    assert calls_in(to_messages(answered(content)))[0]["output"] == output


def test_a_call_that_went_wrong_stays_so():
    retry = {"part_kind": "retry-prompt", "tool_name": "note", "tool_call_id": "c"}
    errors = [{"loc": ["text"], "msg": "Field required", "input": {"pin": 1}}]
    invalid = [{"name": "note", "args": '{"te', "id": "c", "error": "Not JSON."}]
    cut = {"type": "function_call", "call_id": "c", "name": "note", "arguments": '{"te'}
    for chat, state, text in (
        ({"kind": "request", "parts": [retry | {"content": errors}]}, "output-error", "text: Field required"),
        ({"type": "ai", "content": "", "invalid_tool_calls": invalid}, "output-error", "Not JSON."),
        (cut, "input-streaming", None),
        (answered("Tool execution was not approved."), "output-denied", None),
    ):  # fmt: skip
        (call,) = calls_in(to_messages(chat))
        assert (call["type"], call["state"], call.get("errorText")) == ("tool-note", state, text)


def test_calls_that_share_an_id_are_answered_in_order():
    asking, first = answered("1")
    asking["tool_calls"] *= 2
    found = calls_in(to_messages([answered("")[0], asking, first, answered("2")[1]]))
    assert [part.get("output") for part in found] == [None, 1, 2]


def test_every_kind_of_item_that_openai_declares_is_read():
    members = get_args(get_args(ResponseOutputItem)[0])
    kinds = {get_args(member.model_fields["type"].annotation)[0] for member in members}
    keys = {"id": "c", "call_id": "c", "name": "note", "summary": [], "approval_request_id": None}
    read = {kind: calls_in(to_messages(keys | {"type": kind})) for kind in kinds - {"message"}}
    assert [part["state"] for part in read["mcp_approval_request"]] == ["approval-requested"]
    calls = {kind for kind in read if kind.endswith("_call")} - {"tool_search_call"}
    assert len(calls) > 8 and all(len(read[kind]) == 1 for kind in calls)


def test_a_call_that_langchain_has_twice_is_one_call():
    block = {"type": "tool_use", "id": "c", "name": "note", "input": {}}
    message = {"type": "ai", "content": [block], "tool_calls": [{"id": "c", "name": "note"}]}
    assert len(calls_in(to_messages(message))) == 1


UNKNOWN = {
    "gemini": [{"role": "user", "parts": [{"functionCall": {"name": "note", "args": {}}}]}],
    "bedrock": [{"role": "assistant", "content": [{"toolUse": {"name": "note"}}]}],
    "telemetry": [{"role": "assistant", "parts": [{"type": "tool_call", "name": "note"}]}],
    "own calls": [{"role": "assistant", "content": "", "toolCalls": [{"tool": "note"}]}],
    "own blocks": [{"role": "assistant", "content": [{"type": "call_tool", "name": "note"}]}],
    "misspelt": {
        "type": "ai.",
        "content": "Hi",
        "tool_calls": [{"type": "tool_call", "name": "a"}],
    },
    "events": [{"type": "click", "x": 1}],
    "a package": {"name": "shop", "type": "module"},
    "rows": [{"speaker": "bot", "text": "Hi"}],
    "a number": 7,
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_format_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="known format"):
        to_messages(UNKNOWN[name])
    (file := tmp_path / "chat.json").write_text(f"\n{json.dumps(UNKNOWN[name])}")
    saved.read_chat(file, problems := Problems())
    assert [(problem.file, problem.line) for problem in problems] == [(file, 2)]


@settings(max_examples=300)
@given(st.sampled_from(sorted(SECOND_CALL)), st.randoms(use_true_random=False))
def test_a_damaged_chat_is_read_or_refused(name, random):
    holder = chat = loaded(name)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not holder[key] or not isinstance(holder[key], dict | list):
            break
        if random.random() < 0.2:
            break
        holder = holder[key]
    holder[key] = random.choice([None, 1, "x", [], {}, [1], {"type": []}, [None]])
    try:
        messages = to_messages(chat)
    except ValueError as error:
        assert str(error).startswith(("this ", "item "))
    else:
        assert all(isinstance(part["type"], str) for m in messages for part in m["parts"])


def test_the_commands_read_another_frameworks_chat(project):
    project.add("find_order")
    project.add("echo", "{{ value }}", extra="output_schema=str,")
    project.write("gallery/echo/samples.yaml", "a: {input: {text: a}, output: b}")
    text = json.dumps(loaded("pydantic-ai.json"), indent=1)
    project.write("chat.json", text.encode())
    project.write("text.jsonl", "\n".join(map(json.dumps, answered("[42]", "echo"))))
    result = project.command("check", "--json", "--chats", "chat.json", "text.jsonl")
    lines = [n for n, line in enumerate(text.split("\n"), 1) if '"c1"' in line]
    assert [p["line"] for p in json.loads(result.stdout)["problems"]] == lines[:1]
    page = project.command("render", "chat.json").stdout
    assert all(words in page for words in ("Where are A-1", "Two orders.", MISSING, "Stopped"))
    assert "[42]" in project.command("render", "text.jsonl").stdout
    project.write("other.jsonl", '{"type": "click"}\n' * 100)
    result = project.command("check", "--chats", "other.jsonl")
    assert (result.returncode, "other.jsonl:1: this is neither" in result.stdout) == (1, True)
    assert "21 problems" in result.stdout


def test_a_tool_that_returns_text_keeps_the_text_that_it_returned(tmp_path):
    def note(text: str) -> str: ...

    registry = Registry([Component.from_tool(note, renderer=Renderer(str))])
    texts = ["12.50", "1e5", "total=5", "None", "(1)", "0.12345678901234567890123"]
    (file := tmp_path / "chat.json").write_text(json.dumps([*map(answered, texts)]))
    calls = saved.saved_calls([file], Problems(), registry)
    assert [part["output"] for _, part, _ in calls] == texts
    assert to_messages(answered("3.10"))[0]["parts"][0]["output"] == "3.10"


@pytest.mark.parametrize(
    "shape", ["{}", '{{"data": [{{"messages": [{}]}}]}}'], ids=["lines", "json"]
)
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, shape):
    monkeypatch.setattr(saved, "_MOST_HELD", 20)
    peaks = []
    for count in (600, 2400):
        call = {"type": "function_call", "name": "note", "arguments": json.dumps("a" * 1000)}
        items = (json.dumps(call | {"call_id": str(number)}) for number in range(count))
        file = tmp_path / "chat.json"
        file.write_text(shape.format(("\n" if shape == "{}" else ",").join(items)))
        tracemalloc.start()
        assert sum(1 for _ in saved.saved_calls([file], Problems(), Registry([]))) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
