"""A parser that reads JSON as the AI SDK does, also when the JSON is half written."""

import json
import re
from typing import Any, NoReturn

NO_VALUE: Any = object()
_LITERALS = {"t": "true", "f": "false", "n": "null"}
_CLOSERS = {"{": "}", "[": "]"}
_STRING = re.compile(r'(?:[^"\\]+|\\[^u]|\\u(?:[^0-9a-fA-F]*[0-9a-fA-F]){4})*+')
_NUMBER = re.compile(r"[-0-9eE.]*")


def _refuse(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _without_prototypes(value: dict[str, Any]) -> dict[str, Any]:
    constructor = value.get("constructor")
    if "__proto__" in value or (isinstance(constructor, dict) and "prototype" in constructor):
        raise ValueError("it has a key that would change a JavaScript prototype")
    return value


parse_strictly = json.JSONDecoder(parse_constant=_refuse, object_hook=_without_prototypes).decode


def parse_partial(text: str) -> Any:
    """The best value that the text gives so far, or `NO_VALUE`."""
    is_open = text.startswith("{") and not text.rstrip().endswith("}")
    for attempt in (_repair,) if is_open else (str, _repair):
        try:
            return parse_strictly(attempt(text))
        except ValueError, RecursionError:
            continue
    return NO_VALUE


def _repair(text: str) -> str:
    """Cut the text after the last thing that is whole or can be closed, and close it."""
    open_: list[str] = []
    # `expects` is one of value, first item, first key, key, colon, after, and done.
    expects, mark, at, ending = "value", 0, 0, ""
    while at < len(text) and expects != "done":
        char, at = text[at], at + 1
        closer = _CLOSERS[open_[-1]] if open_ else None
        if char == closer and expects in ("first item", "first key", "after"):
            open_.pop()
            expects, mark = "after" if open_ else "done", at
        elif expects == "after":
            if char == ",":
                expects = "key" if closer == "}" else "value"
            elif closer == "]":
                mark = at
        elif expects in ("first key", "key"):
            if char == '"':
                at, expects = text.find('"', at) + 1 or len(text), "colon"
        elif expects == "colon":
            expects = "value" if char == ":" else expects
        elif char in _CLOSERS:
            open_.append(char)
            expects, mark = "first key" if char == "{" else "first item", at
        elif char in '"tfn-0123456789':
            at, mark, ending = _scalar(text, at - 1, mark)
            expects = "after" if open_ else "done"
            # What ends a number or a literal counts only as a comma or the closer.
            if char != '"' and text[at : at + 1] not in (",", closer):
                at += 1
    return text[:mark] + ending + "".join(_CLOSERS[opener] for opener in reversed(open_))


def _scalar(text: str, start: int, mark: int) -> tuple[int, int, str]:
    """A scalar's end, the new mark, and what would finish the scalar if the text stops in it."""
    if text[start] == '"':
        end = _end(_STRING, text, start + 1)
        return (end + 1, end + 1, "") if text[end : end + 1] == '"' else (len(text), end, '"')
    if word := _LITERALS.get(text[start]):
        length = max(n for n in range(len(word) + 1) if text.startswith(word[:n], start))
        end = start + length
        return end, end, word[length:] if end == len(text) else ""
    end = _end(_NUMBER, text, start)
    digits = text[start:end].rstrip("-eE.")
    return end, start + len(digits) if digits else mark, ""


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
