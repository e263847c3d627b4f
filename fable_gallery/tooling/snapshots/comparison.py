"""Compares today's previews and contracts with the earlier ones, in a browser only if it must."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fable_gallery.tooling.browser.blanks import BLANK, may_be_blank, shows_nothing
from fable_gallery.tooling.browser.documents import State
from fable_gallery.tooling.browser.images import Measures, are_alike, difference, measure
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.browser.remote import RemoteFiles
from fable_gallery.tooling.files import keep_out_of_git, write_atomically
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.contracts import ContractChange, compare_contracts
from fable_gallery.tooling.snapshots.documents import DocumentComparison, briefly, state_label
from fable_gallery.tooling.snapshots.pairs import Pair
from fable_gallery.tooling.snapshots.requested import with_requested
from fable_gallery.tooling.snapshots.results import (
    ComponentResult,
    Difference,
    Observation,
    PreviewResult,
    Results,
    Status,
    Unseen,
)
from fable_gallery.tooling.snapshots.unseen import SourceComparison
lazy from fable_gallery.tooling.browser.camera import Camera

_SIDES = ("before", "after", "diff")
_CONFIRMING_SHOTS = 4
_MOST_STATES_PICTURED = 4
_OPENED: State = (("[open]", True),)


@dataclass(frozen=True)
class CompareOptions:
    everything: bool = False
    """Whether previews are photographed even if both sides are the same page."""
    audits: bool = False
    image_folders: Sequence[Path] = ()
    """The folders that get the images. The first is the work folder, which runs share."""
    project: Path = Path()
    """The gallery's parent folder, at which the addresses of its files start."""
    pictures_removed: bool = False
    """Whether a removed preview is photographed, which only a reviewer needs."""


class _Shots(NamedTuple):
    """What one cell shows. Images that are alike are left empty."""

    observation: Observation
    before: bytes = b""
    after: bytes = b""
    differences: Mapping[Difference, State] = {}
    requested: frozenset[str] = frozenset()


async def compare(pairs: Sequence[Pair], pool: BrowserPool, options: CompareOptions) -> Results:
    planned = [list(_without_browser(pair)) for pair in pairs]
    jobs = {
        preview: partial(_photograph, preview, preview.new, in_doubt, options)
        for previews in planned
        for preview in previews
        if preview.new and preview.worst.is_approvable
        if (in_doubt := _cells_in_doubt(preview, preview.new, options, pool.remote))
        or options.audits
    }
    jobs |= {
        preview: partial(_photograph_removed, preview, preview.old, options)
        for previews in planned
        for preview in previews
        if options.pictures_removed and preview.old and not preview.new
    }
    done = dict(zip(jobs, await pool.run(list(jobs.values())), strict=True))
    components = [
        ComponentResult(pair, [done.get(p, p) for p in previews], _contract_change(pair))
        for pair, previews in zip(pairs, planned, strict=True)
    ]
    components = await _with_unseen(components, pool, options.project)
    has_images = any(preview.images for preview in done.values())
    results = Results(components, pool.shots, options.image_folders[0] if has_images else None)
    if options.image_folders:
        _remove_stale_images(options.image_folders[0], results)
    return results


async def _with_unseen(
    components: Sequence[ComponentResult], pool: BrowserPool, project: Path
) -> list[ComponentResult]:
    """A shared rule counts as exercised if it reaches a preview of any component in the run."""
    sources = {
        at: SourceComparison(pair.approved, pair.today)
        for at, pair in enumerate(component.pair for component in components)
        if pair.today and pair.approved and not pair.approved.fault
        if pair.includes(pair.source_id)
    }
    changes = {at: source.changes() for at, source in sources.items()}
    left = {at: {c.selector for c in found if c.selector} for at, found in changes.items()}
    reaching: set[tuple[str, str | None]] = set()

    async def probe(at: int, camera: Camera) -> None:
        wanted = {c.selector or "" for c in changes[at] if (c.address, c.selector) not in reaching}
        matched = await sources[at].matching(sorted(wanted & left[at]), camera)
        reaching.update((c.address, c.selector) for c in changes[at] if c.selector in matched)

    await pool.run([partial(probe, at) for at in left if left[at]])
    for at, found in changes.items():
        # An at-rule has no elements to look for, so a preview that changed stands for it.
        if any(preview.status == "changed" for preview in components[at].previews):
            reaching.update((change.address, "") for change in found)

    def unseen(at: int, name: str) -> list[Unseen]:
        found = (c for c in changes.get(at, ()) if (c.address, c.selector) not in reaching)
        places = {(c.address, c.line): c.reason for c in found}
        return [
            Unseen(name, project / file, line, why) for (file, line), why in sorted(places.items())
        ]

    return [replace(c, unseen=unseen(at, c.pair.component.name)) for at, c in enumerate(components)]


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


def _cells_in_doubt(
    preview: PreviewResult, new: Snapshot, options: CompareOptions, remote: RemoteFiles
) -> set[Cell]:
    if options.everything or preview.is_outdated or not preview.old:
        return set(new.cells)
    # Two pages that are the same may both be blank, or both lack a file of another host.
    was_seen = preview.old.was_seen
    if remote.may_lack_files(new, was_seen=was_seen) or (not was_seen and may_be_blank(new)):
        return set(new.cells)
    return set(new.cells) - set(preview.old.cells)


async def _photograph(
    preview: PreviewResult,
    new: Snapshot,
    in_doubt: set[Cell],
    options: CompareOptions,
    camera: Camera,
) -> PreviewResult:
    """The preview's result, with what the browser shows added to it."""
    seen = list(preview.observations)
    is_outdated = preview.old and preview.is_outdated  # One page has one document.
    documents = DocumentComparison(preview.old, new) if preview.old and is_outdated else None
    hidden: dict[State, Cell] = {}
    requested = new.requested if in_doubt != set(new.cells) else frozenset()
    for cell in new.cells:
        if options.audits:
            shot = await camera.shoot(new, cell, audits=True)
            if shot.error:
                seen.append(Observation("failed", shot.error, cell, False, shot.blocked))
                break
            seen.append(Observation(cell=cell, findings=shot.findings))
        if cell in in_doubt:
            old = preview.old if preview.old and cell in preview.old.cells else None
            inspecting = documents if cell in new.inspected_cells else None
            shots = await _compare_cell(old, new, cell, camera, inspecting)
            seen.append(await _with_images(shots, new.id, options))
            requested |= shots.requested
            if not shots.observation.is_approvable:
                break
            # Where the picture is the same, the difference may be in something that is closed.
            states = (
                state or (() if shots.after else _OPENED) for state in shots.differences.values()
            )
            hidden = dict.fromkeys(filter(None, states), cell) | hidden
    else:
        if faults := dict.fromkeys(str(f) for each in seen for f in each.findings if f.is_certain):
            seen.append(Observation("failed", "; ".join(faults), is_approvable=False))
    if documents and preview.old and options.image_folders:
        for state, cell in list(hidden.items())[:_MOST_STATES_PICTURED]:
            shots = await _in_state(preview.old, new, cell, state, camera, documents)
            seen += [await _with_images(shots, new.id, options)] if shots.after else []
    return replace(preview, new=with_requested(new, requested), observations=seen)


async def _photograph_removed(
    preview: PreviewResult, old: Snapshot, options: CompareOptions, camera: Camera
) -> PreviewResult:
    seen = list(preview.observations)
    for cell in old.cells:
        shots = _Shots(Observation(cell=cell), (await camera.shoot(old, cell)).png)
        seen += [await _with_images(shots, old.id, options)] if shots.before else []
    return replace(preview, observations=seen)


async def _with_images(shots: _Shots, id: str, options: CompareOptions) -> Observation:
    found = shots.observation
    if not ((shots.before or shots.after) and options.image_folders):
        return found
    save = partial(_save_images, options.image_folders, f"{id}.{found.cell}")
    return replace(found, measures=await asyncio.to_thread(save, shots.before, shots.after))


async def _in_state(
    old: Snapshot,
    new: Snapshot,
    cell: Cell,
    state: State,
    camera: Camera,
    documents: DocumentComparison,
) -> _Shots:
    """Both pages in a state that no step opens. The images are only for the reviewer."""
    picture = partial(documents.inspector.picture, dict(state))
    before, after = [(await camera.shoot(side, cell, probe=picture)).probed for side in (old, new)]
    found = Observation("changed", cell=cell._replace(state=state_label(state)[:60]))
    differs = before and after and not are_alike(before, after)
    return _Shots(found, before, after) if differs else _Shots(found)


async def _compare_cell(
    old: Snapshot | None,
    new: Snapshot,
    cell: Cell,
    camera: Camera,
    documents: DocumentComparison | None,
) -> _Shots:
    befores: list[bytes] = []
    afters: list[bytes] = []
    blocked: frozenset[str] = frozenset()
    requested: frozenset[str] = frozenset()
    found = Observation("changed" if old else "new")
    differences: dict[Difference, State] = {}

    def result(status: Status, reason: str = "", *images: bytes, is_sound: bool = True) -> _Shots:
        said = briefly(list(differences))
        if status == "changed":
            said.append(Difference("pixels", str(cell)))
        status = "changed" if said and status == "same" else status
        seen = Observation(status, reason, cell, is_sound, blocked, differences=said)
        before, after = images or (b"", b"")
        return _Shots(seen, before, after, differences, requested)

    # A difference is believed only when a second pair of shots, of pages just loaded, shows it too.
    for afresh in (False, True):
        reads = old and documents and (differences or not afresh)
        probe = documents.inspector.read if documents and reads else None
        after = await camera.shoot(new, cell, afresh=afresh, probe=probe)
        blocked, requested = blocked | after.blocked, requested | after.requested
        if after.error:
            return result("failed", after.error, b"", after.png, is_sound=False)
        if cell == new.cells[0] and not afresh and await shows_nothing(new, after.png, camera):
            return result("failed", BLANK, b"", after.png, is_sound=False)
        afters.append(after.png)
        if old:
            before = await camera.shoot(old, cell, afresh=afresh, probe=probe)
            befores.append(before.png)
            if before.error:
                found = Observation("failed", f"the earlier page does not work: {before.error}")
                old, befores = None, [before.png]
                continue
            if documents and probe:
                read = documents.differences(before.probed, after.probed)
                differences = {d: read[d] for d in read if not afresh or d in differences}
            if (afresh or not differences) and are_alike(before.png, after.png):
                return result("same")
    if not (steady := await _steady_shot(afters, new, cell, camera)):
        reason = "its pixels differ from one shot to the next"
        return result("unstable", reason, *afters, is_sound=False)
    if old and (earlier := await _steady_shot(befores, old, cell, camera)):
        if are_alike(earlier, steady):
            return result("same")
        befores = [earlier]
    elif old:
        found = Observation("unstable", "the earlier page differs from one shot to the next")
    return result(found.status, found.reason, befores[0] if befores else b"", steady)


async def _steady_shot(shots: list[bytes], page: Snapshot, cell: Cell, camera: Camera) -> bytes:
    """One shot can be spoilt, so two that disagree get more, which must all agree with one."""
    if are_alike(*shots):
        return shots[0]
    more = [(await camera.shoot(page, cell, afresh=True)).png for _ in range(_CONFIRMING_SHOTS)]
    agreed = (png for png in shots if all(other and are_alike(png, other) for other in more))
    return next(agreed, b"")


def _save_images(folders: Sequence[Path], name: str, before: bytes, after: bytes) -> Measures:
    diff, measures = (
        difference(before, after) if before and after else (b"", measure(before or after))
    )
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
