"""The kinds of chunk, and the keys that each must and may have."""

from collections.abc import Mapping
from typing import Any

type Chunk = Mapping[str, Any]
type _Keys = dict[str, type]


class StreamError(ValueError):
    """A break in a stream. The chunks before the break still stand.

    Args:
        cause, line, fix: What is wrong, the line that it is on, and how to mend a recording.
    """

    def __init__(self, cause: str, line: int | None = None, fix: str | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause, self.line, self.fix = cause, line, fix


def _texts(*names: str) -> _Keys:
    return dict.fromkeys(names, str)


_PROVIDER: _Keys = {"providerMetadata": dict}
_TOOL: _Keys = {**_PROVIDER, "dynamic": bool, "providerExecuted": bool, "toolMetadata": dict}
_TITLED: _Keys = {**_TOOL, "title": str}
_CALL = _texts("toolCallId")
_NAMED = _texts("toolCallId", "toolName")

# Keys that take any value, such as `input`, are not listed: JavaScript lets them be absent too.
SHAPES: dict[str, tuple[_Keys, _Keys]] = {
    "start": ({}, _texts("messageId")),
    "finish": ({}, _texts("finishReason")),
    "message-metadata": ({}, {}),
    "abort": ({}, _texts("reason")),
    "error": (_texts("errorText"), {}),
    "start-step": ({}, {}),
    "finish-step": ({}, {"runningToolResults": list, "lateToolCallIds": list}),
    "reset-step": ({}, {}),
    "text-start": (_texts("id"), _PROVIDER),
    "text-delta": (_texts("id", "delta"), _PROVIDER),
    "text-end": (_texts("id"), {**_PROVIDER, "citations": list}),
    "reasoning-start": (_texts("id"), _PROVIDER),
    "reasoning-delta": (_texts("id", "delta"), _PROVIDER),
    "reasoning-end": (_texts("id"), _PROVIDER),
    "source-url": (_texts("sourceId", "url"), {**_PROVIDER, "title": str}),
    "source-document": (_texts("sourceId", "mediaType", "title"), {**_PROVIDER, "filename": str}),
    "file": (_texts("url", "mediaType"), {**_PROVIDER, "filename": str}),
    "reasoning-file": (_texts("url", "mediaType"), _PROVIDER),
    "custom": (_texts("kind"), _PROVIDER),
    "steering-message": ({"id": str, "parts": list}, {}),
    "data": ({}, {"id": str, "transient": bool}),
    "tool-input-start": (_NAMED, {**_TITLED, "inputEncoding": str}),
    "tool-input-delta": (_texts("toolCallId", "inputTextDelta"), {}),
    "tool-input-available": (_NAMED, _TITLED),
    "tool-input-error": ({**_NAMED, "errorText": str}, _TITLED),
    "tool-output-available": (_CALL, {**_TOOL, "preliminary": bool}),
    "tool-output-error": ({**_CALL, "errorText": str}, _TOOL),
    "tool-output-denied": (_CALL, {}),
    "tool-approval-request": (
        _texts("toolCallId", "approvalId"),
        {**_texts("reason", "signature"), "isAutomatic": bool},
    ),
    "tool-approval-response": (
        {"approvalId": str, "approved": bool},
        {**_PROVIDER, "reason": str, "providerExecuted": bool},
    ),
}
_WORDS = {str: "text", bool: "true or false", dict: "an object", list: "a list"}


def kind_of(chunk: object) -> str | None:
    """The chunk's key in `SHAPES`, or None for a type that a later SDK added."""
    if not isinstance(chunk, dict) or not isinstance(name := chunk.get("type"), str):
        raise StreamError("a chunk must be an object with a `type`")
    kind = "data" if name.startswith("data-") else name
    if kind not in SHAPES or name == "data":
        return None
    required, optional = SHAPES[kind]
    for key, expected in required.items():
        if not isinstance(chunk.get(key), expected):
            raise StreamError(f"a `{name}` chunk needs `{key}`, as {_WORDS[expected]}")
    for key, expected in optional.items():
        if key in chunk and not isinstance(chunk[key], expected):
            raise StreamError(f"`{key}` in a `{name}` chunk must be {_WORDS[expected]} or absent")
    return kind
