"""Tells whether a payload's text became markup or a script in a card."""

import re
from functools import lru_cache
from html.parser import HTMLParser

MARK = "fgx"
"""A tag or an attribute with this name can only have come from a payload."""
MARKUP = f"\"' {MARK}=1 ></textarea><b {MARK}>Markup</b>"
SCRIPT_ADDRESS = f"javascript:{MARK}"
_TAG = re.compile(r"""<[a-z](?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+>""")
_ESCAPED_QUOTE = re.compile(f"&#(39|x27); {MARK}")
_SCRIPT = re.compile(r"<script(?![^>]*(?:template|text/plain))[^>]*>([^<]*)", re.IGNORECASE)
_ADDRESSES = ("href", "xlink:href", "action", "formaction", "data")


class _LeakParser(HTMLParser):
    leak: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        document = "" if "sandbox" in values else values.get("srcdoc", "")
        addresses = (*_ADDRESSES, "src") if tag in ("iframe", "embed") else _ADDRESSES
        if tag == MARK or MARK in values or f"<b {MARK}" in document:
            self.leak = "markup"
        # The browser takes the escaping off an attribute before it runs what is in it.
        elif any(name.startswith("on") and f"\"' {MARK}" in text for name, text in values.items()):
            self.leak = "script"
        elif any(values.get(name, "").lstrip().startswith(SCRIPT_ADDRESS) for name in addresses):
            self.leak = "address"


def leak_in(html: str) -> str | None:
    """How the mark got into the HTML: as "markup", "script" or "address". None if it did not."""
    if any(map(_ESCAPED_QUOTE.search, _SCRIPT.findall(html))):
        return "script"  # Escaping for HTML does not make text a JavaScript string.
    # Parsing a whole table would be most of the time, so only the tags with the mark are read.
    tags = (tag for tag in _TAG.findall(html.lower()) if MARK in tag)
    return next(filter(None, map(_leak_in_tag, tags)), None)


@lru_cache(maxsize=1024)
def _leak_in_tag(tag: str) -> str | None:
    parser = _LeakParser()
    parser.feed(tag)
    return parser.leak
