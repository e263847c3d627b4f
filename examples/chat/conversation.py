"""One person's chat. It lives on the server: a page names a call, and never sends one."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Iterable
from typing import Any

from pydantic_ai import Agent

from fable_gallery import Registry, get_tool_name
from fable_gallery.adapters import run_call
from fable_gallery.adapters.pydantic_ai import reply
from fable_gallery.chat import LiveMessage, Update

Part = dict[str, Any]
HEARTBEAT_SECONDS = 5
BROKEN = "An error occurred, and the reply broke off. Try again."
REFUSED = "The model declined to go on with this reply."


class Conversation:
    def __init__(self, registry: Registry, agent: Agent[Any, str], context: dict[str, Any]) -> None:
        self._registry, self._agent, self._context = registry, agent, context
        self._messages: list[LiveMessage] = []
        self._pages: set[asyncio.Queue[dict[str, Any]]] = set()
        self._turn: asyncio.Task[None] | None = None
        self._is_replying = self._should_stop = False
        self._problem = ""
        self._queries = asyncio.Lock()

    async def follow(self) -> AsyncIterator[dict[str, Any]]:
        """Everything so far, and then each change, or a sign of life."""
        page: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._pages.add(page)
        try:
            yield self._event(live.whole() for live in self._messages)
            while True:
                try:
                    event = await asyncio.wait_for(page.get(), HEARTBEAT_SECONDS)
                except TimeoutError:
                    event = self._event([])
                yield event
        finally:
            self._pages.remove(page)

    async def act(self, name: str, call: str | None, payload: Any) -> None:
        """Raises `ValueError` or `LookupError` for what the chat does not offer now."""
        if name == "stop":
            self._should_stop = True
            if self._turn and self._is_replying:  # An approved call cannot be taken back.
                self._turn.cancel()
        elif name in ("onQuery", "onRowAction"):
            await self._query(call, payload)
        elif name == "say":
            if self._turn:
                raise ValueError("the assistant is still answering")
            self._say(str(payload))
        else:
            while self._turn:  # A card can be answered before its turn has ended.
                await asyncio.wait([self._turn])
            self._answer(name, call, payload)

    async def _query(self, call: str | None, payload: Any) -> None:
        live, part = self._find(self._messages, call, "output-available")
        payload = payload | {"resourceId": part["output"]["listing"]["request"]["resourceId"]}
        answer = self._context["resources"].answer
        async with self._queries:  # A slow answer must not replace a later one.
            part["output"]["listing"] = await asyncio.to_thread(answer, payload, self._context)
            self._show(live.changed(part))

    def _say(self, text: str) -> None:
        for live in self._messages[-1:]:  # What was not answered has now been passed over.
            for part in self._waiting(live):
                part["toolMetadata"] = {"fableState": "disabled"}
                self._show(live.changed(part))
        said = {"id": uuid.uuid4().hex, "role": "user", "parts": [{"type": "text", "text": text}]}
        self._messages.append(LiveMessage(self._registry, said))
        self._show([self._messages[-1].whole()])
        self._start_turn(LiveMessage(self._registry, context=self._context))

    def _answer(self, name: str, call: str | None, payload: Any) -> None:
        is_approval = name in ("approve", "deny")
        state = "approval-requested" if is_approval else "input-available"
        live, part = self._find(self._messages[-1:], call, state)
        if is_approval:
            # From here on it no longer waits, so a second click finds nothing.
            chunk = {"approvalId": part["approval"]["id"], "approved": name == "approve"}
            self._show(live.apply({"type": "tool-approval-response", **chunk}))
        else:
            output = payload if name == "onFormSubmit" else {"confirmed": name == "onConfirm"}
            answered = part | {"state": "output-available", "output": output}
            if self._registry[get_tool_name(part) or ""].read_answer(answered) is None:
                raise ValueError("that is not an answer")
            part.update(answered)
            self._show(live.changed(part))
        self._start_turn(live, part if is_approval else None)

    def _waiting(self, live: LiveMessage) -> list[Part]:
        def waits(part: Part) -> bool:
            name = get_tool_name(part) or ""
            asks = name in self._registry and self._registry[name].answer_schema is not None
            return part.get("state") == ("input-available" if asks else "approval-requested")

        return list(filter(waits, live.message["parts"]))

    def _find(
        self, among: list[LiveMessage], call: str | None, state: str
    ) -> tuple[LiveMessage, Part]:
        for live in reversed(among):
            for part in reversed(live.message["parts"]):
                if (part.get("toolCallId"), part.get("state")) == (call, state):
                    return live, part
        raise LookupError("no such call is waiting")

    def _start_turn(self, live: LiveMessage, decided: Part | None = None) -> None:
        history = [each.message for each in self._messages]
        if live not in self._messages:
            self._messages.append(live)

        async def take_turn() -> None:
            if decided:  # It runs now, since the other calls may never be answered.
                done = await run_call(self._registry, decided, context=self._context)
                self._show(live.changed(done))
            if self._should_stop or self._waiting(live):
                return
            self._is_replying = True
            async for chunk in reply(self._agent, history, context=self._context):
                if chunk["type"] == "error":
                    self._problem = BROKEN
                elif chunk.get("finishReason") == "content-filter":
                    self._problem = REFUSED
                self._show(live.apply(chunk))

        def finish(turn: asyncio.Task[None]) -> None:
            if not turn.cancelled() and (error := turn.exception()):
                logging.getLogger(__name__).error("The turn failed", exc_info=error)
                self._problem = BROKEN
            self._turn, self._is_replying = None, False
            self._show(live.finish())

        self._turn, self._should_stop, self._problem = asyncio.create_task(take_turn()), False, ""
        self._turn.add_done_callback(finish)
        self._show([])

    def _event(self, updates: Iterable[Update]) -> dict[str, Any]:
        return {"updates": list(updates), "busy": bool(self._turn), "problem": self._problem}

    def _show(self, updates: list[Update]) -> None:
        for page in self._pages:
            page.put_nowait(self._event(updates))
