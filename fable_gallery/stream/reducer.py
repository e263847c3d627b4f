"""The reducer, which builds a message from chunks as the AI SDK's `readUIMessageStream` does."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from fable_gallery.limits import TOO_DEEP
from fable_gallery.parts import get_tool_name, is_dynamic_tool_part, is_tool_part, pick, text_at
from fable_gallery.stream.chunks import SHAPES, Chunk, StreamError, kind_of
from fable_gallery.stream.partial import NO_VALUE, parse_partial

type Message = dict[str, Any]
type Part = dict[str, Any]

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
    """A message that is built from chunks. Deltas are joined and parsed when `message` is read.

    Args:
        message: A stored message of the assistant's that the chunks continue. It is not changed.
    """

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
                return self._parts.append(pick(chunk, "type", *required, *optional))
        return None

    def _begin(self, message: Message) -> None:
        self._message = message
        self._parts = _PartIndex(message.setdefault("parts", []))
        self._open: dict[tuple[str, str], _Text] = {}
        self._unread: dict[int, _Text] = {}
        for part in self._parts.current_step():
            if is_tool_part(part) and part.get("state") == "input-streaming":
                start = pick(part, "toolCallId", "title", "toolMetadata", "inputEncoding")
                start.update(toolName=get_tool_name(part), dynamic=is_dynamic_tool_part(part))
                text = _Text([part.get("rawInput", "")], part, start)
                self._open["input", part["toolCallId"]] = text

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
        part = {"type": what, "text": "", "state": "streaming", **pick(chunk, *keys)}
        self._open[what, chunk["id"]] = _Text([], part, chunk)
        return self._parts.append(part)

    def _continue_text(self, kind: str, chunk: Chunk) -> Part:
        what, _, event = kind.partition("-")
        text = self._opened(what, chunk["id"])
        text.part.update(pick(chunk, *SHAPES[kind][1]))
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
            again = pick(text.start, "toolName", "title", "toolMetadata")
            encoding = pick(text.start, "inputEncoding")
            text.part = self._write(part, "input-streaming", again, encoding)
            self._unread[id(part)] = text
        return part

    def _take_input(self, kind: str, chunk: Chunk) -> Part:
        is_dynamic = chunk.get("dynamic") is True
        if kind == "tool-input-error":
            part = self._parts.in_step(chunk["toolCallId"]) or self._call(chunk, is_dynamic)
            untitled = {key: value for key, value in chunk.items() if key != "title"}
            return self._write(part, "output-error", untitled, pick(chunk, "input", "errorText"))
        part = self._call(chunk, is_dynamic)
        if kind == "tool-input-available":
            return self._write(part, "input-available", chunk, pick(chunk, "input"))
        self._open["input", chunk["toolCallId"]] = _Text([], part, chunk)
        return self._write(part, "input-streaming", chunk, pick(chunk, "inputEncoding"))

    def _take_output(self, kind: str, chunk: Chunk) -> Part:
        part = self._earlier_call(chunk)
        if kind == "tool-output-denied":
            part["state"] = "output-denied"
            return part
        if kind == "tool-output-available":
            fields = pick(part, "input") | pick(chunk, "output", "preliminary")
        else:
            own = ("input",) if part["type"] == "dynamic-tool" else ("input", "rawInput")
            fields = pick(part, *own) | pick(chunk, "errorText")
        news = pick(chunk, "toolMetadata", "providerExecuted", "providerMetadata")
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
        asked["approval"] = asked["approval"] | pick(chunk, "approved", "reason")
        asked.update(pick(chunk, "providerExecuted"), state="approval-responded")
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
        part.update(pick(chunk, *_KEPT), state=state, **fields)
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
        part.update(pick(chunk, "data"))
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


class _PartIndex:
    """An index of a message's parts, which keeps the work on a long stream linear."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self._step_from = 0
        self._step_start: Part | None = None
        self._in_step: dict[str, list[Part]] = {}
        # Each call is kept with the `step-start` part before it.
        self._calls: dict[str, list[tuple[Part, Part | None]]] = {}
        self._data: dict[tuple[str, str | None], Part] = {}
        self._approvals: dict[str | None, list[Part]] = {}
        self._positions: dict[int, int] = {}
        earlier, parts[:] = list(parts), []
        for part in earlier:
            self.append(part)

    def append(self, part: Part) -> Part:
        self._positions[id(part)] = len(self._parts)
        self._parts.append(part)
        kind, call = text_at(part, "type") or "", text_at(part, "toolCallId")
        if kind == "step-start":
            self._step_from, self._step_start, self._in_step = len(self._parts), part, {}
        elif is_tool_part(part) and call is not None:
            self._in_step.setdefault(call, []).append(part)
            self._calls.setdefault(call, []).append((part, self._step_start))
            self.note_approval(part)
        elif kind.startswith("data-") and text_at(part, "id") is not None:
            self._data.setdefault((kind, part["id"]), part)
        return part

    def note_approval(self, part: Part) -> None:
        if (approval := text_at(part, "approval", "id")) is not None:
            self._approvals.setdefault(approval, []).append(part)

    def reset_step(self) -> None:
        for call, parts in self._in_step.items():
            del self._calls[call][-len(parts) :]
        for part in self.current_step():
            del self._positions[id(part)]
            key = (text_at(part, "type") or "", text_at(part, "id"))
            if self._data.get(key) is part:
                del self._data[key]
        del self._parts[self._step_from :]
        self._in_step = {}

    def current_step(self) -> list[Part]:
        return self._parts[self._step_from :]

    def in_step(self, call: str, is_dynamic: bool | None = None) -> Part | None:
        for part in self._in_step.get(call, ()):
            if is_dynamic is None or is_dynamic == (part["type"] == "dynamic-tool"):
                return part
        return None

    def latest(self, call: str) -> Part | None:
        return self._calls[call][-1][0] if self._calls.get(call) else None

    def step_start(self, call: str | None = None) -> Part | None:
        """The `step-start` part before a call, or the message's last one if no call is given."""
        if call is None:
            return self._step_start
        return self._calls[call][-1][1] if self._calls.get(call) else None

    def data(self, kind: str, name: str | None) -> Part | None:
        return self._data.get((kind, name))

    def with_approval(self, approval: str) -> Part | None:
        asked = self._approvals.get(approval, ())
        current = (p for p in asked if id(p) in self._positions and p["approval"]["id"] == approval)
        return min(current, key=lambda part: self._positions[id(part)], default=None)


def _new_message(id: str) -> Message:
    return {"id": id, "role": "assistant", "parts": []}


def _copied(message: Mapping[str, Any]) -> Message:
    """Copy the levels of a message that chunks change. A payload may be too deep to copy."""
    parts = [
        {key: copy(value) for key, value in part.items()} if isinstance(part, dict) else part
        for part in message.get("parts", ())
    ]
    return {**message, "parts": parts}


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    keys = (key for key in new if key not in ("__proto__", "constructor", "prototype"))
    return old | {key: _merged(old.get(key), new[key]) for key in keys}
