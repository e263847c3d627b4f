"""Finds the parts of stored chats that no longer fit today's schemas."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fable_gallery.chat.saved import Saved, saved_values
from fable_gallery.component import Component
from fable_gallery.errors import Problem, Problems
from fable_gallery.limits import LimitError
from fable_gallery.loading.samples import schema_errors
from fable_gallery.parts import get_tool_name, text_at
from fable_gallery.reading.failures import explain_failure
from fable_gallery.reading.mismatches import mismatches_in
from fable_gallery.registry import Registry

_FIX = "Let the schema accept it, with a default or an alias, or migrate the chat."
_CALL_ID = re.compile(r'(?<!\\)"toolCallId"\s*:\s*("(?:[^"\\]|\\.)*+")')


@dataclass
class Tally:
    checked: int = 0
    without_card: Counter[str] = field(default_factory=Counter)


def check_chat(file: Path, registry: Registry, problems: Problems, tally: Tally) -> None:
    for saved in saved_values(file, problems):
        lines = _lines_of_calls(saved)
        for part in (part for message in saved.messages for part in message["parts"]):
            if (name := get_tool_name(part)) is None:
                continue
            own = lines.get(text_at(part, "toolCallId"))
            line = own.popleft() if own else saved.line
            if name not in registry:
                tally.without_card[name] += 1
                continue
            tally.checked += 1
            for cause in _causes(part, registry[name]):
                call = json.dumps(part.get("toolCallId"), ensure_ascii=False)
                said = f"the call {call} of `{name}`: {cause}"
                problems.add(Problem(said, _FIX, file, line, component=name))


def _lines_of_calls(saved: Saved) -> dict[str | None, deque[int]]:
    """Each line on which each id is written, since ids repeat across steps."""
    lines: dict[str | None, deque[int]] = defaultdict(deque)
    line, at = saved.line, 0
    for found in _CALL_ID.finditer(saved.text) if "\n" in saved.text else ():
        line, at = line + saved.text.count("\n", at, found.start()), found.start()
        lines[json.loads(found[1])].append(line)
    return lines


def _causes(part: dict[str, Any], component: Component) -> list[str]:
    try:
        causes: dict[str, str] = {}
        for key, error in schema_errors(part, component):
            for mismatch in mismatches_in(part.get(key), error):
                # An output that echoes the input repeats its faults.
                causes.setdefault(mismatch.named(), mismatch.named(key))
        return list(causes.values())
    except LimitError as error:
        return [str(error)]
    except Exception as error:
        return [explain_failure(error, component.file, component.line, "validating it")[0].cause]
