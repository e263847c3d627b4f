"""The wider search that `check` makes: every sample, each field alone, and each branch."""

import json
import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from fable_gallery.component import Component
from fable_gallery.stream.partial import parse_partial
from fable_gallery.tooling.edge_cases import kinds
from fable_gallery.tooling.edge_cases.cases import EdgeCase, EdgeCases
from fable_gallery.tooling.edge_cases.edits import Payloads
from fable_gallery.tooling.edge_cases.leaks import MARKUP, leak_in
from fable_gallery.tooling.edge_cases.slots import Slot, without_key_names
from fable_gallery.tooling.edge_cases.values import example_of
from fable_gallery.tooling.json_schema import SchemaNode

_MOST_CUTS = 40


class Trial(NamedTuple):
    case: EdgeCase
    sample: Payloads
    """The payloads that the case was made from."""
    leaking_field: str | None = None


class EdgeCaseSearch:
    """One search of a component. `branches` has the texts that its templates compare with."""

    def __init__(self, component: Component, edges: EdgeCases, branches: Container[str]) -> None:
        self._component, self._edges, self._branches = component, edges, branches
        self._done: set[tuple[str, str]] = set()

    def trials(self) -> Iterator[Trial]:
        edges, first = self._edges, self._edges.samples[0]
        filled = list(edges.filled(first))
        for case in (*edges.of_kinds(first, edges.slots(first)), *filled):
            yield Trial(case, first)
        fullest = [case.written for case in filled[-1:]]
        for sample in [first, *fullest, *edges.samples[1:], *self._answered()]:
            yield from self._of_sample(sample)
        yield from self._in_other_states(first)

    def _answered(self) -> list[Payloads]:
        """A sample with a made-up answer, if the card takes an answer and no sample has one."""
        component, edges = self._component, self._edges
        if component.kind != "answer" or any("output" in sample for sample in edges.samples):
            return []
        output = example_of(SchemaNode(component.returned.json_schema).members[0], {})
        written = edges.samples[0] | {"output": output}
        return [written] if edges.draw("answered", written) else []

    def _of_sample(self, sample: Payloads) -> Iterator[Trial]:
        edges, slots = self._edges, self._edges.slots(sample)
        yield from self._leaks(sample, slots, kinds.markup)
        yield from self._leaks(sample, slots, kinds.script_address)
        # The rest of the search draws the card many times, and needs only a few rows.
        if short := edges.with_edits("short lists", sample, edges.edits(kinds.short_list, slots)):
            yield Trial(short, sample)
            if short.card.view == "ready":
                sample, slots = short.written, edges.slots(short.written)
        for name, kind in kinds.REMOVALS.items():
            for field, edits in edges.edits(kind, slots).items():
                is_new = self._is_new(name, field)
                if is_new and (case := edges.with_edits(name, sample, {field: edits})):
                    yield Trial(case, sample)
        for choice in kinds.choices_in(slots, edges.examples):
            key = ("choice", choice.name)
            if key not in self._done and (case := edges.of_choice(sample, choice)):
                self._done.add(key)
                yield Trial(case, sample)
                yield from self._in_branch(choice, case, sample)

    def _in_branch(self, choice: kinds.Choice, case: EdgeCase, sample: Payloads) -> Iterator[Trial]:
        edges = self._edges
        written = [case, *(edges.filled(case.written) if choice.is_class else ())][-1].written
        slots = edges.slots(written)
        yield from self._leaks(written, slots, kinds.markup)
        if choice.is_class or choice.label in self._branches:
            for name, kind in kinds.REMOVALS.items():
                if reduced := edges.with_edits(name, written, edges.edits(kind, slots)):
                    yield Trial(reduced, sample)

    def _in_other_states(self, sample: Payloads) -> Iterator[Trial]:
        failed = self._edges.draw("markup", {"errorText": MARKUP})
        if failed and leak_in(failed.card.html):
            yield Trial(failed, failed.written, "errorText")
        if self._component.renderer.streaming_props and "input" in sample:
            streaming = {"state": "input-streaming", "input": sample["input"]}
            yield from self._leaks(streaming, self._edges.slots(streaming), kinds.markup)
            text = json.dumps(sample["input"], separators=(",", ":"))
            # The input is cut where a value has just begun, and so is still empty.
            for opening in islice(re.finditer(r'^\{|(?<=[:\[])["\[{]', text), _MOST_CUTS):
                cut = streaming | {"input": parse_partial(text[: opening.end()])}
                if case := self._edges.draw("streaming", cut):
                    yield Trial(case, cut)

    def _leaks(self, sample: Payloads, slots: list[Slot], kind: kinds.Kind) -> Iterator[Trial]:
        edges = self._edges
        together = edges.with_edits("markup", sample, edges.edits(kind, without_key_names(slots)))
        if together:
            yield Trial(together, sample)
        is_suspect = together and (together.card.view == "error" or leak_in(together.card.html))
        for field, edits in edges.edits(kind, slots).items():
            # One field's markup can close the branch that prints another, so each is tried alone.
            if is_suspect or (kind is kinds.markup and self._is_new("alone", field)):
                alone = edges.with_edits("markup", sample, {field: edits})
                if alone and leak_in(alone.card.html) and self._is_new("leak", field):
                    yield Trial(alone, sample, field)

    def _is_new(self, step: str, field: str) -> bool:
        is_new = (step, field) not in self._done
        self._done.add((step, field))
        return is_new
