"""A folder that we fill again and again, and that may also hold the user's own files."""

import os
from contextlib import suppress
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.files import digest, lock, remove_drafts, write_atomically


class Mirror:
    """Replaces only our own files: those that the file `record` lists, and nobody has edited."""

    def __init__(self, folder: Path, record: str, fix: str) -> None:
        self.folder, self._record, self._fix = folder.absolute(), folder / record, fix
        self._written = self._read_record()

    def is_taken(self, name: str) -> bool:
        """Whether a file of the user's has this name, or the name of one of its folders."""
        path = self.folder / name
        if path.is_dir():
            inside = (inner.relative_to(self.folder).as_posix() for inner in path.iterdir())
            return path.is_symlink() or any(map(self.is_taken, inside))
        if os.path.lexists(path):
            return (name, self._hash_at(name)) not in self._written
        return not path.parent.is_dir() and "/" in name and self.is_taken(name.rpartition("/")[0])

    def refuse_taken(self, *names: str) -> None:
        taken = [self.folder / name for name in names if self.is_taken(name)]
        if taken or self.folder.is_file():
            cause = "this would be replaced, and fable-gallery did not write it like this"
            files = taken[:5] or [self.folder]
            raise GalleryError(*(Problem(cause, self._fix, file) for file in files))

    def fill_from(self, draft: Path) -> tuple[int, int]:
        """Copy the files of `draft` in, and return how many were written and how many removed."""
        files = {path.relative_to(draft).as_posix(): path for path in draft.rglob("*")}
        wanted = {name: _hash(path.read_bytes()) for name, path in files.items() if path.is_file()}
        with lock(self.folder):
            self._written = self._read_record()
            remove_drafts(self.folder)
            differing = [name for name, new in wanted.items() if self._hash_at(name) != new]
            self.refuse_taken(*differing)
            # Files are listed before they are written, so that a killed run leaves no unknown file.
            self._write_record(self._written | set(wanted.items()))
            stale = [name for name, _ in self._written if name not in wanted]
            # Stale files go first, since a new name may differ from a stale one only in case.
            removed = sum(map(self._remove, stale))
            missing = (name for name in wanted if not (self.folder / name).exists())
            changed = sorted({*differing, *missing}, key=lambda name: name == "index.html")
            for name in changed:
                write_atomically(self.folder / name, files[name].read_bytes())
            self._write_record(set(wanted.items()))
        return len(changed), removed

    def _remove(self, name: str) -> bool:
        path = self.folder / name
        is_inside = path.resolve().is_relative_to(self.folder.resolve())
        if not is_inside or not path.is_file() or self.is_taken(name):
            return False
        path.unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.folder / parent).rmdir()
        return True

    def _hash_at(self, name: str) -> str | None:
        path = self.folder / name
        return _hash(path.read_bytes()) if path.is_file() else None

    def _read_record(self) -> set[tuple[str, str]]:
        text = self._record.read_text(encoding="utf-8") if self._record.is_file() else ""
        return {(line[21:], line[:20]) for line in text.split("\n") if line}

    def _write_record(self, files: set[tuple[str, str]]) -> None:
        lines = (f"{hashed} {name}\n" for name, hashed in sorted(files))
        write_atomically(self._record, "".join(lines).encode())


def _hash(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n"))  # Git may change line ends.
