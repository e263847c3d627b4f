"""The plugin's options, and what it does at each step of a build."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from posixpath import dirname
from typing import TYPE_CHECKING, Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from fable_gallery.errors import GalleryError, counted
from fable_gallery.loading.gallery import Gallery
from fable_gallery.plugin.navigation import GalleryNavigation
from fable_gallery.plugin.pages import GalleryPage
from fable_gallery.plugin.shell import Shells
from fable_gallery.site.addresses import FILES, Addresses, to_root
from fable_gallery.site.embedding import DIRECTIVE, Embedder
from fable_gallery.site.publishing import LISTING, SCRIPTS, STYLESHEETS, publish

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("fable-gallery")
_MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


class GalleryOptions(Config):  # type: ignore[no-untyped-call]
    gallery_dir = config_options.Type(str, default="gallery")
    """The gallery folder, from the folder of mkdocs.yml."""
    site_path = config_options.Type(str, default="components")
    """Where the gallery's pages go in the site."""


class GalleryPlugin(BasePlugin[GalleryOptions]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        if not any(Path(folder, "partials/nav-item.html").exists() for folder in config.theme.dirs):
            raise PluginError("fable-gallery needs Material. Add `theme: material` to mkdocs.yml.")
        if not re.fullmatch(r"[\w-]+(/[\w-]+)*", self.config.site_path.strip("/")):
            raise PluginError("`site_path` must be a folder in the site, such as `components`.")
        if config.theme.get("font") == _MATERIAL_FONTS:
            config.theme["font"] = False  # They would be fetched from Google.
        # First, so that the site's own rules win.
        config.extra_css[:0] = [f"{FILES}/{name}" for name in STYLESHEETS]
        config.extra_javascript[:0] = [f"{FILES}/{name}" for name in SCRIPTS]
        self._folder = Path(config.config_file_path or "").parent / self.config.gallery_dir

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        taken = {f.dest_uri: f for f in files if f.inclusion is not InclusionLevel.EXCLUDED}
        base = self.config.site_path.strip("/")
        index = base if "index.html" in taken else ""
        addresses = Addresses(base, index, config.use_directory_urls)
        try:
            self._gallery = Gallery(self._folder)
            pages, self._listings = publish(
                self._gallery, addresses, Path(config.site_dir), config.site_name
            )
        except GalleryError as error:
            found = counted(len(error.problems), "mistake")
            raise PluginError(f"The gallery has {found}:\n{error}") from None
        self._embedder = Embedder(self._gallery.registry, self._listings, addresses)
        self._pages = [GalleryPage(page, config) for page in pages]
        if LISTING in taken:
            raise PluginError(f"The gallery writes {LISTING} itself. Rename the one in the docs.")
        for page in self._pages:
            if other := taken.get(page.file.dest_uri):
                raise PluginError(
                    f"The gallery's page {page.url} would replace your {other.src_uri}. "
                    "Move that file, or set the plugin's `site_path` to another folder."
                )
            files.append(page.file)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._pages[0].file.src_uri not in files.src_uris:
            raise PluginError(
                "Another plugin, such as i18n, removed the gallery's pages. "
                "Build the gallery from an mkdocs.yml of its own."
            )
        self._shells = Shells(GalleryNavigation(nav, self._pages, self._listings, config.nav))

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        def embed(found: re.Match[str]) -> str:
            try:
                return self._embedder.html(found[1], found[2], to_root(dirname(page.file.dest_uri)))
            except GalleryError as error:
                line = page.file.content_string.partition(found[0])[0].count("\n") + 1
                log.warning("%s:%d: %s", page.file.src_uri, line, error)
                return ""

        return html if isinstance(page, GalleryPage) else DIRECTIVE.sub(embed, html)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        ours = FileSystemLoader(Path(__file__).parent / "templates")
        env.loader = ChoiceLoader([*filter(None, [env.loader]), ours])
        env.optimized = False  # The theme compiles faster, and draws the same.
        env.globals["fable_gallery_page"] = self._shells.stamp

    @event_priority(50)  # Before the search plugin writes its index.
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if index := getattr(config.plugins.get("material/search"), "search_index", None):
            index.entries += [
                page.search_entry() for page in self._pages if page.source.search_text
            ]

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        folder = self._gallery.folder
        server.watch(str(folder))
        for address, path in self._gallery.common_assets.files.items():
            if not path.is_relative_to(folder) and not address.startswith("_fable/"):
                server.watch(str(path))
