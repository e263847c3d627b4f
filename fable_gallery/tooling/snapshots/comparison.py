"""Decides a preview's status, with the browser only where it is needed."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from fable_gallery.tooling.browser.axe import Finding
from fable_gallery.tooling.browser.images import Measures, are_alike
from fable_gallery.tooling.browser.pool import BrowserPool, Job
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot

if TYPE_CHECKING:
    from fable_gallery.tooling.browser.camera import Camera

Status: TypeAlias = Literal["same", "removed", "new", "changed", "unstable", "failed"]
_WORST_LAST: list[Status] = ["same", "removed", "new", "changed", "unstable", "failed"]
Keep: TypeAlias = Callable[[str, bytes | None, bytes], Measures]
"""Stores the images from before and after, under a name."""

_CONFIRMING_SHOTS = 4


@dataclass(frozen=True)
class CompareOptions:
    skips_identical: bool = True
    audits: bool = False
    keep: Keep | None = None


@dataclass
class PreviewResult:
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
    findings: dict[Finding, list[Cell]] = field(default_factory=dict)
    images: dict[Cell, Measures] = field(default_factory=dict)
    old: Snapshot | None = None
    new: Snapshot | None = None

    @property
    def detail(self) -> str:
        return ": ".join(filter(None, (", ".join(map(str, self.cells)), self.reason)))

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

    today: ComponentSnapshot | None
    approved: ComponentSnapshot | None
    only: frozenset[str] | None = None
    """The ids that were asked for, if that was not the whole component."""
    verdicts: list[PreviewResult] = field(default_factory=list)

    @property
    def subject(self) -> ComponentSnapshot:
        return next(filter(None, (self.today, self.approved)))

    @property
    def contract_id(self) -> str:
        return f"{self.subject.slug}:contract"

    @property
    def ids(self) -> list[str]:
        sides = filter(None, (self.today, self.approved))
        found = dict.fromkeys(snapshot.id for side in sides for snapshot in side.snapshots)
        return [*found, self.contract_id]

    def includes(self, id: str) -> bool:
        return self.only is None or id in self.only


async def judge(pairs: Sequence[Pair], pool: BrowserPool, options: CompareOptions) -> None:
    """Fill in each pair's verdicts."""
    await pool.run([job for pair in pairs for job in _plan(pair, options)])


def _plan(pair: Pair, options: CompareOptions) -> Iterator[Job]:
    today, approved, name = pair.today, pair.approved, pair.subject.name
    stored = (
        {old.id: old for old in approved.snapshots if pair.includes(old.id)} if approved else {}
    )
    for new in today.snapshots if today else ():
        if not pair.includes(new.id):
            continue
        old = stored.pop(new.id, None)
        verdict = PreviewResult(new.id, name, new.view, old=old, new=new)
        pair.verdicts.append(verdict)
        if damage := (approved and approved.fault) or (old and old.fault):
            verdict.record("failed", damage)
            verdict.old = old = None
        if new.fault:
            verdict.refuse("unstable", new.fault)
            continue
        verdict.is_outdated = not (old and old.is_identical(new))
        known = old.cells if old and options.skips_identical and not verdict.is_outdated else []
        if options.audits or set(new.cells) - set(known):
            yield partial(_photograph, verdict, new, known, options)
    pair.verdicts.extend(
        PreviewResult(s.id, name, s.view, "removed", old=s) for s in stored.values()
    )
    if approved and approved.fault and not today:
        pair.verdicts.append(
            PreviewResult(approved.slug, name, "unknown", "failed", approved.fault)
        )


async def _photograph(
    verdict: PreviewResult,
    new: Snapshot,
    known: list[Cell],
    options: CompareOptions,
    camera: Camera,
) -> None:
    """`known` cells are the same without looking."""
    for cell in new.cells:
        if options.audits:
            shot = await camera.shoot(new, cell, audits=True)
            if shot.error:
                verdict.refuse("failed", shot.error, cell)
            for finding in dict.fromkeys(shot.findings):
                verdict.findings.setdefault(finding, []).append(cell)
        if cell not in known and verdict.is_approvable:
            old = verdict.old if verdict.old and cell in verdict.old.cells else None
            images = await _compare(verdict, old, new, cell, camera)
            if images and options.keep:
                verdict.images[cell] = await asyncio.to_thread(
                    options.keep, f"{new.id}.{cell}", *images
                )
        if not verdict.is_approvable:
            return
    if faults := [str(finding) for finding in verdict.findings if finding.is_certain]:
        verdict.refuse("failed", "; ".join(faults))


async def _compare(
    verdict: PreviewResult, old: Snapshot | None, new: Snapshot, cell: Cell, camera: Camera
) -> tuple[bytes | None, bytes] | None:
    """Record the status of one cell, and return its images unless they are alike."""
    befores: list[bytes] = []
    afters: list[bytes] = []
    # A difference is believed only when a second pair of shots, of pages just loaded, shows it too.
    for afresh in (False, True):
        after = await camera.shoot(new, cell, afresh=afresh)
        verdict.blocked |= after.blocked
        if after.error:
            verdict.refuse("failed", after.error, cell)
            return (None, after.png) if after.png else None
        afters.append(after.png)
        if old:
            before = await camera.shoot(old, cell, afresh=afresh)
            if before.error:
                verdict.record("failed", f"the earlier page does not work: {before.error}", cell)
                old, befores = None, [before.png] if before.png else []
            elif are_alike(before.png, after.png):
                return None
            else:
                befores.append(before.png)
    if (steady := await _steady(afters, new, cell, camera)) is None:
        verdict.refuse("unstable", "its pixels differ from one shot to the next", cell)
        return afters[0], afters[1]
    if old and (earlier := await _steady(befores, old, cell, camera)):
        if are_alike(earlier, steady):
            return None
        befores = [earlier]
    elif old:
        verdict.record("unstable", "the earlier page differs from one shot to the next", cell)
    verdict.record("changed" if befores else "new", cell=cell)
    return befores[0] if befores else None, steady


async def _steady(pair: list[bytes], page: Snapshot, cell: Cell, camera: Camera) -> bytes | None:
    """One shot can be spoilt, so a pair that disagrees gets more, which must all agree."""
    if are_alike(*pair):
        return pair[0]
    more = [(await camera.shoot(page, cell, afresh=True)).png for _ in range(_CONFIRMING_SHOTS)]
    agreed = (png for png in pair if all(other and are_alike(png, other) for other in more))
    return next(agreed, None)
