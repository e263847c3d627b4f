"""Rewrites an address that the app serves, such as `/static/a.png`, as a relative one.

A preview then works under any sub-path, from disk, and in a baseline.
"""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from fable_gallery.render.addresses import REWRITERS, Address, Rewrite, rewrite_html
from fable_gallery.render.public_files import CODE, Roots, suffix, with_dependencies

FROM_A_PREVIEW = "../.."
"""The way from any preview's page to the root of the assets."""


class StaticFolder(NamedTuple):
    prefix: str
    """The folder's address in the app, with a slash at both ends."""
    address: str
    """The folder's address among the assets."""
    path: Path
    names: frozenset[str]

    def files_at(self, address: Address) -> dict[str, Path]:
        """The files that an address which starts with the prefix may mean."""
        written, computed, _ = address.text.removeprefix(self.prefix).partition("${")
        name = unquote(re.split("[?#]", written)[0])
        names = [name] if name in self.names else []
        # A script may add the rest of the name, so any file that starts this way could be meant.
        is_open = computed or (not address.is_certain and f"/{name}".endswith(("/", "-", "_")))
        if not names and is_open and self.prefix + name != "/":
            names = [other for other in self.names if other.startswith(name)]
        return {f"{self.address}/{name}": self.path / name for name in names}


class Relocated(NamedTuple):
    text: str
    files: dict[str, Path]
    """The static files that the text names."""


class StaticFiles:
    def __init__(self, folders: Sequence[StaticFolder]) -> None:
        self._folders = sorted(folders, key=lambda folder: -len(folder.prefix))
        self._code: dict[str, Relocated] = {}
        self.files = {f"{f.address}/{name}": f.path / name for f in folders for name in f.names}

    def in_html(self, html: str) -> Relocated:
        return self._relocate(rewrite_html, html, None)

    def read(self, address: str, path: Path) -> bytes:
        """Any file of the assets, as a preview gets it."""
        if not self._is_rewritten(address):
            return path.read_bytes()
        return self._in_code(address, path).text.encode(errors="surrogateescape")

    def with_used(self, files: Mapping[str, Path]) -> dict[str, Path]:
        """The files, and all the static ones that they lead to."""
        found, unread = dict(files), list(files.items())
        for address, path in unread:
            used = self._in_code(address, path).files if self._is_rewritten(address) else {}
            unread += [item for item in used.items() if item[0] not in found]
            found |= sorted(used.items())
        return found

    def _is_rewritten(self, address: str) -> bool:
        is_ours = address.startswith(("_fable/", "_site/"))
        return bool(self._folders) and suffix(address) in CODE and not is_ours

    def _in_code(self, address: str, path: Path) -> Relocated:
        if address not in self._code:
            source = path.read_bytes().decode(errors="surrogateescape")
            text, used = self._relocate(REWRITERS[suffix(address)], source, address)
            if address in self.files:
                roots = Roots([folder.path for folder in self._folders])
                loaded = with_dependencies({address: path}, roots).keys() & self.files.keys()
                used |= {inner: self.files[inner] for inner in loaded}
            self._code[address] = Relocated(text, used)
        return self._code[address]

    def _relocate(self, rewrite: Rewrite, text: str, file: str | None) -> Relocated:
        used: dict[str, Path] = {}

        def relocate(address: Address) -> str:
            folder = next((f for f in self._folders if address.text.startswith(f.prefix)), None)
            if not (folder and (files := folder.files_at(address))):
                return address.text
            used.update(files)
            is_from_file = file and address.starts_at_file
            root = posixpath.relpath("/", f"/{file}/..") if is_from_file else FROM_A_PREVIEW
            return f"{root}/{quote(folder.address)}/{address.text.removeprefix(folder.prefix)}"

        has_prefix = any(folder.prefix in text for folder in self._folders)
        return Relocated(rewrite(text, relocate) if has_prefix else text, used)
