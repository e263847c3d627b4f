"""Takes a snapshot of each component of today's gallery."""

import json
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

from fable_gallery.render.public_files import CODE, suffix
from fable_gallery.tooling.coverage.templates import Coverage
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshot import Blob, Snapshot, read_blob, stand_in_address
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot, Source
from fable_gallery.tooling.snapshots.requested import with_static
from fable_gallery.tooling.snapshots.upgrades import inputs


def component_snapshots(
    gallery: Gallery, names: Collection[str] | None = None
) -> list[ComponentSnapshot]:
    found = gallery.map(partial(_snapshot, gallery), only=names)
    return [with_static(component, gallery.pages.static) for component in found]


def _snapshot(gallery: Gallery, entry: Entry) -> ComponentSnapshot:
    static, images = gallery.pages.static, gallery.app_files.remote_images

    def blobs(files: Mapping[str, Path]) -> dict[str, Blob]:
        needed = static.with_used(files)
        return {address: read_blob(static, address, path) for address, path in needed.items()}

    stand_ins = {stand_in_address(pattern): path for pattern, path in images.items()}
    files, snapshots = blobs({**entry.assets.files, **stand_ins}), []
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
            inputs=inputs(gallery, entry, preview, page),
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
    source = Source({address: files[address] for address in own}, coverage.record())
    return ComponentSnapshot(entry.component.name, entry.slug, contract, snapshots, source=source)
