"""Makes today's previews and contracts the baseline."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fable_gallery.tooling.browser.images import side_by_side
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.files import remove_drafts, write_atomically
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.baselines import Baselines, ComponentSnapshot
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.pairs import Pair
from fable_gallery.tooling.snapshots.results import ComponentResult, PreviewResult, Results
from fable_gallery.tooling.snapshots.shared_files import revised
lazy from fable_gallery.tooling.browser.camera import Camera


@dataclass(frozen=True)
class Approval:
    results: Results
    ids: frozenset[str]
    """The previews, contracts and sources that were stored or dropped."""
    restored: int
    """The number of missing files that were put back from git's history."""


async def approve_pairs(
    pairs: Sequence[Pair],
    pool: BrowserPool,
    baselines: Baselines,
    *,
    refresh: bool = False,
    are_named: bool = False,
) -> Approval:
    """The caller holds the baselines' lock, from before it reads the pairs."""
    remove_drafts(baselines.folder)
    restored = baselines.restore()
    results = await compare(pairs, pool, CompareOptions(everything=refresh))
    ids, jobs = set(), []
    for result in results.components:
        accepted = _accepted_ids(result, refresh, are_named)
        ids |= accepted
        old, new = result.pair.approved, _next_baseline(result, accepted)
        picture = baselines.picture(new.slug)
        if not old or list(old.snapshots) != new.snapshots:
            picture.unlink(missing_ok=True)  # If this run is killed, the next run makes it.
        if accepted and (new.snapshots or new.contract):
            baselines.write(new)
        elif accepted:
            baselines.remove(new.slug)
        sound = [snapshot for snapshot in new.snapshots if not snapshot.fault]
        if sound and (refresh or not picture.exists()):
            jobs.append(partial(_write_picture, sound, picture))
    await pool.run(jobs)
    return Approval(results, frozenset(ids), restored)


def _accepted_ids(result: ComponentResult, refresh: bool, is_named: bool) -> set[str]:
    """The parts of a component that replace those in its baseline.

    What is the same keeps its old record, so that two branches that each touch a shared stylesheet
    do not conflict in every baseline. A named preview is stored even so, since it may differ only
    on another machine, which has other fonts.
    """

    def is_wanted(preview: PreviewResult) -> bool:
        return refresh or preview.status != "same" or (is_named and preview.is_outdated)

    pair, today, old = result.pair, result.pair.today, result.pair.approved
    sound = [preview for preview in result.previews if preview.worst.is_approvable]
    if result.previews and not sound:
        return set()
    ids = {preview.id for preview in sound if is_wanted(preview)}
    if not old or old.fault:
        # A first baseline has no earlier contract or source to keep.
        is_asked = ids or any(map(pair.includes, (pair.contract_id, pair.source_id)))
        return ids | {pair.contract_id, pair.source_id} if is_asked else ids
    if pair.includes(pair.contract_id) and old.contract != (today.contract if today else {}):
        ids.add(pair.contract_id)
    is_due = ids or result.unseen or refresh or not old.source or pair.only is not None
    if pair.includes(pair.source_id) and is_due and today and today.source != old.source:
        ids.add(pair.source_id)
    return ids


def _next_baseline(result: ComponentResult, accepted: set[str]) -> ComponentSnapshot:
    """Today's side of each accepted id, and the approved side of every other."""
    pair = result.pair
    nothing = ComponentSnapshot(pair.component.name, pair.component.slug, {}, [])
    today, old = pair.today or nothing, pair.approved or nothing
    records = {s.id: s for s in old.snapshots if s.id not in accepted}
    seen = (preview.new for preview in result.previews if preview.id in accepted)
    records |= {s.id: replace(s, was_seen=True) for s in seen if s}
    source = today.source
    if old.source and source:
        source = revised(old.source, source)
    return replace(
        nothing,
        contract=(today if pair.contract_id in accepted else old).contract,
        snapshots=[records[id] for id in pair.ids if id in records],
        source=source if pair.source_id in accepted else old.source,
    )


async def _write_picture(snapshots: list[Snapshot], path: Path, camera: Camera) -> None:
    shots = []
    for snapshot in snapshots:
        shot = await camera.shoot(snapshot, Cell(snapshot.themes[0], min(snapshot.widths)))
        if shot.png:
            shots.append((snapshot.id, shot.png))
    if shots:
        write_atomically(path, await asyncio.to_thread(side_by_side, shots))
