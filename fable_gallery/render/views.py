"""Which view a tool part is drawn in."""

from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from fable_gallery.component import Component
from fable_gallery.limits import to_json
from fable_gallery.parts import (
    CONTRACT_ERROR,
    GENERIC_ERROR,
    STATE_LABELS,
    WirePart,
    is_denied,
    is_preliminary,
    is_tool_part,
    text_at,
)

View = Literal[
    "ready", "loading", "empty", "error", "disabled", "approval", "denied", "stopped", "unknown"
]
_PAYLOADS = ("input", "rawInput", "output", "errorText", "approval")


class ViewChoice(NamedTuple):
    view: View
    value: Any = None
    """The validated payload, in the ready and disabled views."""
    error_text: str = GENERIC_ERROR


def fable_state(part: object) -> str | None:
    return text_at(part, "toolMetadata", "fableState")


def without_payloads(part: WirePart) -> WirePart:
    return {key: value for key, value in part.items() if key not in _PAYLOADS}


def choose_view(
    part: object, component: Component | None, *, disabled: bool, finished: bool
) -> ViewChoice:
    if not is_tool_part(part):
        return ViewChoice("unknown")
    # This refuses what is past a limit, before any view can draw it.
    encoded = {key: to_json(part.get(key)) for key in _PAYLOADS if key in part}
    choice = _by_state(part) or _by_value(part, encoded, component, disabled)
    if finished and choice.view != "error" and (choice.view == "loading" or is_preliminary(part)):
        return ViewChoice("stopped")
    return choice


def _by_state(part: WirePart) -> ViewChoice | None:
    state, flag = text_at(part, "state"), fable_state(part)
    if state == "output-error" or flag == "error":
        return ViewChoice("error", error_text=text_at(part, "errorText") or GENERIC_ERROR)
    if is_denied(part):
        return ViewChoice("denied")
    if state == "approval-requested":
        return ViewChoice("approval")
    if state == "input-streaming" or flag == "loading" or state not in STATE_LABELS:
        return ViewChoice("loading")
    return None


def _by_value(
    part: WirePart, encoded: dict[str, bytes], component: Component | None, disabled: bool
) -> ViewChoice:
    if component is None:
        return ViewChoice("unknown")
    if fable_state(part) == "empty":
        return ViewChoice("empty")
    waits = component.kind == "result" or component.tool.execute or component.tool.needs_approval
    if waits and part["state"] != "output-available":
        return ViewChoice("loading")
    key, schema = component.drawn_from(part)
    try:
        value = schema.validate_json(encoded.get(key, b"null"))
    except ValidationError:
        return ViewChoice("loading" if is_preliminary(part) else "error", error_text=CONTRACT_ERROR)
    if component.renderer.is_empty and component.renderer.is_empty(value):
        return ViewChoice("empty")
    return ViewChoice("disabled" if disabled else "ready", value)
