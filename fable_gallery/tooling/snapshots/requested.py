"""The static files that a page asks for as it runs, which only a browser can find."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from fable_gallery.tooling.gallery.static_files import StaticFiles
from fable_gallery.tooling.snapshot import Snapshot, read_blob
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot


def with_static(component: ComponentSnapshot, static: StaticFiles | None) -> ComponentSnapshot:
    if not (static and static.files):
        return component
    return replace(component, snapshots=[replace(s, static=static) for s in component.snapshots])


def with_requested(page: Snapshot, addresses: Iterable[str]) -> Snapshot:
    """The page with these static files, in place of those that it was expected to ask for."""
    if not (static := page.static):
        return page
    named = {at: blob for at, blob in page.files.items() if at not in page.requested}
    added = sorted(at for at in addresses if at in static.files and at not in named)
    files = {at: read_blob(static, at, static.files[at]) for at in added}
    return replace(page, files=named | files, requested=frozenset(added))


def expect_requests(
    today: ComponentSnapshot, earlier: ComponentSnapshot
) -> tuple[ComponentSnapshot, ComponentSnapshot]:
    """Both sides, with the static files that could make two equal pages differ."""
    news, olds = ({page.id: page for page in side.snapshots} for side in (today, earlier))
    for id in news.keys() & olds.keys():
        new, old = news[id], olds[id]
        if not new.static:
            continue
        if not old.static:  # A baseline holds what its page asked for.
            news[id], olds[id] = with_requested(new, old.files), replace(old, static=new.static)
        elif new.runs_scripts:  # No browser has seen another commit's page.
            edited = _edited(old.static, new.static)
            news[id], olds[id] = with_requested(new, edited), with_requested(old, edited)
    return replace(today, snapshots=[*news.values()]), replace(earlier, snapshots=[*olds.values()])


@cache
def _edited(old: StaticFiles, new: StaticFiles) -> set[str]:
    kept = old.files.keys() & new.files.keys()
    edited = {at for at in kept if old.files[at].read_bytes() != new.files[at].read_bytes()}
    return edited | (old.files.keys() ^ new.files.keys())
