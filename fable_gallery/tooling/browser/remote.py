"""Copies of the files that pages load from other hosts, kept in `_approved/remote/`.

Each address has a record of its own, so two branches that each store a file do not conflict.
"""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from html import unescape
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from fable_gallery.errors import short_path
from fable_gallery.render.public_files import CODE, suffix
from fable_gallery.tooling.files import digest, write_atomically
from fable_gallery.tooling.phrases import gallery_option
from fable_gallery.tooling.snapshot import Blob, Snapshot

_ADDRESS = r"""((?:https?:)?//[^\s"'`<>)]+)"""
# These patterns only choose the pages that the browser is asked about, so they may find too much.
_LOADED = re.compile(
    r"""(?:<script\b[^<>]*\bsrc\s*=|<link\b(?=[^<>]*stylesheet)[^<>]*\bhref\s*="""
    rf"""|@import\s*(?:url\()?|\b(?:import|from)\s*\(?(?=\s*["']))\s*["']?{_ADDRESS}""",
    re.IGNORECASE,
)
_NAMED = re.compile(
    rf"""(?:\.(?:src|href)\s*=\s*["'`]|["'`(](?=[^\s"'`)]*\.(?:m?js|css|woff2?|[ot]tf)\b)){_ADDRESS}"""
)


class RemoteRequest(NamedTuple):
    """A page's request to another host, for a file that is not stored."""

    url: str
    kind: str
    user_agent: str
    """A font service sends each browser a stylesheet of its own."""

    @property
    def is_needed(self) -> bool:
        """Whether the card is not itself without the file. An image may be a payload's."""
        return self.kind in ("stylesheet", "script", "font")


@dataclass(frozen=True)
class RemoteFile:
    data: bytes
    content_type: str
    location: str = ""
    """The address that the host redirected to, if it did."""


class RemoteFiles:
    """The stored files, which are served to both sides of a comparison."""

    def __init__(self, folder: Path | None = None, command: str = "fable-gallery fetch") -> None:
        self.folder, self.command = folder, command

    @classmethod
    def of(cls, gallery: Path) -> Self:
        option = gallery_option(Path(short_path(gallery.resolve())))
        return cls(gallery.resolve() / "_approved/remote", f"fable-gallery fetch{option}")

    @cached_property
    def _records(self) -> list[tuple[str, RemoteFile] | None]:
        return list(map(_read, sorted(self.folder.glob("*.json")))) if self.folder else []

    @cached_property
    def files(self) -> dict[str, RemoteFile]:
        """The files by address. One that is damaged counts as not stored."""
        return dict(filter(None, self._records))

    @property
    def origins(self) -> set[str]:
        return {f"{url.scheme}://{url.netloc}" for url in map(urlsplit, self.files)}

    def store(self, url: str, file: RemoteFile) -> None:
        assert self.folder
        # An `integrity` attribute needs the very bytes, so git must leave their line ends alone.
        write_atomically(self.folder / ".gitattributes", b"* -text\n")
        path = self.folder / f"{digest(url.encode())}.json"
        write_atomically(path.with_suffix(".body"), file.data)
        record = {"url": url, "content_type": file.content_type, "location": file.location}
        text = json.dumps(record | {"hash": digest(file.data)}, indent=1) + "\n"
        write_atomically(path, text.encode())
        self.files[url] = file

    def may_lack_files(self, page: Snapshot, *, was_seen: bool) -> bool:
        """Whether the page may need a file that is not stored, which only a browser can tell.

        A page that `was_seen` to be sound is not doubted for an address that a script only names.
        """
        named = _addresses(page.html, was_seen).union(
            *(_in_file(blob, was_seen) for at, blob in page.files.items() if suffix(at) in CODE)
        )
        return None in self._records or not named <= self.files.keys()


def _read(path: Path) -> tuple[str, RemoteFile] | None:
    try:
        record, data = json.loads(path.read_bytes()), path.with_suffix(".body").read_bytes()
        if (digest(record["url"].encode()), record["hash"]) == (path.stem, digest(data)):
            return record["url"], RemoteFile(data, record["content_type"], record["location"])
    except FileNotFoundError, ValueError, LookupError, TypeError, AttributeError:
        pass
    return None


@cache
def _in_file(blob: Blob, was_seen: bool) -> set[str]:
    return _addresses(blob.data.decode(errors="replace"), was_seen)


def _addresses(text: str, was_seen: bool) -> set[str]:
    if "//" not in text:
        return set()
    found = _LOADED.findall(text) + ([] if was_seen else _NAMED.findall(text))
    whole = (re.sub("^//", "http://", unescape(address)) for address in found)
    return {re.sub(r"^(\w+://[^/?]+)(?=\?|$)", r"\1/", address) for address in whole}
