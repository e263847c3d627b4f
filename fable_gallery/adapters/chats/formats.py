"""Knows one saved message by its shape, and reads it."""

import re
from collections.abc import Callable
from typing import Any

from fable_gallery.adapters.chats.blocks import BOOKKEEPING, read_call, read_content, text_part
from fable_gallery.adapters.chats.results import parsed, unblocked
from fable_gallery.adapters.chats.transcript import FormatError, Json, Transcript
from fable_gallery.parts import text_at
from fable_gallery.stream.chunks import SHAPES

type Reader = Callable[[Json, Transcript], None]

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant"}
_ROLES |= {"system": "system", "developer": "system"}
_LANGCHAIN = re.compile(r"(human|ai|system|tool|function|chat|remove)(?:message(?:chunk)?)?")
_CHUNK = re.compile(r"start|finish|text-|tool-|reasoning-(?!file)")
_PART = re.compile(r"(tool|source|data)-.+|dynamic-tool|step-start|steering-message|reasoning-file")
_ITEM = re.compile(r"\w+_call(_output)?|mcp_approval_\w+|tool_use|tool_result")
_REPEAT = re.compile(r"tool_use|function_call|(custom_|invalid_)?tool_call(_chunk)?")
_CALLS = re.compile(r"(tool|function)_?(call|use|invocation|result)s?", re.IGNORECASE)


def reader_for(item: Any) -> Reader | None:
    """The function that reads a message, or None for a value that is no message."""
    if not isinstance(item, dict):
        return None
    kind = text_at(item, "type") or ""
    if isinstance(item.get("parts"), list) and kind != "steering-message":
        is_theirs = item.get("kind") in ("request", "response")
        return _pydantic_ai if is_theirs else _ai_sdk
    if _langchain_fields(item):
        return _langchain
    if isinstance(item.get("role"), str) and any(k == "content" or _CALLS.match(k) for k in item):
        return _with_role
    is_thought = kind == "reasoning" and "summary" in item
    if is_thought or _ITEM.fullmatch(kind) or BOOKKEEPING.fullmatch(kind):
        return _responses_item
    is_part = kind in ("text", "reasoning") and "text" in item
    is_part |= (kind == "file" and "url" in item) or (kind == "custom" and "kind" in item)
    is_chunk = kind in SHAPES and _CHUNK.match(kind)
    return _part if is_part or is_chunk or _PART.fullmatch(kind) else None


def _role(role: str) -> str:
    if role.lower() not in _ROLES:
        raise FormatError(f"has the role `{role}`", "Write user, assistant or system.")
    return _ROLES[role.lower()]


def _part(part: Json, chat: Transcript) -> None:
    if part["type"] in SHAPES and _CHUNK.match(part["type"]) and "state" not in part:
        fix = "Save the response as it came, with `data:` before each chunk."
        raise FormatError("is a chunk of a stream, not a message", fix)
    if "state" in part or not read_call(part, chat):
        chat.keep({"role": "assistant", "parts": [part]})


def _ai_sdk(message: Json, chat: Transcript) -> None:
    role, parts = _role(text_at(message, "role") or "assistant"), message["parts"]
    if not all(text_at(part, "type") for part in parts):
        raise FormatError("has a part with no `type`, so it is in no known format")
    if any("toolInvocation" in part or "reasoning" in part for part in parts):  # Version 4.
        read_content(parts, role, chat)
    elif message.get("toolInvocations") or (message.get("content") and not parts):
        _with_role(message | {"role": role}, chat)
    elif odd := next((part for part in parts if _ITEM.match(part["type"])), None):
        raise FormatError(f"has a `{odd['type']}` that is in no known format")
    else:
        chat.keep(message | {"role": role})


def _with_role(message: Json, chat: Transcript) -> None:
    """A message of OpenAI's, of Anthropic's, or of the AI SDK's that has no `parts`."""
    role, content = message["role"], message.get("content")
    if role == "function" or (role == "tool" and "tool_call_id" in message):
        failed = message.get("status") == "error" or message.get("is_error")
        call_id, name = message.get("tool_call_id"), message.get("name")
        chat.answer(call_id, unblocked(content), name, failed=failed)
    elif role == "tool" and not isinstance(content, list):
        raise FormatError("is a tool's message with no `tool_call_id`")
    elif role != "data":
        role = "assistant" if role == "tool" else _role(role)
        read_content(content or message.get("refusal"), role, chat)
        for key in filter(_CALLS.fullmatch, message):
            _read_calls(key, parsed(message[key]), chat)


def _read_calls(key: str, held: Any, chat: Transcript) -> None:
    for call in (held if isinstance(held, list) else [held]) if held else ():
        match key, call:
            case "toolInvocations", dict():
                read_call({"type": "tool-invocation", "toolInvocation": call}, chat)
            case "function_call" | "tool_calls", {"name": name}:
                chat.call(call.get("id"), name, call.get("args", call.get("arguments")))
            case _ if not read_call(call, chat):
                raise FormatError(f"has `{key}` in no known format")


def _responses_item(item: Json, chat: Transcript) -> None:
    read_content([item], "assistant", chat)


def _langchain_fields(item: Json) -> Json | None:
    """A message's fields and kind, from `dumpd`, `messages_to_dict` or `model_dump`."""
    match item:
        case {"lc": _, "id": [*_, str(kind)], "kwargs": dict(fields)}:
            pass
        case {"type": str(kind), "data": dict(fields)}:
            pass
        case {"type": str(kind), "content": _}:
            fields = item
        case _:
            return None
    known = _LANGCHAIN.fullmatch(kind.lower())
    if not known or (known[1] == "chat" and "role" not in fields):
        return None
    return fields | {"type": known[1]}


def _langchain(item: Json, chat: Transcript) -> None:
    fields = _langchain_fields(item) or {}
    role = (fields["type"] == "chat" and text_at(fields, "role")) or fields["type"]
    extra, content = fields.get("additional_kwargs"), fields.get("content")
    if role == "remove":
        return
    if fields.get("tool_calls") or fields.get("invalid_tool_calls"):
        if isinstance(content, list):  # A provider's own blocks repeat the calls.
            content = [b for b in content if not _REPEAT.fullmatch(text_at(b, "type") or "")]
    elif isinstance(extra, dict):  # Early versions kept the calls only here.
        fields |= {key: extra[key] for key in ("tool_calls", "function_call") if key in extra}
    _with_role(fields | {"role": role, "content": content}, chat)
    for call in invalid if isinstance(invalid := fields.get("invalid_tool_calls"), list) else ():
        error = text_at(call, "error") or "The arguments are not valid JSON."
        name, given = text_at(call, "name") or "(unnamed)", text_at(call, "args")
        chat.call(text_at(call, "id"), name, given, state="output-error", errorText=error)


def _pydantic_ai(message: Json, chat: Transcript) -> None:
    for part in message["parts"]:
        if not (kind := text_at(part, "part_kind")):
            raise FormatError("has a part with no `part_kind`")
        call_id, name, content = map(part.get, ("tool_call_id", "tool_name", "content"))
        outcome = part.get("outcome") or "success"
        match kind:
            case "system-prompt" | "user-prompt":
                read_content(content, kind.removesuffix("-prompt"), chat)
            case "text" | "file":
                read_content(content, "assistant", chat)
            case "thinking":
                chat.add("assistant", *text_part(content, "reasoning"))
            case "tool-call":
                chat.call(call_id, name, part.get("args"))
            case "builtin-tool-call":
                chat.call(call_id, name, part.get("args"), providerExecuted=True)
            case "tool-return" | "builtin-tool-return" if outcome == "denied":
                chat.deny(call_id, content, name)
            # The other two outcomes, `interrupted` and `skipped`, leave a call unanswered.
            case "tool-return" | "builtin-tool-return" if outcome not in ("interrupted", "skipped"):
                chat.answer(call_id, content, name, failed=outcome != "success")
            case "retry-prompt" if name:
                chat.answer(call_id, content, name, failed=True)
