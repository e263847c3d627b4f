"""A class for each state of a tool part, with only what that state guarantees."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from fable_gallery.parts import (
    GENERIC_ERROR,
    WirePart,
    get_tool_name,
    is_denied,
    is_preliminary,
    text_at,
)

In = TypeVar("In")
Out = TypeVar("Out")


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
    """Not validated: partial JSON, or None."""


@dataclass(frozen=True, kw_only=True)
class InputAvailablePart(_Part, Generic[In]):
    state: Literal["input-available"] = "input-available"
    input: In


@dataclass(frozen=True, kw_only=True)
class ApprovalRequestedPart(_Part, Generic[In]):
    state: Literal["approval-requested"] = "approval-requested"
    input: In
    approval: ApprovalRequest


@dataclass(frozen=True, kw_only=True)
class ApprovalRespondedPart(_Part, Generic[In]):
    state: Literal["approval-responded"] = "approval-responded"
    input: In
    approval: ApprovalResponse


@dataclass(frozen=True, kw_only=True)
class OutputAvailablePart(_Part, Generic[In, Out]):
    state: Literal["output-available"] = "output-available"
    input: In
    output: Out
    preliminary: bool


@dataclass(frozen=True, kw_only=True)
class OutputErrorPart(_Part):
    state: Literal["output-error"] = "output-error"
    input: object
    """Not validated: a bad input may be the very reason for the failure."""
    error_text: str


@dataclass(frozen=True, kw_only=True)
class OutputDeniedPart(_Part, Generic[In]):
    state: Literal["output-denied"] = "output-denied"
    input: In
    approval: ApprovalResponse


@dataclass(frozen=True, kw_only=True)
class UnknownStatePart(_Part):
    """A state that a later SDK added. It guarantees nothing."""

    state: Literal["unknown"] = "unknown"


ToolPart: TypeAlias = (
    InputStreamingPart
    | InputAvailablePart[In]
    | ApprovalRequestedPart[In]
    | ApprovalRespondedPart[In]
    | OutputAvailablePart[In, Out]
    | OutputErrorPart
    | OutputDeniedPart[In]
    | UnknownStatePart
)


def parse_part(
    part: WirePart, read_input: Callable[[], In], read_output: Callable[[], Out]
) -> ToolPart[In, Out]:
    """Build the class for the part's state, reading only what that state guarantees."""
    common: dict[str, Any] = {
        "tool_name": get_tool_name(part),
        "tool_call_id": text_at(part, "toolCallId") or "",
        "wire": part,
    }
    match part.get("state"):
        case "input-streaming":
            return InputStreamingPart(**common, input=part.get("input"))
        case "input-available":
            return InputAvailablePart(**common, input=read_input())
        case "approval-requested":
            return ApprovalRequestedPart(**common, input=read_input(), approval=_request(part))
        case "approval-responded":
            return ApprovalRespondedPart(**common, input=read_input(), approval=_response(part))
        case "output-available":
            return OutputAvailablePart(
                **common, input=read_input(), output=read_output(), preliminary=is_preliminary(part)
            )
        case "output-error":
            # Versions 5 and 6 of the SDK keep a rejected input in `rawInput`.
            rejected = part.get("input", part.get("rawInput"))
            text = text_at(part, "errorText") or GENERIC_ERROR
            return OutputErrorPart(**common, input=rejected, error_text=text)
        case "output-denied":
            return OutputDeniedPart(**common, input=read_input(), approval=_response(part))
        case _:
            return UnknownStatePart(**common)


def _request(part: WirePart) -> ApprovalRequest:
    return ApprovalRequest(
        id=text_at(part, "approval", "id") or "",
        request_reason=text_at(part, "approval", "requestReason"),
    )


def _response(part: WirePart) -> ApprovalResponse:
    approval = part.get("approval")
    granted = isinstance(approval, Mapping) and approval.get("approved") is True
    return ApprovalResponse(
        **vars(_request(part)),
        approved=granted and not is_denied(part),
        reason=text_at(approval, "reason"),
    )
