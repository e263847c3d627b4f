"""Rewrites an address that the app serves, such as `/static/a.png`, as a relative one.

A preview then works under any sub-path, from disk, and in a baseline.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from fable_gallery.render.public_files import CODE, with_references

FROM_A_PREVIEW = "../.."
"""The way from any preview's page to the root of the assets."""

_CODE_OR_TAG = re.compile(
    r"""<(script|style)\b.*?</\1>|<[a-zA-Z](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>""", re.DOTALL
)
# These hold text that people read or that handlers get, and it stays as it is.
_TEXT_ATTRIBUTE = re.compile(
    r"""(\s(?:value|title|alt|placeholder|aria-[\w-]+|data-fable-[\w-]+)=(?:"[^"]*"|'[^']*'))"""
)
_START = r"""(?P<imported>\b(?:from|import)\s*\(?\s*["'`])?(?<![\w/.:<}-])"""
_REST = r"""(?=(?P<rest>[^"'`<>?#\n]{0,300})(?P<from_file>["'`],\s*import\.meta\.url)?)"""


class StaticFolder(NamedTuple):
    prefix: str
    """Its address in the app, with a slash at both ends."""
    address: str
    """Its address among the assets."""
    folder: Path
    names: frozenset[str]

    def named_by(self, rest: str, is_script: bool) -> list[str]:
        rest = unquote(unescape(rest))
        # Each of these may end the address, or be part of a file's name.
        for end in reversed([found.start() for found in re.finditer(r"""[\s,"')&]|$""", rest)]):
            if rest[:end] in self.names:
                return [rest[:end]]
        # A script may add the rest of the name, so any file that starts this way could be meant.
        start, placeholder, _ = rest.partition("${")
        is_open = placeholder or f"/{rest}".endswith(("/", "-", "_"))
        if is_script and is_open and self.prefix + start != "/":
            return [name for name in self.names if name.startswith(start)]
        return []


class StaticFiles:
    def __init__(self, served: list[StaticFolder]) -> None:
        self._served = {each.prefix: each for each in served}
        longest_first = map(re.escape, sorted(self._served, key=len, reverse=True))
        self._pattern = f"{_START}(?P<prefix>{'|'.join(longest_first)}){_REST}"
        self._read: dict[str, tuple[bytes, dict[str, Path]]] = {}
        self.files = {
            f"{each.address}/{name}": each.folder / name for each in served for name in each.names
        }

    def in_html(self, html: str, used: dict[str, Path] | None = None) -> str:
        """The files that it names are added to `used`."""
        found = {} if used is None else used

        def in_piece(piece: re.Match[str]) -> str:
            if piece[1]:
                return self._in_text(piece[0], None, piece[1] == "script", found)
            bits = _TEXT_ATTRIBUTE.split(piece[0])
            bits[::2] = (self._in_text(bit, None, False, found) for bit in bits[::2])
            return "".join(bits)

        return _CODE_OR_TAG.sub(in_piece, html) if self._served else html

    def read(self, address: str, path: Path) -> bytes:
        """Any file of the assets, as a preview gets it."""
        return self._relocated(address, path)[0] if self._rewrites(address) else path.read_bytes()

    def _rewrites(self, address: str) -> bool:
        is_code = posixpath.splitext(address)[1].lower() in CODE
        return bool(self._served) and is_code and not address.startswith(("_fable/", "_site/"))

    def with_used(self, files: Mapping[str, Path]) -> dict[str, Path]:
        """The files, and all the static ones that they lead to."""
        found, unread = dict(files), list(files.items()) if self._served else []
        while unread:
            address, path = unread.pop()
            used = self._relocated(address, path)[1] if self._rewrites(address) else {}
            unread += [item for item in used.items() if item[0] not in found]
            found |= sorted(used.items())
        return found

    def _relocated(self, address: str, path: Path) -> tuple[bytes, dict[str, Path]]:
        if address not in self._read:
            named = with_references({address: path}) if address in self.files else {}
            used = {inner: file for inner, file in named.items() if inner in self.files}
            text = path.read_bytes().decode(errors="surrogateescape")
            text = self._in_text(text, address, path.suffix.lower() != ".css", used)
            self._read[address] = text.encode(errors="surrogateescape"), used
        return self._read[address]

    def _in_text(self, text: str, file: str | None, is_script: bool, used: dict[str, Path]) -> str:
        def relocate(found: re.Match[str]) -> str:
            served = self._served[found["prefix"]]
            if not (names := served.named_by(found["rest"], is_script)):
                return found[0]
            used.update({f"{served.address}/{name}": served.folder / name for name in names})
            # A script's addresses start at the page, except for those of its imports.
            is_from_file = file and (not is_script or found["imported"] or found["from_file"])
            root = posixpath.relpath("/", f"/{file}/..") if is_from_file else FROM_A_PREVIEW
            return f"{found['imported'] or ''}{root}/{quote(served.address)}/"

        return re.sub(self._pattern, relocate, text)
