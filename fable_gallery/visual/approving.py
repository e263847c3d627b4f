"""`approve`: make today's previews and contracts the baseline."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.visual.baselines import Baselines
from fable_gallery.visual.contracts import ContractChange
from fable_gallery.visual.images import side_by_side
from fable_gallery.visual.judging import Pair, Verdict, judge
from fable_gallery.visual.snapshots import Cell, Snapshot, Subject
from fable_gallery.visual.studio import Job, Studio
from fable_gallery.visual.testing import changed_contracts
from fable_gallery.writing import write_atomically

if TYPE_CHECKING:
    from fable_gallery.visual.camera import Camera


@dataclass(frozen=True)
class Approval:
    verdicts: list[Verdict]
    contracts: list[ContractChange]
    pruned: int

    @property
    def refused(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if not verdict.is_approvable]


async def approve(
    pairs: Sequence[Pair], studio: Studio, baselines: Baselines, *, refresh: bool = False
) -> Approval:
    async with studio:
        await judge(pairs, studio, skip_identical=not refresh)
        pictures: list[Job] = []
        for pair in pairs:
            if pair.today:
                pictures += _store(pair, pair.today, baselines, refresh)
            elif pair.approved:
                baselines.remove(pair.approved.slug)
        await studio.run(pictures)
    verdicts = [verdict for pair in pairs for verdict in pair.verdicts]
    return Approval(verdicts, changed_contracts(pairs), baselines.prune() if refresh else 0)


def _store(pair: Pair, today: Subject, baselines: Baselines, refresh: bool) -> list[Job]:
    """Write one component's baseline if it differs, and give the job of redrawing its picture.

    A preview that looks the same keeps its old record, so that two branches that each touch a
    shared stylesheet do not conflict in every baseline.
    """
    stored = {old.id: old for old in pair.approved.snapshots} if pair.approved else {}
    verdicts = {verdict.id: verdict for verdict in pair.verdicts}
    snapshots = []
    for new in today.snapshots:
        verdict, old = verdicts[new.id], stored.get(new.id)
        if verdict.is_approvable and (refresh or verdict.status != "same"):
            snapshots.append(new)
        elif old and not old.fault:
            snapshots.append(old)
    looks_changed = {snapshot.id: snapshot for snapshot in snapshots} != stored
    contract_changed = pair.approved and pair.approved.contract != today.contract
    if looks_changed or (contract_changed and any(v.is_approvable for v in pair.verdicts)):
        baselines.write(replace(today, snapshots=snapshots))
    picture = baselines.picture(today.slug)
    if snapshots and (looks_changed or refresh or not picture.exists()):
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
