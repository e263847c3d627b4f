"""Words Pydantic's validation errors as mistakes at a place in a value, or on a line of a file."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.folder.documents import Document, Location

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "string": "text",
    "bool": "true or false",
    "list": "a list",
    "tuple": "a list",
    "dict": "a mapping",
    "model": "a mapping",
    "dataclass": "a mapping",
}
_MOST_PER_VALUE = 10


class Mismatch(NamedTuple):
    path: Location
    cause: str
    fix: str
    """The fix is empty if the cause says it all."""

    def named(self, *within: str | int) -> str:
        """The cause after the field's name, as in `input.rows[2]: this is required`."""
        name = dotted((*within, *self.path))
        return f"{name}: {self.cause}" if name else self.cause


def mismatches_in(value: Any, error: ValidationError, keys: Iterable[str] = ()) -> list[Mismatch]:
    """One mismatch for each wrong field. `keys` are offered in place of an unknown key."""
    by_place: dict[Location, list[ErrorDetails]] = {}
    for detail in error.errors(include_url=False):
        by_place.setdefault(_place(detail, value), []).append(detail)
    # The member of a union that got furthest into the value is the member that was meant.
    outer = {place[:length] for place in by_place for length in range(len(place))}
    deepest = [place for place in by_place if place not in outer][:_MOST_PER_VALUE]
    return [Mismatch(place, *_describe(by_place[place], place, keys)) for place in deepest]


def explain_mismatch(
    error: ValidationError,
    document: Document,
    at: Location,
    value: Any,
    *,
    keys: Iterable[str] = (),
    otherwise: str = "Correct it.",
) -> Iterator[Problem]:
    """One problem for each wrong field of `value`, which stands at `at` in the document."""
    for found in mismatches_in(value, error, keys):
        yield document.problem((*at, *found.path), found.named(*at[1:]), found.fix or otherwise)


def in_pydantics_words(error: ValidationError, most: int) -> str:
    """The first errors on one line, in Pydantic's own words, which language models know."""
    faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:most])
    return "; ".join(fault.removeprefix(": ") for fault in faults)


def _place(detail: ErrorDetails, value: Any) -> Location:
    """The error's path without the names that Pydantic adds for the members of a union."""
    place: list[str | int] = []
    for step in detail["loc"]:
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, dict) and step in value):
            place.append(step)
            value = value[step]
    return (*place, detail["loc"][-1]) if detail["type"] == "missing" else tuple(place)


def _describe(details: list[ErrorDetails], place: Location, keys: Iterable[str]) -> tuple[str, str]:
    first = details[0]
    given, code = first["input"], first["type"]
    if code == "missing":
        name = str(place[-1])
        others = given if isinstance(given, dict) else ()
        if any(str(key).startswith(f"{name}:") for key in others):
            return "this is required", f"Put a space after `{name}:`."
        near = did_you_mean(name, others, "", cutoff=0.75)
        typo = near.removeprefix("Did you mean ").rstrip("?")
        return "this is required", f"Rename {typo} to `{name}`." if typo else f"Add `{name}`."
    if code in ("extra_forbidden", "unexpected_keyword_argument"):
        known = ", ".join(keys)
        unknown = f"The keys are: {known}." if known else "Remove it."
        return "unknown key", did_you_mean(str(place[-1]), keys, unknown)

    shown = json.dumps(given, ensure_ascii=False, default=str)
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    kinds = [_KINDS.get(re.sub(r"_(type|parsing|from_float)$", "", d["type"])) for d in details]
    if all(kinds):
        expected = " or ".join(dict.fromkeys(filter(None, kinds)))
        return f"expected {expected}, got {shown}", _fix_for_kind(expected, given)
    message = first["msg"].removeprefix("Value error, ")
    message = re.sub(r"^Input should be ", "expected ", message)
    choices = re.findall(r"'([^']*)'", str(first.get("ctx", {}).get("expected", "")))
    return f"{message[:1].lower()}{message[1:]}, got {shown}", did_you_mean(str(given), choices, "")


def _fix_for_kind(expected: str, given: Any) -> str:
    if given is None:
        return "Give it a value, or leave the key out."
    if expected == "text" and not isinstance(given, dict | list):
        return "Put it in quotes."
    if "number" in expected and isinstance(given, str):
        return "Write it in digits, with no quotes, unit or separator."
    if expected == "a list":
        return "Write it in square brackets, or as lines that start with `- `."
    return ""


def dotted(place: Location) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in place).removeprefix(".")
