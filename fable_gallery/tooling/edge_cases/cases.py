"""A component's edge cases: payloads that pass its schema, and that no author would pick."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.registry import Card
from fable_gallery.tooling.edge_cases.edits import ABSENT, Edit, Payloads, edited
from fable_gallery.tooling.edge_cases.kinds import KINDS, Choice, Kind, choices_in, present
from fable_gallery.tooling.edge_cases.slots import Slot, field_of, slots_of, without_key_names
from fable_gallery.tooling.json_schema import SchemaNode
from fable_gallery.tooling.time_limit import time_limit

_MOST_CHOICES_SHOWN = 24
EDGE_CASE_SECONDS = 3
_LEVELS_FILLED = 3


class EdgeCase(NamedTuple):
    name: str
    written: Payloads
    card: Card


class EdgeCases:
    """Makes and draws a component's edge cases.

    Args:
        component: The component.
        parts: Its successful samples, of which the first is shown in the site.
        draw: Draws a sample as it is written.
    """

    def __init__(
        self, component: Component, parts: list[dict[str, Any]], draw: Callable[[Payloads], Card]
    ) -> None:
        self._component, self._draw = component, draw
        output = None if component.kind == "echo" else component.returned
        self._schemas = {"input": component.input, "output": output}
        self._nodes = {key: SchemaNode(s.json_schema) for key, s in self._schemas.items() if s}
        self.samples = list(map(self._payloads, parts))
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
        """The edge cases of the first sample, for the site and the screenshot tests."""
        sample, slots = self.samples[0], self._slots[0]
        chosen = filter(None, (self.of_choice(sample, c) for c in choices_in(slots, self.examples)))
        cases = chain(self.of_kinds(sample, slots), islice(chosen, _MOST_CHOICES_SHOWN))
        return list({case.name: case for case in cases}.values())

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
            if case := self.with_edits(name, written, self.edits(kind, slots)):
                yield case

    def of_choice(self, written: Payloads, choice: Choice) -> EdgeCase | None:
        return self.draw(choice.name, edited(written, [(choice.path, choice.value)]))

    def filled(self, written: Payloads) -> Iterator[EdgeCase]:
        """The sample with its optional fields, then with theirs, and so on."""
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
        self, name: str, written: Payloads, edits: dict[str, list[Edit]]
    ) -> EdgeCase | None:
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

    def draw(self, name: str, written: Payloads) -> EdgeCase | None:
        """The case, or None if the schema refuses it, or the card does with a `CardError`."""
        # Drawing validates the payload that the card shows, and only that one.
        if written.keys() == {"input", "output"}:
            shown = self._component.drawn_from({"state": "output-available", **written})[0]
            other = "input" if shown == "output" else "output"
            try:
                if schema := self._schemas[other]:
                    with time_limit(EDGE_CASE_SECONDS):
                        schema.validate(written[other])
            except ValueError:
                return None
            except (Exception, SystemExit) as error:  # A validator's own bug.
                return EdgeCase(name, written, self._draw(written)._replace(failure=error))
        card = self._draw(written)
        is_refused = card.view == "error" and not card.failure and "errorText" not in written
        return None if is_refused else EdgeCase(name, written, card)

    def redraw(self, case: EdgeCase, written: Payloads) -> EdgeCase | None:
        return self.draw(case.name, written)
