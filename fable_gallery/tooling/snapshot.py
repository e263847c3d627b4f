"""A snapshot: a page, with all that a browser needs to show it again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle, islice, product, starmap
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.files import digest
from fable_gallery.tooling.gallery.static_files import StaticFiles

BLOB_NAME = re.compile(r"[0-9a-f]{20}(?:\.\w{1,100})?")
_STAND_INS = "_remote/"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")


class Cell(NamedTuple):
    """One theme at one width."""

    theme: str
    width: int
    state: str = ""
    """A state that the page was put in for one picture, such as `hover`."""

    def __str__(self) -> str:
        return "-".join([self.theme, str(self.width), *re.findall(r"[a-zA-Z0-9]+", self.state)])


@dataclass(frozen=True)
class Blob:
    """A file's content, named by its hash."""

    name: str
    data: bytes = field(compare=False, repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.of(path.name, path.read_bytes())

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        """A blob that is made from its own name and data is the same blob, so it reads back."""
        if b"\r\n" in data and b"\0" not in data:  # A checkout may have made such text CRLF.
            data = re.sub(rb"(?<!\r)\r+\n", b"\n", data)
        hashed = digest(data)
        suffixed = hashed + PurePosixPath(name).suffix.lower()
        return cls(suffixed if BLOB_NAME.fullmatch(suffixed) else hashed, data)


def is_lfs_pointer(data: bytes) -> bool:
    return _LFS_POINTER.match(data) is not None


def fetched(path: Path, data: bytes) -> bytes:
    """A file's content, unless it is the pointer that stands for a file in Git LFS."""
    if is_lfs_pointer(data):
        fix = "Run `git lfs install` and `git lfs pull`, or give actions/checkout `lfs: true`."
        raise GalleryError(Problem("this is a Git LFS pointer, not the file itself", fix, path))
    return data


@cache
def read_blob(static: StaticFiles, address: str, path: Path) -> Blob:
    """A file of the assets, as a preview gets it."""
    return Blob.of(path.name, fetched(path, static.read(address, path)))


def stand_in_address(pattern: str) -> str:
    """Where a snapshot keeps the image that answers for a pattern of addresses on another host."""
    return _STAND_INS + quote(pattern, safe="")


@dataclass(frozen=True)
class Snapshot:
    id: str
    view: str
    address: str
    html: str
    files: Mapping[str, Blob]
    themes: Sequence[str]
    widths: Sequence[int]
    steps: Sequence[Mapping[str, Any]] = ()
    fault: str | None = None
    """Why the snapshot cannot be compared: today's HTML varies, or its record is damaged."""
    was_seen: bool = field(default=False, compare=False)
    """Whether a browser found the page neither blank nor short of another host's file."""
    inputs: str = field(default="", compare=False)
    """A hash of the user's share of the HTML, which an upgrade leaves as it is."""
    static: StaticFiles | None = field(default=None, compare=False, repr=False)
    """The app's static folders, which answer for any file that the snapshot does not hold."""
    requested: frozenset[str] = field(default=frozenset(), compare=False)
    """The files that the page does not name, and asks for as it runs."""

    @property
    def served_html(self) -> str:
        return self.static.as_in_the_app(self.html) if self.static else self.html

    @property
    def runs_scripts(self) -> bool:
        """Whether the page may run any script but ours."""
        return bool(re.search(r'<script(?![^<>]*"\.\./\.\./_fable/)|<iframe|\son\w+=', self.html))

    @property
    def stand_ins(self) -> dict[str, Blob]:
        """The images that answer for other hosts, by their pattern. The longest comes first."""
        held = sorted((at for at in self.files if at.startswith(_STAND_INS)), key=len, reverse=True)
        return {unquote(at.removeprefix(_STAND_INS)): self.files[at] for at in held}

    def address_of(self, path: str) -> str:
        """The address of the file that a request for this path gets."""
        return self.static.among_assets(path) if self.static else path.removeprefix("/")

    def content(self, address: str) -> bytes | None:
        """What a browser is given for an address."""
        if address == self.address:
            return self.served_html.encode()
        blob, static = self.files.get(address), self.static
        if static and not blob and address in static.files:
            blob = read_blob(static, address, static.files[address])
        if not blob:
            return None
        return static.code_as_in_the_app(address, blob.data) if static else blob.data

    @property
    def cells(self) -> list[Cell]:
        return list(dict.fromkeys(starmap(Cell, product(self.themes, self.widths))))

    @property
    def inspected_cells(self) -> list[Cell]:
        """The cells whose documents are compared: the fewest that have every theme and width."""
        count = max(len(self.themes), len(self.widths))
        return list(islice(map(Cell, cycle(self.themes), cycle(self.widths)), count))

    def is_identical(self, other: Self) -> bool:
        ours = (self.address, self.html, self.files, list(self.steps))
        return ours == (other.address, other.html, other.files, list(other.steps))
