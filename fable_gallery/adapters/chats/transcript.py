"""Collects messages, and puts each result into the part of the call that it answers."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from fable_gallery.adapters.chats.results import parsed, result_of
from fable_gallery.limits import encoded
from fable_gallery.parts import GENERIC_ERROR, get_tool_name, is_tool_part, text_at

type Json = dict[str, Any]

# LangChain and the OpenAI Agents SDK mark these outcomes by their words alone.
_DENIED = ("User rejected the tool call for `", "Tool execution was not approved.")
_FAILED = "An error occurred while running the tool."


class FormatError(ValueError):
    """Something that is in no known format. `cause` says what it is, as in "has the role `x`"."""

    FIX = (
        "Give the messages of the AI SDK, pydantic-ai, LangChain, LangGraph, OpenAI or Anthropic,"
        " as that library saves them."
    )

    def __init__(self, cause: str, fix: str = FIX, subject: str = "this") -> None:
        super().__init__(f"{subject} {cause}. {fix}")
        self.cause, self.fix, self.subject = cause, fix, subject


@dataclass(eq=False)
class SavedCall:
    part: Json
    lines: dict[str, int]
    """The lines of the `input` and the `output`, where the chat is read from a file."""

    @property
    def id(self) -> str:
        return text_at(self.part, "toolCallId") or ""


class SavedMessage(NamedTuple):
    message: Json
    calls: list[SavedCall]


class Transcript:
    """Messages go in as a format is read, and come out once their calls are answered.

    Args:
        read_result: A function from a tool's name and its saved result to the part's output.
    """

    def __init__(
        self, read_result: Callable[[str, Any], Any] = lambda _, content: result_of(content)
    ) -> None:
        self.line_of: Callable[[str | None], int] = lambda _: 0
        """Gives the line of the next mention of a call's id."""
        self._read_result, self._count, self._is_open = read_result, 0, False
        self._queue: deque[SavedMessage] = deque()
        self._waiting: dict[str, list[SavedCall]] = {}

    def keep(self, message: Json) -> None:
        """Add a message that is the AI SDK's already."""
        self._queue.append(SavedMessage(message, []))
        for part in filter(is_tool_part, message["parts"]):
            self._note(part)

    def add(self, role: str, *parts: Json) -> None:
        """Add parts to the open message, or to a new one if that has another role."""
        if not parts:
            return
        if not self._is_open or self._queue[-1].message["role"] != role:
            self._count += 1
            self.keep({"id": f"message-{self._count}", "role": role, "parts": []})
            self._is_open = True
        self._queue[-1].message["parts"] += parts

    def close(self) -> None:
        self._is_open = False

    def call(self, call_id: Any, name: Any, arguments: Any, **keys: Any) -> None:
        if not isinstance(name, str):
            raise FormatError("has a call with no tool's name")
        given = {} if arguments in (None, "") else parsed(arguments)
        # Arguments that are still text were cut short.
        state = "input-streaming" if isinstance(given, str) else "input-available"
        part: Json = {"type": f"tool-{name}", "toolCallId": str(call_id or name), "state": state}
        part |= {"rawInput" if isinstance(given, str) else "input": given} | keys
        self.add("assistant", part)
        # Some models give one id to every call of a step, or the same ids in every step.
        own, call_id = self._queue[-1].calls, part["toolCallId"]
        beside = [call for call in self._waiting.get(call_id, ()) if call in own]
        self._waiting[call_id] = [*beside, self._note(part)]

    def answer(self, call_id: Any, content: Any, name: Any = None, *, failed: Any = False) -> None:
        if isinstance(content, str) and content.startswith(_DENIED):
            self.deny(call_id, content.partition(" with reason: ")[2], name)
        elif failed or (isinstance(content, str) and content.startswith(_FAILED)):
            self._settle(call_id, name).update(state="output-error", errorText=_as_text(content))
        else:
            part = self._settle(call_id, name)
            output = self._read_result(get_tool_name(part) or "", content)
            part.update(state="output-available", output=output)

    def deny(self, call_id: Any, reason: Any, name: Any = None) -> None:
        approval = {"id": f"approval-{call_id}", "approved": False}
        approval |= {"reason": _as_text(reason)} if reason else {}
        self._settle(call_id, name).update(state="output-denied", approval=approval)

    def finished(self, most_held: int = 0) -> Iterator[SavedMessage]:
        """Hand over the oldest messages. Up to `most_held` stay behind one that waits."""
        while self._queue:
            calls = self._queue[0].calls
            waiting = {c.id for c in calls if c in self._waiting.get(c.id, ())}
            if waiting and len(self._queue) <= most_held:
                return
            for call_id in waiting:
                del self._waiting[call_id]
            yield self._queue.popleft()

    def _note(self, part: Any) -> SavedCall:
        line = self.line_of(text_at(part, "toolCallId"))
        self._queue[-1].calls.append(call := SavedCall(part, {"input": line, "output": line}))
        return call

    def _settle(self, call_id: Any, name: Any) -> Json:
        key = str(call_id or name)
        if key not in self._waiting:  # A history that was trimmed can start with a result.
            self.call(key, name if isinstance(name, str) else "(unnamed)", None)
            del self._waiting[key][0].part["input"]
        call = self._waiting[key].pop(0)
        if not self._waiting[key]:
            del self._waiting[key]
        call.lines["output"] = self.line_of(key)
        return call.part


def _as_text(error: Any) -> str:
    """A failure as words. Pydantic's list of errors echoes the input, which is left out."""
    if error and isinstance(error, list) and all(text_at(each, "msg") for each in error):
        return "\n".join(map(_fault, error))
    if not error:
        return GENERIC_ERROR
    return error if isinstance(error, str) else encoded(error).decode()


def _fault(details: Json) -> str:
    place = details["loc"] if isinstance(details.get("loc"), list) else []
    return f"{'.'.join(map(str, place)) or 'input'}: {details['msg']}"
