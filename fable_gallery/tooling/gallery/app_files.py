"""The app's own stylesheets, scripts and static folders, as the settings name them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from fable_gallery.errors import Problem, did_you_mean
from fable_gallery.folder.documents import Document, Location
from fable_gallery.folder.settings import Settings
from fable_gallery.render.assets import Assets, Script, is_module, project_address, project_files
from fable_gallery.render.public_files import Roots, files_in, is_web_file
from fable_gallery.tooling.gallery.static_files import StaticFiles, StaticFolder


class AppFiles:
    """The files and folders that the settings name, looked up once."""

    def __init__(self, gallery: Path, settings: Settings, written: Document) -> None:
        self.gallery, self._written = gallery, written
        self.problems: list[Problem] = []
        self.missing: dict[Path, Problem] = {}
        """Each path that is not there, which may be a mistake or a file that is not built yet."""
        names = [*settings.stylesheets, *settings.scripts, *settings.static.values()]
        names += [*settings.remote_images.values(), *filter(None, [settings.page])]
        self.named = list(map(self._path, names))
        sheets = dict(self._files("stylesheets", settings.stylesheets))
        scripts = dict(self._files("scripts", settings.scripts))
        self.static = StaticFiles(list(self._static_folders(settings.static)))
        self.assets = Assets(
            tuple(sheets),
            tuple(Script(address, is_module(path)) for address, path in scripts.items()),
            self.with_dependencies(sheets | scripts),
        )
        self.page = self._find(("page",), settings.page, "file") if settings.page else None
        self.remote_images = {
            pattern: path
            for pattern, name in settings.remote_images.items()
            if (path := self._find(("remote_images", pattern), name, "file"))
        }

    def with_dependencies(self, files: Mapping[str, Path]) -> dict[str, Path]:
        return project_files(files, self.gallery, self.static.paths)

    def _static_folders(self, static: dict[str, str]) -> Iterator[StaticFolder]:
        for url, name in static.items():
            if not (path := self._find(("static", url), name, "folder")):
                continue
            if self.gallery.is_relative_to(path):
                cause = f"static: `{name}` holds the gallery, and all of it would be published"
                fix = "Name the folder of static files alone."
                self.problems.append(self._written.problem(("static", url), cause, fix))
                continue
            roots, project = Roots([path]), self.gallery.parent
            names = (
                n for n in files_in(path) if roots.allow(path / n) or is_web_file(path / n, project)
            )
            prefix = f"/{url.strip('/')}/".replace("//", "/")
            yield StaticFolder(prefix, project_address(path, self.gallery), path, frozenset(names))

    def _files(self, key: str, names: list[str]) -> Iterator[tuple[str, Path]]:
        paths = (self._find((key, index), name, "file") for index, name in enumerate(names))
        return ((project_address(path, self.gallery), path) for path in paths if path)

    def _find(self, at: Location, name: str, kind: str) -> Path | None:
        path, where = self._path(name), f"{at[0]}[{at[1]}]" if at[1:] else at[0]
        if re.match(r"(https?:)?//", name):
            cause = "this setting takes nothing from other hosts"
            fix = "Save the file in the project, or name a file that imports its address."
            self.problems.append(self._written.problem(at, f"{where}: {cause}", fix))
        elif path.is_file() if kind == "file" else path.is_dir():
            return path
        else:
            fix = "Build it first, or correct the path: it starts at the gallery folder."
            others = (near.name for near in path.parent.glob("*") if near != path)
            fix = did_you_mean(path.name, others, fix, 0.8)
            cause = f"{where}: there is no {kind} `{name}`"
            self.missing[path] = self._written.problem(at, cause, fix)
        return None

    def _path(self, name: str) -> Path:
        return Path(os.path.normpath(self.gallery / name.replace("\\", "/")))
