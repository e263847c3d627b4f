"""Decides a preview's status, with the browser only where it is needed."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from fable_gallery.visual.images import are_alike
from fable_gallery.visual.snapshots import Cell, Snapshot, Subject
from fable_gallery.visual.studio import Job, Studio

if TYPE_CHECKING:
    from fable_gallery.visual.camera import Camera

Status: TypeAlias = Literal["same", "removed", "new", "changed", "unstable", "failed"]
_WORST_LAST: list[Status] = ["same", "removed", "new", "changed", "unstable", "failed"]
Keep: TypeAlias = Callable[[str, bytes | None, bytes], None]
"""Takes a name, and the images from before and after."""


@dataclass
class Verdict:
    id: str
    component: str
    view: str
    status: Status = "same"
    reason: str = ""
    cells: list[Cell] = field(default_factory=list)
    """Where it has that status."""
    is_approvable: bool = True
    """Whether today's page is sound, whatever is wrong with the baseline."""
    blocked: set[str] = field(default_factory=set)
    is_outdated: bool = False
    """Its baseline is not today's page, so it takes the browser to tell that they look alike."""

    def record(self, status: Status, reason: str = "", cell: Cell | None = None) -> None:
        if _WORST_LAST.index(status) > _WORST_LAST.index(self.status):
            self.status, self.reason, self.cells = status, reason, []
        if status == self.status and cell:
            self.cells.append(cell)

    def refuse(self, status: Status, reason: str, cell: Cell | None = None) -> None:
        self.status, self.is_approvable = "same", False
        self.record(status, reason, cell)


@dataclass(frozen=True)
class Pair:
    """A component today and as approved. One side is None when it is new or was removed."""

    today: Subject | None
    approved: Subject | None
    verdicts: list[Verdict] = field(default_factory=list)


async def judge(
    pairs: Sequence[Pair], studio: Studio, *, skip_identical: bool, keep: Keep | None = None
) -> None:
    """Fill in each pair's verdicts."""
    jobs: list[Job] = []
    for pair in pairs:
        today, approved = pair.today, pair.approved
        stored = {old.id: old for old in approved.snapshots} if approved else {}
        for new in today.snapshots if today else ():
            verdict = Verdict(new.id, today.name if today else "", new.view)
            pair.verdicts.append(verdict)
            old = stored.pop(new.id, None)
            if damage := (approved and approved.fault) or (old and old.fault):
                verdict.record("failed", damage)
                old = None
            if new.fault:
                verdict.refuse("unstable", new.fault)
                continue
            is_identical = old is not None and old.is_identical(new)
            verdict.is_outdated = not is_identical
            known = old.cells if old and is_identical and skip_identical else ()
            if cells := [cell for cell in new.cells if cell not in known]:
                jobs.append(partial(_photograph, verdict, old, new, cells, keep))
        if approved:
            gone = [Verdict(s.id, approved.name, s.view, "removed") for s in stored.values()]
            pair.verdicts.extend(gone)
            if approved.fault and not today:
                lost = Verdict(approved.slug, approved.name, "unknown", "failed", approved.fault)
                pair.verdicts.append(lost)
    await studio.run(jobs)


async def _photograph(
    verdict: Verdict,
    old: Snapshot | None,
    new: Snapshot,
    cells: list[Cell],
    keep: Keep | None,
    camera: Camera,
) -> None:
    for cell in cells:
        images = await _compare(
            verdict, old if old and cell in old.cells else None, new, cell, camera
        )
        if images and keep:
            await asyncio.to_thread(keep, f"{new.id}.{cell}", *images)
        if not verdict.is_approvable:
            return


async def _compare(
    verdict: Verdict, old: Snapshot | None, new: Snapshot, cell: Cell, camera: Camera
) -> tuple[bytes | None, bytes] | None:
    """Record the status of one cell, and return its images unless they are alike."""
    befores: list[bytes] = []
    afters: list[bytes] = []
    # A difference is believed only when a second pair of shots shows it too.
    for _ in range(2):
        after = await camera.shoot(new, cell)
        verdict.blocked |= after.blocked
        if after.error:
            verdict.refuse("failed", after.error, cell)
            return (None, after.png) if after.png else None
        afters.append(after.png)
        if old:
            before = await camera.shoot(old, cell)
            if before.error:
                verdict.record("failed", f"the approved page no longer works: {before.error}", cell)
                old, befores = None, []
            elif are_alike(before.png, after.png):
                return None
            else:
                befores.append(before.png)
    if not are_alike(*afters):
        verdict.refuse("unstable", "its pixels differ from one shot to the next", cell)
        return afters[0], afters[1]
    if befores and not are_alike(*befores):
        verdict.record("unstable", "the approved page differs from one shot to the next", cell)
    verdict.record("changed" if befores else "new", cell=cell)
    return befores[0] if befores else None, afters[0]
