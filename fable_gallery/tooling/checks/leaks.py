"""Tells whether a payload's text became markup or a script in a card, and where."""

from __future__ import annotations

import re
from functools import lru_cache
from html.parser import HTMLParser
from pathlib import Path

from pydantic.alias_generators import to_snake

from fable_gallery.folder.text import read_text
from fable_gallery.tooling.edge_cases.kinds import MARK, SCRIPT_ADDRESS

_TAG = re.compile(r"<[a-z][^<]*>")
_SCRIPT = re.compile(r"<script(?![^>]*(?:template|text/plain))[^>]*>([^<]*)", re.IGNORECASE)
_ADDRESSES = ("href", "xlink:href", "action", "formaction", "data")
_UNESCAPED = re.compile(r"\|\s*safe\b|autoescape\s+false|\bMarkup\(")
_UNQUOTED = re.compile(r"""=\s*\{\{|\b(href|action|src|srcdoc|on\w+)=["']""")


class _Watcher(HTMLParser):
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
    """One of markup, script and address, or None."""
    if any(f"&#39; {MARK}" in script for script in _SCRIPT.findall(html)):
        return "script"  # Escaping for HTML does not make text a JavaScript string.
    # Parsing a whole table would be most of the time, so only the tags with the mark are read.
    tags = (tag for tag in _TAG.findall(html.lower()) if MARK in tag)
    return next(filter(None, map(_leak_in_tag, tags)), None)


@lru_cache(maxsize=1024)
def _leak_in_tag(tag: str) -> str | None:
    watcher = _Watcher()
    watcher.feed(tag)
    return watcher.leak


def likeliest_line(field: str, files: list[Path]) -> tuple[Path, int]:
    """Nothing records which line printed a value, so this goes by what the lines say."""
    name = field.replace("[]", "").rpartition(".")[2]
    mention = re.compile(rf"\b({re.escape(name)}|{re.escape(to_snake(name))})\b")

    def score(text: str) -> int:
        is_risky = bool(_UNQUOTED.search(text))
        return 2 * bool(_UNESCAPED.search(text)) + (1 + is_risky) * bool(mention.search(text))

    lines = (
        (score(text), file, number)
        for file in files
        for number, text in enumerate(read_text(file).split("\n"), 1)
    )
    return max(lines, key=lambda line: line[0])[1:]
