"""Compares today's previews and contracts with the earlier ones, in a browser only if it must."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.tooling.browser.images import Measures, are_alike, difference, measure
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.files import keep_out_of_git, write_atomically
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.contracts import ContractChange, compare_contracts
from fable_gallery.tooling.snapshots.pairs import Pair
from fable_gallery.tooling.snapshots.results import (
    ComponentResult,
    Observation,
    PreviewResult,
    Results,
)

if TYPE_CHECKING:
    from fable_gallery.tooling.browser.camera import Camera

_SIDES = ("before", "after", "diff")
_CONFIRMING_SHOTS = 4


@dataclass(frozen=True)
class CompareOptions:
    everything: bool = False
    """Whether previews are photographed even if both sides are the same page."""
    audits: bool = False
    image_folders: Sequence[Path] = ()
    """The folders that get the images. The first is the work folder, which runs share."""


async def compare(pairs: Sequence[Pair], pool: BrowserPool, options: CompareOptions) -> Results:
    planned = [list(_without_browser(pair)) for pair in pairs]
    jobs = {
        preview: partial(_photograph, preview, preview.new, options)
        for previews in planned
        for preview in previews
        if preview.new and preview.worst.is_approvable
        if options.audits or _cells_in_doubt(preview, preview.new, options)
    }
    done = dict(zip(jobs, await pool.run(list(jobs.values())), strict=True))
    components = [
        ComponentResult(pair, [done.get(p, p) for p in previews], _contract_change(pair))
        for pair, previews in zip(pairs, planned, strict=True)
    ]
    has_images = any(preview.images for preview in done.values())
    results = Results(components, pool.shots, options.image_folders[0] if has_images else None)
    if options.image_folders:
        _remove_stale_images(options.image_folders[0], results)
    return results


def _contract_change(pair: Pair) -> ContractChange | None:
    old = pair.approved
    if not old or old.fault or not pair.includes(pair.contract_id):
        return None
    return compare_contracts(old.name, old.contract, pair.today.contract if pair.today else {})


def _without_browser(pair: Pair) -> Iterator[PreviewResult]:
    """Each preview of a component, with what its snapshots alone can tell."""
    today, approved, name = pair.today, pair.approved, pair.component.name
    stored = {old.id: old for old in approved.snapshots} if approved else {}
    for new in today.snapshots if today else ():
        old, seen = stored.pop(new.id, None), []
        if damage := (approved and approved.fault) or (old and old.fault):
            old, seen = None, [Observation("failed", damage)]
        if new.fault:
            seen.append(Observation("unstable", new.fault, is_approvable=False))
        if pair.includes(new.id):
            yield PreviewResult(new.id, name, new.view, old, new, seen)
    for id in filter(pair.includes, stored):
        yield PreviewResult(id, name, stored[id].view, stored[id], None, [Observation("removed")])
    if approved and approved.fault and not today:
        seen = [Observation("failed", approved.fault)]
        yield PreviewResult(approved.slug, name, "unknown", None, None, seen)


def _cells_in_doubt(preview: PreviewResult, new: Snapshot, options: CompareOptions) -> set[Cell]:
    if options.everything or preview.is_outdated or not preview.old:
        return set(new.cells)
    return set(new.cells) - set(preview.old.cells)


async def _photograph(
    preview: PreviewResult, new: Snapshot, options: CompareOptions, camera: "Camera"
) -> PreviewResult:
    """The preview's result, with what the browser shows added to it."""
    seen, in_doubt = list(preview.observations), _cells_in_doubt(preview, new, options)
    for cell in new.cells:
        if options.audits:
            shot = await camera.shoot(new, cell, audits=True)
            if shot.error:
                seen.append(Observation("failed", shot.error, cell, is_approvable=False))
                break
            seen.append(Observation(cell=cell, findings=shot.findings))
        if cell in in_doubt:
            old = preview.old if preview.old and cell in preview.old.cells else None
            found, before, after = await _compare_cell(old, new, cell, camera)
            if after and options.image_folders:
                save = partial(_save_images, options.image_folders, f"{new.id}.{cell}")
                found = replace(found, measures=await asyncio.to_thread(save, before, after))
            seen.append(found)
            if not found.is_approvable:
                break
    else:
        if faults := dict.fromkeys(str(f) for each in seen for f in each.findings if f.is_certain):
            seen.append(Observation("failed", "; ".join(faults), is_approvable=False))
    return replace(preview, observations=seen)


async def _compare_cell(
    old: Snapshot | None, new: Snapshot, cell: Cell, camera: "Camera"
) -> tuple[Observation, bytes, bytes]:
    """What one cell shows, and its images from before and after. Alike images are left empty."""
    befores: list[bytes] = []
    afters: list[bytes] = []
    blocked: frozenset[str] = frozenset()
    found = Observation("changed" if old else "new")
    # A difference is believed only when a second pair of shots, of pages just loaded, shows it too.
    for afresh in (False, True):
        after = await camera.shoot(new, cell, afresh=afresh)
        blocked |= after.blocked
        observe = partial(Observation, cell=cell, blocked=blocked)
        if after.error:
            return observe("failed", after.error, is_approvable=False), b"", after.png
        afters.append(after.png)
        if old:
            before = await camera.shoot(old, cell, afresh=afresh)
            befores.append(before.png)
            if before.error:
                found = Observation("failed", f"the earlier page does not work: {before.error}")
                old, befores = None, [before.png]
            elif are_alike(before.png, after.png):
                return observe(), b"", b""
    if not (steady := await _steady_shot(afters, new, cell, camera)):
        reason = "its pixels differ from one shot to the next"
        return observe("unstable", reason, is_approvable=False), afters[0], afters[1]
    if old and (earlier := await _steady_shot(befores, old, cell, camera)):
        if are_alike(earlier, steady):
            return observe(), b"", b""
        befores = [earlier]
    elif old:
        found = Observation("unstable", "the earlier page differs from one shot to the next")
    return observe(found.status, found.reason), befores[0] if befores else b"", steady


async def _steady_shot(shots: list[bytes], page: Snapshot, cell: Cell, camera: "Camera") -> bytes:
    """One shot can be spoilt, so two that disagree get more, which must all agree with one."""
    if are_alike(*shots):
        return shots[0]
    more = [(await camera.shoot(page, cell, afresh=True)).png for _ in range(_CONFIRMING_SHOTS)]
    agreed = (png for png in shots if all(other and are_alike(png, other) for other in more))
    return next(agreed, b"")


def _save_images(folders: Sequence[Path], name: str, before: bytes, after: bytes) -> Measures:
    diff, measures = difference(before, after) if before else (b"", measure(after))
    keep_out_of_git(folders[0])
    for folder in folders:
        for side, png in zip(_SIDES, (before, after, diff), strict=True):
            path = folder / f"{name}.{side}.png"
            if png:
                write_atomically(path, png)
            else:
                path.unlink(missing_ok=True)
    return measures


def _remove_stale_images(folder: Path, results: Results) -> None:
    """The images of other previews stay, since a shard or a pytest worker may have made them."""
    previews = {preview.id: preview for preview in results.previews}
    for path in folder.glob("*.*.*-*.*.png"):
        id, cell, side, _ = path.name.rsplit(".", 3)
        if id in previews and side in _SIDES and cell not in map(str, previews[id].images):
            path.unlink(missing_ok=True)
