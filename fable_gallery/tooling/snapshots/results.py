"""What a comparison found: for each preview, for each component, and for the whole run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from fable_gallery.tooling.browser.axe import Finding
from fable_gallery.tooling.browser.images import Measures
from fable_gallery.tooling.snapshot import Cell, Snapshot
from fable_gallery.tooling.snapshots.contracts import ContractChange
from fable_gallery.tooling.snapshots.pairs import Pair
from fable_gallery.tooling.snapshots.upgrades import differs_only_in_ours

Status = Literal["same", "removed", "new", "changed", "unstable", "failed"]
"""The statuses, from best to worst."""
_RANKS = {status: rank for rank, status in enumerate(get_args(Status))}


class Difference(NamedTuple):
    """One way in which two pages differ, in a line that a reviewer understands."""

    kind: Literal["pixels", "text", "behaviour", "style"]
    message: str


class Unseen(NamedTuple):
    """A change to source in the gallery folder that no preview exercises."""

    component: str
    file: Path
    line: int
    reason: str


@dataclass(frozen=True)
class Observation:
    """One thing that was learnt about a preview, in one cell or as a whole."""

    status: Status = "same"
    reason: str = ""
    cell: Cell | None = None
    is_approvable: bool = True
    """Whether today's page is sound, whatever is wrong with the baseline."""
    blocked: frozenset[str] = frozenset()
    findings: Sequence[Finding] = ()
    measures: Measures | None = None
    differences: Sequence[Difference] = ()

    @property
    def severity(self) -> tuple[bool, int]:
        return not self.is_approvable, _RANKS[self.status]


@dataclass(frozen=True, eq=False)
class PreviewResult:
    """The two sides of a preview. Its worst observation decides its status."""

    id: str
    component: str
    view: str
    old: Snapshot | None
    new: Snapshot | None
    observations: Sequence[Observation] = ()

    @cached_property
    def worst(self) -> Observation:
        return max(self.observations, key=lambda seen: seen.severity, default=Observation())

    @property
    def status(self) -> Status:
        return self.worst.status

    @property
    def detail(self) -> str:
        """The cells that have the preview's status, and the reason for it."""
        alike = (seen for seen in self.observations if seen.severity == self.worst.severity)
        cells = ", ".join(str(seen.cell) for seen in alike if seen.cell)
        return ": ".join(filter(None, (cells, self.worst.reason)))

    @property
    def differences(self) -> list[Difference]:
        """Each difference once. An observation's difference in pixels is just its cell's name."""
        found = dict.fromkeys(each for seen in self.observations for each in seen.differences)
        cells = [each.message for each in found if each.kind == "pixels"]
        pixels = (
            [Difference("pixels", f"the picture differs in {', '.join(cells)}")] if cells else []
        )
        return [each for each in found if each.kind != "pixels"] + pixels

    @property
    def blocked(self) -> list[str]:
        """The other hosts that today's page asked for in vain."""
        return sorted({host for seen in self.observations for host in seen.blocked})

    @property
    def is_outdated(self) -> bool:
        """Whether the two pages differ, so that only the browser can tell if they look alike."""
        return not (self.old and self.new and self.old.is_identical(self.new))

    @cached_property
    def is_upgrade(self) -> bool:
        """Whether the preview changed, though nothing of the user's did."""
        if not (self.old and self.new and self.status == "changed" and self.is_outdated):
            return False
        return differs_only_in_ours(self.old, self.new)

    @property
    def images(self) -> dict[Cell, Measures]:
        return {
            seen.cell: seen.measures for seen in self.observations if seen.cell and seen.measures
        }

    @property
    def findings(self) -> dict[Finding, list[Cell | None]]:
        cells: dict[Finding, list[Cell | None]] = {}
        for seen in self.observations:
            for finding in dict.fromkeys(seen.findings):
                cells.setdefault(finding, []).append(seen.cell)
        return cells


@dataclass(frozen=True)
class ComponentResult:
    pair: Pair
    previews: Sequence[PreviewResult]
    contract: ContractChange | None
    unseen: Sequence[Unseen] = ()


@dataclass(frozen=True)
class Results:
    components: Sequence[ComponentResult]
    shots: int
    images: Path | None
    """The folder of before, after and difference images, if any were written."""

    @property
    def previews(self) -> list[PreviewResult]:
        return [preview for component in self.components for preview in component.previews]

    @property
    def contracts(self) -> list[ContractChange]:
        return [component.contract for component in self.components if component.contract]

    @property
    def unseen(self) -> list[Unseen]:
        return [unseen for component in self.components for unseen in component.unseen]

    @property
    def refused(self) -> list[PreviewResult]:
        """The previews that cannot be approved, because today's page is not sound."""
        return [preview for preview in self.previews if not preview.worst.is_approvable]

    @property
    def is_clean(self) -> bool:
        is_same = all(preview.status == "same" for preview in self.previews)
        return is_same and not self.contracts and not self.unseen
