"""Takes over the watching and rebuilding of `mkdocs serve`, so that a card's edit shows at once.

MkDocs rebuilds the whole site only when its own files change, or the navigation does.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from pathlib import Path
from threading import RLock, Thread
from typing import Any, Protocol
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer
from pydantic import ValidationError
from watchdog.events import FileModifiedEvent

from fable_gallery.errors import GalleryError
from fable_gallery.limits import MAX_BYTES, TOO_LARGE, LimitError
from fable_gallery.live import playground
from fable_gallery.live.site import LiveSite
from fable_gallery.live.watching import Watched, Watcher
from fable_gallery.plugin.building import Build
from fable_gallery.site.publishing import LISTING

# The page that is open loads first, and the rest are published once requests have stopped.
_QUIET_SECONDS = 0.3


class Served(Protocol):
    """The plugin, which replaces these on each of MkDocs' builds."""

    live: LiveSite | None
    build: Build


class Server(Watcher):
    """Stands in for the observer, the builder and the WSGI app of MkDocs' server."""

    def __init__(self, server: LiveReloadServer, plugin: Served, docs: Path, started: int) -> None:
        super().__init__(self._watched_now, self._on_edit_found)
        self.read_at, self._plugin, self._mount = started, plugin, server.mount_path
        self._docs, self._lock = docs, RLock()
        self._edits: list[set[Path]] = []
        self._handlers: dict[Path, Any] = {}
        self._needs_mkdocs = False
        self._rebuilds = 0
        self._last_request = 0.0
        self._rebuild_site, self._serve_file = server.builder, server.serve_request
        watched = [path for path, count in server._watched_paths.items() for _ in range(count)]
        for path in watched:
            server.unwatch(path)
        server.observer, server.builder, server.build_delay = self, self._rebuild, 0  # type: ignore[assignment]
        for path in watched:
            server.watch(path)
        server.set_app(self._respond)

    @property
    def _live(self) -> LiveSite:
        assert self._plugin.live
        return self._plugin.live

    def schedule(self, handler: Any, path: str, recursive: bool) -> Path:
        self._handlers[Path(path)] = handler
        return Path(path)

    def unschedule(self, path: Path) -> None:
        del self._handlers[path]

    def start(self) -> None:
        super().start()
        Thread(target=self._catch_up_when_quiet, daemon=True).start()

    def _watched_now(self) -> Iterable[Watched]:
        return [*map(Watched, list(self._handlers)), *self._live.watched()]

    def _on_edit_found(self, paths: set[Path]) -> None:
        self._edits.append(paths)
        next(iter(self._handlers.values())).on_any_event(FileModifiedEvent("the gallery"))

    def _rebuild(self) -> None:
        with self._lock:
            edited: set[Path] = set()
            while self._edits:
                edited |= self._edits.pop()
            self.read_at, self._rebuilds = time.time_ns(), self._rebuilds + 1
            self._needs_mkdocs |= any(map(self._is_of_mkdocs, edited))
            try:
                self._live.reload([p for p in edited if not self._is_prose(p)])
            except GalleryError:
                self._needs_mkdocs = True  # The folder is gone, and the settings may name another.
            else:
                for home in self._plugin.build.embedded_schemas() & self._live.stale.keys():
                    self._live.refresh(home)
            self._needs_mkdocs = self._needs_mkdocs or not self._update_pages()
            if self._needs_mkdocs:
                self._rebuild_site()  # If this raises, the next edit tries it again.
                self._needs_mkdocs = False
            self._last_request = time.monotonic()

    def _is_of_mkdocs(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._handlers))

    def _is_prose(self, path: Path) -> bool:
        return path.is_relative_to(self._docs) and not path.is_relative_to(self._live.folder)

    def _update_pages(self) -> bool:
        return self._plugin.build.update(self._live.gallery, *self._live.whole())

    def _refresh(self, home: Path | None) -> None:
        if home and home in self._live.stale:
            self._plugin.build.rewrite(self._live.refresh(home))
            if not self._live.stale and not self._update_pages():
                self._needs_mkdocs = True  # A shared file has renamed or regrouped a component.
                self._on_edit_found(set())

    def _catch_up_when_quiet(self) -> None:
        while not self._stopped.wait(0.05):
            while self._live.stale and time.monotonic() - self._last_request > _QUIET_SECONDS:
                with self._lock:
                    if self._needs_mkdocs or self._stopped.is_set():
                        break
                    for home in list(self._live.stale)[:1]:
                        self._refresh(home)
                time.sleep(0.001)  # A request that waits for the lock gets it now.

    def _respond(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        asked = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
        path = asked.removeprefix(self._mount)
        if path == asked or asked.startswith("/livereload/"):
            return self._serve_file(environ, start)
        if path.endswith(f"/{playground.NAME}") and (home := self._live.home_of(path)):
            status, reply = self._play(home, environ)
            start(status, [("Content-Type", "application/json")])
            return [json.dumps(reply).encode()]
        heads: list[Any] = []
        while True:
            rebuilds = self._prepare(path)
            if (moved := self._live.moved_to(path)) is not None:  # A 404 page would not reload.
                query = f"?{environ['QUERY_STRING']}".rstrip("?")
                start("302 Found", [("Location", f"{quote(self._mount)}{moved}{query}")])
                return []
            body = self._serve_file(environ, lambda *head: heads.append(head))
            if rebuilds == self._rebuilds:  # Else an edit came in between, and this is stale.
                start(heads[-1][0], [*heads[-1][1], ("Cache-Control", "no-store")])
                return body
            getattr(body, "close", list)()

    def _prepare(self, path: str) -> int:
        self._last_request = time.monotonic()
        with self._lock:
            is_overview = path in (LISTING, "llms.txt") or self._plugin.build.is_overview(path)
            for home in list(self._live.stale) if is_overview else [self._live.home_of(path)]:
                self._refresh(home)
            self._live.bring_up_to_date(path)
            return self._rebuilds

    def _play(self, home: Path, environ: WSGIEnvironment) -> tuple[str, object]:
        # Another site's page cannot send this type without asking first, and is not answered.
        if (environ["REQUEST_METHOD"], environ["CONTENT_TYPE"]) != ("POST", "application/json"):
            return "400 Bad Request", "The playground takes a POST of JSON."
        length = str(environ.get("CONTENT_LENGTH"))
        if not length.isdecimal() or int(length) > MAX_BYTES:
            return "413 Content Too Large", str(LimitError(TOO_LARGE))
        try:
            request = playground.Request.model_validate_json(
                environ["wsgi.input"].read(int(length))
            )
            with self._lock:
                if home not in self._live.gallery.found:
                    return "404 Not Found", "This component is gone."
                return "200 OK", playground.answer(self._live.gallery.entry(home), request)
        except (ValidationError, GalleryError) as error:
            return "400 Bad Request", str(error)
