"""Copies components from the package's catalogue into a user's gallery."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fable_gallery.errors import Problem, Problems, did_you_mean, short_path
from fable_gallery.folder.discovery import folders_naming
from fable_gallery.registry import Registry
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.phrases import bare_name

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the project's gallery as `cards`. A checkout has it beside the package.
FOLDER = _PACKAGE / "cards" if (_PACKAGE / "cards").is_dir() else _PACKAGE.parent / "gallery"
_MENTION = re.compile(r"(?:_shared[./]|from \.\.?(?!_)|\"\.\./)(\w+)")


class CopyResult(NamedTuple):
    copied: list[Path]
    unchanged: list[Path]
    kept: list[Path]
    """The paths that differ from the catalogue's, and were left as the user has them."""


def components() -> Registry:
    return Registry.from_folder(FOLDER)


def add(names: Iterable[str], gallery: Path) -> CopyResult:
    """Copy components, and what they need from `_shared`. Nothing is ever overwritten."""
    folders, added = _folders(names, gallery), CopyResult([], [], [])
    for source in [*folders, *_shared_by(folders)]:
        target = gallery / source.relative_to(FOLDER)
        pairs = [(file, target / file.relative_to(source)) for file in _files(source)]
        missing = [(file, copy) for file, copy in pairs if not copy.exists()]
        # Filling the gaps in a folder that the user has made their own could break it.
        if any(copy.exists() and _content(copy) != _content(file) for file, copy in pairs):
            added.kept.append(target)
            continue
        for file, copy in missing:
            write_atomically(copy, file.read_bytes())
        (added.copied if missing else added.unchanged).append(target)
    return added


def _folders(names: Iterable[str], gallery: Path) -> list[Path]:
    by_name = {component.name: component.folder for component in components()}
    problems, found = Problems(), []
    for name in names:
        tool = next((tool for tool in by_name if bare_name(tool) == bare_name(name)), None)
        if tool is None:
            fix = did_you_mean(name, by_name, "Run `fable-gallery add` to see what there is.")
            problems.add(Problem(f"the catalogue has no `{name}`", fix))
            continue
        found.append(by_name[tool])
        for folder in folders_naming(tool, gallery):
            if folder.name != by_name[tool].name:
                cause = f"`{tool}` is already in {short_path(folder.absolute())}"
                problems.add(Problem(cause, "Rename that tool first, to have both."))
    problems.raise_any()
    return list(dict.fromkeys(found))


def _shared_by(folders: list[Path]) -> list[Path]:
    """The modules and folders in `_shared` that the folders mention, directly or in turn."""
    units = {path.stem: path for path in (FOLDER / "_shared").iterdir()}
    needed = list(folders)
    for source in needed:
        for file in _files(source):
            if file.suffix in (".py", ".jinja", ".css", ".js"):
                mentioned = (units.get(name) for name in _MENTION.findall(file.read_text("utf-8")))
                needed += [unit for unit in dict.fromkeys(mentioned) if unit and unit not in needed]
    return sorted(needed[len(folders) :])


def _files(source: Path) -> Iterator[Path]:
    paths = sorted(source.rglob("*")) if source.is_dir() else [source]
    return (path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")
