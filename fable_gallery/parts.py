"""Tool parts as the AI SDK sends them, and helpers that read the wire dict."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeGuard

WirePart: TypeAlias = Mapping[str, Any]

GENERIC_ERROR = "An error occurred."
CONTRACT_ERROR = "The tool result did not match the expected data contract."
STATE_LABELS = {
    "input-streaming": "preparing",
    "input-available": "running",
    "approval-requested": "needs approval",
    "approval-responded": "approved",
    "output-available": "done",
    "output-error": "failed",
    "output-denied": "denied",
}
_MAPPINGS = (dict, Mapping)  # The first is much the quicker to test.


def text_at(value: object, *keys: str) -> str | None:
    """The string at a path into untrusted JSON, or None if anything else is there."""
    for key in keys:
        if value is None or not isinstance(value, _MAPPINGS):
            return None
        value = value.get(key)
    return value if isinstance(value, str) else None


def is_static_tool_part(part: object) -> TypeGuard[WirePart]:
    return (text_at(part, "type") or "").startswith("tool-")


def is_dynamic_tool_part(part: object) -> TypeGuard[WirePart]:
    return text_at(part, "type") == "dynamic-tool"


def is_tool_part(part: object) -> TypeGuard[WirePart]:
    kind = text_at(part, "type") or ""
    return kind.startswith("tool-") or kind == "dynamic-tool"


def is_failed_tool_part(part: object) -> TypeGuard[WirePart]:
    return is_tool_part(part) and part.get("state") == "output-error"


def get_tool_name(part: object) -> str | None:
    """The name of a static or dynamic tool part, or None for anything else."""
    kind = text_at(part, "type") or ""
    if kind.startswith("tool-"):
        return kind.removeprefix("tool-")
    return text_at(part, "toolName") if kind == "dynamic-tool" else None


def is_denied(part: WirePart) -> bool:
    state, approval = part.get("state"), part.get("approval")
    if state == "approval-responded":
        return isinstance(approval, Mapping) and approval.get("approved") is False
    return bool(state == "output-denied")


def is_preliminary(part: WirePart) -> bool:
    return part.get("state") == "output-available" and part.get("preliminary") is True


def state_label(part: object) -> str:
    """A word or two for the part's state. Never raises; an unknown state is "working"."""
    if not isinstance(part, Mapping):
        return "working"
    if is_denied(part):
        return "denied"
    if is_preliminary(part):
        return "running"
    return STATE_LABELS.get(text_at(part, "state") or "", "working")
