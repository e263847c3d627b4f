"""A snapshot: a page, with all that a browser needs to draw it again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from fable_gallery.tooling.files import digest


class Cell(NamedTuple):
    theme: str
    width: int

    def __str__(self) -> str:
        return f"{self.theme}-{self.width}"


@dataclass(frozen=True)
class Blob:
    """A file's content, named by its hash."""

    name: str
    data: bytes = field(compare=False, repr=False)

    @classmethod
    def read(cls, path: Path) -> Blob:
        return cls.of(path.name, path.read_bytes())

    @classmethod
    def of(cls, name: str, data: bytes) -> Blob:
        if b"\0" not in data:  # Text, by git's own test, so a checkout may have made it CRLF.
            data = data.replace(b"\r\n", b"\n")
        return cls(digest(data) + PurePosixPath(name).suffix.lower(), data)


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
    """Why it cannot be compared: today's HTML varies, or the stored one is damaged."""

    @property
    def cells(self) -> list[Cell]:
        return list(dict.fromkeys(map(Cell._make, product(self.themes, self.widths))))

    def is_identical(self, other: Snapshot) -> bool:
        ours = (self.address, self.html, self.files, list(self.steps))
        return ours == (other.address, other.html, other.files, list(other.steps))
