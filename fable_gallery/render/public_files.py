"""Decides which files are public. A file is private unless something uses it as an address."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from fable_gallery.render.addresses import REWRITERS, Address, find

MEDIA = {
    *(".apng", ".avif", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    *(".otf", ".ttf", ".woff", ".woff2", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".wasm"),
}
CODE = {".css", ".js", ".mjs"}
WEB = MEDIA | CODE
_SOURCES = {".py", ".pyc", ".jinja", ".jinja2", ".j2"}
_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|/")
_COMPUTED = re.compile(r"\$\{.*?\}")


class Roots(NamedTuple):
    """Where public files may come from."""

    folders: Sequence[Path]
    """A link in one of these folders must lead to a file in one of them."""
    project: Path | None = None
    """Elsewhere in the project, only stylesheets, scripts and media can be public."""
    gallery: Path | None = None
    """Only here can a computed address mean any file of a whole folder."""
    static: Sequence[Path] = ()
    """The app serves these folders whole, so a computed address in one need not be guessed at."""

    def allow(self, path: Path) -> bool:
        if not os.path.isfile(path):  # noqa: PTH113 (`Path` raises for a name that is too long.)
            return False
        real = path.resolve()
        if any(map(path.is_relative_to, self.folders)):
            written = any(_is_plain(path, folder) for folder in self.folders)
            return written and any(_is_plain(real, folder.resolve()) for folder in self.folders)
        return is_web_file(path, self.project)


def is_web_file(path: Path, project: Path | None) -> bool:
    """Whether a path, and the file that it leads to, are a project's CSS, script or media."""
    real = path.resolve()
    is_inside = project is not None and real.is_relative_to(project.resolve())
    return is_inside and {suffix(path.name), suffix(real.name)} <= WEB and real.is_file()


def _is_plain(path: Path, root: Path) -> bool:
    """Whether a file is under the root, and is neither source code nor hidden."""
    if not path.is_relative_to(root) or suffix(path.name) in _SOURCES:
        return False
    return suffix(path.name) in WEB or "/." not in f"/{path.relative_to(root).as_posix()}"


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def files_in(folder: Path, outer: Sequence[Path] = ()) -> Iterator[str]:
    """The files under a folder, less hidden ones. A link that leads back is skipped."""
    if not os.path.isdir(folder):  # noqa: PTH112 (`Path` raises for a name that is too long.)
        return
    real = folder.resolve()
    if any(earlier.is_relative_to(real) for earlier in outer):
        return
    for entry in os.scandir(folder):
        if entry.name.startswith(".") or entry.name in ("__pycache__", "node_modules"):
            continue
        if entry.is_dir():
            yield from (f"{entry.name}/{name}" for name in files_in(Path(entry), [*outer, real]))
        else:
            yield entry.name


def named_files(
    addresses: Iterable[Address], base: str, folder: Path, roots: Roots
) -> dict[str, Path]:
    """The public files that these addresses name, where `folder` is served at `base`."""
    named = {}
    for address in set(addresses):
        for name in _names(address, folder, roots):
            at = posixpath.normpath(posixpath.join(base, name))
            path = Path(os.path.normpath(folder / name))
            # In the rest of the project, a file's name in a string is not enough.
            is_meant = address.is_certain or any(map(path.is_relative_to, roots.folders))
            if is_meant and at[:3] != "../" and roots.allow(path):
                named[at] = path
    return named


def with_dependencies(files: Mapping[str, Path], roots: Roots) -> dict[str, Path]:
    """The files, and the public ones that they load in turn."""
    found, unread = dict(files), list(files.items())
    for address, path in unread:
        named = loaded_by(address, path, roots)
        unread += [item for item in named.items() if item[0] not in found]
        found |= named
    return dict(sorted(found.items()))


def loaded_by(address: str, path: Path, roots: Roots) -> dict[str, Path]:
    """The public files that one file names itself."""
    if (kind := suffix(path.name)) not in REWRITERS:
        return {}
    addresses = _addresses_in(path.read_text("utf-8", "replace"), kind)
    return named_files(addresses, posixpath.dirname(address), path.parent, roots)


@lru_cache(maxsize=64)  # Many cards import one file.
def _addresses_in(source: str, kind: str) -> list[Address]:
    return find(REWRITERS[kind], source)


def _names(address: Address, folder: Path, roots: Roots) -> Iterable[str]:
    """The files that an address may mean, from the folder at which it starts."""
    path = re.split("[?#]", _COMPUTED.sub("\0", address.text.strip()))[0].replace("\\", "/")
    if address.starts_at_file and path.endswith("/"):  # A folder is the base of other addresses.
        path += "\0"
    start, *rest = map(unquote, re.sub("^\0/", "\0", path).split("\0"))
    is_web = suffix(f"name{path}") in WEB
    if _ELSEWHERE.match(start):
        return []
    if not rest:
        return [start] if address.is_certain or is_web else []
    # Data is named by a computed address only in a folder of its own, as `words/${locale}.json` is.
    subfolder, _, beginning = start.rpartition("/")
    has_subfolder = bool(subfolder.strip("./"))
    is_meant = has_subfolder or (roots.gallery in folder.parents and (address.is_certain or is_web))
    if not is_meant or subfolder.endswith("..") or any(map(folder.is_relative_to, roots.static)):
        return []
    # `orders/${id}` from the page is a route of the app, whatever folder has that name.
    is_file = address.starts_at_file or suffix(f"name{rest[-1]}")
    is_open = is_web or (address.is_certain and has_subfolder and is_file)
    pattern = re.compile(".*".join(map(re.escape, (beginning, *rest))))
    matches = filter(pattern.fullmatch, files_in(folder / subfolder))
    return [posixpath.join(subfolder, name) for name in matches if is_open or suffix(name) in MEDIA]
