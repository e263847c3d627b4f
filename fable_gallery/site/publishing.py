"""Writes a gallery's previews, assets and listing into a site, and gives its pages to the host."""

from __future__ import annotations

import json
from pathlib import Path

from fable_gallery.loading.gallery import Entry, Gallery
from fable_gallery.rendering.assets import Assets, folder_address, merge
from fable_gallery.site import edge_cases, replays
from fable_gallery.site.addresses import FILES, Addresses
from fable_gallery.site.pages import Listing, Pages, SitePage, grouped

LISTING = "gallery.json"
STYLESHEETS = ["_site/site.css"]
SCRIPTS = ["_site/code.js", "_site/gallery.js", "_site/replay.js", "_site/edges.js"]


def publish(
    gallery: Gallery, addresses: Addresses, site: Path, site_name: str
) -> tuple[list[SitePage], list[Listing]]:
    """The pages start with the index and the routing overview."""
    pages = Pages(gallery, addresses)

    def publish_one(entry: Entry) -> tuple[Listing, list[SitePage], Assets]:
        _write_previews(entry, site / FILES)
        folder = site / FILES / folder_address(entry.component.folder)
        (folder / replays.NAME).write_bytes(replays.replay_file(entry, gallery.previewer))
        (folder / edge_cases.NAME).write_bytes(edge_cases.edge_case_file(entry, gallery.previewer))
        return _listing(entry, addresses), pages.of(entry), entry.assets

    published = gallery.map(publish_one)
    static = Path(__file__).parent / "static"
    own = Assets(files={address: static / Path(address).name for address in STYLESHEETS + SCRIPTS})
    merge([own, *(assets for _, _, assets in published)]).copy_to(site / FILES)
    listings = [listing for listing, _, _ in published]
    _write_listing(listings, addresses, site / LISTING)
    _write_llms_txt(listings, addresses, site_name, site / "llms.txt")
    overviews = [pages.index(listings), pages.routing(listings)]
    return [*overviews, *(page for _, made, _ in published for page in made)], listings


def _write_previews(entry: Entry, files: Path) -> None:
    (files / entry.address(entry.previews[0])).parent.mkdir(parents=True, exist_ok=True)
    for preview in entry.previews:
        (files / entry.address(preview)).write_bytes(entry.page(preview).encode())


def _listing(entry: Entry, addresses: Addresses) -> Listing:
    previews = [
        {
            "id": entry.preview_id(preview),
            "view": preview.view,
            "sample": preview.sample.name,
            "url": addresses.preview(entry, preview),
        }
        for preview in entry.previews
    ]
    component = entry.component
    group = (component.group or "").strip()
    size = len(json.dumps(entry.definition, ensure_ascii=False, separators=(",", ":")))
    size += len(entry.manifest.body) if entry.manifest else 0
    about = component.tool.description
    standard = sum(preview.is_standard for preview in entry.previews)
    return Listing(component.name, entry.slug, group, about, previews, standard, size)


def _write_listing(listings: list[Listing], addresses: Addresses, file: Path) -> None:
    components = [
        {
            "name": listing.name,
            "page": addresses.page(listing.slug),
            "manifest": addresses.page(listing.slug, "manifest"),
            "schema": addresses.page(listing.slug, "schema"),
            "previews": listing.previews,
        }
        for listing in listings
    ]
    file.write_text(json.dumps({"format": 1, "components": components}), encoding="utf-8")


def _write_llms_txt(listings: list[Listing], addresses: Addresses, name: str, file: Path) -> None:
    """A file of this name in the docs is copied later, so it wins."""
    about = "Tools that a model can call. Each link has a tool's guidance and its input schema."
    lines = [f"# {name}", "", f"> {about}"]
    for group, members in grouped(listings).items():
        lines += ["", f"## {group or 'Tools'}", ""]
        lines += [
            f"- [{each.name}]({addresses.page(each.slug, 'manifest')}): {each.description}"
            for each in members
        ]
    file.write_text("".join(f"{' '.join(line.split())}\n" for line in lines), encoding="utf-8")
