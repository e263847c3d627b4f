"""Copies components from the package's catalogue into a user's gallery, and updates the copies."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean, short_path
from fable_gallery.folder.discovery import folders_naming
from fable_gallery.registry import Registry
from fable_gallery.tooling.files import lock
from fable_gallery.tooling.phrases import bare_name, gallery_option
from fable_gallery.tooling.scaffold.copies import Copy, copies_in, mentioned
from fable_gallery.tooling.scaffold.updates import Planner, write

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the project's gallery as `cards`. A checkout has it beside the package.
FOLDER = _PACKAGE / "cards" if (_PACKAGE / "cards").is_dir() else _PACKAGE.parent / "gallery"


class Outcome(NamedTuple):
    """Each copy has the state that it had before anything was written."""

    copies: Sequence[Copy]
    written: Sequence[Copy]
    held: Mapping[Copy, str]


def components() -> Registry:
    return Registry.from_folder(FOLDER)


def add(names: Iterable[str], gallery: Path) -> Outcome:
    """Copy components, and what they need from `_shared`. Nothing is ever overwritten."""
    with lock(gallery):
        copies = copies_in(gallery, FOLDER)
        planner = Planner(gallery, copies)
        needed = planner.needed(copies[folder.name] for folder in _folders(names, gallery))
        # Filling the gaps in a folder that the user has made their own could break it.
        lacking = [c for c in needed if c.differing and c.files.keys().isdisjoint(c.differing)]
        plan = planner.plan(lacking)
        if held := [copy for copy in plan.held if not copy.is_shared]:
            fix = f"Run `fable-gallery add --update{gallery_option(gallery)}`, and do as it says."
            causes = (f"{copy.name} cannot be added: {plan.held[copy]}" for copy in held)
            raise GalleryError(*(Problem(cause, fix) for cause in causes))
        return _carry_out(gallery, needed, plan.written, plan.held)


def compare(names: Sequence[str], gallery: Path) -> list[Copy]:
    """The named copies with their shared files, or all that the gallery has of the catalogue."""
    return _chosen(names, gallery, copies_in(gallery, FOLDER))


def update(names: Sequence[str], gallery: Path) -> Outcome:
    """Replace the copies that were never edited, unless that could break a card."""
    with lock(gallery):
        copies = copies_in(gallery, FOLDER)
        chosen = _chosen(names, gallery, copies)
        wanted = [copy for copy in chosen if copy.state in ("old", "absent")]
        return _carry_out(gallery, chosen, *Planner(gallery, copies).plan(wanted))


def _carry_out(
    gallery: Path, chosen: Sequence[Copy], written: Sequence[Copy], held: Mapping[Copy, str]
) -> Outcome:
    # A current copy gets its record too, which may be missing or damaged.
    write(gallery, [copy for copy in chosen if copy in written or copy.state == "current"])
    return Outcome([c for c in chosen if c.state != "absent" or c in written], written, held)


def _chosen(names: Sequence[str], gallery: Path, copies: Mapping[str, Copy]) -> list[Copy]:
    if not gallery.is_dir():
        fix = "Run this in your project, or name its gallery with `--gallery`."
        raise GalleryError(Problem("there is no such folder", fix, gallery))
    chosen = [copies[folder.name] for folder in _folders(names, gallery)]
    if absent := [copy.name for copy in chosen if copy.state == "absent"]:
        fix = f"Copy it with `fable-gallery add{gallery_option(gallery)} {' '.join(absent)}`."
        raise GalleryError(Problem(f"the gallery has no copy of {' or '.join(absent)}", fix))
    chosen = chosen or [copy for copy in copies.values() if copy.state not in ("absent", "own")]
    for copy in chosen:
        shared = mentioned(copy.latest, copies) + mentioned(copy.files, copies)
        chosen += [c for c in dict.fromkeys(shared) if c not in chosen and c.state != "own"]
    return sorted(chosen, key=lambda copy: (copy.is_shared, copy.name))


def _folders(names: Iterable[str], gallery: Path) -> list[Path]:
    by_name = {component.name: component.folder for component in components()}
    problems, found = Problems(), []
    for name in names:
        tool = next((tool for tool in by_name if bare_name(tool) == bare_name(name)), None)
        if tool is None:
            fix = did_you_mean(name, by_name, "Run `fable-gallery add` to see what there is.")
            problems.add(Problem(f"the catalogue has no `{name}`", fix))
            continue
        found.append(by_name[tool])
        for folder in folders_naming(tool, gallery):
            if folder.name != by_name[tool].name:
                cause = f"`{tool}` is already in {short_path(folder.absolute())}"
                problems.add(Problem(cause, "Rename that tool first, to have both."))
    problems.raise_any()
    return list(dict.fromkeys(found))
