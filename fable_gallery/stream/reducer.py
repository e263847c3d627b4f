"""Builds a message from its chunks, as the AI SDK's `readUIMessageStream` does."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeAlias

from fable_gallery.limits import TOO_DEEP
from fable_gallery.parts import get_tool_name, is_tool_part
from fable_gallery.stream.chunks import SHAPES, Chunk, StreamError, kind_of
from fable_gallery.stream.index import Part, PartIndex
from fable_gallery.stream.partial import NO_VALUE, parse_partial

Message: TypeAlias = dict[str, Any]

_REWRITTEN = ("input", "output", "errorText", "rawInput", "inputEncoding", "preliminary")
_KEPT = ("title", "toolMetadata", "providerExecuted")
_CONTINUES = "If this response continues another, put that one before it in the file."
_APPROVAL_KEYS = {
    "approvalId": "id",
    "reason": "requestReason",
    "approvalDescriptor": "descriptor",
    "signature": "signature",
    "inputSchemaInput": "inputSchemaInput",
}


@dataclass
class _Text:
    """A text, or a tool's input, that is still arriving."""

    pieces: list[str]
    part: Part
    start: Chunk

    def joined(self) -> str:
        text = "".join(self.pieces)
        if not text.isascii():  # JavaScript may cut between the halves of a surrogate pair.
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
        self.pieces[:] = [text]
        return text


class Reducer:
    """Deltas are only collected, and are joined and parsed when `message` is read."""

    def __init__(self, message: Mapping[str, Any] | None = None) -> None:
        resumes = message is not None and message.get("role") == "assistant"
        self._begin(_copied(message or {}) if resumes else _new_message(""))

    @property
    def message(self) -> Message:
        """The message so far. It is the same dict each time, so copy it to keep a moment."""
        for text in list(self._unread.values()):
            self._read(text.part)
        return self._message

    def apply(self, chunk: Chunk) -> Part | None:
        """Apply a chunk, and give the part that it touched. A `StreamError` changes nothing."""
        kind = kind_of(chunk)
        match kind:
            case "text-delta" | "reasoning-delta" | "text-end" | "reasoning-end":
                return self._continue_text(kind, chunk)
            case "tool-input-delta":
                return self._continue_input(chunk)
            case "text-start" | "reasoning-start":
                return self._start_text(kind.removesuffix("-start"), chunk)
            case "tool-input-start" | "tool-input-available" | "tool-input-error":
                return self._take_input(kind, chunk)
            case "tool-output-available" | "tool-output-error" | "tool-output-denied":
                return self._take_output(kind, chunk)
            case "tool-approval-request" | "tool-approval-response":
                return self._take_approval(kind, chunk)
            case "data":
                return self._take_data(chunk)
            case "start" | "finish" | "message-metadata":
                self._take_metadata(kind, chunk)
            case "start-step":
                self._parts.append({"type": "step-start"})
            case "finish-step":
                self._finish_step(chunk)
            case "reset-step":
                self._parts.reset_step()
                self._open.clear()
            case str() if kind not in ("abort", "error"):
                required, optional = SHAPES[kind]
                return self._parts.append(_pick(chunk, "type", *required, *optional))
        return None

    def _begin(self, message: Message) -> None:
        self._message = message
        self._parts = PartIndex(message.setdefault("parts", []))
        self._open: dict[tuple[str, str], _Text] = {}
        self._unread: dict[int, _Text] = {}
        for part in self._parts.current_step():
            if is_tool_part(part) and part.get("state") == "input-streaming":
                start = _pick(part, "toolCallId", "title", "toolMetadata", "inputEncoding")
                start |= {
                    "toolName": get_tool_name(part),
                    "dynamic": part["type"] == "dynamic-tool",
                }
                self._open["input", part["toolCallId"]] = _Text(
                    [part.get("rawInput", "")], part, start
                )

    def _read(self, part: Part) -> Part:
        if (text := self._unread.pop(id(part), None)) is None:
            return part
        if part["type"] in ("text", "reasoning"):
            part["text"] = text.joined()
            return part
        part["rawInput"] = raw = text.joined()
        value = raw if part.get("inputEncoding") == "text" else parse_partial(raw)
        if value is not NO_VALUE:
            part["input"] = value
        return part

    def _opened(self, what: str, name: str) -> _Text:
        if (what, name) not in self._open:
            raise StreamError(f"the {what} `{name}` goes on, but it was not started or has ended")
        return self._open[what, name]

    def _start_text(self, what: str, chunk: Chunk) -> Part:
        keys = ("id", "providerMetadata") if what == "reasoning" else ("providerMetadata",)
        part = {"type": what, "text": "", "state": "streaming", **_pick(chunk, *keys)}
        self._open[what, chunk["id"]] = _Text([], part, chunk)
        return self._parts.append(part)

    def _continue_text(self, kind: str, chunk: Chunk) -> Part:
        what, _, event = kind.partition("-")
        text = self._opened(what, chunk["id"])
        text.part.update(_pick(chunk, *SHAPES[kind][1]))
        if event == "delta":
            text.pieces.append(chunk["delta"])
            self._unread[id(text.part)] = text
        else:
            text.part["state"] = "done"
            del self._open[what, chunk["id"]]
        return text.part

    def _continue_input(self, chunk: Chunk) -> Part:
        text = self._opened("input", chunk["toolCallId"])
        text.pieces.append(chunk["inputTextDelta"])
        part = self._call(text.start, text.start.get("dynamic") is True)
        if part is not text.part:
            self._read(text.part)
        if self._unread.get(id(part)) is not text:
            again = _pick(text.start, "toolName", "title", "toolMetadata")
            text.part = self._write(
                part, "input-streaming", again, _pick(text.start, "inputEncoding")
            )
            self._unread[id(part)] = text
        return part

    def _take_input(self, kind: str, chunk: Chunk) -> Part:
        is_dynamic = chunk.get("dynamic") is True
        if kind == "tool-input-error":
            part = self._parts.in_step(chunk["toolCallId"]) or self._call(chunk, is_dynamic)
            untitled = {key: value for key, value in chunk.items() if key != "title"}
            return self._write(part, "output-error", untitled, _pick(chunk, "input", "errorText"))
        part = self._call(chunk, is_dynamic)
        if kind == "tool-input-available":
            return self._write(part, "input-available", chunk, _pick(chunk, "input"))
        self._open["input", chunk["toolCallId"]] = _Text([], part, chunk)
        return self._write(part, "input-streaming", chunk, _pick(chunk, "inputEncoding"))

    def _take_output(self, kind: str, chunk: Chunk) -> Part:
        part = self._earlier_call(chunk)
        if kind == "tool-output-denied":
            part["state"] = "output-denied"
            return part
        if kind == "tool-output-available":
            fields = _pick(part, "input") | _pick(chunk, "output", "preliminary")
        else:
            own = ("input",) if part["type"] == "dynamic-tool" else ("input", "rawInput")
            fields = _pick(part, *own) | _pick(chunk, "errorText")
        news = _pick(chunk, "toolMetadata", "providerExecuted", "providerMetadata")
        return self._write(part, kind.removeprefix("tool-"), news, fields)

    def _take_approval(self, kind: str, chunk: Chunk) -> Part:
        if kind == "tool-approval-request":
            part = self._earlier_call(chunk)
            approval = {name: chunk[key] for key, name in _APPROVAL_KEYS.items() if key in chunk}
            approval |= {"isAutomatic": True} if chunk.get("isAutomatic") else {}
            part.update(state="approval-requested", approval=approval)
            self._parts.note_approval(part)
            return part
        if (asked := self._parts.with_approval(chunk["approvalId"])) is None:
            cause = f"the approval `{chunk['approvalId']}` is answered, but nobody asked"
            raise StreamError(cause, fix=_CONTINUES)
        asked["approval"] = asked["approval"] | _pick(chunk, "approved", "reason")
        asked.update(_pick(chunk, "providerExecuted"), state="approval-responded")
        if "providerMetadata" in chunk:
            asked["callProviderMetadata"] = chunk["providerMetadata"]
        return asked

    def _call(self, chunk: Chunk, is_dynamic: bool) -> Part:
        """The call of this id and kind in the current step, which is added if it is not there."""
        kind = "dynamic-tool" if is_dynamic else f"tool-{chunk['toolName']}"
        found = self._parts.in_step(chunk["toolCallId"], is_dynamic)
        return found or self._parts.append({"type": kind, "toolCallId": chunk["toolCallId"]})

    def _earlier_call(self, chunk: Chunk) -> Part:
        call = chunk["toolCallId"]
        if (part := self._parts.in_step(call) or self._parts.latest(call)) is None:
            cause = f"a `{chunk['type']}` chunk is for the call `{call}`, which never began"
            raise StreamError(cause, fix=_CONTINUES)
        return self._read(part)

    def _write(self, part: Part, state: str, chunk: Chunk, fields: Part) -> Part:
        self._unread.pop(id(part), None)
        for key in _REWRITTEN:
            part.pop(key, None)
        part.update(_pick(chunk, *_KEPT), state=state, **fields)
        if "toolName" in chunk and part["type"] == "dynamic-tool":
            part["toolName"] = chunk["toolName"]
        if "providerMetadata" in chunk:
            side = "result" if state.startswith("output-") else "call"
            part[f"{side}ProviderMetadata"] = chunk["providerMetadata"]
        return part

    def _take_data(self, chunk: Chunk) -> Part | None:
        if chunk.get("transient"):
            return None
        if (part := self._parts.data(chunk["type"], chunk.get("id"))) is None:
            return self._parts.append(dict(chunk))
        part.pop("data", None)
        part.update(_pick(chunk, "data"))
        return part

    def _take_metadata(self, kind: str, chunk: Chunk) -> None:
        current = self._message.get("id")
        if kind == "start" and chunk.get("messageId", current) != current:
            self._begin(_new_message(chunk["messageId"]))
        if (metadata := chunk.get("messageMetadata")) is not None:
            try:
                self._message["metadata"] = _merged(self._message.get("metadata"), metadata)
            except RecursionError:
                raise StreamError(f"the message's metadata is {TOO_DEEP}") from None

    def _finish_step(self, chunk: Chunk) -> None:
        for result in chunk.get("runningToolResults", ()):
            call = result.get("toolCallId") if isinstance(result, dict) else None
            if start := self._parts.step_start(str(call)):
                start.setdefault("runningToolResults", []).append(result)
        if chunk.get("lateToolCallIds") and (start := self._parts.step_start()):
            start.setdefault("lateToolCallIds", []).extend(chunk["lateToolCallIds"])


def _new_message(id: str) -> Message:
    return {"id": id, "role": "assistant", "parts": []}


def _copied(message: Mapping[str, Any]) -> Message:
    """Only as far down as chunks change it, since a payload may be too deep for `deepcopy`."""
    parts = [
        {key: copy(value) for key, value in part.items()} if isinstance(part, dict) else part
        for part in message.get("parts", ())
    ]
    return {**message, "parts": parts}


def _pick(source: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: source[key] for key in keys if key in source}


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    keys = (key for key in new if key not in ("__proto__", "constructor", "prototype"))
    return old | {key: _merged(old.get(key), new[key]) for key in keys}
