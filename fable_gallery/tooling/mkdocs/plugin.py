"""The plugin's options, and what it does at each step of a build.

A step imports what it needs, so that the theme is being compiled while Pydantic loads.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from fable_gallery.errors import GalleryError, counted
from fable_gallery.tooling.mkdocs.theme import release, speed_up
from fable_gallery.tooling.parallel import Backlog, collect_as_usual, collect_rarely
from fable_gallery.tooling.site.layout import Layout
from fable_gallery.tooling.template_cache import Precompiled

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from fable_gallery.tooling.mkdocs.build import Build
    from fable_gallery.tooling.server.site import LiveSite
    from fable_gallery.tooling.site.publisher import Destination


class GalleryOptions(Config):  # type: ignore[no-untyped-call]
    gallery_dir = config_options.Type(str, default="gallery")
    """The gallery folder, from the folder of mkdocs.yml."""
    site_path = config_options.Type(str, default="components")
    """Where the gallery's pages go in the site."""


class GalleryPlugin(BasePlugin[GalleryOptions]):  # type: ignore[no-untyped-call]
    build: Build
    live: LiveSite | None = None
    _theme: Precompiled | None = None
    _is_serving = False

    def __init__(self) -> None:
        self._backlog = Backlog()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps one plugin for all the builds of a server."""
        self._is_serving, self._started, self.live = command == "serve", time.time_ns(), None
        if not self._is_serving:
            collect_rarely()

    @event_priority(100)  # Before the search plugin reads its words from the theme.
    def _hasten_theme(self, config: MkDocsConfig) -> None:
        self._theme = speed_up(config.theme, self._theme)

    def _configure(self, config: MkDocsConfig) -> None:
        from fable_gallery.tooling.mkdocs.config import configure

        if sum(isinstance(plugin, GalleryPlugin) for plugin in config.plugins.values()) > 1:
            raise PluginError("A site has one gallery. Give the other an mkdocs.yml of its own.")
        configure(config, self.config.site_path, is_serving=self._is_serving)

    on_config = CombinedEvent(_hasten_theme, _configure)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        from fable_gallery.tooling.gallery.loader import Gallery
        from fable_gallery.tooling.mkdocs.build import Build
        from fable_gallery.tooling.site.publisher import Destination, Publisher

        release(config.theme)
        folder = Path(config.config_file_path or "").parent / self.config.gallery_dir
        base = self.config.site_path.strip("/")
        included = (file for file in files if file.inclusion is not InclusionLevel.EXCLUDED)
        index = base if any(file.dest_uri == "index.html" for file in included) else ""
        layout = Layout(base, index, config.use_directory_urls)
        destination = Destination(Path(config.site_dir), layout, config.site_name)
        with _reporting_mistakes():
            if self._is_serving:
                live = self._live_site(folder, destination)
                gallery, (pages, listings) = live.gallery, live.whole()
            else:
                gallery = Gallery(folder)
                pages, listings = Publisher(gallery, destination).everything(self._backlog)
        self.build = Build(gallery, pages, listings, layout, config)
        self.build.add_files(files)

    def _live_site(self, folder: Path, destination: Destination) -> LiveSite:
        from fable_gallery.tooling.mkdocs.build import log
        from fable_gallery.tooling.server.site import LiveSite

        if self.live is None or (self.live.folder, self.live.destination) != (folder, destination):
            # A warning would stop a strict site, and with it the components that work.
            self.live = LiveSite(folder, destination, lambda p: log.info("Mistake in %s", p))
        self.live.mark_stale()  # MkDocs has emptied the site.
        return self.live

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.build.add_navigation(nav, files)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        return self.build.with_embeds(html, page)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        ours = FileSystemLoader(Path(__file__).parent / "templates")
        env.loader = ChoiceLoader([*filter(None, [env.loader]), ours])
        if self._theme:
            self._theme.collect()
        env.globals["fable_gallery_page"] = self.build.shells.stamp

    @event_priority(1000)  # Before others read the site, and the search plugin writes its index.
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        with _reporting_mistakes():
            self._backlog.close()
        if index := getattr(config.plugins.get("material/search"), "search_index", None):
            index.entries += self.build.search_entries()

    def on_build_error(self, *, error: Exception) -> None:
        with suppress(Exception):  # The first error is the one to report.
            self._backlog.close()

    @event_priority(-100)  # After the other plugins have said what they watch.
    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        if self.live is None:  # With `--clean`, each build is like a published one.
            collect_as_usual()
            server.watch(str(self.build.gallery.folder))
            return
        from fable_gallery.tooling.mkdocs.server import take_over

        take_over(server, self, Path(config.docs_dir), self._started)


@contextmanager
def _reporting_mistakes() -> Iterator[None]:
    try:
        yield
    except GalleryError as error:
        found = counted(len(error.problems), "mistake")
        raise PluginError(f"The gallery has {found}:\n{error}") from None
    except OSError as error:
        raise PluginError(f"The gallery could not be built: {error}") from None
