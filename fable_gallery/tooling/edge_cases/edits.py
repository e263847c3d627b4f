"""Edits payloads, and shrinks one to the smallest that still shows a fault."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fable_gallery.folder.documents import Location

type Payloads = dict[str, Any]
"""A sample as it is written: `input`, and `output` where the card has one."""
type Edit = tuple[Location, Any]
ABSENT: Any = object()
"""The value of a field that is left out. In an edit, it removes the value."""
_MOST_TRIES = 500


def edited(payloads: dict[Any, Any], edits: Iterable[Edit]) -> dict[Any, Any]:
    """A copy with the edits made in order. An edit whose place is no longer there is skipped."""
    result = dict(payloads)
    copies: dict[int, Any] = {}
    for path, value in edits:
        holder: Any = result
        try:
            for step in path[:-1]:
                if id(inner := holder[step]) not in copies:
                    holder[step] = inner = inner.copy()
                    copies[id(inner)] = inner
                holder = inner
            if value is ABSENT:
                del holder[path[-1]]
            else:
                holder[path[-1]] = value
        except AttributeError, LookupError, TypeError:
            continue
    return result


def shrink(written: Payloads, sample: Payloads, fails: Callable[[Payloads], bool]) -> Payloads:
    """The least of `written` that still fails. A blameless value goes back to that of `sample`."""
    tries = 0
    unvisited: list[Location] = [(key,) for key in ("output", "input") if key in written]
    while unvisited:
        path = unvisited.pop()
        value = _value_at(written, path)
        for less in _smaller(value, _value_at(sample, path), may_go=len(path) > 1):
            tries += 1
            if tries <= _MOST_TRIES and fails(smaller := edited(written, [(path, less)])):
                written = smaller
                unvisited.append(path)
                break
        else:
            steps = range(len(value)) if isinstance(value, list) else value
            unvisited += [(*path, step) for step in steps] if isinstance(value, dict | list) else []
    return written


def _smaller(value: Any, usual: Any, *, may_go: bool) -> Iterator[Any]:
    if value is not ABSENT and may_go:
        yield ABSENT
    if isinstance(value, list) and len(value) > 1:
        yield from (value[: len(value) // 2], value[len(value) // 2 :])
    elif ABSENT not in (value, usual) and not isinstance(value, dict | list) and usual != value:
        yield usual


def _value_at(value: Any, path: Location) -> Any:
    for step in path:
        is_item = isinstance(value, list) and isinstance(step, int) and step < len(value)
        value = value[step] if is_item or (isinstance(value, dict) and step in value) else ABSENT
    return value
