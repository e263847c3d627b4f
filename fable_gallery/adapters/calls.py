"""A tool call's next state: waiting, denied, failed or done."""

import logging
import secrets
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from fable_gallery.component import Component
from fable_gallery.parts import GENERIC_ERROR, WirePart, get_tool_name, is_approved, is_denied
from fable_gallery.registry import Registry

log = logging.getLogger("fable_gallery")
type OnError = Callable[[Exception], str]


async def run_call(
    registry: Registry, part: WirePart, *, context: Any = None, on_error: OnError | None = None
) -> dict[str, Any]:
    """Validate a call's input, execute it, validate its output, and return the next part.

    A tool that needs approval comes back as `approval-requested`, and runs when it is given again
    as approved. A card that waits for an answer stays `input-available`. Any other state comes back
    as it is, so nothing runs twice. Pass the part that your server stored, never a client's copy.
    """
    call = {"state": "input-available", **part}
    if is_denied(call):
        return call | {"state": "output-denied"}
    is_due = call["state"] in ("input-available", "approval-responded")
    if not is_due or call.get("providerExecuted"):
        return call
    name = get_tool_name(call) or ""
    try:
        component = registry[name]
        call |= {"input": _valid_input(component, call.get("input"))}
        may_run = call["state"] == "approval-responded" and is_approved(call)
        if component.tool.needs_approval and not may_run:
            request = {"id": secrets.token_urlsafe(12)}
            return call | {"state": "approval-requested", "approval": request}
        if component.kind == "answer" and not component.tool.execute:
            return call
        output = await component.run(call["input"], context)
    except Exception as error:
        return call | {"state": "output-error", "errorText": error_text(name, error, on_error)}
    return call | {"state": "output-available", "output": output}


def _valid_input(component: Component, payload: Any) -> Any:
    try:
        component.input.validate(payload)
    except ValidationError:
        if payload not in (None, ""):
            raise
        return _valid_input(component, {})  # A call with no arguments may come with no input.
    return payload


def error_text(name: str, error: Exception, on_error: OnError | None) -> str:
    """Log the real exception, and give what may be shown in its place."""
    log.error("The call of %r failed", name, exc_info=error)
    try:
        return str(on_error(error) or GENERIC_ERROR) if on_error else GENERIC_ERROR
    except Exception:
        log.exception("`on_error` failed too")
        return GENERIC_ERROR
