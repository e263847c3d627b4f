"""Says when a loaded page can show another preview, which is much quicker than loading that."""

from __future__ import annotations

import re
from collections.abc import Hashable

from fable_gallery.tooling.snapshot import Snapshot

_TITLE = re.compile(r"<title>[^<]*</title>")
_PASSIVE_SCRIPT = re.compile(r'<script (defer )?src="\.\./\.\./_fable/(fable|preview)\.js"[^<>]*>')
# What runs code, takes the focus, reaches outside the body, is parsed otherwise when inert,
# or chooses its image by what the page has loaded before.
_ACTIVE = re.compile(
    r"<(script|noscript|template|i?frame|object|embed|video|audio|link|meta|base|html|body|style)\b"
    r"|autofocus|srcset|\bon\w+\s*=",
    re.IGNORECASE,
)


def swap_key(snapshot: Snapshot) -> Hashable | None:
    """All of a page but its card, or None if this one must be loaded afresh."""
    head, _, body = snapshot.html.partition("<body>")
    if snapshot.steps or _ACTIVE.search(body) or "<script" in _PASSIVE_SCRIPT.sub("", head):
        return None
    return _TITLE.sub("", head), frozenset(snapshot.files.items())
