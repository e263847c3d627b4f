"""What a model is sent, and what comes back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Briefing:
    """What goes with every prompt."""

    tools: list[dict[str, Any]]
    instructions: str


@dataclass(frozen=True)
class ModelCall:
    tool: str
    arguments: str
    """As the model wrote them, which need not be JSON."""


@dataclass(frozen=True)
class Answer:
    calls: tuple[ModelCall, ...]
    text: str


@dataclass(frozen=True)
class Failure:
    """A request that gave no answer. It says nothing of what the model would choose."""

    reason: str
