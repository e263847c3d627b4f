"""Matches today's components with their baselines, for the names that a command was given."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.loading.gallery import Gallery
from fable_gallery.loading.slugs import tool_slug
from fable_gallery.visual.baselines import Baselines
from fable_gallery.visual.judging import Pair
from fable_gallery.visual.snapshots import Subject, subjects_of


def pair_up(
    subjects: Sequence[Subject], baselines: Baselines, names: Collection[str] = ()
) -> list[Pair]:
    """Pair the subjects, and add the baselines that have none: all of them, or those named."""
    pairs = [Pair(subject, baselines.read(subject.slug)) for subject in subjects]
    stored = set(baselines.slugs())
    wanted = stored & set(map(tool_slug, names)) if names else stored
    orphans = sorted(wanted - {subject.slug for subject in subjects})
    return pairs + [Pair(None, baselines.read(slug)) for slug in orphans]


def pair_gallery(folder: Path, names: Collection[str]) -> tuple[list[Pair], Baselines]:
    gallery = Gallery(folder)
    subjects = subjects_of(gallery, names)
    baselines = Baselines(gallery.folder / "_approved")
    known = [component.name for component in gallery.registry]
    stored, problems = set(baselines.slugs()), Problems()
    for name in names:
        if name not in known and tool_slug(name) not in stored:
            fix = did_you_mean(name, known, "Give a tool's name, as in `Component(name=…)`.")
            problems.add(Problem(f"no component is named `{name}`", fix))
    problems.raise_any()
    pairs = pair_up(subjects, baselines, names)
    if not pairs:
        fix = "Add a component, or name another folder with `--gallery`."
        raise GalleryError(Problem("the gallery has no components", fix, gallery.folder))
    return pairs, baselines
