"""Imports a gallery folder as a private package, fresh each time."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from hashlib import blake2s
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from fable_gallery.schema import PACKAGE_PREFIX


class _UncachedLoader(SourceFileLoader):
    """Bytecode goes stale on two quick edits of one size, and writing it triggers a rebuild."""

    ready: CodeType | None = None

    def get_code(self, fullname: str) -> CodeType:
        return self.ready or self.source_to_code(self.get_data(self.path), self.path)


class _Finder:
    def __init__(self) -> None:
        self.project = Path()
        self.owners: dict[str, Path] = {}
        """The app's packages that were imported by name, and the project that each came from."""
        self.edited: set[str] = set()
        self.ready: dict[str, _UncachedLoader] = {}
        """Modules that were found and compiled beforehand."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if loader := self.ready.pop(name, None):
            return spec_from_file_location(name, loader.path, loader=loader)
        if path is None and _provides(self.project, name):
            self.owners[name] = self.project
        if not name.startswith(PACKAGE_PREFIX) and name.partition(".")[0] not in self.edited:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UncachedLoader(name, spec.origin)
        return spec


_finder = _Finder()


class Importer:
    """Making one also makes the gallery's parent folder importable."""

    def __init__(self, gallery: Path) -> None:
        self._package = PACKAGE_PREFIX + blake2s(bytes(gallery), digest_size=6).hexdigest()
        project = _finder.project = gallery.parent
        # Modules of another gallery's app would be mistaken for this project's namesakes.
        others = (name for name, owner in _finder.owners.items() if owner != project)
        forget({self._package, *(name for name in others if _provides(project, name))})
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)
        sys.path[:] = [str(project), *(entry for entry in sys.path if entry != str(project))]
        importlib.invalidate_caches()
        _finder.ready.clear()
        _add_package(self._package, gallery)

    def prepare(self, files: Iterable[Path]) -> None:
        """Compiling them all in a row is quicker than between their imports."""
        for file in files:
            loader = _UncachedLoader(f"{self._package_of(file)}.{file.stem}", str(file))
            with suppress(Exception):  # Its import meets it again, and reports it.
                loader.ready = loader.get_code(loader.name)
                _finder.ready[loader.name] = loader

    def import_file(self, file: Path) -> ModuleType:
        """One of a component folder's."""
        name = self._package_of(file)
        is_plain = "." in file.parent.name or not (file.parent / "__init__.py").exists()
        if is_plain and name not in sys.modules:
            _add_package(name, file.parent)
        return importlib.import_module(f"{name}.{file.stem}")

    def _package_of(self, file: Path) -> str:
        # A dot in a folder's name would read as one more level of package.
        return f"{self._package}.{file.parent.name.replace('.', '/')}"


def forget(packages: Collection[str], *, are_edited: bool = False) -> None:
    """Their next import runs them again."""
    if are_edited:
        _finder.edited.update(packages)
    for name in [name for name in list(sys.modules) if name.partition(".")[0] in packages]:
        del sys.modules[name]


def _add_package(name: str, folder: Path) -> None:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)


def _provides(project: Path, module: str) -> bool:
    return (project / module).is_dir() or (project / f"{module}.py").is_file()
