"""Stands in for the observer of MkDocs' server, which would not say what was edited."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog.events import FileModifiedEvent, FileSystemEventHandler

from fable_gallery.tooling.server.watcher import Watched, Watcher


class Observer(Watcher):
    def __init__(self, of_gallery: Callable[[], Iterable[Watched]], started: int) -> None:
        super().__init__(lambda: [*map(Watched, list(self._handlers)), *of_gallery()], self.report)
        self.read_at = started
        self._handlers: dict[Path, FileSystemEventHandler] = {}
        self._edits: list[set[Path]] = []

    def schedule(self, handler: FileSystemEventHandler, path: str, recursive: bool) -> Path:
        self._handlers[Path(path)] = handler
        return Path(path)

    def unschedule(self, path: Path) -> None:
        del self._handlers[path]

    def is_of_mkdocs(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._handlers))

    def report(self, edited: set[Path]) -> None:
        """Have the server call its builder. Any of its handlers does that."""
        self._edits.append(edited)
        next(iter(self._handlers.values())).on_any_event(FileModifiedEvent("the gallery"))

    def take_edits(self) -> set[Path]:
        """Those since the last call. The caller is about to read the files."""
        edited: set[Path] = set()
        while self._edits:
            edited |= self._edits.pop()
        self.read_at = time.time_ns()
        return edited
