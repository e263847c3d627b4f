"""Finds a method, a function or a bare object that a card printed in place of a value.

The finished HTML is searched, so it does not matter whether `~`, a filter or `to_props` made the
text, and an app pays nothing. Only a card that has such text is drawn again, to find the line.
"""

import json
import linecache
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from html import unescape
from typing import Any

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.failures import explain_failure
from fable_gallery.parts import get_tool_name
from fable_gallery.registry import Card, Registry
from fable_gallery.render.functions import definition

_REPR = re.compile(
    r"""<(?:(?:built-in|bound)\ method|(?:built-in\ )?function)\ (?:[\w.<>]*\.)?(?P<function>\w+)
        (?:\ of\ (?P<dict>dict\ object|\{)?|\ at\ 0x|>)
    |<Macro\ '(?P<macro>\w+)'>
    |(?:(?P<type>\w+)\ object\ )?(?:(?P<name>[\w<>]+)\ )?at\ (?P<address>0x[0-9a-f]{6,})>""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"&lt;(?i:built-in |bound method |macro )")
_ADDRESS = re.compile(r" 0[xX][0-9a-fA-F]{6}")


def refuse_reprs(card: Card, part: object, registry: Registry, draw: Callable[[], Card]) -> Card:
    """The card, with a failure if it prints a `repr` that its payload does not quote."""
    if card.failure or not _may_have_repr(card.html):
        return card
    quoted = json.dumps(part, default=str, ensure_ascii=False, skipkeys=True).lower()
    component = next((each for each in registry if each.name == get_tool_name(part)), None)
    if not (component and (printed := _repr_in(card.html, quoted))):
        return card
    if callable(function := component.renderer.template):
        file, line = definition(function) or (component.file, component.line)
        cause, fix = _describe(printed, "")
        return card._replace(failure=GalleryError(Problem(cause, fix, file, line)))
    found: list[re.Match[str]] = []

    def strictly(finalize: Any, *arguments: object) -> object:
        if printed := _repr_in(str(arguments[-1]), quoted):
            found.append(printed)
            raise TypeError(printed[0])
        return finalize(*arguments)

    app = registry.templates.app_templates
    with ExitStack() as stack:
        for environment in (registry.templates, *([app.environment] if app else [])):
            stack.callback(setattr, environment, "finalize", environment.finalize)
            environment.finalize = partial(strictly, environment.finalize)
        failure = draw().failure
    if not (failure and found):
        return card  # The template's own text has it.
    place = explain_failure(failure, component.file, component.line, "")[0]
    linecache.checkcache(str(place.file))
    cause, fix = _describe(found[0], linecache.getline(str(place.file), place.line or 0))
    return card._replace(failure=GalleryError(Problem(cause, fix, place.file, place.line)))


def _may_have_repr(text: str) -> bool:
    """Each of these patterns starts with fixed text, which makes it many times quicker."""
    return bool(_SIGN.search(text) or _ADDRESS.search(text))


def _repr_in(html: str, quoted: str) -> re.Match[str] | None:
    matches = _REPR.finditer(unescape(html))
    return next((m for m in matches if (m["address"] or m[0]).lower() not in quoted), None)


def _describe(printed: re.Match[str], source: str) -> tuple[str, str]:
    if not (name := printed["function"] or printed["macro"]):
        what = f"a `{printed['type']}` object" if printed["type"] else "an object"
        fix = "Print one of its fields, or give its class a `__str__`."
        fix = "Add `| join`, or loop over it." if printed["type"] == "generator" else fix
        return f"this prints {what} by its address in memory", fix
    written = re.search(rf"([\w.]+)\.({name})\b(?!\()", source, re.IGNORECASE)
    owner, name = written.groups() if written else ("", name)
    called = f"{owner}.{name}()".lstrip(".")
    if printed["dict"]:
        fix = f'Did you mean `{owner}["{name}"]`? A dot finds a method before a key.'
        if keyed := re.search(rf"""([\w.]+)\[["']{name}["']\]""", source):
            fix = f'Did you mean `{keyed[1]}.get("{name}")`? The dict has no such key.'
        return f"this prints the method `{name}` of a dict, and not a value", fix
    return f"this prints the function `{name}`, and not its result", f"Did you mean `{called}`?"
