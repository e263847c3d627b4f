import json
from contextlib import nullcontext
from copy import deepcopy
from itertools import pairwise, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fable_gallery import is_tool_part
from fable_gallery.stream import Reducer, StreamError, read_sse
from tests.support import as_sse

CALL = {"toolCallId": "c", "toolName": "note"}


def reduce(chunks, message=None):
    reducer = Reducer(message)
    for chunk in chunks:
        reducer.apply(chunk)
    return reducer.message


def partial(text):
    delta = {"type": "tool-input-delta", "inputTextDelta": text, **CALL}
    return reduce([{"type": "tool-input-start", **CALL}, delta])["parts"][0]


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_the_sdks_own_streams(reference):
    paths = sorted(reference.glob("ai-sdk/streams/*.json"))
    assert paths
    for path in paths:
        case = load(path)
        chunks, broken = case["chunks"], path.name.startswith("broken-")
        reducer, trace = Reducer(case["message"]), []
        for chunk in chunks[:-1] if broken else chunks:
            before = deepcopy(reducer.message["parts"])
            reducer.apply(chunk)
            after = reducer.message["parts"]
            trace += [
                deepcopy(p)
                for at, p in enumerate(after)
                if is_tool_part(p) and [p] != before[at : at + 1]
            ]
        if broken:
            with pytest.raises(StreamError):
                reducer.apply(chunks[-1])
        assert (reducer.message, trace) == (case["final"], case["tool_trace"]), path.name
        assert broken or reduce(chunks, case["message"]) == case["final"], (
            "when read only at the end"
        )
        assert case == load(path), "what it is given is never changed"


def test_the_sdks_own_events(reference):
    paths = sorted(reference.glob("ai-sdk/sse/*.sse"))
    assert paths
    for path in paths:
        data, is_broken = (
            path.read_bytes(),
            path.stem.startswith("broken-") and "unknown" not in path.stem,
        )
        for pieces in ([data], [bytes([byte]) for byte in data]):
            chunks = []
            with pytest.raises(StreamError) if is_broken else nullcontext():
                for chunk in read_sse(pieces):
                    chunks.append(chunk)
            assert chunks == load(path.with_suffix(".json"))["chunks"], path.name


def test_the_sdks_own_partial_json(reference):
    for row in load(reference / "ai-sdk/partial-json.json"):
        found = partial(row["text"])
        assert ("input" in found, found.get("input")) == (row["defined"], row["value"]), row["text"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"size', {}),
        ('{"size":-', {}),
        ('{"size":12.', {"size": 12}),
        ('{"a":[{"b":"c\\u00', {"a": [{"b": "c"}]}),
        ('{"a":[fa', {"a": [False]}),
        ('{"a":NaN}', {}),
        ('{"__proto__":1}', "absent"),
        ("[" * 100_000, "absent"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_partial_input(text, value):
    assert partial(text).get("input", "absent") == value


@given(st.lists(st.text(), max_size=3), st.sampled_from(["\n", "\r\n"]), st.data())
def test_bytes_can_be_cut_anywhere(texts, ending, data):
    chunks = [{"type": "text-delta", "id": "t", "delta": text} for text in texts]
    events = [": hi", *(f"data: {json.dumps(c, ensure_ascii=False)}{ending}" for c in chunks), ""]
    raw = ending.join(events).encode("utf-8-sig")
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(raw)), max_size=6))), len(raw)]
    assert list(read_sse(raw[a:b] for a, b in pairwise(cuts))) == chunks


def test_an_unknown_type_is_skipped_and_a_broken_event_names_its_line():
    events = read_sse(
        [as_sse([{"type": "sparkle"}, {"type": "start"}, {"type": "start", "messageId": None}])]
    )
    assert next(events) == {"type": "start"}
    with pytest.raises(StreamError, match="line 5: `messageId` in a `start` chunk must be text"):
        next(events)
    assert reduce([{"type": "sparkle"}])["parts"] == []


@pytest.mark.parametrize(
    "piece", [b"x" * 100_000, b"data: " + b"x" * 100_000 + b"\n"], ids=["line", "lines"]
)
def test_an_endless_event_is_refused(piece):
    with pytest.raises(StreamError, match="larger than 16 MB"):
        list(read_sse(repeat(piece)))


def test_a_broken_stream_keeps_what_came_before():
    reducer = Reducer()
    reducer.apply({"type": "text-start", "id": "t"})
    for half in ("Tea \ud83c", "\udf75"):
        reducer.apply({"type": "text-delta", "id": "t", "delta": half})
    with pytest.raises(StreamError, match="the call `c`, which never began"):
        reducer.apply({"type": "tool-output-denied", **CALL})
    assert reducer.message["parts"] == [{"type": "text", "text": "Tea 🍵", "state": "streaming"}]


def test_an_id_used_again_in_a_later_step_is_another_call():
    step = [{"type": "start-step"}, {"type": "tool-input-available", "input": 1, **CALL}]
    output = {"type": "tool-output-available", "output": 2, **CALL}
    states = [p.get("state") for p in reduce([*step, *step, output])["parts"]]
    assert states == [None, "input-available", None, "output-available"]
    states = [
        p.get("state") for p in reduce([*step, *step, {"type": "reset-step"}, output])["parts"]
    ]
    assert states == [None, "output-available", None]
