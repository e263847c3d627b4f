"""Takes over `mkdocs serve`, so that a card's edit shows at once."""

from __future__ import annotations

from pathlib import Path
from threading import Thread

from mkdocs.livereload import LiveReloadServer

from fable_gallery.tooling.mkdocs.observer import Observer
from fable_gallery.tooling.mkdocs.rebuilder import Rebuilder, ServingPlugin
from fable_gallery.tooling.mkdocs.responder import Responder


def take_over(server: LiveReloadServer, plugin: ServingPlugin, docs: Path, started: int) -> None:
    """Replace the server's observer, builder and WSGI app."""
    observer = Observer(lambda: rebuilder.live.watched(), started)
    rebuilder: Rebuilder = Rebuilder(plugin, docs, observer, server.builder)
    watched = [path for path, count in server._watched_paths.items() for _ in range(count)]
    for path in watched:
        server.unwatch(path)
    server.observer = observer  # type: ignore[assignment]
    for path in watched:
        server.watch(path)
    server.builder, server.build_delay = rebuilder.rebuild, 0
    server.set_app(Responder(server, rebuilder))
    Thread(target=rebuilder.catch_up_when_quiet, daemon=True).start()
