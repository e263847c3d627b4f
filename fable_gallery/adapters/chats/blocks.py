"""The content of a message: text, or a list of blocks, which the formats share and mix."""

import re
from typing import Any

from fable_gallery.adapters.chats.results import unblocked
from fable_gallery.adapters.chats.transcript import FormatError, Json, Transcript
from fable_gallery.parts import text_at

_ABOUT_A_CALL = re.compile("tool|function|call", re.IGNORECASE)
BOOKKEEPING = re.compile(
    r"mcp_(list_tools|tool_listing)|tool_search_(call|output)|additional_tools|item_reference"
    r"|compaction(_trigger)?|configuration_update|reasoning_deadline|current_time_reminder"
    r"|program(_output)?|tool-approval-(request|response)"
)
"""What providers keep in a chat for themselves, and no card is drawn for."""
_FILES = re.compile("image|file|document|audio|video|binary")


def read_content(content: Any, role: str, chat: Transcript) -> None:
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            chat.add(role, *text_part(block))
        elif BOOKKEEPING.fullmatch(text_at(block, "type") or ""):
            continue
        elif block is not None and not read_call(block, chat):
            chat.add(role, *_parts_of(block))


def text_part(text: Any, kind: str = "text") -> list[Json]:
    return [{"type": kind, "text": text}] if text and isinstance(text, str) else []


def read_call(block: Any, chat: Transcript) -> bool:
    """Read a block if it is a call or a result, and say whether it was."""
    match block:
        # Anthropic, and LangChain's own blocks.
        case {"type": "tool_use" | "tool_call", "name": name}:
            chat.call(block.get("id"), name, block.get("input", block.get("args")))
        case {"type": "server_tool_use" | "mcp_tool_use" | "server_tool_call", "name": name}:
            given = block.get("input", block.get("args"))
            chat.call(block.get("id"), name, given, providerExecuted=True)
        case {"type": str(kind), "tool_use_id": call_id} if kind.endswith("tool_result"):
            content = unblocked(block.get("content"))
            is_error = (text_at(content, "type") or "").endswith("_tool_result_error")
            chat.answer(call_id, content, failed=block.get("is_error") or is_error)
        case {"type": "server_tool_result", "tool_call_id": call_id}:
            chat.answer(call_id, block.get("output"), failed=block.get("status") == "error")
        # OpenAI's Chat Completions.
        case {"function": dict(called)} | {"custom": dict(called)} if "name" in called:
            chat.call(block.get("id"), called["name"], called.get("arguments", called.get("input")))
        # OpenAI's Responses.
        case {"type": "function_call", "name": name}:
            chat.call(block.get("call_id"), name, block.get("arguments"))
        case {"type": "custom_tool_call", "name": name}:
            chat.call(block.get("call_id"), name, {"input": block.get("input")})
        case {"type": str(kind)} if kind.endswith("_call_output"):
            call_id = block.get("call_id", block.get("id"))
            failed = block.get("status") in ("incomplete", "failed")
            chat.answer(call_id, unblocked(block.get("output")), block.get("name"), failed=failed)
        case {"type": "mcp_approval_request", "id": call_id, "name": name}:
            asking = {"state": "approval-requested", "approval": {"id": call_id}}
            chat.call(call_id, name, block.get("arguments"), providerExecuted=True, **asking)
        case {"type": "mcp_approval_response", "approval_request_id": call_id}:
            if not block.get("approve"):
                chat.deny(call_id, block.get("reason"))
        case {"type": str(kind)} if kind.endswith("_call") and "tool_call" not in kind:
            _read_hosted(block, chat)
        # The AI SDK's model messages.
        case {"type": "tool-call", "toolName": name, "toolCallId": call_id}:
            chat.call(call_id, name, block.get("args", block.get("input")))
        case {"type": "tool-result", "toolCallId": call_id, "output": {"type": str(kind)} as held}:
            if kind == "execution-denied":
                chat.deny(call_id, held.get("reason"), block.get("toolName"))
            else:
                content, failed = unblocked(held.get("value")), kind.startswith("error")
                chat.answer(call_id, content, block.get("toolName"), failed=failed)
        case {"type": "tool-result", "toolCallId": call_id}:
            content, failed = block.get("result"), block.get("isError")
            chat.answer(call_id, content, block.get("toolName"), failed=failed)
        # AI SDK 4's messages for a page.
        case {"type": "tool-invocation", "toolInvocation": dict(call)}:
            call_id, state = call.get("toolCallId"), call.get("state")
            partial = {"state": "input-streaming"} if state == "partial-call" else {}
            chat.call(call_id, call.get("toolName"), call.get("args"), **partial)
            if state == "result" or "result" in call:
                chat.answer(call_id, call.get("result"), call["toolName"])
        case _:
            return False
    return True


def _read_hosted(item: Json, chat: Transcript) -> None:
    """A tool that OpenAI runs has its call and its result in one item."""
    call_id = item.get("approval_request_id") or item.get("call_id") or item.get("id")
    if not item.get("approval_request_id"):
        name = item.get("name") or item["type"].removesuffix("_call")
        chat.call(call_id, name, item.get("arguments", item.get("action")), providerExecuted=True)
    if item.get("error") or item.get("status") == "failed":
        chat.answer(call_id, item.get("error"), item.get("name"), failed=True)
    elif not item.get("call_id") and (item.get("status") == "completed" or item.get("output")):
        chat.answer(call_id, item.get("output", item.get("results")), item.get("name"))


def _parts_of(block: Any) -> list[Json]:
    match block:
        case {"type": "text" | "input_text" | "output_text"} | {"kind": "text-content"}:
            return text_part(block.get("text", block.get("content")))
        case {"type": "refusal"}:
            return text_part(block.get("refusal"))
        case {"type": "reasoning", "summary": list(summary)}:
            paragraphs = filter(None, (text_at(each, "text") for each in summary))
            return text_part("\n\n".join(paragraphs), "reasoning")
        case {"type": "reasoning" | "thinking" as kind}:
            return text_part(block.get(kind, block.get("text")), "reasoning")
        case {"type": "step-start"}:
            return [block]
        case {"type": "source", "source": {"url": url} as source}:
            title = {"title": source["title"]} if source.get("title") else {}
            return [{"type": "source-url", "sourceId": source.get("id"), "url": url} | title]
        case {"type": str(kind)} | {"kind": str(kind)}:
            # To pass over a call would make a chat look as if it had none.
            if _ABOUT_A_CALL.search(kind):
                raise FormatError(f"has a `{kind}` that is in no known format")
            return [_file_part(block)] if _FILES.search(kind) else []
    raise FormatError("has content that is in no known format")


def _file_part(block: Json) -> Json:
    """A file, whose keys may be in the block or one level down."""
    held = [*(value for value in block.values() if isinstance(value, dict)), block]

    def first(*keys: str) -> str:
        return next(filter(None, (text_at(each, key) for each in held for key in keys)), "")

    kind = first("media_type", "mimeType", "mime_type", "mediaType") or "application/octet-stream"
    data = first("url", "image_url", "file_url", "file_data", "image", "data", "base64")
    url = data if not data or ":" in data[:12] else f"data:{kind};base64,{data}"
    name = first("filename", "title")
    return {"type": "file", "mediaType": kind, "url": url} | ({"filename": name} if name else {})
