"""Brings the served site up to date after an edit.

MkDocs rebuilds the whole site only when its own files change, or the navigation does. All of this
runs on the main thread.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from fable_gallery.errors import GalleryError
from fable_gallery.tooling.mkdocs.build import Build
from fable_gallery.tooling.mkdocs.internals import Observer
from fable_gallery.tooling.server.site import LiveSite
from fable_gallery.tooling.site.publisher import LISTING

# The page that is open loads first, and the rest are published once requests have stopped.
_QUIET_SECONDS = 0.3


class ServingPlugin(Protocol):
    """The plugin, which replaces these on each of MkDocs' builds."""

    live: LiveSite | None
    build: Build


class Rebuilder:
    def __init__(
        self, plugin: ServingPlugin, docs: Path, observer: Observer, run_mkdocs: Callable[[], None]
    ) -> None:
        self._plugin, self._docs = plugin, docs
        self._observer, self._run_mkdocs = observer, run_mkdocs
        self._needs_mkdocs = False
        self._last_request = 0.0
        self.rebuilds = 0

    @property
    def live(self) -> LiveSite:
        assert self._plugin.live
        return self._plugin.live

    def rebuild(self) -> None:
        edited = self._observer.take_edits()
        self.rebuilds += 1
        self._needs_mkdocs |= any(map(self._observer.is_of_mkdocs, edited))
        try:
            self.live.reload([path for path in edited if not self._is_prose(path)])
        except GalleryError:
            self._needs_mkdocs = True  # The folder is gone, and the settings may name another.
        else:
            for component_dir in self._plugin.build.embedded_schemas() & self.live.stale.keys():
                self.live.refresh(component_dir)
        self._needs_mkdocs = self._needs_mkdocs or not self._update_pages()
        if self._needs_mkdocs:
            self._run_mkdocs()  # If this raises, the next edit tries it again.
            self._needs_mkdocs = False
        self._last_request = time.monotonic()

    def prepare(self, path: str) -> int:
        """Publish what a request is about to be given. It holds until `rebuilds` passes this."""
        self._last_request = time.monotonic()
        is_overview = path in (LISTING, "llms.txt") or self._plugin.build.is_overview(path)
        for component_dir in (
            list(self.live.stale) if is_overview else [self.live.component_dir_of(path)]
        ):
            self._refresh(component_dir)
        self.live.bring_up_to_date(path)
        return self.rebuilds

    def catch_up(self) -> bool:
        """Publish one stale component if requests have stopped, and say whether there was one."""
        is_quiet = time.monotonic() - self._last_request > _QUIET_SECONDS
        if is_due := is_quiet and bool(self.live.stale) and not self._needs_mkdocs:
            self._refresh(next(iter(self.live.stale)))
        return is_due

    def _is_prose(self, path: Path) -> bool:
        return path.is_relative_to(self._docs) and not path.is_relative_to(self.live.folder)

    def _update_pages(self) -> bool:
        return self._plugin.build.update(self.live.gallery, *self.live.whole())

    def _refresh(self, component_dir: Path | None) -> None:
        if component_dir and component_dir in self.live.stale:
            self._plugin.build.rewrite(self.live.refresh(component_dir))
            if not self.live.stale and not self._update_pages():
                self._needs_mkdocs = True  # A shared file has renamed or regrouped a component.
                self._observer.report(set())
