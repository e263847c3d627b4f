"""Sorts a run's results into what a reviewer reads, with like changes folded together."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from fable_gallery.tooling.snapshots.comparison import Pair, PreviewResult
from fable_gallery.tooling.snapshots.contracts import ContractChange
from fable_gallery.tooling.snapshots.report.differences import (
    TextDifference,
    between_contracts,
    between_previews,
)
from fable_gallery.tooling.snapshots.results import Results


@dataclass(frozen=True)
class Item:
    verdict: PreviewResult
    differences: list[TextDifference]
    alike: list[Item] = field(default_factory=list)
    """Other previews that changed for the very same edit."""


@dataclass
class ComponentReview:
    pair: Pair
    contract: ContractChange | None = None
    contract_differences: list[TextDifference] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    views: list[PreviewResult] = field(default_factory=list)
    """The previews of a new component, which are shown together."""
    folded_into: dict[str, int] = field(default_factory=dict)
    """How many of its previews are shown under each preview of another component."""


@dataclass(frozen=True)
class Review:
    sections: list[ComponentReview]
    tally: Counter[str]
    unchanged: dict[str, int]
    doubts: list[PreviewResult]
    """Those with findings that axe could not decide."""


def review(results: Results) -> Review:
    contracts = {change.component: change for change in results.contracts}
    leads: dict[object, Item] = {}
    sections = []
    for pair in results.pairs:
        section = ComponentReview(pair, contracts.get(pair.subject.name))
        if section.contract and pair.approved and pair.today:
            old, new = pair.approved.contract, pair.today.contract
            section.contract_differences = between_contracts(old, new)
        for verdict in pair.verdicts:
            if verdict.status == "new" and pair.approved is None:
                section.views.append(verdict)
            elif verdict.status != "same":
                _place(verdict, section, leads)
        if section.contract or section.items or section.views or section.folded_into:
            sections.append(section)
    sections.sort(key=lambda section: not (section.contract or section.items or section.views))
    verdicts = results.verdicts
    return Review(
        sections,
        Counter(verdict.status for verdict in verdicts),
        Counter(verdict.component for verdict in verdicts if verdict.status == "same"),
        [v for v in verdicts if any(not finding.is_certain for finding in v.findings)],
    )


def _place(verdict: PreviewResult, section: ComponentReview, leads: dict[object, Item]) -> None:
    old, new = verdict.old, verdict.new
    item = Item(verdict, between_previews(old, new) if old and new else [])
    lead = item
    if verdict.status == "changed" and item.differences:
        edits = frozenset().union(*(difference.edits for difference in item.differences))
        # One edit can recolour most previews and break the layout of one, which must stand out.
        moves = any(m.growth or m.sizes[0] != m.sizes[-1] for m in verdict.images.values())
        # Of several edits to a stylesheet, only the pixels can tell which one reached a preview.
        strengths = [m.strength for m in verdict.images.values() if len(edits) > 1 and not moves]
        lead = leads.setdefault((edits, moves, *strengths), item)
    if lead is item:
        section.items.append(item)
        return
    lead.alike.append(item)
    if lead.verdict.component != verdict.component:
        section.folded_into[lead.verdict.id] = section.folded_into.get(lead.verdict.id, 0) + 1
