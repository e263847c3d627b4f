"""Chooses the components that a run covers, and pairs each with its baseline."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.snapshots.baselines import Baselines, ComponentSnapshot, Source
from fable_gallery.tooling.snapshots.components import component_snapshots
from fable_gallery.tooling.snapshots.migration import in_todays_frame
from fable_gallery.tooling.snapshots.requested import expect_requests
from fable_gallery.tooling.snapshots.shared_files import edited_shared_files, with_latest_copies


@dataclass(frozen=True)
class Pair:
    """A component today and as approved. One side is None when it is new or was removed."""

    today: ComponentSnapshot | None
    approved: ComponentSnapshot | None
    only: frozenset[str] | None = None
    """The ids that were asked for, unless the whole component was."""

    @property
    def component(self) -> ComponentSnapshot:
        return next(filter(None, (self.today, self.approved)))

    @property
    def contract_id(self) -> str:
        return f"{self.component.slug}:contract"

    @property
    def source_id(self) -> str:
        """The id of the source that no preview exercises."""
        return f"{self.component.slug}:source"

    @property
    def ids(self) -> list[str]:
        sides = filter(None, (self.today, self.approved))
        found = dict.fromkeys(snapshot.id for side in sides for snapshot in side.snapshots)
        return [*found, self.contract_id, self.source_id]

    def includes(self, id: str) -> bool:
        return self.only is None or id in self.only


def read_pairs(
    today: Sequence[ComponentSnapshot], baselines: Baselines, slugs: Iterable[str] | None = None
) -> list[Pair]:
    """Today's components with their baselines, then the other baselines, or those in `slugs`."""

    @cache
    def revised_sources() -> list[Source]:
        stored = filter(None, map(baselines.read, baselines.slugs()))
        return [old.source for old in stored if old.source and old.source.revisions]

    def pair(new: ComponentSnapshot) -> Pair:
        old = baselines.read(new.slug)
        if old and old.source and new.source and edited_shared_files(old.source, new.source):
            old = replace(old, source=with_latest_copies(old.source, new.source, revised_sources()))
        return Pair(*expect_requests(new, in_todays_frame(old, new))) if old else Pair(new, None)

    pairs = list(map(pair, today))
    orphans = set(baselines.slugs() if slugs is None else slugs) - {c.slug for c in today}
    return pairs + [Pair(None, old) for old in map(baselines.read, sorted(orphans)) if old]


@dataclass(frozen=True)
class Selection:
    """The part of today's gallery that a command was asked for, already drawn."""

    today: Sequence[ComponentSnapshot]
    names: Mapping[str, set[str]]
    """The slug of each selected component, with the names on the command line that led to it."""
    unknown: Sequence[Problem]
    ignores_missing: bool = False
    """Whether a name may match nothing, as it does once its removal has been approved."""

    def pairs(self, baselines: Baselines) -> list[Pair]:
        """Read the selection's baselines. The caller holds their lock."""
        problems, pairs = Problems(), []
        problems.add(*self.unknown)
        for pair in read_pairs(self.today, baselines, self.names):
            slug = pair.component.slug
            names = self.names[slug]
            ids = frozenset(name for name in names if slug not in (name, tool_slug(name)))
            for id in sorted(ids.difference(pair.ids)):
                choices = [pair.component.name, *pair.ids]
                fix = did_you_mean(id, choices, "Run `test --json` to list them.")
                problems.add(Problem(f"no preview has the id `{id}`", fix))
            pairs.append(replace(pair, only=ids) if ids and ids == names else pair)
        if not self.ignores_missing:
            problems.raise_any()
        return pairs


def select(
    gallery: Gallery,
    approved: Iterable[str],
    names: Collection[str],
    shard: tuple[int, int] = (1, 1),
    *,
    ignores_missing: bool = False,
) -> Selection:
    """Draw the named tools and previews, or all. An open lock file would keep this from forking.

    `approved` is the slugs that have a baseline. `shard` is a number, from 1, and a total.
    """
    tools = {tool_slug(component.name): component.name for component in gallery.registry}
    known = {*tools, *approved}
    asked: dict[str, set[str]] = {} if names else {slug: set() for slug in known}
    unknown = []
    for name in sorted(names):
        slug = tool_slug(name) if tool_slug(name) in known else re.split("[.:]", name)[0]
        if slug in known:
            asked.setdefault(slug, set()).add(name)
        else:
            fix = did_you_mean(name, tools.values(), "Give a tool's name or a preview's id.")
            unknown.append(Problem(f"no component is named `{name}`", fix))
    number, shards = shard
    mine = {slug: asked[slug] for slug in sorted(asked)[number - 1 :: shards]}
    today = component_snapshots(gallery, {tools[slug] for slug in mine if slug in tools})
    if not known and not (names and ignores_missing):
        raise GalleryError(gallery.emptiness())
    return Selection(today, mine, unknown, ignores_missing)
