"""Makes today's previews and contracts the baseline."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.tooling.browser.images import side_by_side
from fable_gallery.tooling.browser.pool import BrowserPool, Job
from fable_gallery.tooling.files import remove_drafts, write_atomically
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.pairs import Pair
from fable_gallery.tooling.snapshots.results import ComponentResult, Results

if TYPE_CHECKING:
    from fable_gallery.tooling.browser.camera import Camera


async def approve_pairs(
    pairs: Sequence[Pair], pool: BrowserPool, baselines: Baselines, *, refresh: bool = False
) -> Results:
    """The caller holds the baselines' lock, from before it reads the pairs."""
    remove_drafts(baselines.folder)
    results = await compare(pairs, pool, CompareOptions(everything=refresh))
    jobs = [_store(component, baselines, refresh) for component in results.components]
    await pool.run([job for job in jobs if job])
    return results


def _store(result: ComponentResult, baselines: Baselines, refresh: bool) -> Job[None] | None:
    """Write one component's baseline if it differs, and return the job that makes its picture.

    A preview that looks the same keeps its old record, so that two branches that each touch a
    shared stylesheet do not conflict in every baseline.
    """
    pair, previews = result.pair, result.previews
    old = pair.approved if pair.approved and not pair.approved.fault else None
    stored = {snapshot.id: snapshot for snapshot in old.snapshots} if old else {}
    # A damaged record is dropped, so its preview is new until it is approved again.
    kept = {id: snapshot for id, snapshot in stored.items() if not snapshot.fault}
    for preview in previews:
        if preview.new is None:
            kept.pop(preview.id, None)
        elif preview.worst.is_approvable and (refresh or preview.status != "same"):
            kept[preview.id] = preview.new
    snapshots = [kept[id] for id in pair.ids if id in kept]
    if pair.today is None and not snapshots:
        baselines.remove(pair.component.slug)
        return None
    is_refused = bool(previews) and not any(preview.worst.is_approvable for preview in previews)
    takes_contract = pair.includes(pair.contract_id) and not is_refused
    component = pair.component if takes_contract or not old else old
    picture = baselines.picture(component.slug)
    if kept != stored:
        picture.unlink(missing_ok=True)  # If this run is killed, the next run makes the picture.
    if kept != stored or (old and old.contract != component.contract):
        baselines.write(replace(component, snapshots=snapshots))
    if snapshots and (refresh or not picture.exists()):
        return partial(_write_picture, snapshots, picture)
    return None


async def _write_picture(snapshots: list[Snapshot], path: Path, camera: "Camera") -> None:
    shots = []
    for snapshot in snapshots:
        shot = await camera.shoot(snapshot, Cell(snapshot.themes[0], min(snapshot.widths)))
        if shot.png:
            shots.append((snapshot.id, shot.png))
    if shots:
        write_atomically(path, await asyncio.to_thread(side_by_side, shots))
