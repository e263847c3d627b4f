"""A registry as a pydantic-ai toolset, and an agent's reply as chunks, with the `ai` extra."""

import json
import uuid
from collections.abc import AsyncIterator, Mapping, Sequence
from copy import copy
from itertools import dropwhile
from typing import Any

from pydantic import ValidationError
from pydantic_ai import Agent, DeferredToolRequests, FunctionToolset, RunContext, Tool
from pydantic_ai.exceptions import CallDeferred, ModelRetry, ToolFailed
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.request_types import SubmitMessage
from pydantic_ai.ui.vercel_ai.response_types import DoneChunk
from pydantic_core import SchemaValidator, core_schema

from fable_gallery.adapters.agent_tools import YieldingToolset
from fable_gallery.adapters.calls import OnError, error_text
from fable_gallery.adapters.definitions import routing_prompt, tool_definitions
from fable_gallery.component import Component
from fable_gallery.folder.mismatches import in_pydantics_words
from fable_gallery.limits import LimitError
from fable_gallery.parts import (
    GENERIC_ERROR,
    is_approved,
    is_denied,
    is_failed_tool_part,
    is_tool_part,
)
from fable_gallery.registry import Registry
from fable_gallery.tools.frameworks import PydanticAiCall

_CORRECTIONS = 3
_AN_OBJECT = SchemaValidator(core_schema.dict_schema())
# Version 5 of the AI SDK has no approvals.
_SDK_VERSION: Any = 6
# pydantic-ai refuses a whole chat for one part that it does not know, and sends no sources.
_SENT_PARTS = ("step-start", "text", "reasoning", "file")


def toolset(registry: Registry, *, on_error: OnError | None = None) -> FunctionToolset[Any]:
    """Each component as a tool, with the manifests as instructions and the deps as context.

    A tool that the agent has already is left to it.
    For approvals and answered cards, put `DeferredToolRequests` among the agent's output types.
    """
    definitions = tool_definitions(registry, "openai")  # It refuses only what every API does.
    tools = [_tool(registry[each["name"]], each["parameters"], on_error) for each in definitions]
    instructions = routing_prompt(registry) or None
    return YieldingToolset(tools, max_retries=_CORRECTIONS, instructions=instructions)


def _tool(component: Component, schema: dict[str, Any], on_error: OnError | None) -> Tool[Any]:
    if isinstance(execute := component.tool.execute, PydanticAiCall):
        # The tool keeps its run's context, its retries and whatever guards it.
        own: Tool[Any] = copy(execute.tool)
        own.name, own.description = component.name, component.tool.description
        own.requires_approval = component.tool.needs_approval
        return own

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
    agent: Agent[Any, Any],
    messages: Sequence[Mapping[str, Any]],
    *,
    context: Any = None,
    conversation_id: str | None = None,
) -> AsyncIterator[dict[str, Any]]:
    """The chunks of the agent's next turn in a chat that your server has stored.

    After an approval or an answer, the last message is the assistant's, and the chunks continue it.
    Without a `conversation_id`, the chat is known by the id of its first reply.
    """
    last, given = messages[-1], agent.output_type
    # An agent with an output validator refuses any other type, so one that will do is left alone.
    can_wait = isinstance(given, Sequence) and DeferredToolRequests in given
    output_type = None if can_wait else [given, DeferredToolRequests]
    history = [_sendable(message, message is last) for message in messages]
    message_id = last.get("id") if last["role"] == "assistant" else uuid.uuid4().hex
    chat_id = conversation_id or _first_reply_id(messages) or message_id or uuid.uuid4().hex
    # The AI SDK has keys that pydantic-ai's types forbid, such as `toolMetadata`.
    chat = SubmitMessage.model_validate({"id": chat_id, "messages": history}, extra="ignore")
    adapter = VercelAIAdapter(agent, chat, sdk_version=_SDK_VERSION, server_message_id=message_id)
    async for event in adapter.run_stream(deps=context, output_type=output_type):
        if not isinstance(event, DoneChunk):
            chunk = json.loads(event.encode(_SDK_VERSION))
            if chunk["type"] == "error":  # The chunk holds the exception's own text.
                chunk["errorText"] = error_text("the model", RuntimeError(chunk["errorText"]), None)
            yield chunk


def _first_reply_id(messages: Sequence[Mapping[str, Any]]) -> str | None:
    """`reply` made this id, so no other chat has it. A greeting's or a prompt's may be shared."""
    asked = dropwhile(lambda message: message["role"] != "user", messages)
    return next((message.get("id") for message in asked if message["role"] == "assistant"), None)


def _sendable(message: Mapping[str, Any], is_last: bool) -> dict[str, Any]:
    parts = []
    for part in message["parts"]:
        if is_tool_part(part):
            parts.append({**part, "input": _arguments(part), **_outcome(part, is_last)})
        elif part["type"].startswith("data-"):
            parts.append({"data": None, **part})
        elif part["type"] in _SENT_PARTS:
            parts.append(part)
    return {"id": "", **message, "parts": parts}


def _arguments(part: Mapping[str, Any]) -> Any:
    """A call's input as an object or as text. Version 6 keeps a rejected one in `rawInput`."""
    given = part.get("input", part.get("rawInput") if is_failed_tool_part(part) else None)
    return given if isinstance(given, dict | str | None) else json.dumps(given)


def _outcome(part: Mapping[str, Any], is_last: bool) -> dict[str, Any]:
    state = part.get("state")
    approval = {"id": part["toolCallId"]} | (part.get("approval") or {})
    if state == "approval-responded" and is_last and (is_approved(part) or is_denied(part)):
        return {"approval": approval}
    if is_denied(part):
        return {"state": "output-denied", "approval": approval | {"approved": False}}
    if state == "output-available":
        return {"output": part.get("output"), "approval": None}
    if state == "output-error":
        return {"errorText": part.get("errorText") or GENERIC_ERROR, "approval": None}
    if state in ("input-available", "approval-responded") and not part.get("providerExecuted"):
        # pydantic-ai would run an old approval again, or let the model think that nothing ran.
        unknown = "This call got no result. It may have taken effect."
        return {"state": "output-error", "errorText": unknown, "approval": None}
    return {"state": "input-available", "approval": None}  # pydantic-ai closes such a call.
