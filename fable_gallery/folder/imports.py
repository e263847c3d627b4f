"""Imports a gallery folder as a private package, and makes its app importable by name."""

import importlib
import os
import sys
from collections.abc import Collection
from hashlib import blake2s
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from threading import Lock
from types import ModuleType

from fable_gallery.schema import PACKAGE_PREFIX

_added: set[str] = set()
"""The entries of `sys.path` that are there for a gallery."""
_adding = Lock()


def package_name(gallery: Path) -> str:
    return PACKAGE_PREFIX + blake2s(bytes(gallery), digest_size=6).hexdigest()


def import_roots(gallery: Path) -> list[Path]:
    """The gallery's parent folder and, if that is in a package, the folder above the package."""
    outer = next((p for p in gallery.parents if not (p / "__init__.py").exists()), gallery.parent)
    return list(dict.fromkeys([gallery.parent, outer]))


def make_importable(gallery: Path) -> None:
    """The app comes last on `sys.path`, so that none of its files can hide another module."""
    with _adding:
        for root in map(str, import_roots(gallery)):
            if root in _added or root not in sys.path:
                others = [entry for entry in sys.path if entry in _added and entry != root]
                _added.add(root)
                if root not in sys.path:
                    sys.path.append(root)
                if others:
                    _take_over(root, others)
        # Two threads that do this at once delete the same entry, and one gets a `KeyError`.
        importlib.invalidate_caches()


def import_file(file: Path) -> ModuleType:
    """Import a module of a component's folder. As with any import, its code runs once."""
    folder = file.parent
    gallery = package_name(folder.parent)
    # A dot in a folder's name would read as one more level of package.
    package = f"{gallery}.{folder.name.replace('.', '/')}"
    _add_package(gallery, folder.parent)
    if "." in folder.name or not (folder / "__init__.py").exists():
        _add_package(package, folder)
    return importlib.import_module(f"{package}.{file.stem}")


def forget(packages: Collection[str]) -> None:
    for name in [name for name in list(sys.modules) if name.partition(".")[0] in packages]:
        del sys.modules[name]


def _take_over(root: str, others: list[str]) -> None:
    """Two galleries' apps may share a name, and the later one must not get the earlier's code."""
    first = sys.path.index(others[0])
    if sys.path.index(root) > first:
        sys.path.remove(root)
        sys.path.insert(first, root)
    namesakes = set()
    for name, module in sys.modules.copy().items():
        top, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__") or ""
        if other := next((o for o in others if file.startswith(f"{o}{os.sep}{top}")), None):
            namesakes |= {top} if Path(root + file.removeprefix(other)).exists() else set()
    forget(namesakes)


def _add_package(name: str, folder: Path) -> None:
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules.setdefault(name, module_from_spec(spec))
