"""Finds and reads the text files that people type."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.limits import MAX_BYTES, TOO_LARGE

_UNDECODED = re.compile("[\0\udc80-\udcff]")


def read_text(path: Path, *, is_limited: bool = True) -> str:
    try:
        if is_limited and path.stat().st_size > MAX_BYTES:
            raise GalleryError(Problem(f"the file is {TOO_LARGE}", "Make it smaller.", path, 1))
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        problem = _not_utf8(path, error.object.count(b"\n", 0, error.start) + 1)
    except OSError as error:
        problem = Problem(f"cannot read it: {error.strerror}", "Check the file.", path)
    raise GalleryError(problem)


def read_lines(path: Path, longest: int) -> Iterator[str]:
    """The lines of a file of any size. One that is too long comes in pieces of `longest + 1`.

    Bytes that are not UTF-8 are left for `require_utf8`, so that the other lines can be used.
    """
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as opened:
        while line := opened.readline(longest + 1):
            yield line


def require_utf8(text: str, path: Path, first_line: int) -> None:
    if found := _UNDECODED.search(text):
        raise GalleryError(_not_utf8(path, first_line + text.count("\n", 0, found.start())))


def _not_utf8(path: Path, line: int) -> Problem:
    return Problem("the file is not UTF-8", "Save it as UTF-8.", path, line)


class Folder:
    """A folder's files, by their lower-case names, in whatever case they were saved."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._names = [(name.lower(), name) for name in sorted(os.listdir(path))]  # noqa: PTH208

    def find(self, *names: str) -> Path | None:
        """The one file with any of these names."""
        found = [name for lower, name in self._names if lower in names]
        if len(found) > 1:
            cause = f"{found[0]} is here too, and only one can be used"
            fix = "Merge them into one file."
            raise GalleryError(Problem(cause, fix, self.path / found[1], 1))
        return self.path / found[0] if found else None

    def ending_in(self, ending: str) -> list[Path]:
        return [self.path / name for lower, name in self._names if lower.endswith(ending)]
