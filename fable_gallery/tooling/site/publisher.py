"""Writes a gallery's previews, assets and listing into a site, and gives its pages to the host."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fable_gallery.errors import GalleryError
from fable_gallery.render.assets import Assets, library_assets, merge
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.site import players
from fable_gallery.tooling.site.layout import FILES, Layout
from fable_gallery.tooling.site.pages import IndexEntry, Pages, SitePage, grouped, linked_media

LISTING = "gallery.json"
STYLESHEET = "_site/site.css"
SCRIPT = "_site/site.js"
SERVED_STYLESHEETS = ["_site/playground.css"]
SERVED_SCRIPTS = ["_site/controls.js", "_site/playground.js"]
_SCRIPT_PARTS = ("shared", "keyboard", "sections", "code", "gallery", "replay", "edges")
_STATIC = Path(__file__).parent / "static"


class Published(NamedTuple):
    listing: IndexEntry
    pages: list[SitePage]
    assets: Assets


class Destination(NamedTuple):
    folder: Path
    layout: Layout
    site_name: str


class Publisher:
    def __init__(self, gallery: Gallery, destination: Destination) -> None:
        self.gallery, self.to = gallery, destination
        self.pages = Pages(gallery, destination.layout)

    def everything(self) -> tuple[list[SitePage], list[IndexEntry]]:
        """Write every file, and give the pages. Raises `GalleryError` with every mistake."""
        published = self.gallery.successes(self.components(list(self.gallery.found)))
        self.copy(self.files(each.assets for each in published))
        return self.site(published)

    def site(self, published: Sequence[Published]) -> tuple[list[SitePage], list[IndexEntry]]:
        """Write the listings and the script, and give the pages: index and routing page first."""
        listings = [each.listing for each in published]
        to = self.to
        (to.folder / LISTING).write_text(_as_json(listings, to.layout), encoding="utf-8")
        (to.folder / "llms.txt").write_text(_as_llms_txt(listings, to), encoding="utf-8")
        write_atomically(to.folder / FILES / SCRIPT, _script())
        overviews = [self.pages.index(listings), self.pages.routing(listings)]
        return [*overviews, *(page for each in published for page in each.pages)], listings

    def components(self, component_dirs: Sequence[Path]) -> list[Published | GalleryError]:
        """Write the previews of these components, and what their pages load on request."""
        stages = (self._write_previews, self._write_replays, self._write_edge_cases, self._publish)
        return self.gallery.attempt(component_dirs, *stages)

    def _write_previews(self, entry: Entry) -> Entry:
        (self.to.folder / FILES / entry.folder_address).mkdir(parents=True, exist_ok=True)
        for preview in entry.previews:
            self._write(
                entry, preview.file_name, self.gallery.pages.of(entry, preview).text.encode()
            )
        return entry

    def _write_replays(self, entry: Entry) -> Entry:
        return self._write(entry, players.REPLAYS, players.replay_file(self.gallery, entry))

    def _write_edge_cases(self, entry: Entry) -> Entry:
        return self._write(entry, players.EDGE_CASES, players.edge_case_file(self.gallery, entry))

    def _write(self, entry: Entry, name: str, data: bytes) -> Entry:
        path = f"{self.to.folder}/{FILES}/{entry.folder_address}/{name}"
        with open(path, "wb") as file:  # noqa: PTH123 (`Path` doubles the cost.)
            file.write(data)
        return entry

    def _publish(self, entry: Entry) -> Published:
        assets = merge([entry.own_assets, Assets(files=linked_media(entry))])
        return Published(_listing(entry, self.to.layout), self.pages.of(entry), assets)

    def files(self, of_components: Iterable[Assets]) -> dict[str, Path]:
        own = {STYLESHEET: _STATIC / "site.css", **library_assets("chat").files}  # for replays
        pages = self.gallery.pages
        common = [Assets(files=own), Assets(files=pages.static.files), pages.assets]
        return dict(merge([*common, *of_components]).files)

    def copy(self, files: dict[str, Path]) -> None:
        static = self.gallery.pages.static
        for address, source in files.items():
            target = self.to.folder / FILES / address
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(static.read(address, source))


def _script() -> bytes:
    """The site's script. An exported page names it, so instant navigation may run it again."""
    joined = b"\n".join((_STATIC / f"{name}.js").read_bytes() for name in _SCRIPT_PARTS)
    return b"if (!globalThis.fableGallery) {\n%b}\n" % joined


def _listing(entry: Entry, layout: Layout) -> IndexEntry:
    previews = [
        {
            "id": entry.preview_id(preview),
            "view": preview.view,
            "sample": preview.sample.name,
            "url": layout.preview(entry.address(preview)),
        }
        for preview in entry.previews
    ]
    component = entry.component
    size = len(json.dumps(entry.definition, ensure_ascii=False, separators=(",", ":")))
    return IndexEntry(
        name=component.name,
        slug=entry.slug,
        component_dir=component.folder.name,
        group=(component.group or "").strip(),
        description=component.tool.description,
        previews=previews,
        standard=sum(preview.is_standard for preview in entry.previews),
        size=size + (len(entry.manifest.body) if entry.manifest else 0),
    )


def _as_json(listings: list[IndexEntry], layout: Layout) -> str:
    components = [
        {
            "name": listing.name,
            "page": layout.page(listing.slug),
            "manifest": layout.page(listing.slug, "manifest"),
            "schema": layout.page(listing.slug, "schema"),
            "previews": listing.previews,
        }
        for listing in listings
    ]
    return json.dumps({"format": 1, "components": components})


def _as_llms_txt(listings: list[IndexEntry], to: Destination) -> str:
    """A file of this name in the docs is copied later, so it wins."""
    about = "Tools that a model can call. Each link has a tool's guidance and its input schema."
    lines = [f"# {to.site_name}", "", f"> {about}"]
    for group, members in grouped(listings).items():
        lines += ["", f"## {group or 'Tools'}", ""]
        lines += [
            f"- [{each.name}]({to.layout.page(each.slug, 'manifest')}): {each.description}"
            for each in members
        ]
    return "".join(f"{' '.join(line.split())}\n" for line in lines)
