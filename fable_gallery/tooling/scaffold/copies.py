"""A gallery's copies of the catalogue, and the records that tell an old copy from an edited one.

A copy is a card's folder, or a module or folder in `_shared`. Each has a record of its own in
`_added/`, so two branches that add or update different cards never touch the same file.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

from fable_gallery.tooling.files import digest

type Files = Mapping[str, bytes]
type Hashes = Mapping[str, str]
type State = Literal["absent", "current", "old", "edited", "own"]

_RECORD = re.compile(r"(?:[0-9a-f]{20} .+\n)+")
_UNRECORDED = Path(__file__).with_name("unrecorded.txt")
"""The record of the whole catalogue of 0.1.0, whose `add` wrote none."""
_MENTION = re.compile(
    r"""(?:_shared[./]|from \.\.?(?!_)|["'(]\.\.?/(?!_))(\w+)"""
    r"""|(?:import|include|from|extends) ["'](?!_)(\w+)[./]"""
    r"|(?:_shared|from \.\.?) import (\([^)]*|.+)"
)
_CODE = (".py", ".jinja", ".jinja2", ".j2", ".html", ".css", ".js", ".mjs")


@dataclass(frozen=True, eq=False)
class Copy:
    """Files are named by their paths in the gallery, which are also those in the catalogue."""

    name: str
    gallery: Path
    catalogue: Path

    @property
    def path(self) -> Path:
        return self.gallery / self.name

    @property
    def record(self) -> Path:
        return self.gallery / "_added" / f"{self.name}.txt"

    @property
    def is_shared(self) -> bool:
        return self.name.startswith("_shared/")

    @cached_property
    def files(self) -> Files:
        return _read(self.gallery, self.name)

    @cached_property
    def latest(self) -> Files:
        return _read(self.catalogue, self.name)

    @cached_property
    def recorded(self) -> Hashes | None:
        """What the record says, unless it is missing or damaged."""
        return _parse(self.record) if self.record.is_file() else None

    @cached_property
    def origin(self) -> Hashes:
        """What was copied."""
        if self.recorded:
            return self.recorded
        released = (_parse(_UNRECORDED) or {}).items()
        return {file: hashed for file, hashed in released if f"{file}/".startswith(f"{self.name}/")}

    @cached_property
    def differing(self) -> list[str]:
        """The files that an update would write or delete. One that the user added is not here."""
        names = sorted({*self.origin, *self.latest})
        return [file for file in names if self.files.get(file) != self.latest.get(file)]

    def is_edited(self, file: str) -> bool:
        is_link = (self.gallery / file).resolve() != self.gallery.resolve() / file
        return is_link or hashes(self.files).get(file) != self.origin.get(file)

    def has_newer(self, file: str) -> bool:
        return hashes(self.latest).get(file) != self.origin.get(file)

    @cached_property
    def state(self) -> State:
        if not self.files:
            return "absent"
        if not self.latest and not (self.is_shared and self.origin):
            return "own"  # A card stays when the catalogue drops it.
        if not self.differing:
            return "current"
        # A file that is already the latest is no edit, so an update that was killed can go on.
        return "edited" if any(map(self.is_edited, self.differing)) else "old"

    @property
    def is_behind(self) -> bool:
        """Whether the catalogue has changes that the copy lacks."""
        return self.state != "own" and any(map(self.has_newer, self.differing))

    def next_record(self) -> bytes | None:
        lines = (f"{hashed} {file}\n" for file, hashed in hashes(self.latest).items())
        return "".join(lines).encode() or None


def copies_in(gallery: Path, catalogue: Path) -> dict[str, Copy]:
    """All that is in the gallery or could be copied there, with the user's own cards."""
    names = set()
    for root in (gallery, catalogue):
        cards = (path for path in root.glob("[!_.]*") if path.is_dir())
        paths = (*cards, *root.glob("_shared/[!_.]*"))
        names |= {path.relative_to(root).as_posix() for path in paths}
    return {name: Copy(name, gallery, catalogue) for name in sorted(names)}


def mentioned(files: Files, copies: Mapping[str, Copy]) -> list[Copy]:
    """The modules and folders in `_shared` that the files name."""
    code = (data.decode(errors="replace") for file, data in files.items() if file.endswith(_CODE))
    found = (" ".join(groups) for text in code for groups in _MENTION.findall(text))
    words = set(re.findall(r"\w+", " ".join(found)))
    shared = (copy for copy in copies.values() if copy.is_shared)
    return [copy for copy in shared if PurePosixPath(copy.name).name.partition(".")[0] in words]


def _read(root: Path, name: str) -> Files:
    paths = sorted((root / name).rglob("*")) if (root / name).is_dir() else [root / name]
    named = {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
    return {
        file: _content(path)
        for file, path in sorted(named.items())
        if "/__pycache__/" not in file and "/." not in file
    }


def _content(path: Path) -> bytes:
    """Line ends and a byte-order mark come from a checkout or an editor, and are no edit."""
    data = path.read_bytes()
    return data if b"\0" in data else data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def hashes(files: Files) -> Hashes:
    return {file: digest(data) for file, data in files.items()}


def _parse(record: Path) -> Hashes | None:
    text = _content(record).decode(errors="replace").strip() + "\n"
    if not _RECORD.fullmatch(text):
        return None
    return {line[21:]: line[:20] for line in text.splitlines()}
