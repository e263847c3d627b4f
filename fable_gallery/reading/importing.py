"""Imports a gallery folder as a private package, fresh each time."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2s
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

from fable_gallery.schema import PACKAGE_PREFIX

# The app modules that galleries imported by name, and the project that each came from.
_app_modules: dict[str, Path] = {}


class _UncachedLoader(SourceFileLoader):
    """Bytecode goes stale on two quick edits of one size, and writing it triggers a rebuild."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _GalleryFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(PACKAGE_PREFIX) else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _UncachedLoader(name, spec.origin)
        return spec


@contextmanager
def gallery_importer(gallery: Path) -> Iterator[Callable[[Path], ModuleType]]:
    """Give a function that imports a file of a component folder."""
    package = PACKAGE_PREFIX + blake2s(bytes(gallery), digest_size=6).hexdigest()
    project = gallery.parent
    _forget({package, *_shadowed_by(project)})
    if _GalleryFinder not in sys.meta_path:
        sys.meta_path.insert(0, _GalleryFinder)
    # The project stays importable afterwards, for imports inside functions.
    sys.path[:] = [str(project), *(entry for entry in sys.path if entry != str(project))]
    importlib.invalidate_caches()
    _add_package(package, gallery)

    def import_file(file: Path) -> ModuleType:
        # A dot in a folder's name would read as one more level of package.
        name = f"{package}.{file.parent.name.replace('.', '/')}"
        if name not in sys.modules and "." in file.parent.name:
            _add_package(name, file.parent)
        return importlib.import_module(f"{name}.{file.stem}")

    before = set(sys.modules)
    try:
        yield import_file
    finally:
        for name in sys.modules.keys() - before:
            if "." not in name and _provides(project, name):
                _app_modules[name] = project


def _add_package(name: str, folder: Path) -> None:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)


def _provides(project: Path, module: str) -> bool:
    return (project / module).is_dir() or (project / f"{module}.py").is_file()


def _shadowed_by(project: Path) -> list[str]:
    """Modules of another gallery's app that would be mistaken for this project's namesakes."""
    return [n for n, owner in _app_modules.items() if owner != project and _provides(project, n)]


def _forget(packages: set[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]
