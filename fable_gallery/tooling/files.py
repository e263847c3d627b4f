"""Writes files so that other runs see them whole, old or new."""

import os
import tempfile
import threading
from contextlib import AbstractContextManager
from hashlib import sha256
from pathlib import Path

lazy from filelock import FileLock

_DRAFT = ".fable-draft"


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}{_DRAFT}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:20]


def remove_drafts(folder: Path) -> None:
    """Delete the files that a killed run was writing. The caller holds the folder's lock."""
    for draft in folder.rglob(f".*{_DRAFT}"):
        draft.unlink()


def lock(folder: Path) -> AbstractContextManager[object]:
    """The folder's lock. Its file is elsewhere, as the folder may be read-only or committed."""
    name = digest(bytes(Path.home()) + bytes(folder.resolve()))
    return FileLock(Path(tempfile.gettempdir(), f"fable-gallery-{name}.lock"))


def work_folder(gallery: Path) -> Path:
    """The folder for a gallery's images and cached answers, which are not committed."""
    return gallery.parent / ".fable-gallery" / gallery.name


def keep_out_of_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", b"*\n")
