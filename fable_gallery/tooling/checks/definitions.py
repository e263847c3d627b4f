"""Finds what a component has that would never take effect, and that nothing else would mention."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from fable_gallery.component import Component, bind_execute, signature_of
from fable_gallery.errors import Problem
from fable_gallery.folder.text import read_text
from fable_gallery.tooling.checks.spelling import near_name
from fable_gallery.tooling.gallery.entries import Entry

_OPTIONAL_FILES = ("style.css", "script.js", "manifest.md")


def unrunnable(component: Component) -> Iterator[Problem]:
    """No preview runs the tool, so this would first show in the app."""
    if (execute := component.tool.execute) is None:
        return
    call = bind_execute(execute, None, None)
    try:
        signature_of(call.func).bind(*call.args, **call.keywords)
    except TypeError as error:
        fix = "It is given the input and, if it has a second parameter, the context."
        yield component.problem(f"`execute` cannot be called: {error}", fix)


def misnamed_files(entry: Entry) -> Iterator[Problem]:
    folder = entry.folder
    for wanted in (name for name in _OPTIONAL_FILES if not folder.find(name)):
        for file in folder.ending_in(Path(wanted).suffix):
            if near_name(file.name, [wanted]) and not _is_used(file, entry):
                yield Problem("nothing reads this file", f"Rename it to `{wanted}`.", file, 1)


def _is_used(file: Path, entry: Entry) -> bool:
    endings = (".jinja", ".html", ".css", ".js", ".py")
    code = (other for ending in endings for other in entry.folder.ending_in(ending))
    is_named = any(file.name in read_text(other) for other in code if other != file)
    return is_named or file in entry.pages.assets.files.values()
