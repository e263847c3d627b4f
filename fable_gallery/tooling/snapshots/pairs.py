"""Chooses what a run covers, and matches today's components with their earlier selves."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.snapshots.baselines import Baselines, ComponentSnapshot
from fable_gallery.tooling.snapshots.comparison import Pair
from fable_gallery.tooling.snapshots.components import component_snapshots


def pair_up(
    subjects: Sequence[ComponentSnapshot], baselines: Baselines, slugs: Iterable[str] | None = None
) -> list[Pair]:
    """Pair the subjects, and add the baselines that have none: all of them, or those in `slugs`."""
    pairs = [Pair(subject, baselines.read(subject.slug)) for subject in subjects]
    orphans = set(baselines.slugs() if slugs is None else slugs) - {s.slug for s in subjects}
    return pairs + [Pair(None, old) for old in map(baselines.read, sorted(orphans)) if old]


def pair_gallery(
    gallery: Gallery, baselines: Baselines, names: Collection[str], shard: tuple[int, int] = (1, 1)
) -> list[Pair]:
    """`names` are tools' names and previews' ids. `shard` is which one, from 1, of how many."""
    tools = {tool_slug(component.name): component.name for component in gallery.registry}
    known = {*tools, *baselines.slugs()}
    whole = {tool_slug(name) for name in names} & known if names else known
    ids: dict[str, set[str]] = {}
    for name in (name for name in names if tool_slug(name) not in known):
        ids.setdefault(re.split("[.:]", name)[0], set()).add(name)

    number, shards = shard
    mine = sorted(whole | (ids.keys() & known))[number - 1 :: shards]
    subjects = component_snapshots(gallery, {tools[slug] for slug in mine if slug in tools})
    if not known:
        raise GalleryError(gallery.emptiness())

    problems, pairs = Problems(), pair_up(subjects, baselines, mine)
    for name in sorted(name for slug in ids.keys() - known for name in ids[slug]):
        fix = did_you_mean(name, tools.values(), "Give a tool's name or a preview's id.")
        problems.add(Problem(f"no component is named `{name}`", fix))
    for at, pair in enumerate(pairs):
        wanted = ids.get(pair.subject.slug, set())
        for name in sorted(wanted - set(pair.ids)):
            fix = did_you_mean(
                name, [pair.subject.name, *pair.ids], "Run `test --json` to list them."
            )
            problems.add(Problem(f"no preview has the id `{name}`", fix))
        if pair.subject.slug not in whole:
            pairs[at] = replace(pair, only=frozenset(wanted))
    problems.raise_any()
    return pairs
