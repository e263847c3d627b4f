"""The providers' real clients, on a transport that answers from a script in each one's format."""

import json
from typing import ClassVar

import httpx2
from anthropic import AsyncAnthropic
from openai import AsyncOpenAI
from pydantic_ai import CodeExecutionTool, WebSearchTool
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.openai import OpenAIProvider

SECRET = "the key sk-123 is over its quota"
PAYMENT = {"text": "26 EUR"}


class Provider:
    """A reply is a list of the provider's own blocks, and an ending: stop, refusal, error or cut."""

    hosted = (WebSearchTool(), CodeExecutionTool())

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []
        self.http = httpx2.AsyncClient(transport=httpx2.MockTransport(self._answer), timeout=60)

    def _answer(self, request):
        self.requests.append(json.loads(request.content))
        blocks, ending = self.replies.pop(0)

        async def body():
            for event in self.events(blocks, ending):
                name = f"event: {event['type']}\n" if "type" in event else ""
                yield f"{name}data: {json.dumps(event)}\n\n".encode()
            if ending == "cut":
                raise httpx2.ReadError(SECRET)

        return httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=body())


class Anthropic(Provider):
    call: ClassVar = {"type": "tool_use", "id": "c1", "name": "pay", "input": PAYMENT}

    @staticmethod
    def text(text):
        return {"type": "text", "text": text}

    def model(self):
        client = AsyncAnthropic(api_key="none", http_client=self.http, max_retries=0)
        provider = AnthropicProvider(anthropic_client=client)
        return AnthropicModel("claude-opus-4-6", provider=provider)

    def events(self, blocks, ending):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "claude-opus-4-6"}
        yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
        for index, block in enumerate(blocks):
            start, deltas = block, []
            if "input" in block:
                start = block | {"input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            elif block["type"] == "thinking":
                start = block | {"signature": ""}
                deltas = [{"type": "signature_delta", "signature": block["signature"]}]
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
            yield {"type": "content_block_stop", "index": index}
        if ending == "error":
            yield {"type": "error", "error": {"type": "overloaded_error", "message": SECRET}}
        elif ending != "cut":
            reason = "tool_use" if self.call in blocks else "end_turn"
            delta = {"stop_reason": reason if ending == "stop" else "refusal"}
            yield {"type": "message_delta", "delta": delta, "usage": usage}
            yield {"type": "message_stop"}


class OpenAI(Provider):
    call: ClassVar = {
        "type": "function_call",
        "id": "fc_1",
        "call_id": "c1",
        "name": "pay",
        "arguments": json.dumps(PAYMENT),
    }

    @staticmethod
    def text(text):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        return {"type": "message", "id": "msg_1", "role": "assistant", "content": content}

    def model(self, kind=OpenAIResponsesModel):
        client = AsyncOpenAI(api_key="none", http_client=self.http, max_retries=0)
        return kind("gpt-5.4", provider=OpenAIProvider(openai_client=client))

    def events(self, blocks, ending):
        response = {"id": "resp_1", "model": "gpt-5.4", "created_at": 1, "output": []}
        yield {"type": "response.created", "response": response | {"status": "in_progress"}}
        for index, item in enumerate(blocks):
            at = {"output_index": index, "item_id": item["id"], "content_index": 0}
            yield {"type": "response.output_item.added", "item": item, **at}
            for content in item.get("content", ()):
                yield {"type": "response.output_text.delta", "delta": content["text"], **at}
            yield {"type": "response.output_item.done", "item": item, **at}
        if ending == "refusal":
            at = {"output_index": len(blocks), "item_id": "msg_2", "content_index": 0}
            yield {"type": "response.refusal.done", "refusal": "No.", **at}
        if ending == "error":
            yield {"error": {"message": SECRET}}
        elif ending != "cut":
            done = response | {"status": "completed", "output": blocks}
            yield {"type": "response.completed", "response": done}


class OpenAIChat(OpenAI):
    hosted = ()
    call: ClassVar = {
        "tool_calls": [
            {
                "index": 0,
                "id": "c1",
                "type": "function",
                "function": {"name": "pay", "arguments": json.dumps(PAYMENT)},
            }
        ]
    }

    @staticmethod
    def text(text):
        return {"content": text}

    def model(self):
        return super().model(OpenAIChatModel)

    def events(self, blocks, ending):
        def chunk(delta, reason=None):
            choice = {"index": 0, "delta": delta, "finish_reason": reason}
            return {"id": "r", "created": 1, "model": "gpt-5.4", "choices": [choice]}

        yield from map(chunk, blocks)
        if ending == "error":
            yield {"error": {"message": SECRET}}
        elif ending != "cut":
            yield chunk({"refusal": "No."} if ending == "refusal" else {}, "stop")


class Google(Provider):
    call: ClassVar = {"functionCall": {"id": "c1", "name": "pay", "args": PAYMENT}}

    @staticmethod
    def text(text):
        return {"text": text}

    def model(self):
        provider = GoogleProvider(api_key="none", http_client=self.http)
        return GoogleModel("gemini-3-pro-preview", provider=provider)

    def events(self, blocks, ending):
        about = {"responseId": "r", "modelVersion": "gemini-3-pro-preview"}
        for block in blocks:
            yield about | {"candidates": [{"content": {"role": "model", "parts": [block]}}]}
        if ending == "error":
            yield {"error": {"code": 503, "message": SECRET, "status": "UNAVAILABLE"}}
        elif ending != "cut":
            reason = "STOP" if ending == "stop" else "SAFETY"
            yield about | {"candidates": [{"finishReason": reason}]}
