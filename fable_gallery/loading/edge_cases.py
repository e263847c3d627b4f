"""A component's edge cases: payloads that pass its schema, and that no author would pick."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TypeAlias

from fable_gallery.component import Component
from fable_gallery.edges.budget import at_most
from fable_gallery.edges.kinds import HUGE, KINDS, Kind, choices, present
from fable_gallery.edges.slots import (
    ABSENT,
    Edit,
    Slot,
    edited,
    field_of,
    slots_of,
    without_references,
)
from fable_gallery.loading.previews import Preview, Previewer
from fable_gallery.loading.samples import complete_part
from fable_gallery.loading.slugs import sample_slug
from fable_gallery.registry import Card

Written: TypeAlias = dict[str, Any]
"""A sample as it is written: `input`, and `output` where the card has one."""
_MOST_CHOICES_SHOWN = 24
_MOST_LINES = 2_000_000
_LEVELS_FILLED = 3


@dataclass(frozen=True)
class Case:
    name: str
    written: Written
    card: Card


class EdgeCases:
    def __init__(self, component: Component, previews: list[Preview], previewer: Previewer) -> None:
        self._component, self._previewer, self._first = component, previewer, previews[0]
        self._schemas = {"input": component.input, "output": component.output or component.answer}
        ready = (
            p for p in previews if p.view == "ready" and not p.sample.invalid and not p.is_edge
        )
        self.samples = [self._payloads(preview.part) for preview in ready]
        self.seen = {
            id(slot.node): slot.value
            for sample in reversed(self.samples)
            for slot in self.slots(sample)
            if slot.value not in (ABSENT, None, [])
        }

    def _payloads(self, part: dict[str, Any]) -> Written:
        if self._component.output or self._component.is_answered(part):
            return {key: part[key] for key in ("input", "output") if key in part}
        return {"input": part.get(self._component.drawn_from(part)[0])}

    def shown(self) -> list[Case]:
        """Those of the first sample, for the site and the screenshot tests."""
        sample = self.samples[0]
        slots = self.slots(sample)
        chosen = islice(self.of_choices(sample, slots), _MOST_CHOICES_SHOWN)
        return list(
            {case.name: case for case in chain(self.of_kinds(sample, slots), chosen)}.values()
        )

    def previews(self) -> list[Preview]:
        return [
            Preview(
                f"edge.{sample_slug(case.name, ())}",
                case.card.view,
                replace(self._first.sample, name=case.name, description="", steps=[]),
                self._part(case.written),
                case.card.html,
                is_standard=False,
            )
            for case in self.shown()
        ]

    def slots(self, written: Written) -> list[Slot]:
        return [
            slot
            for key, schema in self._schemas.items()
            if schema and key in written
            for slot in slots_of(written[key], schema.json_schema, (key,))
        ]

    def of_kinds(self, written: Written, slots: list[Slot]) -> Iterator[Case]:
        slots = without_references(slots)
        for name, kind in KINDS.items():
            if case := self.most_of(name, written, self.edits(kind, slots)):
                yield case

    def of_choices(
        self, written: Written, slots: list[Slot], skip: Container[str] = ()
    ) -> Iterator[Case]:
        # The items of a list are alike, unless they are different members of a union.
        places = {(field_of(slot.path), id(slot.node)): slot for slot in reversed(slots)}
        options = [
            (f"{field.removeprefix('input.')} is {label}", (slot.path, value))
            for (field, _), slot in reversed(places.items())
            for label, value in choices(slot, self.seen)
        ]
        # Truth values come last, so that they are the ones left off a page that is full.
        for name, edit in sorted(options, key=lambda option: isinstance(option[1][1], bool)):
            if name not in skip and (case := self.draw(name, edited(written, [edit]))):
                yield case

    def filled(self, written: Written) -> Iterator[Case]:
        """With its optional fields, then with theirs, and so on."""
        for _ in range(_LEVELS_FILLED):
            edits = self.edits(present, self.slots(written))
            if not (case := self.most_of("optionals present", written, edits)):
                return
            written = case.written
            yield case

    def edits(self, kind: Kind, slots: list[Slot]) -> dict[str, list[Edit]]:
        """What a kind would change, by field."""
        by_field: dict[str, list[Edit]] = {}
        for slot in slots:
            for edit in kind(slot, self.seen):
                if edit[1] != slot.value:
                    by_field.setdefault(field_of(slot.path), []).append(edit)
        return by_field

    def most_of(self, name: str, written: Written, edits: dict[str, list[Edit]]) -> Case | None:
        """The case with every edit or, if that is refused, with those of each field that is not."""
        if edits and (case := self.draw(name, edited(written, chain(*edits.values())))):
            return case
        case = None
        for group in edits.values():
            for some in (group, group[:1]) if len(group) > 1 else (group,):
                if better := self.draw(name, edited(written, some)):
                    case, written = better, better.written
                    break
        return case

    def draw(self, name: str, written: Written) -> Case | None:
        """None if the schema refuses it, or the card does with a `CardError`."""
        part = self._part(written)
        if part["state"] == "output-available":
            drawn_from = self._component.drawn_from(part)[0]  # Drawing it validates that one.
            try:
                for key, schema in self._schemas.items():
                    if schema and key in written and key != drawn_from:
                        schema.validate(written[key])
            except ValueError:
                return None
            except Exception as error:  # A validator's own bug.
                return Case(name, written, replace(self._previewer.draw(part), failure=error))
        card = self.draw_within_budget(part) if name == HUGE else self._previewer.draw(part)
        is_refused = card.view == "error" and not card.failure and "errorText" not in written
        return None if is_refused else Case(name, written, card)

    def draw_within_budget(self, part: dict[str, Any]) -> Card:
        with at_most(_MOST_LINES + 100 * len(self._first.html)):
            return self._previewer.draw(part)

    def _part(self, written: Written) -> dict[str, Any]:
        return complete_part(written, self._component.name, "call-edge")
