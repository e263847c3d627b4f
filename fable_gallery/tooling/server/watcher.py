"""Notices edits by polling, which works on every file system and in every container."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

_SHORTEST_PAUSE = 0.03
_SHARE_OF_A_CORE = 0.1
# An editor saves in steps, and a checkout writes many files: each is one edit.
_SETTLING = 0.02
# A file that is empty or gone is most likely half saved, and a busy disk can keep it so a while.
_SETTLING_IF_BLANK = 0.3
_NOT_SOURCES = re.compile(
    r"\.(?!pages$|.*\.ya?ml$).*|#.*|.*(~|\.sw.|\.tmp)|4913|__pycache__|node_modules|_approved"
)
type _Stamps = dict[str, tuple[int, int]]


class Watched(NamedTuple):
    path: Path
    """A file, or a folder with all that is under it."""
    suffix: str | None = None
    """If a suffix is given, only the folder's own files that end in it are watched."""


class Watcher(Thread):
    def __init__(
        self, watched: Callable[[], Iterable[Watched]], on_edit: Callable[[set[Path]], None]
    ) -> None:
        super().__init__(daemon=True)
        self._watched, self._on_edit = watched, on_edit
        self._stamps: dict[Watched, _Stamps] = {}
        self.stopped = Event()
        self.read_at = time.time_ns()
        """When reading last began. A newly watched file that is younger may have been missed."""

    def run(self) -> None:
        edited: set[str] = set()
        pause = 0.0
        while not self.stopped.wait(pause):
            start = time.thread_time()
            found = self._look()
            if edited and not found:
                self._on_edit(set(map(Path, edited)))
                edited = set()
            edited |= found
            idle = max(_SHORTEST_PAUSE, (time.thread_time() - start) / _SHARE_OF_A_CORE)
            pause = _SETTLING if edited else idle
            if any(map(_is_blank, found)):
                self._wait_for_content(found)

    def stop(self) -> None:
        self.stopped.set()

    def _wait_for_content(self, files: set[str]) -> None:
        deadline = time.monotonic() + _SETTLING_IF_BLANK
        while any(map(_is_blank, files)) and time.monotonic() < deadline:
            time.sleep(_SETTLING)

    def _look(self) -> set[str]:
        changed: set[str] = set()
        for watched in {*self._stamps, *self._watched()}:
            now = dict(_stamps(str(watched.path), watched.suffix, set()))
            before = self._stamps.get(watched)
            if before is None:
                before = {file: stamp for file, stamp in now.items() if stamp[0] < self.read_at}
            if before != now:
                changed.update(file for file, _ in before.items() ^ now.items())
            self._stamps[watched] = now
        return changed


def _is_blank(file: str) -> bool:
    with suppress(OSError):
        return Path(file).stat().st_size == 0
    return True


def _stamps(
    path: str, suffix: str | None, followed: set[str]
) -> Iterator[tuple[str, tuple[int, int]]]:
    try:
        entries = [entry for entry in os.scandir(path) if not _NOT_SOURCES.fullmatch(entry.name)]
    except OSError:
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116
            yield path, (status.st_mtime_ns, status.st_size)
        return
    for entry in entries:
        try:
            if entry.is_dir():
                if suffix is None and not (entry.is_symlink() and _is_loop(entry.path, followed)):
                    yield from _stamps(entry.path, None, followed)
            elif entry.name.endswith(suffix or ""):
                status = entry.stat()
                yield entry.path, (status.st_mtime_ns, status.st_size)
        except OSError:
            continue  # It was deleted just now.


def _is_loop(link: str, followed: set[str]) -> bool:
    target = os.path.realpath(link)
    is_followed = target in followed or Path(link).is_relative_to(target)
    followed.add(target)
    return is_followed
