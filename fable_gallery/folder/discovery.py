"""Finds the component in each folder of a gallery."""

import copy
import os
import re
from pathlib import Path

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.imports import import_file, make_importable
from fable_gallery.folder.text import Folder

type Discovered = dict[Path, Component | GalleryError]
_NAME = re.compile(r"""\bComponent\b[^\n(]*\(.*?\bname\s*=\s*["']([^"'\n]+)""", re.DOTALL)


class RepeatedNameError(GalleryError):
    """The mistake of a component that loaded, and whose name another has."""

    component: Component


def discover(gallery: Path) -> Discovered:
    """Each component folder, with its component or with why that did not load."""
    make_importable(gallery)
    by_name: dict[str, Component] = {}
    found: Discovered = {}
    for folder in component_folders(gallery):
        try:
            found[folder] = claim_name(_load(folder), by_name)
        except GalleryError as error:
            found[folder] = error
    return found


def claim_name(component: Component, by_name: dict[str, Component]) -> Component:
    if (first := by_name.setdefault(component.name, component)) is not component:
        where = f"{short_path(first.file)}:{first.line}"
        cause = f"the tool name `{component.name}` is repeated: it is also at {where}"
        problem = component.problem(cause, "Give each component a name of its own.")
        error = RepeatedNameError(problem)
        error.component = component
        raise error
    return component


def component_folders(gallery: Path) -> list[Path]:
    return [gallery / name for name in sorted(os.listdir(gallery)) if _is_component(gallery, name)]  # noqa: PTH208


def _load(folder: Path) -> Component:
    if not (file := Folder(folder).find("component.py")):
        fix = "Add one, or start the folder's name with `_` if it is not a component."
        raise GalleryError(Problem("this folder has no component.py", fix, folder))
    try:
        module = import_file(file)
    except (Exception, SystemExit) as error:
        raise GalleryError(*explain_failure(error, file, 1, "importing the component")) from error
    held = list(dict.fromkeys(v for v in vars(module).values() if isinstance(v, Component)))
    components = [component for component in held if component.file == file] or held
    if not components:
        fix = "Assign one at the top level: `card = Component(…)`."
        raise GalleryError(Problem("this file holds no Component", fix, file, 1))
    if len(components) > 1:
        cause = f"this file holds {len(components)} components"
        line = components[1].line if components[1].file == file else 1
        raise GalleryError(Problem(cause, "Give each a folder of its own.", file, line))
    component = components[0]
    if component.folder != folder:
        component = copy.copy(component)
        component.folder = folder
    return component


def written_name(folder: Path) -> str:
    """What a tool seems to be called, going by the text, so that no code of the user's is run."""
    file = folder / "component.py"
    found = _NAME.search(file.read_text("utf-8", "replace")) if file.is_file() else None
    return found[1] if found else folder.name


def folders_naming(tool: str, gallery: Path) -> list[Path]:
    folders = component_folders(gallery) if gallery.is_dir() else []
    return [folder for folder in folders if written_name(folder) == tool]


def _is_component(gallery: Path, name: str) -> bool:
    if name.startswith(("_", ".")) or not (gallery / name).is_dir():
        return False
    # Git leaves the caches of a deleted component behind.
    return any(not child.startswith(("__pycache__", ".")) for child in os.listdir(gallery / name))  # noqa: PTH208
