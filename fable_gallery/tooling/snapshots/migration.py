"""Puts a page of format 1 in today's frame, so that only its card is compared.

That format's frame set a font and a background. No app ever had them, so losing them is no change.
"""

import re
from dataclasses import replace

from fable_gallery.tooling.snapshot import Snapshot
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot

_FRAME_FILES = ("_fable/preview.css", "_fable/preview.js")
_SCRIPT = re.compile(r'<script src="\.\./\.\./_fable/preview\.js"[^<>]*(?=>)')
_CANVAS = re.compile(r'<html lang="[^"]*"( class="fable-canvas")?>')


def in_todays_frame(approved: ComponentSnapshot, today: ComponentSnapshot) -> ComponentSnapshot:
    pages = {page.id: page for page in today.snapshots}
    reframed = [
        old if old.inputs or old.fault or old.id not in pages else _reframed(old, pages[old.id])
        for old in approved.snapshots
    ]
    return replace(approved, snapshots=reframed)


def _reframed(old: Snapshot, new: Snapshot) -> Snapshot:
    script, root = _SCRIPT.search(new.html), _CANVAS.search(new.html)
    if not (script and root) or "data-own-page" in script[0]:
        return old
    flags = "".join(re.findall(r" data-own-\w+", script[0]))
    html = _SCRIPT.sub(lambda tag: tag[0].removesuffix(flags) + flags, old.html, count=1)
    html = re.sub(r'(<html lang="[^"]*")>', rf"\1{root[1] or ''}>", html, count=1)
    if not root[1]:
        stage = r'<main( class="fable-preview">.*)</main>'
        html = re.sub(stage, r"<div\1</div>", html, count=1, flags=re.DOTALL)
    return replace(
        old, html=html, files={**old.files, **{at: new.files[at] for at in _FRAME_FILES}}
    )
