"""Draws a gallery in a process of its own, which writes it down in the format of baselines.

The gallery's imports then stay apart from this process's. A commit that holds its own copy of
fable-gallery runs that copy, so this module's name, arguments and `outcome.json` must stay stable.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.static_files import StaticFiles, StaticFolder
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.components import component_snapshots

_OUTCOME = "outcome.json"


@dataclass(frozen=True)
class Checkout:
    """A copy of a repository at another commit."""

    working_tree: Path
    copy: Path

    def in_copy(self, path: Path) -> Path:
        return self.copy / path.relative_to(self.working_tree)


def snapshot_in_subprocess(
    gallery: Path, output: Path, checkout: Checkout | None = None
) -> tuple[Baselines, list[Path]]:
    """Write baselines to `output`, and return them with the files that a checkout lacks."""
    here = Path.cwd().resolve()
    command: list[str | Path] = ["-m", __name__, gallery, output]
    if checkout:
        redirect = Path(__file__).with_name("redirect.py")
        command = [redirect, checkout.working_tree, checkout.copy, __name__]
        command += [checkout.in_copy(gallery), output, "lenient"]
        here = checkout.in_copy(here) if here.is_relative_to(checkout.working_tree) else here
        here.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    env = {"PYTHONHASHSEED": "0"} | dict(os.environ) | {"PYTHONIOENCODING": "utf-8"}
    child = subprocess.run([sys.executable, "-P", *command], cwd=here, env=env, capture_output=True)
    if not (output / _OUTCOME).exists():
        last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if __name__ in last_line:
            cause = "the repository's own copy of fable-gallery is too old to compare with"
            raise GalleryError(Problem(cause, "Name a later commit."))
        raise GalleryError(Problem(f"drawing the gallery stopped: {last_line}", "Put that right."))
    outcome = json.loads((output / _OUTCOME).read_text(encoding="utf-8"))
    if outcome["problems"]:
        raise GalleryError(
            *(
                Problem(cause, fix, file and Path(file), line)
                for cause, fix, file, line in outcome["problems"]
            )
        )
    folders = [
        StaticFolder(prefix, address, Path(path), frozenset(names))
        for prefix, address, path, names in outcome.get("static", ())
    ]
    static = StaticFiles(folders) if folders else None
    return Baselines(output, static), list(map(Path, outcome["missing_files"]))


def _main(gallery: str, output: str, lenient: str = "") -> None:
    missing_files: list[Path] = []
    problems: list[object] = []
    static: list[object] = []
    try:
        baselines = Baselines(Path(output))
        loaded = Gallery(Path(gallery), may_lack_files=bool(lenient))
        missing_files = list(loaded.app_files.missing)
        static = [(*folder[:-1], list(folder.names)) for folder in loaded.pages.static.folders]
        for component in component_snapshots(loaded):
            baselines.write(component)
    except GalleryError as error:
        problems = [(p.cause, p.fix, p.file, p.line) for p in error.problems]
    outcome = {"problems": problems, "missing_files": missing_files, "static": static}
    Path(output, _OUTCOME).write_text(json.dumps(outcome, default=str), encoding="utf-8")


if __name__ == "__main__":
    _main(*sys.argv[1:])
