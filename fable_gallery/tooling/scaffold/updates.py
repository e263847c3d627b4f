"""Decides which copies can be written without breaking a card, and writes all of them or none."""

import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.scaffold.copies import Copy, hashes, mentioned
lazy from fable_gallery.tooling.snapshots.isolation import snapshot_in_subprocess


class Plan(NamedTuple):
    written: list[Copy]
    held: dict[Copy, str]
    """The copies that must wait, each with the reason."""


class Planner:
    """Cards and shared files are made for each other, so a mix of versions needs evidence.

    Drawing the gallery in a trial is evidence for Python. There is none for a template, a
    stylesheet or a script, whose faults show only in a browser.
    """

    def __init__(self, gallery: Path, copies: Mapping[str, Copy]) -> None:
        self._gallery, self._copies = gallery, copies
        self._needs = cache(lambda copy: mentioned(copy.latest, copies))
        self._uses = cache(lambda copy: mentioned(copy.files, copies))

    def needed(self, copies: Iterable[Copy]) -> list[Copy]:
        """The copies, and the shared ones that their latest versions need, directly or in turn."""
        found = list(copies)
        for copy in found:
            found += [need for need in self._needs(copy) if need.latest and need not in found]
        return found

    def plan(self, wanted: Collection[Copy]) -> Plan:
        hopeful, careful = (self._plan(wanted, mixes=mixes) for mixes in (True, False))
        if hopeful.written == careful.written or self._draws(hopeful.written):
            return hopeful
        return careful

    def _plan(self, wanted: Collection[Copy], *, mixes: bool) -> Plan:
        written, held = list(wanted), dict[Copy, str]()
        while reasons := {c: why for c in written for why in self._obstacles(c, written, mixes)}:
            held |= reasons
            written = [copy for copy in written if copy not in held]
        # A shared file is new to the gallery only for the sake of something that needs it.
        users = [c for c in written if not c.is_shared or c.state != "absent"]
        needed = self.needed(users + [c for c in self._copies.values() if c.state == "current"])
        return Plan([copy for copy in written if copy in needed], held)

    def _obstacles(self, copy: Copy, written: list[Copy], mixes: bool) -> Iterator[str]:
        def stays(other: Copy) -> bool:
            return other not in written and other.state != "current"

        for need in filter(stays, self.needed([copy])):
            if not (mixes and (not need.is_behind or _is_python(need))):
                which = "you edited" if need.state == "edited" else "is not up to date"
                yield f"it needs {short_path(need.path)}, which {which}"
        if copy.state == "old":
            for user in filter(stays, self._copies.values()):
                fits = _is_python(copy) or (user.state == "edited" and not user.is_behind)
                if copy in self._uses(user) and not (mixes and fits and copy.latest):
                    which = {"edited": "you edited", "own": "is your own"}.get(
                        user.state, "stays old"
                    )
                    yield f"it could break {short_path(user.path)}, which {which}"

    def _draws(self, written: list[Copy]) -> bool:
        """Whether every card that the update reaches would draw, in a copy beside the gallery."""
        reached = list(written)
        for copy in reached:
            users = (user for user in self._copies.values() if copy in self._uses(user))
            reached += [user for user in users if user not in reached]
        others = [c.name for c in self._copies.values() if not c.is_shared and c not in reached]
        gallery = self._gallery.resolve()
        with (
            suppress(shutil.Error),
            TemporaryDirectory(prefix="_fable_trial_", dir=gallery.parent) as folder,
        ):
            # Links are followed, so that nothing is written through one.
            trial, skipped = Path(folder), shutil.ignore_patterns("_approved", "__pycache__", ".*")
            shutil.copytree(gallery, trial, ignore=skipped, dirs_exist_ok=True)
            write(trial, written)
            while files := _faulty_files(trial):
                # A card that is broken for its own reasons holds nothing up.
                cards = (trial / name for name in others)
                broken = [
                    c for c in cards if c.exists() and any(f.is_relative_to(c) for f in files)
                ]
                if not broken:
                    return False
                for card in broken:
                    shutil.rmtree(card)
            return True
        return False


def _faulty_files(gallery: Path) -> list[Path]:
    with TemporaryDirectory() as scratch:
        try:
            snapshot_in_subprocess(gallery, Path(scratch))
        except GalleryError as error:
            return [problem.file or gallery for problem in error.problems]
    return []


def _is_python(copy: Copy) -> bool:
    """Whether the catalogue changed only Python in the copy."""
    return all(file.endswith(".py") for file in filter(copy.has_newer, copy.differing))


def write(gallery: Path, copies: Iterable[Copy]) -> None:
    """Bring the copies up to date. Records come last, and a failure puts everything back."""
    files: dict[Path, bytes | None] = {}
    records: dict[Path, bytes | None] = {}
    for copy in copies:
        files |= {gallery / file: copy.latest.get(file) for file in copy.differing}
        if copy.recorded != hashes(copy.latest):
            records[gallery / copy.record.relative_to(copy.gallery)] = copy.next_record()
    with ExitStack() as undo:
        for path, data in (files | records).items():
            before = path.read_bytes() if path.exists() else None
            if data and before and b"\r\n" in before and b"\0" not in data:
                data = data.replace(b"\n", b"\r\n")
            if data != before:
                undo.callback(_put, path, before, gallery)
                _put(path, data, gallery)
        undo.pop_all()


def _put(path: Path, data: bytes | None, gallery: Path) -> None:
    if data is not None:
        write_atomically(path, data)
        return
    path.unlink(missing_ok=True)
    with suppress(OSError):  # A folder that still holds something stays.
        for folder in path.relative_to(gallery).parents[:-1]:
            (gallery / folder).rmdir()
