"""Runs a module with every import from a working tree taken from a copy of it instead.

Usage: redirect.py WORKING_TREE COPY MODULE [ARGUMENT...]. The script imports nothing of ours,
since fable-gallery may itself be in that tree.
"""

import runpy
import site
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType


class _Redirect:
    def __init__(self, working_tree: Path, copy: Path) -> None:
        self._working_tree, self._copy = working_tree, copy
        installed = [*site.getsitepackages(), sysconfig.get_path("stdlib"), str(copy)]
        self._exempt = [Path(folder).resolve() for folder in installed]

    def in_copy(self, entry: str) -> str | None:
        """A path's place in the copy. A virtual environment in the tree has no such place."""
        path = Path(entry).resolve()
        if path.is_relative_to(self._working_tree) and not any(
            map(path.is_relative_to, self._exempt)
        ):
            return str(self._copy / path.relative_to(self._working_tree))
        return None

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # An editable install may have a finder of its own, which `sys.path` does not steer.
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if not (spec and spec.has_location and spec.origin and (copy := self.in_copy(spec.origin))):
            return spec
        folder = Path(copy).parents[1 if spec.submodule_search_locations else 0]
        if moved := PathFinder.find_spec(name, [str(folder)]):
            return moved
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


if __name__ == "__main__":
    _, working_tree, copy, module, *sys.argv[1:] = sys.argv
    redirect = _Redirect(Path(working_tree), Path(copy))
    sys.path[:] = [redirect.in_copy(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, redirect)
    runpy.run_module(module, run_name="__main__")
