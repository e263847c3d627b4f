"""One person's chat. It lives on the server: a page names a call, and never sends one."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Iterable
from typing import Any

from pydantic_ai import Agent

from fable_gallery import Registry, get_tool_name
from fable_gallery.adapters.pydantic_ai import reply
from fable_gallery.chat import LiveMessage, Update

Part = dict[str, Any]


class Conversation:
    def __init__(self, registry: Registry, agent: Agent[Any, str], context: dict[str, Any]) -> None:
        self._registry, self._agent, self._context = registry, agent, context
        self._messages: list[LiveMessage] = []
        self._pages: set[asyncio.Queue[dict[str, Any]]] = set()
        self._turn: asyncio.Task[None] | None = None
        self._should_stop = False

    async def follow(self) -> AsyncIterator[dict[str, Any]]:
        """Everything so far, and then each change."""
        page: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._pages.add(page)
        try:
            yield {"updates": [live.whole() for live in self._messages], "busy": bool(self._turn)}
            while True:
                yield await page.get()
        finally:
            self._pages.remove(page)

    async def act(self, name: str, call: str | None, payload: Any) -> None:
        """Raises `ValueError` or `LookupError` for what the chat does not offer now."""
        if name == "stop":
            self._should_stop = True
            self._stop_if_safe()
        elif name in ("onQuery", "onRowAction"):
            live, part = self._find(self._messages, call, "output-available")
            listing = part["output"]["listing"]
            payload = payload | {"resourceId": listing["request"]["resourceId"]}
            answer = self._context["resources"].answer
            part["output"]["listing"] = await asyncio.to_thread(answer, payload, self._context)
            self._show(live.changed(part))
        elif self._turn:
            raise ValueError("the assistant is still answering")
        elif name == "say":
            self._say(str(payload))
        else:
            self._answer(name, call, payload)

    def _stop_if_safe(self) -> None:
        """An approved call cannot be taken back, so its result is awaited and kept."""
        if self._turn and self._should_stop:
            parts = self._messages[-1].message["parts"]
            approved = (part for part in parts if part.get("approval", {}).get("approved"))
            if all(part["state"].startswith("output-") for part in approved):
                self._turn.cancel()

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
        if not self._waiting(live):
            self._start_turn(live)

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

    def _start_turn(self, live: LiveMessage) -> None:
        history = [each.message for each in self._messages]
        if live not in self._messages:
            self._messages.append(live)

        async def stream() -> None:
            async for chunk in reply(self._agent, history, context=self._context):
                self._show(
                    live.apply(chunk),
                    problem=chunk.get("errorText") if chunk["type"] == "error" else None,
                )
                self._stop_if_safe()

        def finish(turn: asyncio.Task[None]) -> None:
            self._turn = None
            self._show(live.finish())

        self._turn, self._should_stop = asyncio.create_task(stream()), False
        self._turn.add_done_callback(finish)
        self._show([])

    def _show(self, updates: Iterable[Update], problem: str | None = None) -> None:
        for page in self._pages:
            page.put_nowait(
                {"updates": list(updates), "busy": bool(self._turn), "problem": problem}
            )
