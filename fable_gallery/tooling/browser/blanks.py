"""Tells a card that shows nothing by mistake, and so would pass any edit, from an empty one."""

import re
from dataclasses import replace

from fable_gallery.tooling.browser.apps import has_app
from fable_gallery.tooling.browser.images import is_blank
from fable_gallery.tooling.snapshot import Snapshot
lazy from fable_gallery.tooling.browser.camera import Camera

BLANK = "it shows nothing. If that is meant, put `<span data-fable-empty></span>` in its template."
_MARKED = re.compile(r"<\w[^<>]*\sdata-fable-empty\b")
_NO_MARKUP = re.compile(r'<div class="fable"[^<>]*>\s*</div>')
_NOT_SHOWN = re.compile(
    r"<!--.*?-->|<(script|style|template|noscript|dialog)\b.*?</\1>"
    r"|<(\w+)\s[^<>]*(?:(?<!aria-)hidden\b|-cloak|display:\s*none|opacity:\s*0\b(?!\.)).*</\2>",
    re.DOTALL | re.IGNORECASE,
)
_SHOWN = re.compile(r">\s*[^<\s]|<(?:svg|input|button|select|textarea|hr|progress)\b")
_SKELETON = "fable-skeleton"


def is_meant_to_be_empty(page: Snapshot) -> bool:
    """A view that stands in for the card, such as `loading`, may be replaced with nothing."""
    stands_in = page.view not in ("ready", "disabled")
    may_be_nothing = has_app(page) or _NO_MARKUP.search(page.html)
    return bool(_MARKED.search(page.html) or (stands_in and may_be_nothing))


def may_be_blank(page: Snapshot) -> bool:
    """Whether the page's markup alone has nothing to show, so that only a browser can tell."""
    body = _NOT_SHOWN.sub("<>", page.html.partition("<body")[2])
    return not (_SHOWN.search(body) or _SKELETON in body or is_meant_to_be_empty(page))


async def shows_nothing(page: Snapshot, png: bytes, camera: Camera) -> bool:
    """Given one picture of a page, whether the page is blank in every cell and before its steps."""
    if not is_blank(png) or is_meant_to_be_empty(page):
        return False
    for each in [replace(page, steps=()), page] if page.steps else [page]:
        for cell in page.cells:
            shot = await camera.shoot(each, cell)
            if shot.error or not is_blank(shot.png):
                return False
    return True
