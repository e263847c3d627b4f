"""Finds the component in each folder of a gallery."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems, short_path
from fable_gallery.reading.failures import explain_failure
from fable_gallery.reading.importing import gallery_importer
from fable_gallery.reading.text import find_file


def discover(gallery: Path, problems: Problems) -> dict[Path, Component | None]:
    """Each component folder with its component, or with None where that did not load."""
    found: dict[Path, Component | None] = {}
    with gallery_importer(gallery) as import_file:
        for folder in sorted(filter(_is_component_folder, gallery.iterdir())):
            with problems.collect():
                file = _definition_file(folder)
                found[folder] = None
                found[folder] = _load(file, import_file)
    unique = with_unique_names(filter(None, found.values()), problems)
    kept = {component.folder: component for component in unique}
    return {folder: kept.get(folder) for folder in found}


def with_unique_names(components: Iterable[Component], problems: Problems) -> list[Component]:
    by_name: dict[str, Component] = {}
    for component in components:
        first = by_name.setdefault(component.name, component)
        if first is not component:
            where = f"{short_path(first.file)}:{first.line}"
            cause = f"the tool name `{component.name}` is repeated: it is also at {where}"
            problems.add(component.problem(cause, "Give each component a name of its own."))
    return list(by_name.values())


def folders_naming(tool: str, gallery: Path) -> list[Path]:
    """Where a tool seems to be defined, going by the text, so that no code of the user's is run."""
    named = re.compile(rf"name=.{tool}['\"]".encode())
    files = gallery.glob("[!_.]*/component.py")
    return [file.parent for file in files if named.search(file.read_bytes())]


def _is_component_folder(path: Path) -> bool:
    if path.name.startswith(("_", ".")) or not path.is_dir():
        return False
    # Git leaves the caches of a deleted component behind.
    return any(not child.name.startswith(("__pycache__", ".")) for child in path.iterdir())


def _definition_file(folder: Path) -> Path:
    if file := find_file(folder, "component.py"):
        return file
    fix = "Add one, or start the folder's name with `_` if it is not a component."
    raise GalleryError(Problem("this folder has no component.py", fix, folder))


def _load(file: Path, import_file: Callable[[Path], ModuleType]) -> Component:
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
    if component.folder != file.parent:
        component = copy.copy(component)
        component.folder = file.parent
    return component
