"""Tool parts: questions about the AI SDK's wire dict, and a class for each state of a part."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeGuard

type WirePart = Mapping[str, Any]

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


def text_at(value: object, *keys: str) -> str | None:
    """The string at a path into untrusted JSON, or None if anything else is there."""
    for key in keys:
        if value is None or not isinstance(value, (dict, Mapping)):  # `dict` is quicker to test.
            return None
        value = value.get(key)
    return value if isinstance(value, str) else None


def pick(source: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: source[key] for key in keys if key in source}


def is_static_tool_part(part: object) -> TypeGuard[WirePart]:
    return (text_at(part, "type") or "").startswith("tool-")


def is_dynamic_tool_part(part: object) -> TypeGuard[WirePart]:
    return text_at(part, "type") == "dynamic-tool"


def is_tool_part(part: object) -> TypeGuard[WirePart]:
    return is_static_tool_part(part) or is_dynamic_tool_part(part)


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


def is_approved(part: WirePart) -> bool:
    approval = part.get("approval")
    is_granted = isinstance(approval, Mapping) and approval.get("approved") is True
    return is_granted and not is_denied(part)


def is_preliminary(part: WirePart) -> bool:
    return part.get("state") == "output-available" and part.get("preliminary") is True


def state_label(part: object) -> str:
    """A word or two for the part's state. A state that is not known is "working"."""
    if not isinstance(part, Mapping):
        return "working"
    if is_denied(part):
        return "denied"
    if is_preliminary(part):
        return "running"
    return STATE_LABELS.get(text_at(part, "state") or "", "working")


@dataclass(frozen=True, kw_only=True)
class ApprovalRequest:
    id: str
    request_reason: str | None


@dataclass(frozen=True, kw_only=True)
class ApprovalResponse(ApprovalRequest):
    approved: bool
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class _Part:
    tool_name: str
    tool_call_id: str
    wire: WirePart
    """The part as it arrived, with every key that has no attribute here."""


@dataclass(frozen=True, kw_only=True)
class InputStreamingPart(_Part):
    state: Literal["input-streaming"] = "input-streaming"
    input: object
    """The input is not validated: it is partial JSON, or None."""


@dataclass(frozen=True, kw_only=True)
class InputAvailablePart[In](_Part):
    state: Literal["input-available"] = "input-available"
    input: In


@dataclass(frozen=True, kw_only=True)
class ApprovalRequestedPart[In](_Part):
    state: Literal["approval-requested"] = "approval-requested"
    input: In
    approval: ApprovalRequest


@dataclass(frozen=True, kw_only=True)
class ApprovalRespondedPart[In](_Part):
    state: Literal["approval-responded"] = "approval-responded"
    input: In
    approval: ApprovalResponse


@dataclass(frozen=True, kw_only=True)
class OutputAvailablePart[In, Out](_Part):
    state: Literal["output-available"] = "output-available"
    input: In
    output: Out
    preliminary: bool


@dataclass(frozen=True, kw_only=True)
class OutputErrorPart(_Part):
    state: Literal["output-error"] = "output-error"
    input: object
    """The input is not validated, since a bad input may be the reason for the failure."""
    error_text: str


@dataclass(frozen=True, kw_only=True)
class OutputDeniedPart[In](_Part):
    state: Literal["output-denied"] = "output-denied"
    input: In
    approval: ApprovalResponse


@dataclass(frozen=True, kw_only=True)
class UnknownStatePart(_Part):
    """A part in a state that a later SDK added, which guarantees nothing."""

    state: Literal["unknown"] = "unknown"


type ToolPart[In, Out] = (
    InputStreamingPart
    | InputAvailablePart[In]
    | ApprovalRequestedPart[In]
    | ApprovalRespondedPart[In]
    | OutputAvailablePart[In, Out]
    | OutputErrorPart
    | OutputDeniedPart[In]
    | UnknownStatePart
)


def parse_part[In, Out](
    part: WirePart, read_input: Callable[[Any], In], read_output: Callable[[WirePart], Out]
) -> ToolPart[In, Out]:
    """Build the class for the part's state, reading only what that state guarantees."""
    common: dict[str, Any] = {
        "tool_name": get_tool_name(part),
        "tool_call_id": text_at(part, "toolCallId") or "",
        "wire": part,
    }
    raw = part.get("input")
    match part.get("state"):
        case "input-streaming":
            return InputStreamingPart(**common, input=raw)
        case "input-available":
            return InputAvailablePart(**common, input=read_input(raw))
        case "approval-requested":
            return ApprovalRequestedPart(**common, input=read_input(raw), approval=_request(part))
        case "approval-responded":
            return ApprovalRespondedPart(**common, input=read_input(raw), approval=_response(part))
        case "output-available":
            common["preliminary"] = is_preliminary(part)
            return OutputAvailablePart(**common, input=read_input(raw), output=read_output(part))
        case "output-error":
            # Versions 5 and 6 of the SDK keep a rejected input in `rawInput`.
            rejected = part.get("input", part.get("rawInput"))
            text = text_at(part, "errorText") or GENERIC_ERROR
            return OutputErrorPart(**common, input=rejected, error_text=text)
        case "output-denied":
            return OutputDeniedPart(**common, input=read_input(raw), approval=_response(part))
        case _:
            return UnknownStatePart(**common)


def _request(part: WirePart) -> ApprovalRequest:
    return ApprovalRequest(
        id=text_at(part, "approval", "id") or "",
        request_reason=text_at(part, "approval", "requestReason"),
    )


def _response(part: WirePart) -> ApprovalResponse:
    reason = text_at(part, "approval", "reason")
    return ApprovalResponse(**vars(_request(part)), approved=is_approved(part), reason=reason)
