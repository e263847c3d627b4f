"""`reply` beside pydantic-ai's own adapter, down to the requests that reach each provider."""

import asyncio
import json
from copy import deepcopy

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.ui.vercel_ai import VercelAIAdapter

from fable_gallery import Component, Registry, Renderer, Tool
from fable_gallery.adapters.pydantic_ai import reply, toolset
from fable_gallery.stream import Reducer
from tests.runtime.providers import PAYMENT, SECRET, Anthropic, Google, OpenAI, OpenAIChat

each_provider = pytest.mark.parametrize("kind", [Anthropic, OpenAI, OpenAIChat, Google])


class Payment(BaseModel):
    text: str


def said(text="Go", id="u"):
    return {"id": id, "role": "user", "parts": [{"type": "text", "text": text}]}


def stored(*parts):
    return {"id": "a", "role": "assistant", "parts": list(parts)}


def call(state, **keys):
    return {"type": "tool-pay", "toolCallId": "c1", "state": state, "input": PAYMENT, **keys}


async def own_reply(agent, messages, context):
    body = json.dumps({"trigger": "submit-message", "id": "chat", "messages": messages})
    run_input = VercelAIAdapter.build_run_input(body.encode())
    adapter = VercelAIAdapter(agent, run_input, sdk_version=6, server_message_id="a")
    async for event in adapter.run_stream(deps=context):
        if event.type != "done":
            yield json.loads(event.encode(6))


class Chat:
    """Each step is a message to store and answer, or a person's yes or no to the waiting call."""

    def __init__(self, provider, steps, turn=reply, history=()):
        self.messages, self.chunks, self.paid = deepcopy(list(history)), [], []
        self.requests = provider.requests
        pay = Tool("Pay.", execute=lambda it, paid: paid.append(it.text) or it, needs_approval=True)
        registry = Registry(
            [Component(name="pay", schema=Payment, tool=pay, renderer=Renderer(""))]
        )
        agent = Agent(
            provider.model(),
            capabilities=list(map(NativeTool, provider.hosted)),
            toolsets=[toolset(registry)],
            output_type=[str, DeferredToolRequests],
        )
        asyncio.run(self._play(agent, steps, turn))

    async def _play(self, agent, steps, turn):
        for step in steps:
            if isinstance(step, bool):
                waiting = self.messages[-1]["parts"][-1]
                waiting["state"] = "approval-responded"
                waiting["approval"] |= {"approved": step, "reason": "Too much."}
            else:
                self.messages.append(step)
            chunks = [chunk async for chunk in turn(agent, self.messages, context=self.paid)]
            reducer = Reducer(self.messages.pop() if isinstance(step, bool) else None)
            for chunk in chunks:
                reducer.apply(chunk)
            self.messages.append(reducer.message)
            self.chunks += chunks

    @property
    def last_request(self):
        return json.dumps(self.requests[-1])

    def of(self, kind, key):
        return [chunk.get(key) for chunk in self.chunks if chunk["type"] == kind]


def compared(kind, replies, steps, history=()):
    """Our chat, once its requests and chunks are known to be those of pydantic-ai's adapter."""
    replies = [*replies, ([kind.text("Done.")], "stop")]
    ours, own = (Chat(kind(*replies), steps, turn, history) for turn in (reply, own_reply))
    assert len(ours.requests) == len(replies)
    assert ours.requests == own.requests
    assert [chunk["type"] for chunk in ours.chunks] == [chunk["type"] for chunk in own.chunks]
    assert ours.of("finish", "finishReason")[-1] == "stop"
    return ours


OPAQUE = {
    "signed thinking": (Anthropic, {"type": "thinking", "thinking": "Hm.", "signature": "KEPT"}),
    "empty thinking": (Anthropic, {"type": "thinking", "thinking": "", "signature": "KEPT"}),
    "redacted thinking": (Anthropic, {"type": "redacted_thinking", "data": "KEPT"}),
    "compaction": (Anthropic, {"type": "compaction", "content": "KEPT"}),
    "encrypted compaction": (
        OpenAI,
        {"type": "compaction", "id": "cmp_1", "encrypted_content": "KEPT"},
    ),
    "thought signature": (Google, {"text": "Well.", "thoughtSignature": "KEPT"}),
}
TEA = {"query": "tea"}
PAGE = {"type": "web_search_result", "url": "https://x.example", "title": "Tea"}
HOSTED = {
    Anthropic: [
        {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": TEA},
        {
            "type": "web_search_tool_result",
            "tool_use_id": "s1",
            "content": [PAGE | {"encrypted_content": "x"}],
        },
    ],
    OpenAI: [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "x"},
        {
            "type": "web_search_call",
            "id": "ws_1",
            "status": "completed",
            "action": {"type": "search", **TEA},
        },
    ],
    Google: [
        {"executableCode": {"language": "PYTHON", "code": "print('tea')"}},
        {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "tea"}},
    ],
}


def two_turns(kind, blocks):
    replies = [([*blocks, kind.call], "stop"), ([kind.text("Paid.")], "stop")]
    return compared(kind, replies, [said(), True, said("Thanks")])


@pytest.mark.parametrize("name", OPAQUE)
def test_what_a_provider_wants_back_is_sent_back(name):
    kind, block = OPAQUE[name]
    requests = two_turns(kind, [block]).requests
    assert ["KEPT" in json.dumps(request) for request in requests] == [False, True, True]


@pytest.mark.parametrize("kind", HOSTED)
def test_a_providers_own_call_is_not_sent_back_as_the_apps(kind):
    chat = two_turns(kind, HOSTED[kind])
    assert chat.of("tool-output-available", "providerExecuted") == [True, None]
    assert '"tea"' not in chat.last_request


def test_anthropic_gets_its_own_blocks_in_their_order():
    blocks = [OPAQUE["empty thinking"][1], OPAQUE["redacted thinking"][1], Anthropic.call]
    chat = compared(Anthropic, [(blocks, "stop")], [said(), True])
    assert chat.requests[1]["messages"][1] == {"role": "assistant", "content": blocks}


@each_provider
@pytest.mark.parametrize("answer", [True, False, said("Never mind")])
def test_a_call_runs_only_when_it_is_approved(kind, answer):
    chat = compared(kind, [([kind.call], "stop")], [said(), answer])
    assert chat.paid == ["26 EUR"] * (answer is True)
    assert ("Too much." in chat.last_request) == (answer is False)


@each_provider
@pytest.mark.parametrize("words", [[], ["I was"]])
def test_a_refusal_ends_the_turn_and_the_chat_goes_on(kind, words):
    chat = compared(kind, [(list(map(kind.text, words)), "refusal")], [said(), said("Why?")])
    assert chat.of("finish", "finishReason") == ["content-filter", "stop"]


@each_provider
@pytest.mark.parametrize("ending", ["error", "cut"])
def test_a_failure_in_mid_reply_is_masked_and_the_chat_goes_on(kind, ending, caplog):
    replies = [([kind.text("I will pay."), kind.call], ending)]
    chat = compared(kind, replies, [said(), said("Again")])
    assert (chat.of("error", "errorText"), chat.paid) == (["An error occurred."], [])
    assert "I will pay." in chat.last_request
    assert SECRET not in json.dumps(chat.chunks) + chat.last_request
    assert "The call of 'the model' failed" in caplog.text


@pytest.mark.parametrize(
    "part",
    [
        {"type": "data-weather", "id": "w", "data": {"celsius": 3}},
        {"type": "source-url", "sourceId": "s", "url": "https://x.example"},
        {"type": "text", "text": ""},
        {"type": "reasoning", "text": "Hm", "state": "streaming"},
        call("input-streaming", rawInput='{"text": "26 EUR'),
        call("input-available", providerExecuted=True),
        call("output-available", output=None),
        call("output-error", errorText="Late.", resultProviderMetadata={"pydantic_ai": {}}),
        {"type": "tool-pay", "toolCallId": "c", "state": "output-error", "errorText": "Bad."}
        | {"rawInput": '{"text": 1}'},
        call("output-denied", approval={"id": "c1", "approved": False}),
        call("output-available", output=1, type="dynamic-tool", toolName="pay"),
    ],
)
def test_any_stored_part_is_sent_as_pydantic_ai_sends_it(part):
    compared(Anthropic, [], [said("More")], [said(), stored({"type": "text", "text": "So"}, part)])


def sent(*parts):
    provider = Anthropic(([Anthropic.text("Done.")], "stop"))
    chat = Chat(provider, [said("More")], history=[said(), stored(*parts) | {"createdAt": 1}])
    assert chat.paid == []
    return chat.last_request


def test_what_pydantic_ai_would_refuse_is_left_out():
    yes = {"id": "c1", "approved": True}
    plain = call("output-available", output=1, approval=yes)
    rich = plain | {"toolMetadata": {"fableState": "x"}, "approval": yes | {"isAutomatic": True}}
    assert sent({"type": "custom", "kind": "a.b"}, {"type": "data-x"}, rich) == sent(plain)
    assert "[1]" in sent(call("output-error", input=[1], errorText="Bad."))


def test_an_approval_from_an_earlier_turn_does_not_run_again():
    approved = call("approval-responded", approval={"id": "c1", "approved": True})
    assert "It may have taken effect" in sent(approved)


def test_each_chat_keeps_a_conversation_id_of_its_own():
    seen = []

    async def stream(messages, info):
        seen.append(messages[-1].conversation_id)
        yield "Hi"

    async def chat(**options):
        agent, messages = Agent(FunctionModel(stream_function=stream)), []
        messages.append(stored({"type": "text", "text": "Welcome"}))
        for _ in range(3):
            messages.append(said())
            reducer = Reducer()
            async for chunk in reply(agent, messages, **options):
                reducer.apply(chunk)
            messages.append(reducer.message)

    for options in {}, {}, {"conversation_id": "mine"}:
        asyncio.run(chat(**options))
    assert seen == [seen[0]] * 3 + [seen[3]] * 3 + ["mine"] * 3
    assert seen[0] != seen[3]
