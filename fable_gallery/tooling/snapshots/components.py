"""Takes a snapshot of each component of today's gallery."""

import json
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path

from fable_gallery.render.public_files import CODE, suffix
from fable_gallery.tooling.coverage.record import record
from fable_gallery.tooling.coverage.templates import Coverage
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshot import Blob, Snapshot, fetched
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot, Source


def component_snapshots(
    gallery: Gallery, names: Collection[str] | None = None
) -> list[ComponentSnapshot]:
    @cache
    def read(address: str, path: Path) -> Blob:
        return Blob.of(path.name, fetched(path, gallery.pages.static.read(address, path)))

    return gallery.map(lambda entry: _snapshot(gallery, entry, read), only=names)


def _snapshot(
    gallery: Gallery, entry: Entry, read: Callable[[str, Path], Blob]
) -> ComponentSnapshot:
    def blobs(files: Mapping[str, Path]) -> dict[str, Blob]:
        needed = gallery.pages.static.with_used(files)
        return {address: read(address, path) for address, path in needed.items()}

    files, snapshots = blobs(entry.assets.files), []
    varies = "its HTML differs each time that it is drawn. Use `fable.now` and `fable.id`."
    coverage = Coverage(gallery, entry)
    for preview in entry.previews:
        page, used = gallery.pages.of(entry, preview)
        snapshot = Snapshot(
            entry.preview_id(preview),
            preview.view,
            entry.address(preview),
            page,
            files | dict(sorted(blobs(used).items())) if used else files,
            gallery.settings.themes,
            gallery.settings.widths,
            preview.steps,
            None if coverage.draw(preview.part).html == preview.html else varies,
        )
        snapshots.append(snapshot)
    manifest = entry.manifest
    contract = {
        "description": entry.component.tool.description,
        "needs_approval": entry.component.tool.needs_approval,
        "handlers": sorted(entry.component.renderer.handlers),
        "schemas": json.loads(json.dumps(entry.schemas), parse_constant=str),  # NaN != NaN
        "manifest": manifest
        and {"front_matter": manifest.front_matter, "body": manifest.body.split("\n")},
    }
    own = (a for a in files if a.startswith(f"{gallery.folder.name}/") and suffix(a) in CODE)
    source = Source({address: files[address] for address in own}, record(coverage.outline()))
    return ComponentSnapshot(entry.component.name, entry.slug, contract, snapshots, source=source)
