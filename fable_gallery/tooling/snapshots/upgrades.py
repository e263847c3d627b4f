"""Tells a change that an upgrade of fable-gallery made from one that the user had a part in.

A page without our files and our frame is the user's. In a built-in view the markup is ours too, so
what the view was given stands for it. Where a change cannot be told apart, it is the user's.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fable_gallery.render.arguments import argument_rows
from fable_gallery.render.mcp_app import VIEWS, McpApp
from fable_gallery.tooling.files import digest
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.previews import Preview
from fable_gallery.tooling.snapshot import Snapshot

_FRAME = (Path(__file__).parents[1] / "gallery/static/preview.html").read_text(encoding="utf-8")
_FIRST_FRAME = (
    '<!doctype html><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="robots" content="noindex"><title></title></head>'
    "<body></body></html>"
)
"""The frame of the baselines that have no `inputs`."""
_CARD = re.compile(
    r'<(\w+) class="fable-preview">\n<div class="fable"[^>]*>\n(?P<html>.*)\n</div>\n</\1>',
    re.DOTALL,
)
_TOKEN = re.compile(r"<script\b.*?</script>|<[^>]*>|[^<\s][^<]*", re.DOTALL)
_LOADS_OUR_FILE = re.compile(r'<(?:link|script)\b[^>]* (?:href|src)="\.\./\.\./_fable/')
_SETTING = re.compile(r'data-own-page|data-[\w-]+="[^"]+"')


def inputs(gallery: Gallery, entry: Entry, preview: Preview, page: str) -> str:
    """A hash of all that the user put into a preview's HTML."""
    if _is_built_in(gallery, entry, preview):
        component, part = entry.component, preview.part
        call = {key: value for key, value in part.items() if key not in ("input", "output")}
        # The rows show what the user's validators make of the input.
        asked = part.get("input") if preview.view == "approval" else None
        rows = argument_rows(asked, component.input, str)
        given = json.dumps([component.title, call, rows, gallery.settings.words], default=str)
        page = page.replace(preview.html, f'<div class="fable">\n{given}\n</div>')
    return _hash(page, _FRAME)


def differs_only_in_ours(old: Snapshot, new: Snapshot) -> bool:
    def setting(snapshot: Snapshot) -> tuple[object, ...]:
        return snapshot.view, snapshot.address, list(snapshot.steps), snapshot.cells

    def users_files(snapshot: Snapshot) -> set[object]:
        return {file for file in snapshot.files.items() if not file[0].startswith("_fable/")}

    if setting(old) != setting(new):
        return False
    if old.inputs:
        return old.inputs == new.inputs and users_files(old) == users_files(new)
    # An earlier version stored more files than a page loads, and a page that lacks one fails.
    has_same_html = _hash(old.html, _FIRST_FRAME) == _hash(new.html, _FRAME)
    return has_same_html and users_files(old) >= users_files(new)


def _is_built_in(gallery: Gallery, entry: Entry, preview: Preview) -> bool:
    renderer = entry.component.renderer
    if isinstance(renderer.template, McpApp) and preview.view in VIEWS:
        return False
    is_own = {
        "ready": True,
        "disabled": True,
        "loading": renderer.loading_props is not None or renderer.streaming_props,
        "stopped": renderer.stopped_props,
        "empty": renderer.empty_props is not None,
        # In any other state, the text may come from the user's Python.
        "error": renderer.error_props or preview.part.get("state") != "output-error",
    }
    return not is_own.get(preview.view) and not gallery.templates.path_of_view(preview.view)


def _hash(page: str, frame: str) -> str:
    card = _CARD.search(page)
    around = [page[: card.start()], page[card.end() :]] if card else [page]
    return digest(
        json.dumps([card and card["html"], *_less_frame("<>".join(around), frame)]).encode()
    )


def _less_frame(html: str, frame: str) -> Iterator[str]:
    ours = Counter(_TOKEN.findall(re.sub(r"\{\w+\}", "", frame)))
    for token in _TOKEN.findall(html):
        if _LOADS_OUR_FILE.match(token):
            yield from _SETTING.findall(token)
        elif ours[token]:
            ours[token] -= 1
        else:
            yield token.replace(' class="fable-canvas"', "") if token[:5] == "<html" else token
