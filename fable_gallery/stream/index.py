"""Finds a message's parts in constant time, so that a long stream stays linear."""

from __future__ import annotations

from typing import Any, TypeAlias

from fable_gallery.parts import is_tool_part, text_at

Part: TypeAlias = dict[str, Any]


class PartIndex:
    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self._step_from = 0
        self._step_start: Part | None = None
        self._in_step: dict[str, list[Part]] = {}
        # Each call with the `step-start` before it.
        self._calls: dict[str, list[tuple[Part, Part | None]]] = {}
        self._data: dict[tuple[str, str | None], Part] = {}
        self._approvals: dict[str | None, list[Part]] = {}
        self._positions: dict[int, int] = {}
        earlier, parts[:] = list(parts), []
        for part in earlier:
            self.append(part)

    def append(self, part: Part) -> Part:
        self._positions[id(part)] = len(self._parts)
        self._parts.append(part)
        kind, call = text_at(part, "type") or "", text_at(part, "toolCallId")
        if kind == "step-start":
            self._step_from, self._step_start, self._in_step = len(self._parts), part, {}
        elif is_tool_part(part) and call is not None:
            self._in_step.setdefault(call, []).append(part)
            self._calls.setdefault(call, []).append((part, self._step_start))
            self.note_approval(part)
        elif kind.startswith("data-") and text_at(part, "id") is not None:
            self._data.setdefault((kind, part["id"]), part)
        return part

    def note_approval(self, part: Part) -> None:
        if (approval := text_at(part, "approval", "id")) is not None:
            self._approvals.setdefault(approval, []).append(part)

    def reset_step(self) -> None:
        for call, parts in self._in_step.items():
            del self._calls[call][-len(parts) :]
        for part in self.current_step():
            del self._positions[id(part)]
            key = (text_at(part, "type") or "", text_at(part, "id"))
            if self._data.get(key) is part:
                del self._data[key]
        del self._parts[self._step_from :]
        self._in_step = {}

    def current_step(self) -> list[Part]:
        return self._parts[self._step_from :]

    def in_step(self, call: str, is_dynamic: bool | None = None) -> Part | None:
        for part in self._in_step.get(call, ()):
            if is_dynamic is None or is_dynamic == (part["type"] == "dynamic-tool"):
                return part
        return None

    def latest(self, call: str) -> Part | None:
        return self._calls[call][-1][0] if self._calls.get(call) else None

    def step_start(self, call: str | None = None) -> Part | None:
        """The one before a call, or the last."""
        if call is None:
            return self._step_start
        return self._calls[call][-1][1] if self._calls.get(call) else None

    def data(self, kind: str, name: str | None) -> Part | None:
        return self._data.get((kind, name))

    def with_approval(self, approval: str) -> Part | None:
        asked = self._approvals.get(approval, ())
        current = (p for p in asked if id(p) in self._positions and p["approval"]["id"] == approval)
        return min(current, key=lambda part: self._positions[id(part)], default=None)
