"""Makes the tooling import a project's Python as it is on disk now."""

import site
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from fable_gallery.folder.imports import import_roots, package_name


class _SourceLoader(SourceFileLoader):
    """Bytecode goes stale on two quick edits of one size, and writing it triggers a rebuild."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in UNCACHED else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(name, spec.origin)
        return spec


UNCACHED: set[str] = set()
"""The packages that are always compiled from their source."""
_FINDER = _Finder()


def prefer_sources(gallery: Path) -> None:
    """The project's files win over bytecode and an installed copy, but not over Python's own."""
    UNCACHED.add(package_name(gallery))
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    if (project := str(import_roots(gallery)[-1])) not in sys.path:
        installed = {*site.getsitepackages(), site.getusersitepackages()}
        places = (at for at, entry in enumerate(sys.path) if entry in installed)
        sys.path.insert(next(places, len(sys.path)), project)
