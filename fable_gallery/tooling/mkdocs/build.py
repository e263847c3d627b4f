"""The gallery's share of one MkDocs build: its pages, their search entries and the embeds."""

import json
import re
from pathlib import Path
from posixpath import dirname

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from fable_gallery.errors import GalleryError
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.mkdocs.navigation import GalleryNavigation
from fable_gallery.tooling.mkdocs.pages import GalleryPage
from fable_gallery.tooling.mkdocs.placing import offer_to_awesome_nav, take_back
from fable_gallery.tooling.mkdocs.shell import Shells
from fable_gallery.tooling.site.embeds import DIRECTIVE, Embedder
from fable_gallery.tooling.site.layout import Layout, to_root
from fable_gallery.tooling.site.pages import IndexEntry, SitePage
from fable_gallery.tooling.site.publisher import LISTING

log = get_plugin_logger("fable-gallery")


class Build:
    def __init__(
        self,
        gallery: Gallery,
        pages: list[SitePage],
        listings: list[IndexEntry],
        layout: Layout,
        config: MkDocsConfig,
    ) -> None:
        self.gallery, self._listings, self._layout = gallery, listings, layout
        self._config = config
        self._embedder = Embedder(gallery.registry, listings, layout)
        self._embedded: dict[tuple[str, str, str], str] = {}
        self._pages = {page.folder: GalleryPage(page, config) for page in pages}
        self._index, self._routing = list(self._pages.values())[:2]

    def add_files(self, files: Files) -> None:
        taken = {f.dest_uri: f for f in files if f.inclusion is not InclusionLevel.EXCLUDED}
        if LISTING in taken:
            raise PluginError(
                f"The gallery writes {LISTING} itself. Rename the one in the docs. If they hold "
                "an export, give this site another `docs_dir`, or take the plugin out."
            )
        for page in self._pages.values():
            if other := taken.get(page.file.dest_uri):
                raise PluginError(
                    f"The gallery's page {page.url} would replace your {other.src_uri}. "
                    "Move that file, or set the plugin's `site_path` to another folder."
                )
            files.append(page.file)
        if awesome_nav := self._config.plugins.get("awesome-nav"):
            offer_to_awesome_nav(list(self._pages.values()), files, awesome_nav.config["filename"])

    def add_navigation(self, nav: Navigation, files: Files) -> None:
        if self._index.file.src_uri not in files.src_uris:
            raise PluginError(
                "Another plugin, such as i18n, removed the gallery's pages. "
                "Build the gallery from an mkdocs.yml of its own."
            )
        pages = list(self._pages.values())
        take_back(nav, pages, self._config.nav)
        self.shells = Shells(GalleryNavigation(nav, pages, self._listings))

    def with_embeds(self, html: str, page: Page) -> str:
        def embed(found: re.Match[str]) -> str:
            asked = (found[1], found[2], to_root(dirname(page.file.dest_uri)))
            self._embedded[asked] = ""
            try:
                self._embedded[asked] = self._embedder.html(*asked)
            except GalleryError as error:
                line = page.file.content_string.partition(found[0])[0].count("\n") + 1
                log.warning("%s:%d: %s", page.file.src_uri, line, error)
            return self._embedded[asked]

        return html if isinstance(page, GalleryPage) else DIRECTIVE.sub(embed, html)

    def search_entries(self) -> list[dict[str, object]]:
        return [page.search_entry() for page in self._pages.values() if page.source.search_text]

    # While it is served, the site is changed in place.

    def is_overview(self, path: str) -> bool:
        return any(path in (p.url, p.file.dest_uri) for p in (self._index, self._routing))

    def embedded_schemas(self) -> set[Path]:
        names = {name for name, what, _ in self._embedded if what == "schema"}
        return {
            self.gallery.folder / each.component_dir
            for each in self._listings
            if each.name in names
        }

    def update(self, gallery: Gallery, pages: list[SitePage], listings: list[IndexEntry]) -> bool:
        """Rewrite the pages, or say no if the navigation or the docs change, which MkDocs does."""
        if _outline(listings) != _outline(self._listings):
            return False
        embedder = Embedder(gallery.registry, listings, self._layout)
        if any(_embed(embedder, asked) != html for asked, html in self._embedded.items()):
            return False
        self.rewrite(pages)
        index = Path(self._config.site_dir, "search/search_index.json")
        if index.exists():
            found, ours = json.loads(index.read_bytes()), {p.url for p in self._pages.values()}
            found["docs"] = [entry for entry in found["docs"] if entry["location"] not in ours]
            found["docs"] += self.search_entries()
            write_atomically(index, json.dumps(found).encode())
        return True

    def rewrite(self, pages: list[SitePage]) -> None:
        for source in pages:
            if (page := self._pages.get(source.folder)) and page.source != source:
                page.show(source)
                write_atomically(Path(page.file.abs_dest_path), self.shells.fill(page).encode())


def _outline(listings: list[IndexEntry]) -> list[tuple[str, ...]]:
    return [(listing.name, listing.slug, listing.group) for listing in listings]


def _embed(embedder: Embedder, asked: tuple[str, str, str]) -> str:
    try:
        return embedder.html(*asked)
    except GalleryError:
        return ""
