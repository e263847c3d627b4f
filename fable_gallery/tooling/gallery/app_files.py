"""The app's own stylesheets, scripts and static folders, as the settings name them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fable_gallery.errors import Problems, did_you_mean
from fable_gallery.folder.documents import Document, Location
from fable_gallery.folder.settings import Settings
from fable_gallery.render.assets import Assets, Script
from fable_gallery.render.public_files import public_files, with_references
from fable_gallery.tooling.gallery.static_files import StaticFiles, StaticFolder

_MODULE_SYNTAX = re.compile(
    rb"""(?:^|[;}])\s*(?:import\s*(?:["'{*]|\w+\s*(?:,|from\b))"""
    rb"|export\s*(?:[{*]|(?:default|const|let|var|class|async|function)\b))|\bimport\.meta\b",
    re.MULTILINE,
)


class AppFiles(NamedTuple):
    gallery: Path
    settings: Settings
    written: Document
    problems: Problems
    missing_files: list[Path] | None
    """If given, a missing file is added to it, and is no mistake."""

    def assets(self) -> Assets:
        sheets = dict(self._files("stylesheets", self.settings.stylesheets))
        scripts = dict(self._files("scripts", self.settings.scripts))
        return Assets(
            tuple(sheets),
            tuple(Script(address, _is_module(path)) for address, path in scripts.items()),
            with_references(sheets | scripts),
        )

    def static(self) -> StaticFiles:
        served = []
        for url, name in self.settings.static.items():
            if not (path := self._find(("static", url), name, "folder")):
                continue
            if self.gallery.is_relative_to(path):
                cause = f"static: `{name}` holds the gallery, and all of it would be published"
                fix = "Name the folder of static files alone."
                self.problems.add(self.written.problem(("static", url), cause, fix))
                continue
            prefix = f"/{url.strip('/')}/".replace("//", "/")
            served.append(
                StaticFolder(prefix, self._address(path), path, frozenset(public_files(path)))
            )
        return StaticFiles(served)

    def named(self) -> list[Path]:
        """Whether or not they are there."""
        names = [*self.settings.stylesheets, *self.settings.scripts, *self.settings.static.values()]
        return list(map(self._path, names))

    def _files(self, key: str, names: list[str]) -> Iterator[tuple[str, Path]]:
        paths = (self._find((key, index), name, "file") for index, name in enumerate(names))
        return ((self._address(path), path) for path in paths if path)

    def _find(self, at: Location, name: str, kind: str) -> Path | None:
        path = self._path(name)
        if re.match(r"(https?:)?//", name):
            cause, fix = "previews load nothing from other hosts", "Save the file in the project."
        elif path.is_file() if kind == "file" else path.is_dir():
            return path
        elif self.missing_files is not None:
            self.missing_files.append(path)
            return None
        else:
            cause = f"there is no {kind} `{name}`"
            fix = "Build it first, or correct the path: it starts at the gallery folder."
            others = (near.name for near in path.parent.glob("*") if near != path)
            fix = did_you_mean(path.name, others, fix, 0.8)
        self.problems.add(self.written.problem(at, f"{at[0]}[{at[1]}]: {cause}", fix))
        return None

    def _path(self, name: str) -> Path:
        return Path(os.path.normpath(self.gallery / name.replace("\\", "/")))

    def _address(self, path: Path) -> str:
        steps = Path(os.path.relpath(path, self.gallery.parent)).parts
        # An address cannot leave its root, and many hosts do not serve dot folders.
        return "/".join(re.sub(r"^\.\.?", "_", "..up" if s == ".." else s) for s in steps)


def _is_module(script: Path) -> bool:
    """A classic script loses its globals as a module, and a module cannot run as a classic."""
    return script.suffix == ".mjs" or bool(_MODULE_SYNTAX.search(script.read_bytes()))
