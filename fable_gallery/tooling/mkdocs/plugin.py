"""The plugin's options, and what it does at each step of a build.

The imports are lazy, so that the theme is being compiled while Pydantic loads.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext
lazy from mkdocs.livereload import LiveReloadServer

from fable_gallery.errors import GalleryError
from fable_gallery.tooling.mkdocs import internals
from fable_gallery.tooling.parallel import collect_as_usual, collect_rarely
from fable_gallery.tooling.phrases import counted
from fable_gallery.tooling.site.layout import FILES, Layout
from fable_gallery.tooling.template_cache import TemplateCache
lazy from fable_gallery.folder.imports import forget, package_name
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.mkdocs import not_found
lazy from fable_gallery.tooling.mkdocs.build import Build, log
lazy from fable_gallery.tooling.mkdocs.pages import GalleryPage
lazy from fable_gallery.tooling.mkdocs.rebuilder import Rebuilder
lazy from fable_gallery.tooling.mkdocs.responder import Responder
lazy from fable_gallery.tooling.server.main_thread import MainThread
lazy from fable_gallery.tooling.server.site import LiveSite
lazy from fable_gallery.tooling.site import publisher
lazy from fable_gallery.tooling.site.publisher import Destination, Publisher

_MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


class GalleryOptions(Config):  # type: ignore[no-untyped-call]
    gallery_dir = config_options.Type(str, default="gallery")
    """The gallery folder, from the folder of mkdocs.yml."""
    site_path = config_options.Type(str, default="components")
    """Where the gallery's pages go in the site."""


class GalleryPlugin(BasePlugin[GalleryOptions]):  # type: ignore[no-untyped-call]
    build: Build
    live: LiveSite | None = None
    _is_serving = False

    def __init__(self) -> None:
        self._theme_cache = TemplateCache()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps one plugin for all the builds of a server."""
        self._is_serving, self._started, self.live = command == "serve", time.time_ns(), None
        if not self._is_serving:
            collect_rarely()

    @event_priority(100)  # Before the search plugin reads its words from the theme.
    def _wrap_theme(self, config: MkDocsConfig) -> None:
        self._compiled_ahead = internals.wrap_theme(config.theme, self._theme_cache)

    def _configure(self, config: MkDocsConfig) -> None:
        sheets = [publisher.STYLESHEET] + publisher.SERVED_STYLESHEETS * self._is_serving
        scripts = [publisher.SCRIPT] + publisher.SERVED_SCRIPTS * self._is_serving
        internals.keep_from_search(config, GalleryPage)
        self._theme_cache.code.update(self._compiled_ahead())  # The slow imports are done by now.
        if sum(isinstance(plugin, GalleryPlugin) for plugin in config.plugins.values()) > 1:
            raise PluginError("A site has one gallery. Give the other an mkdocs.yml of its own.")
        if not any(Path(folder, "partials/nav-item.html").exists() for folder in config.theme.dirs):
            raise PluginError("fable-gallery needs Material. Add `theme: material` to mkdocs.yml.")
        if not re.fullmatch(r"[\w-]+(/[\w-]+)*", self.config.site_path.strip("/")):
            raise PluginError("`site_path` must be a folder in the site, such as `components`.")
        if config.theme.get("font") == _MATERIAL_FONTS:
            config.theme["font"] = False  # They would be fetched from Google.
        # Ours come first, so that the site's own rules win.
        config.extra_css[:0] = [f"{FILES}/{name}" for name in sheets]
        config.extra_javascript[:0] = [f"{FILES}/{name}" for name in scripts]

    on_config = CombinedEvent(_wrap_theme, _configure)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        internals.unwrap_theme(config.theme)  # Other plugins get the theme as it was.
        internals.rank_phrases(files)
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
                gallery = Gallery(folder, is_measured=False)
                pages, listings = Publisher(gallery, destination).everything()
        self.build = Build(gallery, pages, listings, layout, config)
        self.build.add_files(files)

    def _live_site(self, folder: Path, destination: Destination) -> LiveSite:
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
        env.globals["fable_gallery_page"] = self.build.shells.stamp

    def on_template_context(
        self, context: TemplateContext, /, *, template_name: str, config: MkDocsConfig
    ) -> None:
        if template_name == "404.html" and not config.site_url:
            context["base_url"] = not_found.ROOT_SLOT

    @event_priority(-100)  # After the other plugins have changed the page.
    def on_post_template(self, html: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return not_found.finding_its_root(html) if not_found.ROOT_SLOT in html else html

    @event_priority(1000)  # Before others read the site, and the search plugin writes its index.
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        internals.add_to_search(config, self.build.search_entries())

    @event_priority(-100)  # After the other plugins have said what they watch.
    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        if self.live is None:  # With `--clean`, each build is like a published one.
            folder, build = self.build.gallery.folder, server.builder

            def build_afresh() -> None:
                forget({package_name(folder)})
                build()

            collect_as_usual()
            server.watch(str(folder))
            server.builder = build_afresh
            return
        main = MainThread()
        observer = internals.Observer(lambda: rebuilder.live.watched(), self._started)
        rebuilder: Rebuilder = Rebuilder(self, Path(config.docs_dir), observer, server.builder)
        server.set_app(Responder(server, rebuilder, main))
        internals.take_over(
            server,
            observer,
            lambda: main.call(rebuilder.rebuild),
            lambda serve: main.work_beside(serve, rebuilder.catch_up),
        )


@contextmanager
def _reporting_mistakes() -> Iterator[None]:
    try:
        yield
    except GalleryError as error:
        found = counted(len(error.problems), "mistake")
        raise PluginError(f"The gallery has {found}:\n{error}") from None
    except OSError as error:
        raise PluginError(f"The gallery could not be built: {error}") from None
