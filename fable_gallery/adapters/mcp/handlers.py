"""What the server does when a person uses a card, and what the model is then told."""

import asyncio
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel

from fable_gallery.adapters.calls import OnError, run_call
from fable_gallery.adapters.mcp.ledger import OpenCall
from fable_gallery.limits import encoded
from fable_gallery.registry import Registry
lazy from fable_gallery.resources.formats import setting

_CONFIRMS = {"onConfirm": True, "onCancel": False}


class RefusalError(Exception):
    """A card asked for what its call does not offer. The message is fit to show on the card."""

    def __init__(self, message: str = "That cannot be done now.") -> None:
        super().__init__(message)


class Fired(BaseModel):
    """A handler's name and the `detail` of its event. Any client can send this."""

    name: str
    payload: Any = None
    value: Any = None
    values: dict[str, Any] | None = None


class Report(NamedTuple):
    """What the card passes on. A tool's data never goes in the person's own message."""

    message: str | None = None
    data: str | None = None


def as_text(value: Any) -> str:
    return encoded(value).decode()


async def decide(
    registry: Registry, call: OpenCall, is_approved: bool, context: Any, on_error: OnError | None
) -> Report:
    """Take the first decision on a call. A later one gets the outcome of the first."""

    async def run() -> None:
        call.part = await run_call(registry, call.part, context=context, on_error=on_error)

    if call.decision is None:  # Nothing is awaited between this test and the task's creation.
        if call.part["state"] != "approval-requested":
            raise RefusalError
        approval = call.part["approval"] | {"approved": is_approved}
        call.part = call.part | {"state": "approval-responded", "approval": approval}
        call.decision = asyncio.create_task(run())
    await asyncio.shield(call.decision)  # A client that hangs up must not stop a run halfway.
    name, part = call.component.name, call.part
    outcome = {key: part[key] for key in ("state", "input", "output", "errorText") if key in part}
    verb = "approved" if part["approval"]["approved"] else "denied"
    data = f"The call of {name} is decided, so do not repeat it: {as_text(outcome)}"
    return Report(f"I {verb} the call of {name}.", data)


async def handle(call: OpenCall, fired: Fired, context: Any) -> Report:
    """Answer one of the component's own handlers."""
    component, part = call.component, call.part
    is_asking = component.kind == "answer" and part["state"] == "input-available"
    is_shown = component.kind != "answer" and part["state"] == "output-available"
    if fired.name not in component.renderer.handlers or not (is_asking or is_shown):
        raise RefusalError
    if is_asking:
        return _answer(call, fired)
    if fired.name in ("onQuery", "onRowAction") and _listing(part):
        return await _browse(call, fired, context)
    detail = as_text(fired.model_dump(exclude={"name"}, exclude_none=True))
    told = f"used {fired.name} on the card of {component.name}: {detail}"
    # A field fires at each change, which is no reason for the model to take a turn.
    return Report(f"I {told}") if fired.value is None else Report(data=f"The person {told}")


def _answer(call: OpenCall, fired: Fired) -> Report:
    for output in _readings(fired):
        answered = call.part | {"state": "output-available", "output": output}
        try:
            answer = call.component.read_answer(answered)
        except ValueError:
            continue
        if answer is not None:
            call.undelivered = answered
            # A chat may hold several questions of one tool, so the model is told which this is.
            asked = f"The person has answered this call: {as_text(call.part['input'])}"
            given = as_text(call.component.returned.dump(answer))
            return Report(f"My answer to {call.component.name}: {given}", asked)
    raise RefusalError("That is not an answer that this card can send.")


def _readings(fired: Fired) -> Iterator[Any]:
    """What an event may mean as an answer, the likeliest first."""
    if fired.name in _CONFIRMS:
        yield {"confirmed": _CONFIRMS[fired.name]}
    # A form that has a field named `payload` has put its typed values in the payload.
    if fired.values is not None and "payload" not in fired.values:
        yield (fired.payload if isinstance(fired.payload, dict) else {}) | fired.values
    yield fired.payload
    yield fired.value


def _listing(part: dict[str, Any]) -> Any:
    return part["output"].get("listing") if isinstance(part["output"], dict) else None


async def _browse(call: OpenCall, fired: Fired, context: Any) -> Report:
    resources, payload = setting(context, "resources"), fired.payload
    if not (resources and isinstance(payload, dict)):
        raise RefusalError
    if ("action" in payload) != (fired.name == "onRowAction"):
        raise RefusalError
    payload = payload | {"resourceId": _listing(call.part)["request"]["resourceId"]}
    listing = await asyncio.to_thread(resources.answer, payload, context)
    call.part = call.part | {"output": call.part["output"] | {"listing": listing}}
    return Report(data=f"The card of {call.component.name} now shows: {as_text(listing)}")
