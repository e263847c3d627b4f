"""The server's side of the AI SDK's `useChat`: a stored chat whose stream carries its cards."""

import asyncio
import json
import logging
import secrets
import uuid
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from fable_gallery.adapters.calls import OnError, run_call
from fable_gallery.adapters.posted import (
    NOT_A_REQUEST,
    NOT_WAITING,
    RefusedError,
    component_of,
    responses,
    waiting_calls,
    with_user_message,
)
from fable_gallery.chat import LiveCards, Update
from fable_gallery.parts import GENERIC_ERROR, is_denied, pick, text_at
from fable_gallery.registry import Registry
from fable_gallery.render.messages import placed_parts
from fable_gallery.render.scope import element_id
from fable_gallery.render.views import fable_state
from fable_gallery.resources.formats import setting
from fable_gallery.stream.chunks import Chunk
from fable_gallery.stream.reducer import Message, Part

__all__ = ["StoredChat"]

log = logging.getLogger("fable_gallery")
_CARDS = "data-fable"
# Some servers learn that a page has gone only when they next write to it.
_KEEP_ALIVE_SECONDS = 2
_LOST = "This call got no result. It may have taken effect."
# The event loop holds a task only weakly, and an approved call must outlive its request.
_running: set[asyncio.Task[None]] = set()


class StoredChat:
    """One chat, which the server keeps. It takes its requests one at a time, on one event loop.

    Args:
        registry: The components that draw the chat's tool calls, and run the approved ones.
        reply: A function of the messages and `context=` that yields the model's next chunks.
        messages: The chat so far, from your own storage.
        save: An async function that stores the messages. It is awaited before an approved call
            runs, and if it raises, the call does not run.
        on_error: As for `run_call`.
    """

    HEADERS: ClassVar[Mapping[str, str]] = {
        "content-type": "text/event-stream",
        "cache-control": "no-cache",
        "x-accel-buffering": "no",
        "x-vercel-ai-ui-message-stream": "v1",
    }

    def __init__(
        self,
        registry: Registry,
        reply: Callable[..., AsyncIterable[Chunk]],
        messages: Iterable[Message] = (),
        *,
        save: Callable[[list[Message]], Awaitable[object]] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        self.registry, self.reply, self.messages = registry, reply, list(messages)
        self.save, self.on_error = save, on_error
        self._lock = asyncio.Lock()

    async def stream(
        self, body: object, *, context: Any = None, names: Mapping[str, Any] | None = None
    ) -> AsyncIterator[str]:
        """The server-sent events that answer a request. A refusal is an `error` chunk.

        Args:
            body: The request's JSON, which is not trusted.
            context, names: The options of `Registry.render`. Tools get the context too.
        """
        turn = _Turn(self, context, names)

        async def take_turn() -> None:
            async with self._lock:
                await turn.take(body)

        task = asyncio.create_task(take_turn())
        _running.add(task)
        task.add_done_callback(_running.discard)
        task.add_done_callback(lambda _: turn.events.shutdown())
        try:
            while True:
                try:
                    event = await asyncio.wait_for(turn.events.get(), _KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    event = ": keep-alive\n\n"
                except asyncio.QueueShutDown:
                    break
                yield event
            yield "data: [DONE]\n\n"
        finally:
            turn.stop()


class _Turn:
    """The work for one request. Only the model's reply stops when the page goes away."""

    def __init__(self, chat: StoredChat, context: Any, names: Mapping[str, Any] | None) -> None:
        self.events: asyncio.Queue[str] = asyncio.Queue()
        self._chat, self._registry, self._context = chat, chat.registry, context
        self._names = names
        self._replying: asyncio.Task[None] | None = None
        self._is_stopped = False
        # `useChat` reads nothing after an error, so the last chunk waits for the last card.
        self._ending: Chunk = {"type": "finish"}

    def stop(self) -> None:
        self._is_stopped = True
        if self._replying:
            self._replying.cancel()

    async def take(self, body: Any) -> None:
        try:
            match body:
                case {"fable": {"name": "load"}}:
                    self._load()
                case {"fable": {"name": str(name), "card": str(card), "payload": dict(payload)}}:
                    await self._browse(name, card, payload)
                case {"messages": [*_, {"role": "user"}]}:
                    await self._say(body)
                case {"messages": [*_, {"role": "assistant"} as posted]}:
                    await self._respond(posted)
                case _:
                    raise RefusedError(NOT_A_REQUEST)
        except RefusedError as refusal:
            self._ending = {"type": "error", "errorText": str(refusal)}
        except Exception:
            log.exception("A request to a chat failed")
            self._ending = {"type": "error", "errorText": GENERIC_ERROR}
        self._send(self._ending)

    def _load(self) -> None:
        # A system message is the app's, and may not be meant for the person.
        shown = [each for each in self._chat.messages if each["role"] != "system"]
        for message in shown:
            self._show(message["id"], self._live(message).cards())
        self._tell(messages=shown)

    async def _browse(self, name: str, card: str, payload: dict[str, Any]) -> None:
        """Answer the data browser, only from the resource that its stored call names."""
        at, part = self._find(card)
        resource = text_at(part, "output", "listing", "request", "resourceId")
        component = component_of(self._registry, part)
        is_offered = component and name in component.renderer.handlers
        if not (resource and is_offered) or fable_state(part) == "disabled":
            raise RefusedError(NOT_WAITING)
        answer = setting(self._context, "resources").answer
        try:
            asked = payload | {"resourceId": resource}
            listing = await asyncio.to_thread(answer, asked, self._context)
        except ValueError:
            raise RefusedError(NOT_A_REQUEST) from None
        messages = self._chat.messages.copy()
        changed = part | {"output": part["output"] | {"listing": listing}}
        messages[at] = _with_parts(messages[at], {id(part): changed})
        await self._store(messages)
        cards = self._live(messages[at]).cards()
        self._show(messages[at]["id"], [each for each in cards if each["id"] == card])

    def _find(self, card: str) -> tuple[int, Part]:
        for at, message in reversed(list(enumerate(self._chat.messages))):
            for place, part in placed_parts(message):
                if place and element_id(place) == card:
                    return at, part
        raise RefusedError(NOT_WAITING)

    async def _say(self, body: Mapping[str, Any]) -> None:
        stored = self._chat.messages
        messages = with_user_message(stored, body)
        at = len(stored) - 1
        is_after = len(messages) > len(stored) > 0
        passed = _passed_over(self._registry, stored[at]) if is_after else {}
        if passed:
            messages[at] = _with_parts(stored[at], passed)
        await self._store(messages)
        if passed:
            calls = {part["toolCallId"] for part in passed.values()}
            cards = self._live(messages[at]).cards()
            updates = [each for each in cards if each["call"] in calls]
            self._tell(message=messages[at]["id"], updates=updates, changed=messages[at])
        live = self._live({"id": uuid.uuid4().hex, "role": "assistant", "parts": []})
        self._send({"type": "start", "messageId": live.message["id"]})
        await self._reply(live, messages, messages)

    async def _respond(self, posted: Mapping[str, Any]) -> None:
        stored = self._chat.messages
        chunks = list(responses(self._registry, stored[-1], posted)) if stored else []
        if not chunks:
            raise RefusedError(NOT_WAITING)
        live, earlier = self._live(stored[-1]), stored[:-1]
        # A call that was approved before and has no result was cut off. It must not run again.
        chunks += [_outcome(_cut_off(part)) for part in self._decided(live)]
        updates = [update for chunk in chunks for update in live.apply(chunk)]
        await self._store([*earlier, live.message])
        for chunk in ({"type": "start", "messageId": live.message["id"]}, *chunks):
            self._send(chunk)
        self._show(live.message["id"], updates)
        for part in self._decided(live):
            done = await run_call(
                self._registry, part, context=self._context, on_error=self._chat.on_error
            )
            self._apply(live, _outcome(done))
            await self._store([*earlier, live.message])
        if waiting_calls(self._registry, live.message):
            self._show(live.message["id"], live.finish())
        else:
            await self._reply(live, earlier, self._chat.messages)

    def _decided(self, live: LiveCards) -> list[Part]:
        """The decided calls that the registry runs. Those of other tools are left to `reply`."""
        return [
            part
            for part in live.message["parts"]
            if part.get("state") == "approval-responded"
            and component_of(self._registry, part)
            and not part.get("providerExecuted")
        ]

    async def _reply(self, live: LiveCards, earlier: list[Message], history: list[Message]) -> None:
        async def follow() -> None:
            async for chunk in self._chat.reply(history, context=self._context):
                self._take_chunk(live, chunk)

        try:
            if not self._is_stopped:
                self._replying = asyncio.create_task(follow())
                with suppress(asyncio.CancelledError):
                    await self._replying
        finally:
            self._show(live.message["id"], live.finish())
            if any(part["type"] != "step-start" for part in live.message["parts"]):
                await self._store([*earlier, live.message])

    def _take_chunk(self, live: LiveCards, chunk: Chunk) -> None:
        match chunk["type"]:
            case "start" | "finish" | "error" as kind:
                if metadata := pick(chunk, "messageMetadata"):
                    self._apply(live, {"type": "message-metadata", **metadata})
                if kind != "start" and self._ending["type"] != "error":
                    self._ending = pick(chunk, "type", "finishReason", "errorText")
            case "tool-approval-request" if not chunk.get("isAutomatic"):
                # A model may repeat a call's id, so an old approval could fit a new call.
                self._apply(live, {**chunk, "approvalId": secrets.token_urlsafe(12)})
            case kind if kind != _CARDS:  # Only the registry's own HTML reaches the page.
                self._apply(live, chunk)

    async def _store(self, messages: list[Message]) -> None:
        if self._chat.save:
            await self._chat.save(messages)
        self._chat.messages = messages

    def _live(self, message: Message) -> LiveCards:
        return LiveCards(self._registry, message, context=self._context, names=self._names)

    def _apply(self, live: LiveCards, chunk: Chunk) -> None:
        updates = live.apply(chunk)
        self._send(chunk)
        if updates:  # Reading the message parses a streaming input, which most deltas can skip.
            self._show(live.message["id"], updates)

    def _show(self, message: str, updates: list[Update]) -> None:
        if updates:
            self._tell(message=message, updates=updates)

    def _tell(self, **data: object) -> None:
        """A transient part is not kept in a message, so it is neither posted back nor sent on."""
        self._send({"type": _CARDS, "transient": True, "data": data})

    def _send(self, chunk: Chunk) -> None:
        if not self._is_stopped:
            self.events.put_nowait(f"data: {json.dumps(chunk, separators=(',', ':'))}\n\n")


def _with_parts(message: Message, changed: Mapping[int, Part]) -> Message:
    """A copy of a message, with new parts in place of those that have these `id`s."""
    return message | {"parts": [changed.get(id(part), part) for part in message["parts"]]}


def _passed_over(registry: Registry, message: Message) -> dict[int, Part]:
    """What the open calls of a message become once the person has said something else."""
    decided = (part for part in message["parts"] if part.get("state") == "approval-responded")
    return {id(part): _cut_off(part) for part in decided} | {
        id(part): part | {"toolMetadata": part.get("toolMetadata", {}) | {"fableState": "disabled"}}
        for part in waiting_calls(registry, message)
    }


def _cut_off(part: Part) -> Part:
    if is_denied(part):
        return part | {"state": "output-denied"}
    return part | {"state": "output-error", "errorText": _LOST}


def _outcome(part: Part) -> Chunk:
    """The chunk that ends a call as `run_call` did."""
    if part["state"] == "approval-responded":  # An answer card has nothing to run.
        part = part | {"state": "output-available", "output": part["input"]}
    return {"type": f"tool-{part['state']}", **pick(part, "toolCallId", "output", "errorText")}
