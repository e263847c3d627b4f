"""`approve`: make today's previews and contracts the baseline."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.tooling.browser.images import side_by_side
from fable_gallery.tooling.browser.pool import BrowserPool, Job
from fable_gallery.tooling.files import remove_drafts, write_atomically
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.comparison import CompareOptions, Pair, PreviewResult, judge
from fable_gallery.tooling.snapshots.contracts import ContractChange
from fable_gallery.tooling.snapshots.results import changed_contracts

if TYPE_CHECKING:
    from fable_gallery.tooling.browser.camera import Camera


@dataclass(frozen=True)
class Approval:
    verdicts: list[PreviewResult]
    contracts: list[ContractChange]
    pruned: int

    @property
    def refused(self) -> list[PreviewResult]:
        return [verdict for verdict in self.verdicts if not verdict.is_approvable]


async def approve(
    pairs: Sequence[Pair], pool: BrowserPool, baselines: Baselines, *, refresh: bool = False
) -> Approval:
    """Hold the lock of the baselines' folder, from before the pairs are read."""
    remove_drafts(baselines.folder)
    await judge(pairs, pool, CompareOptions(skips_identical=not refresh))
    await pool.run([job for pair in pairs for job in _store(pair, baselines, refresh)])
    verdicts = [verdict for pair in pairs for verdict in pair.verdicts]
    return Approval(verdicts, changed_contracts(pairs), baselines.prune() if refresh else 0)


def _store(pair: Pair, baselines: Baselines, refresh: bool) -> list[Job]:
    """Write one component's baseline if it differs, and give the job of redrawing its picture.

    A preview that looks the same keeps its old record, so that two branches that each touch a
    shared stylesheet do not conflict in every baseline.
    """
    old = pair.approved if pair.approved and not pair.approved.fault else None
    stored = {snapshot.id: snapshot for snapshot in old.snapshots} if old else {}
    # A damaged record is dropped, so its preview is new until it is approved again.
    kept = {id: snapshot for id, snapshot in stored.items() if not snapshot.fault}
    for verdict in pair.verdicts:
        if verdict.new is None:
            kept.pop(verdict.id, None)
        elif verdict.is_approvable and (refresh or verdict.status != "same"):
            kept[verdict.id] = verdict.new
    snapshots = [kept[id] for id in pair.ids if id in kept]
    if pair.today is None and not snapshots:
        baselines.remove(pair.subject.slug)
        return []
    is_refused = bool(pair.verdicts) and not any(verdict.is_approvable for verdict in pair.verdicts)
    takes_contract = pair.includes(pair.contract_id) and not is_refused
    subject = pair.subject if takes_contract or not old else old
    picture = baselines.picture(subject.slug)
    if kept != stored:
        picture.unlink(missing_ok=True)  # If this run is killed, the next one draws it.
    if kept != stored or (old and old.contract != subject.contract):
        baselines.write(replace(subject, snapshots=snapshots))
    if snapshots and (refresh or not picture.exists()):
        return [partial(_draw_picture, snapshots, picture)]
    return []


async def _draw_picture(snapshots: list[Snapshot], path: Path, camera: Camera) -> None:
    shots = []
    for snapshot in snapshots:
        shot = await camera.shoot(snapshot, Cell(snapshot.themes[0], min(snapshot.widths)))
        if shot.png:
            shots.append((snapshot.id, shot.png))
    if shots:
        write_atomically(path, await asyncio.to_thread(side_by_side, shots))
