"""A snapshot: a page, with all that a browser needs to draw it again."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from fable_gallery.folder.settings import Settings
from fable_gallery.tooling.files import digest
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery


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


@dataclass(frozen=True)
class ComponentSnapshot:
    """What is tested and approved together: one component, as it is today or as it was."""

    name: str
    slug: str
    contract: Mapping[str, Any]
    snapshots: Sequence[Snapshot]
    fault: str | None = None


def component_snapshots(
    gallery: Gallery, names: Collection[str] | None = None
) -> list[ComponentSnapshot]:
    @cache
    def read(address: str, path: Path) -> Blob:
        return Blob.of(path.name, gallery.pages.static.read(address, path))

    return gallery.map(lambda entry: _subject(gallery.settings, entry, read), only=names)


def _subject(
    settings: Settings, entry: Entry, read: Callable[[str, Path], Blob]
) -> ComponentSnapshot:
    def blobs(files: Mapping[str, Path]) -> dict[str, Blob]:
        needed = entry.pages.static.with_used(files)
        return {address: read(address, path) for address, path in needed.items()}

    files, snapshots = blobs(entry.assets.files), []
    varies = "its HTML differs each time that it is drawn. Use `fable.now` and `fable.id`."
    for preview in entry.previews:
        used: dict[str, Path] = {}
        page = entry.page(preview, used)
        snapshot = Snapshot(
            entry.preview_id(preview),
            preview.view,
            entry.address(preview),
            page,
            files | dict(sorted(blobs(used).items())) if used else files,
            settings.themes,
            settings.widths,
            preview.steps,
            None if entry.previewer.draw(preview.part).html == preview.html else varies,
        )
        snapshots.append(snapshot)
    manifest = entry.manifest
    contract = {
        "description": entry.component.tool.description,
        "needs_approval": entry.component.tool.needs_approval,
        "schemas": json.loads(json.dumps(entry.schemas), parse_constant=str),  # NaN != NaN
        "manifest": manifest
        and {"front_matter": manifest.front_matter, "body": manifest.body.split("\n")},
    }
    return ComponentSnapshot(entry.component.name, entry.slug, contract, snapshots)
