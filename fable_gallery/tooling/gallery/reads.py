"""Notices the files that a project's own code reads, such as another language's templates."""

import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from fable_gallery.folder.failures import is_users

_CALLERS = {
    f"fable_gallery.{name}"
    for name in ("registry", "render.functions", "render.props", "folder.imports", "folder.app")
}
"""These modules import or call a project's code, and open no file themselves."""


class _FilesRead:
    """The record is the process's, since a library reads a template once for every card."""

    def __init__(self) -> None:
        self._is_started = False
        self._read: set[Path] = set()
        self._written: set[Path] = set()

    def start(self) -> None:
        if not self._is_started:
            self._is_started = True
            sys.addaudithook(self._notice)

    def __call__(self) -> set[Path]:
        """The files that were asked for, even in vain. A cache or a log is no source."""
        return self._read.copy() - self._written.copy()

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        frame: FrameType | None = sys._getframe().f_back
        while frame and not _module_of(frame).startswith("fable_gallery."):
            frame = frame.f_back
        if frame and _module_of(frame) in _CALLERS:
            file = Path(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100
            if file.suffix not in ("", ".py", ".pyc") and is_users(str(file)):
                writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
                (self._written if writes else self._read).add(file)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


files_read = _FilesRead()
