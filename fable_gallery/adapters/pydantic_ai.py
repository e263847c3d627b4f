"""A registry as a pydantic-ai toolset, and an agent's reply as chunks, with the `ai` extra."""

import json
import uuid
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_ai import Agent, DeferredToolRequests, FunctionToolset, RunContext, Tool
from pydantic_ai.exceptions import CallDeferred, ModelRetry, ToolFailed
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.request_types import SubmitMessage
from pydantic_ai.ui.vercel_ai.response_types import DoneChunk
from pydantic_core import SchemaValidator, core_schema

from fable_gallery.adapters.calls import OnError, error_text
from fable_gallery.adapters.definitions import routing_prompt, tool_definitions
from fable_gallery.component import Component
from fable_gallery.folder.mismatches import in_pydantics_words
from fable_gallery.limits import LimitError
from fable_gallery.parts import is_denied, is_tool_part, pick
from fable_gallery.registry import Registry

_CORRECTIONS = 3
_AN_OBJECT = SchemaValidator(core_schema.dict_schema())
# Version 5 of the AI SDK has no approvals.
_SDK_VERSION: Any = 6
# pydantic-ai refuses a whole chat for one key or part that it does not know.
_PART_KEYS = {
    "step-start": (),
    "text": ("text", "providerMetadata"),
    "reasoning": ("text", "state", "providerMetadata"),
    "file": ("url", "mediaType", "filename"),
}
_CALL_KEYS = ("toolName", "toolCallId", "input", "callProviderMetadata")


def toolset(registry: Registry, *, on_error: OnError | None = None) -> FunctionToolset[Any]:
    """Each component as a tool, with the manifests as instructions and the deps as context.

    For approvals and answered cards, put `DeferredToolRequests` among the agent's output types.
    """
    definitions = tool_definitions(registry, "anthropic")
    tools = [_tool(registry[each["name"]], each["input_schema"], on_error) for each in definitions]
    instructions = routing_prompt(registry) or None
    return FunctionToolset(tools, max_retries=_CORRECTIONS, instructions=instructions)


def _tool(component: Component, schema: dict[str, Any], on_error: OnError | None) -> Tool[Any]:
    # `from_schema` checks nothing itself. `validate` runs before anyone is asked for approval.
    def validate(ctx: RunContext[Any], /, **payload: Any) -> None:
        try:
            component.input.validate(payload)
        except ValidationError as error:
            raise ModelRetry(in_pydantics_words(error, most=10)) from error
        except LimitError as error:
            raise ModelRetry(str(error)) from error
        except Exception as error:
            raise ToolFailed(error_text(component.name, error, on_error)) from error

    async def call(ctx: RunContext[Any], /, **payload: Any) -> Any:
        if component.kind == "answer" and not component.tool.execute:
            raise CallDeferred
        try:
            return await component.run(payload, ctx.deps)
        except Exception as error:
            raise ToolFailed(error_text(component.name, error, on_error)) from error

    tool: Tool[Any] = Tool.from_schema(
        call,
        component.name,
        component.tool.description,
        schema,
        takes_ctx=True,
        args_validator=validate,
        strict=False,
        requires_approval=component.tool.needs_approval,
    )
    tool.function_schema.validator = _AN_OBJECT  # Only an object can be passed as keywords.
    return tool


async def reply(
    agent: Agent[Any, Any], messages: Sequence[Mapping[str, Any]], *, context: Any = None
) -> AsyncIterator[dict[str, Any]]:
    """The chunks of the agent's next turn in a chat that your server has stored.

    After an approval or an answer, the last message is the assistant's, and the chunks continue it.
    """
    last, given = messages[-1], agent.output_type
    # An agent with an output validator refuses any other type, so one that will do is left alone.
    can_wait = isinstance(given, Sequence) and DeferredToolRequests in given
    output_type = None if can_wait else [given, DeferredToolRequests]
    history = [_sendable(message, message is last) for message in messages]
    chat = SubmitMessage.model_validate({"id": "chat", "messages": history})
    message_id = last.get("id") if last["role"] == "assistant" else uuid.uuid4().hex
    adapter = VercelAIAdapter(agent, chat, sdk_version=_SDK_VERSION, server_message_id=message_id)
    async for event in adapter.run_stream(deps=context, output_type=output_type):
        if not isinstance(event, DoneChunk):
            chunk = json.loads(event.encode(_SDK_VERSION))
            if chunk["type"] == "error":  # The chunk holds the exception's own text.
                chunk["errorText"] = error_text("the model", RuntimeError(chunk["errorText"]), None)
            yield chunk


def _sendable(message: Mapping[str, Any], is_last: bool) -> dict[str, Any]:
    parts = []
    for part in message["parts"]:
        keys = _CALL_KEYS if is_tool_part(part) else _PART_KEYS.get(part["type"])
        if keys is not None and part.get("text") != "":
            kept = pick(part, "type", *keys)
            if is_tool_part(part):
                kept = {"input": {}} | kept | _outcome(part, is_last)
            parts.append(kept)
    return {"id": message.get("id", ""), "role": message["role"], "parts": parts}


def _outcome(part: Mapping[str, Any], is_last: bool) -> dict[str, Any]:
    state = part.get("state")
    answer = pick(part.get("approval") or {}, "id", "approved", "reason")
    if state == "approval-responded" and is_last:
        return {"state": state, "approval": answer}
    if is_denied(part):
        return {"state": "output-denied", "approval": answer | {"approved": False}}
    if state == "output-available":
        return {"state": state, "output": part.get("output")}
    # A model's API wants a result for every call, also for one that was stopped or passed over.
    may_have_run = state in ("input-available", "approval-responded")
    unknown = "This call got no result." + " It may have taken effect." * may_have_run
    return {"state": "output-error", "errorText": part.get("errorText", unknown)}
