"""Photographs the catalogue once, for all that `test --all --a11y` would find in it.

That command takes three shots of each cell, and comparing swapped cards with loaded ones would
take two more. Here the audit's shot of a loaded page is also the one that the second must match.
"""

from functools import partial

from fable_gallery.tooling.browser import tab
from fable_gallery.tooling.browser.camera import swap_key
from fable_gallery.tooling.browser.images import are_alike
from tests.support import REPOSITORY
from tests.tooling.browser.test_swap import record_swaps, run_jobs, snapshots_of


async def audit(snapshot, cell, camera):
    return await camera.shoot(snapshot, cell, audits=True)


async def faults(snapshot, cell, first, camera):
    found = [str(finding) for finding in first.findings if finding.is_certain]
    second = await camera.shoot(snapshot, cell)
    if not (swap_key(snapshot) or first.error or second.error or are_alike(first.png, second.png)):
        # As in the command, one spoilt shot of a page that runs scripts gets a second pair.
        first, second = await camera.shoot(snapshot, cell), await camera.shoot(snapshot, cell)
    if error := snapshot.fault or first.error or second.error:
        found.append(error)
    elif not are_alike(first.png, second.png):
        found.append("its pixels differ from one shot to the next")
    return [f"{snapshot.id} {cell}: {fault}" for fault in found]


def faults_in(snapshots):
    shots = [(snapshot, cell) for snapshot in snapshots for cell in snapshot.cells]
    # A tab loads pages sooner while it stays at one cell.
    by_cell = sorted(shots, key=lambda shot: shot[1])
    audits = run_jobs([partial(audit, *shot) for shot in by_cell])
    first = {(s.id, cell): shot for (s, cell), shot in zip(by_cell, audits, strict=True)}
    # Swapped cards keep the command's order, in which an open page changes its width and theme.
    again = [s for s in shots if swap_key(s[0])] + [s for s in by_cell if not swap_key(s[0])]
    found = run_jobs([partial(faults, s, cell, first[s.id, cell]) for s, cell in again])
    return [fault for each in found for fault in each]


def test_every_preview_is_accessible_and_steady_whether_loaded_or_swapped_in(monkeypatch):
    # The other workers share the cores, so a step may take longer than it does in the command.
    monkeypatch.setattr(tab, "_STEP_MS", 15_000)
    swaps = record_swaps(monkeypatch)
    assert faults_in(snapshots_of(REPOSITORY / "gallery")) == []
    assert sum(swaps) > 100


def test_each_kind_of_fault_would_be_found(project):
    planted = {
        "nameless": ("<button></button>", "button-name"),
        "restless": ("<script>document.write(performance.timeOrigin)</script>", "pixels differ"),
        "broken": ("x<script>nothing()</script>", "script error"),
        "random": ("{{ range(10 ** 12) | random }}", "its HTML differs"),
    }
    for name, (template, _) in planted.items():
        project.add(name, template)
    found = faults_in([s for s in snapshots_of(project.gallery) if s.view == "ready"])
    assert len(found) == len(planted)
    for name, (_, said) in planted.items():
        assert any(fault.startswith(name) and said in fault for fault in found), found
