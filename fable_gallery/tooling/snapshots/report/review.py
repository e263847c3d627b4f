"""Sorts a run's results into what a reviewer reads, with like changes folded together."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from fable_gallery.tooling.browser.images import Measures
from fable_gallery.tooling.snapshots.advice import unpictured
from fable_gallery.tooling.snapshots.report.differences import (
    TextDifference,
    between_contracts,
    between_files,
    between_previews,
)
from fable_gallery.tooling.snapshots.report.fields import Field, contract_fields
from fable_gallery.tooling.snapshots.results import ComponentResult, PreviewResult, Results


@dataclass(frozen=True)
class PreviewReview:
    preview: PreviewResult
    differences: list[TextDifference]
    alike: Sequence[PreviewReview] = ()
    """The other previews that changed for the very same edit."""

    @property
    def folded_messages(self) -> list[tuple[str, str]]:
        """The messages that only the alike previews have, each with the first id that has it."""
        first: dict[str, str] = {}
        for item in (self, *self.alike):
            for difference in unpictured(item.preview):
                first.setdefault(difference.message, item.preview.id)
        return [(f"in {id}", message) for message, id in first.items() if id != self.preview.id]


@dataclass(frozen=True)
class ComponentReview:
    result: ComponentResult
    contract_differences: list[TextDifference]
    source_differences: list[TextDifference]
    items: list[PreviewReview]
    views: list[PreviewResult]
    """The previews of a new or removed component, which are shown together."""
    folded_into: Counter[str]
    """How many of the component's previews are shown under each preview of another component."""

    @property
    def is_new(self) -> bool:
        return _is_new(self.result)

    @property
    def fields(self) -> dict[str, list[Field]]:
        return contract_fields(self.result.pair.component.contract)

    @property
    def has_entries(self) -> bool:
        return bool(self.result.contract or self.result.unseen or self.items or self.views)


@dataclass(frozen=True)
class Review:
    sections: list[ComponentReview]
    tally: Counter[str]
    unchanged: Counter[str]
    doubts: list[PreviewResult]
    """The previews with findings that axe could not decide."""
    messages: Mapping[str, list[str]]
    """Each message about a difference, with the ids of the previews that have it."""


def review(results: Results) -> Review:
    previews = results.previews
    lone = (c for c in results.components if not (c.pair.approved and c.pair.today))
    views = {p for component in lone for p in component.previews if p.status in ("new", "removed")}
    leads = _leads([p for p in previews if p.status != "same" and p not in views])
    sections = [_section(component, views, leads) for component in results.components]
    sections.sort(key=lambda section: not section.has_entries)
    messages: dict[str, list[str]] = {}
    for preview in previews:
        for difference in unpictured(preview):
            messages.setdefault(difference.message, []).append(preview.id)
    return Review(
        [section for section in sections if section.has_entries or section.folded_into],
        Counter(preview.status for preview in previews),
        Counter(preview.component for preview in previews if preview.status == "same"),
        [p for p in previews if any(not finding.is_certain for finding in p.findings)],
        messages,
    )


def _is_new(result: ComponentResult) -> bool:
    return not result.pair.approved and bool(result.previews)


def _section(
    result: ComponentResult, views: set[PreviewResult], leads: Mapping[PreviewResult, PreviewReview]
) -> ComponentReview:
    old, new = result.pair.approved, result.pair.today
    led = [(preview, leads[preview].preview) for preview in result.previews if preview in leads]
    is_new = _is_new(result)
    contracts = [side.contract if side else {} for side in (old, new)]
    sources = [side.source.files if side and side.source else {} for side in (old, new)]
    if is_new:  # It brings only its own files. The shared ones were there before.
        sources[1] = {at: blob for at, blob in sources[1].items() if "/_shared/" not in at}
    has_source = is_new or (result.unseen and old and old.source)
    return ComponentReview(
        result,
        between_contracts(*contracts) if result.contract or is_new else [],
        between_files(*sources) if has_source else [],
        [leads[preview] for preview, lead in led if lead is preview],
        [preview for preview in result.previews if preview in views],
        Counter(lead.id for preview, lead in led if lead.component != preview.component),
    )


def _leads(previews: Sequence[PreviewResult]) -> dict[PreviewResult, PreviewReview]:
    """The entry that shows each preview, which is that of the first preview with the same edit."""
    groups: dict[Hashable, list[PreviewReview]] = {}
    for preview in previews:
        old, new = preview.old, preview.new
        item = PreviewReview(preview, between_previews(old, new) if old and new else [])
        groups.setdefault(_edit_key(item) or preview, []).append(item)
    leads = [replace(first, alike=rest) for first, *rest in groups.values()]
    return {item.preview: lead for lead in leads for item in (lead, *lead.alike)}


def _edit_key(item: PreviewReview) -> Hashable | None:
    if item.preview.status != "changed" or not item.differences:
        return None
    edits = frozenset().union(*(difference.edits for difference in item.differences))
    # Of several edits to a stylesheet, only the pixels can tell which one reached a preview.
    looks = {(cell, _effect(image, len(edits) > 1)) for cell, image in item.preview.images.items()}
    # One style reaches elements of many names, which the fold lists. All else must be the same.
    said = frozenset(
        message.rpartition(": ")[2] if kind == "style" else message
        for kind, message in unpictured(item.preview)
    )
    return item.preview.is_upgrade, edits, said, frozenset(looks)


def _effect(image: Measures, by_strength: bool) -> Hashable:
    """One edit can recolour most previews, and hide or cut off a part of one, which stands out."""
    (old_width, old_height), (width, height) = image.sizes[0], image.sizes[-1]
    changes = (image.growth, width - old_width, height - old_height)
    directions = tuple((change > 0) - (change < 0) for change in changes)
    return directions, image.loss, image.strength if by_strength and not any(changes) else ()
