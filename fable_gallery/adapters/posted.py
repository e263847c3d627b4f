"""What a server takes from the copy of a chat that `useChat` posts: words, decisions and answers.

Each function reads the stored chat first, and looks in the copy only for what that chat awaits.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fable_gallery.component import Component
from fable_gallery.limits import LimitError, to_json
from fable_gallery.parts import get_tool_name, is_approved, is_tool_part, pick, text_at
from fable_gallery.registry import Registry
from fable_gallery.render.views import fable_state
from fable_gallery.stream.chunks import Chunk
from fable_gallery.stream.partial import parse_strictly
from fable_gallery.stream.reducer import Message, Part

NOT_A_REQUEST = "This is not a request that the chat understands."
NOT_WAITING = "The chat is no longer waiting for that."
_NOT_AN_ANSWER = "That is not an answer that this card takes."


class RefusedError(ValueError):
    """A request asks for what the chat does not offer. The message is fit to show."""


def with_user_message(stored: Sequence[Message], body: Mapping[str, Any]) -> list[Message]:
    """The stored chat with what the person has said, after any edit or regeneration."""
    last = _user_message(body["messages"][-1])
    places = {message.get("id"): at for at, message in enumerate(stored)}
    if last["id"] not in places:
        return [*stored, last]
    at = places[last["id"]]
    is_again = body.get("trigger") == "regenerate-message" or body.get("messageId") == last["id"]
    if not is_again or stored[at]["role"] != "user":
        raise RefusedError("That message has already been sent.")
    dropped = (part for message in stored[at:] for part in message["parts"])
    if any(map(is_approved, dropped)):  # The model would not know that the call ran.
        raise RefusedError("A reply with an approved action cannot be replaced.")
    return [*stored[:at], last]


def _user_message(posted: Mapping[str, Any]) -> Message:
    match posted:
        case {"id": str(key), "parts": [_, *_] as parts} if key:
            return {"id": key, "role": "user", "parts": _checked(list(map(_user_part, parts)))}
    raise RefusedError(NOT_A_REQUEST)


def _user_part(part: object) -> Part:
    match part:
        case {"type": "text", "text": str(text)}:
            return {"type": "text", "text": text}
        # The server or the provider would fetch any other address, with its own rights.
        case {"type": "file", "mediaType": str(kind), "url": str(url)} if url.startswith("data:"):
            named = {"filename": name} if (name := text_at(part, "filename")) else {}
            return {"type": "file", "mediaType": kind, "url": url, **named}
    raise RefusedError("A message can hold only text and attached files.")


def _checked(value: Any) -> Any:
    """A value that is within the limits, and that the AI SDK will parse when it is sent back."""
    try:
        to_json(value)
        return parse_strictly(json.dumps(value))
    except LimitError as error:
        raise RefusedError(str(error)) from None
    except ValueError:
        raise RefusedError(NOT_A_REQUEST) from None


def component_of(registry: Registry, part: object) -> Component | None:
    name = get_tool_name(part) or ""
    return registry[name] if name in registry else None


def waiting_calls(registry: Registry, message: Message) -> list[Part]:
    """The calls that a person can approve or answer."""

    def waits(part: Part) -> bool:
        if part.get("state") != "input-available" or part.get("providerExecuted"):
            return part.get("state") == "approval-requested"
        card = component_of(registry, part)
        # A client must never supply the output of a tool that runs on the server.
        return bool(card and card.answer and not (card.tool.execute or card.tool.needs_approval))

    latest = (parts[-1] for parts in calls_by_id(message).values())
    return [part for part in latest if waits(part) and fable_state(part) != "disabled"]


def calls_by_id(message: Mapping[str, Any]) -> dict[str | None, list[Any]]:
    """A model may use an id again in a later step. A chunk then means the last such call."""
    calls: dict[str | None, list[Any]] = {}
    parts = message.get("parts")
    for part in filter(is_tool_part, parts if isinstance(parts, list) else ()):
        calls.setdefault(text_at(part, "toolCallId"), []).append(part)
    return calls


def responses(registry: Registry, stored: Message, posted: Mapping[str, Any]) -> Iterator[Chunk]:
    """A chunk for each waiting call of a stored message that its copy decides or answers."""
    if posted.get("id") != stored["id"]:
        return
    own, copies = calls_by_id(stored), calls_by_id(posted)
    for part in waiting_calls(registry, stored):
        call = part["toolCallId"]
        if len(copies.get(call, ())) != len(own[call]):
            continue  # The copy is about an earlier call with this id.
        match part["state"], copies[call][-1]:
            case "approval-requested", {
                "state": "approval-responded",
                "approval": {"id": key, "approved": bool(approved)} as approval,
            } if key == part["approval"]["id"]:
                reason = pick(approval, "reason") if text_at(approval, "reason") else {}
                decision = {"approvalId": key, "approved": approved, **_checked(reason)}
                yield {"type": "tool-approval-response", **decision}
            case "input-available", {"state": "output-available", "output": output}:
                answer = _answer(registry[get_tool_name(part) or ""], part, _checked(output))
                yield {"type": "tool-output-available", "toolCallId": call, "output": answer}


def _answer(component: Component, part: Part, output: Any) -> Any:
    """The answer as its schema writes it, which leaves out any key that the schema lacks."""
    answered = part | {"state": "output-available", "output": output}
    try:
        answer = component.read_answer(answered)
    except ValueError:
        answer = None
    if answer is None:
        raise RefusedError(_NOT_AN_ANSWER)
    return _checked(component.returned.dump(answer))
