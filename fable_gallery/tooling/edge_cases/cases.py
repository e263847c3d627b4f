"""A component's edge cases: payloads that pass its schema, and that no author would pick."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.registry import Card
from fable_gallery.tooling.edge_cases.budget import at_most
from fable_gallery.tooling.edge_cases.edits import ABSENT, Edit, Payloads, edited
from fable_gallery.tooling.edge_cases.kinds import (
    KINDS,
    Choice,
    Kind,
    choices_in,
    huge_number,
    present,
)
from fable_gallery.tooling.edge_cases.slots import Slot, field_of, slots_of, without_key_names
from fable_gallery.tooling.gallery.previews import Preview, Previewer
from fable_gallery.tooling.gallery.samples import complete_part
from fable_gallery.tooling.gallery.slugs import sample_slug
from fable_gallery.tooling.json_schema import SchemaNode

_MOST_CHOICES_SHOWN = 24
_MOST_LINES = 2_000_000
_LEVELS_FILLED = 3


class EdgeCase(NamedTuple):
    name: str
    written: Payloads
    card: Card
    has_budget: bool


class EdgeCases:
    def __init__(self, component: Component, previews: list[Preview], previewer: Previewer) -> None:
        self._component, self._previewer, self._first = component, previewer, previews[0]
        output = None if component.kind == "echo" else component.returned
        self._schemas = {"input": component.input, "output": output}
        self._nodes = {key: SchemaNode(s.json_schema) for key, s in self._schemas.items() if s}
        self.samples = [self._payloads(p.part) for p in previews if p.is_example]
        self._slots = list(map(self.slots, self.samples))
        self.examples = {
            slot.node: slot.value
            for slot in chain(*reversed(self._slots))
            if slot.value not in (ABSENT, None, [])
        }

    def _payloads(self, part: dict[str, Any]) -> Payloads:
        if self._component.kind == "result" or self._component.is_answered(part):
            return {key: part[key] for key in ("input", "output") if key in part}
        return {"input": part.get(self._component.drawn_from(part)[0])}

    def shown(self) -> list[EdgeCase]:
        """Those of the first sample, for the site and the screenshot tests."""
        sample, slots = self.samples[0], self._slots[0]
        chosen = filter(None, (self.of_choice(sample, c) for c in choices_in(slots, self.examples)))
        cases = chain(self.of_kinds(sample, slots), islice(chosen, _MOST_CHOICES_SHOWN))
        return list({case.name: case for case in cases}.values())

    def previews(self) -> list[Preview]:
        return [
            Preview(
                f"edge.{sample_slug(case.name, ())}",
                case.card.view,
                self._first.sample._replace(name=case.name, description="", steps=[]),
                self._part(case.written),
                case.card.html,
                case.card.props,
                is_standard=False,
            )
            for case in self.shown()
        ]

    def slots(self, written: Payloads) -> list[Slot]:
        return [
            slot
            for key, node in self._nodes.items()
            if key in written
            for slot in slots_of(written[key], node, (key,))
        ]

    def of_kinds(self, written: Payloads, slots: list[Slot]) -> Iterator[EdgeCase]:
        slots = without_key_names(slots)
        for name, kind in KINDS.items():
            edits = self.edits(kind, slots)
            if case := self.with_edits(name, written, edits, has_budget=kind is huge_number):
                yield case

    def of_choice(self, written: Payloads, choice: Choice) -> EdgeCase | None:
        return self.draw(choice.name, edited(written, [(choice.path, choice.value)]))

    def filled(self, written: Payloads) -> Iterator[EdgeCase]:
        """With its optional fields, then with theirs, and so on."""
        for _ in range(_LEVELS_FILLED):
            edits = self.edits(present, self.slots(written))
            if not (case := self.with_edits("optionals present", written, edits)):
                return
            written = case.written
            yield case

    def edits(self, kind: Kind, slots: list[Slot]) -> dict[str, list[Edit]]:
        """What a kind would change, by field."""
        by_field: dict[str, list[Edit]] = {}
        for slot in filter(kind.suits, slots):
            for edit in kind.edits(slot, self.examples):
                if edit[1] != slot.value:
                    by_field.setdefault(field_of(slot.path), []).append(edit)
        return by_field

    def with_edits(
        self,
        name: str,
        written: Payloads,
        edits: dict[str, list[Edit]],
        *,
        has_budget: bool = False,
    ) -> EdgeCase | None:
        """The case with every edit or, if that is refused, with those of each field that is not."""
        draw = partial(self.draw, name, has_budget=has_budget)
        if edits and (case := draw(edited(written, chain(*edits.values())))):
            return case
        case = None
        for group in edits.values():
            for some in (group, group[:1]) if len(group) > 1 else (group,):
                if better := draw(edited(written, some)):
                    case, written = better, better.written
                    break
        return case

    def draw(self, name: str, written: Payloads, *, has_budget: bool = False) -> EdgeCase | None:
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
                card = self._previewer.draw(part)._replace(failure=error)
                return EdgeCase(name, written, card, has_budget)
        card = self.draw_within_budget(part) if has_budget else self._previewer.draw(part)
        is_refused = card.view == "error" and not card.failure and "errorText" not in written
        return None if is_refused else EdgeCase(name, written, card, has_budget)

    def redraw(self, case: EdgeCase, written: Payloads) -> EdgeCase | None:
        return self.draw(case.name, written, has_budget=case.has_budget)

    def draw_within_budget(self, part: dict[str, Any]) -> Card:
        with at_most(_MOST_LINES + 100 * len(self._first.html)):
            return self._previewer.draw(part)

    def _part(self, written: Payloads) -> dict[str, Any]:
        return complete_part(written, self._component.name, "call-edge")
