"""Writes what the pages load: previews, their assets, and the list of what was built."""

from __future__ import annotations

import json
from pathlib import Path

from fable_gallery.loading.gallery import Gallery
from fable_gallery.rendering.assets import Assets, merge
from fable_gallery.site.addresses import FILES, Addresses

LISTING = "gallery.json"
STYLESHEETS = ["_site/site.css"]
SCRIPTS = ["_site/code.js", "_site/gallery.js"]


def write_files(gallery: Gallery, addresses: Addresses, site: Path) -> None:
    static = Path(__file__).parent / "static"
    own = Assets(files={address: static / Path(address).name for address in STYLESHEETS + SCRIPTS})
    files = site / FILES
    merge([own, *(entry.assets for entry in gallery.entries)]).copy_to(files)
    listed = []
    for entry in gallery.entries:
        (files / entry.address(entry.previews[0])).parent.mkdir(parents=True, exist_ok=True)
        for preview in entry.previews:
            (files / entry.address(preview)).write_bytes(entry.page(preview).encode())
        previews = [
            {
                "id": entry.preview_id(preview),
                "view": preview.view,
                "sample": preview.sample.name,
                "url": addresses.preview(entry, preview),
            }
            for preview in entry.previews
        ]
        listed.append(
            {
                "name": entry.component.name,
                "page": addresses.page(entry),
                "manifest": addresses.page(entry, "manifest"),
                "schema": addresses.page(entry, "schema"),
                "previews": previews,
            }
        )
    (site / LISTING).write_text(json.dumps({"format": 1, "components": listed}), encoding="utf-8")
