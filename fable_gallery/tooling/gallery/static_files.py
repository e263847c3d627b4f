"""Rewrites an address that the app serves, such as `/static/a.png`, as a relative one.

A preview then works under any sub-path and from disk. Screenshot tests have a server of their own,
so they change each address back.
"""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from fable_gallery.render.addresses import REWRITERS, Address, Rewrite, rewrite_html
from fable_gallery.render.public_files import CODE, Roots, loaded_by, suffix

FROM_A_PREVIEW = "../.."
"""The way from any preview's page to the root of the assets."""


class StaticFolder(NamedTuple):
    prefix: str
    """The folder's address in the app, with a slash at both ends."""
    address: str
    """The folder's address among the assets."""
    path: Path
    names: frozenset[str]

    def name_at(self, address: str) -> str:
        """The file that an address which starts with the prefix spells out, or its start."""
        return unquote(re.split(r"[?#]|\$\{", address.removeprefix(self.prefix))[0])

    def may_hold(self, address: Address) -> bool:
        """Whether an address is that of a file here, or may be once a script has added the rest."""
        name = self.name_at(address.text)
        if name in self.names:
            return True
        if self.prefix + name == "/" or (address.is_certain and "${" not in address.text):
            return False
        is_open = "${" in address.text or f"/{name}".endswith(("/", "-", "_"))
        start = name if is_open else f"{name}/"
        return any(other.startswith(start) for other in self.names)


class Relocated(NamedTuple):
    text: str
    files: dict[str, Path]
    """The static files that the text names."""


class StaticFiles:
    def __init__(self, folders: Sequence[StaticFolder]) -> None:
        self.folders = sorted(folders, key=lambda folder: -len(folder.prefix))
        self.paths = [folder.path for folder in folders]
        self._code: dict[str, Relocated] = {}
        self._loaded: dict[str, dict[str, Path]] = {}
        self.files = {f"{f.address}/{name}": f.path / name for f in folders for name in f.names}

    def in_html(self, html: str) -> Relocated:
        return self._relocate(rewrite_html, html, None)

    def read(self, address: str, path: Path) -> bytes:
        """Any file of the assets, as a preview gets it."""
        if not self._is_rewritten(address):
            return path.read_bytes()
        return self._in_code(address, path).text.encode(errors="surrogateescape")

    def as_in_the_app(self, text: str, file: str = "") -> str:
        """A page, or the stylesheet or script at `file`, with the addresses that the app has."""
        for folder in self.folders:
            for root in (FROM_A_PREVIEW, _way_up(file) if file else FROM_A_PREVIEW):
                if (start := f"{root}/{quote(folder.address)}/") in text:
                    text = folder.prefix.join(re.split(rf"(?<![\w./-]){re.escape(start)}", text))
        return text

    def code_as_in_the_app(self, address: str, data: bytes) -> bytes:
        if not self._is_rewritten(address):
            return data
        text = self.as_in_the_app(data.decode(errors="surrogateescape"), address)
        return text.encode(errors="surrogateescape")

    def among_assets(self, path: str) -> str:
        """The address among the assets of what a request for this path gets."""
        for folder in self.folders:
            name = path.removeprefix(folder.prefix)
            if path.startswith(folder.prefix) and name in folder.names:
                return f"{folder.address}/{name}"
        return path.removeprefix("/")

    def with_used(self, files: Mapping[str, Path]) -> dict[str, Path]:
        """The files, and all the static ones that they name in full."""
        found, unread = dict(files), list(files.items())
        for address, path in unread:
            used = self._in_code(address, path).files if self._is_rewritten(address) else {}
            # A page that a card only links to brings nothing with it.
            if address not in files or self._is_rewritten(address):
                used = used | self._loaded_by(address)
            unread += [item for item in used.items() if item[0] not in found]
            found |= sorted(used.items())
        return found

    def _is_rewritten(self, address: str) -> bool:
        is_ours = address.startswith(("_fable/", "_site/"))
        return bool(self.folders) and suffix(address) in CODE and not is_ours

    def _in_code(self, address: str, path: Path) -> Relocated:
        if address not in self._code:
            source = path.read_bytes().decode(errors="surrogateescape")
            self._code[address] = self._relocate(REWRITERS[suffix(address)], source, address)
        return self._code[address]

    def _loaded_by(self, address: str) -> dict[str, Path]:
        """The static files that a static file names by a relative address."""
        if address in self.files and address not in self._loaded:
            named = loaded_by(address, self.files[address], Roots(self.paths, static=self.paths))
            self._loaded[address] = {at: self.files[at] for at in named if at in self.files}
        return self._loaded.get(address, {})

    def _relocate(self, rewrite: Rewrite, text: str, file: str | None) -> Relocated:
        used: dict[str, Path] = {}
        bases: set[str] = set()

        def relocate(address: Address) -> str:
            folder = next((f for f in self.folders if address.text.startswith(f.prefix)), None)
            if not (folder and folder.may_hold(address)):
                return address.text
            root = _way_up(file) if file and address.starts_at_file else FROM_A_PREVIEW
            relative = f"{root}/{quote(folder.address)}/{address.text.removeprefix(folder.prefix)}"
            if (name := folder.name_at(address.text)) in folder.names:
                used[f"{folder.address}/{name}"] = folder.path / name
            elif not address.is_certain:
                bases.add(relative)
            return relative

        has_prefix = any(folder.prefix in text for folder in self.folders)
        text = rewrite(text, relocate) if has_prefix else text
        # A folder that is given to a library may be used from any module, so it starts at the root.
        for base in sorted(bases):
            argument = rf"""(?<=\w\()(["']){re.escape(base)}\1(?=\))"""
            text = re.sub(argument, r"new URL(\g<0>, location).pathname", text)
        return Relocated(text, used)


def _way_up(file: str) -> str:
    """The way from a file of the assets to their root."""
    return posixpath.relpath("/", f"/{file}/..")
