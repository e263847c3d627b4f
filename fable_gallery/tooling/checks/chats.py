"""Finds the parts of stored chats that no longer fit today's schemas."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.errors import Problem, Problems
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.mismatches import mismatches_in
from fable_gallery.limits import LimitError
from fable_gallery.parts import get_tool_name
from fable_gallery.registry import Registry
from fable_gallery.tooling.chats.saved import saved_calls
from fable_gallery.tooling.gallery.samples import schema_errors

_FIX = "Let the schema accept it, with a default or an alias, or migrate the chat."


class CallCounts(NamedTuple):
    checked: int
    without_card: Counter[str]


def check_chats(files: Iterable[Path], registry: Registry, problems: Problems) -> CallCounts:
    checked, without_card = 0, Counter[str]()
    for file, part, lines in saved_calls(files, problems, registry):
        name = get_tool_name(part) or ""
        if name not in registry:
            without_card[name] += 1
            continue
        checked += 1
        for key, cause in _causes(part, registry[name]):
            call = json.dumps(part.get("toolCallId"), ensure_ascii=False)
            said = f"the call {call} of `{name}`: {cause}"
            problems.add(Problem(said, _FIX, file, lines[key], component=name))
    return CallCounts(checked, without_card)


def _causes(part: dict[str, Any], component: Component) -> list[tuple[str, str]]:
    """Each fault, with the key of the payload that has it."""
    try:
        causes: dict[str, tuple[str, str]] = {}
        for key, error in schema_errors(part, component):
            for mismatch in mismatches_in(part.get(key), error):
                # An output that echoes the input repeats its faults.
                causes.setdefault(mismatch.named(), (key, mismatch.named(key)))
        return list(causes.values())
    except LimitError as error:
        return [("output", str(error))]
    except Exception as error:
        found = explain_failure(error, component.file, component.line, "validating it")
        return [("input", found[0].cause)]
