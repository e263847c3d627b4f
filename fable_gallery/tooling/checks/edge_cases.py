"""Draws a component's edge cases, and reports those that break its card."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fable_gallery.component import Component
from fable_gallery.errors import Problem
from fable_gallery.folder.failures import explain_failure
from fable_gallery.stream.partial import parse_partial
from fable_gallery.tooling.checks.leaks import leak_in, likeliest_line
from fable_gallery.tooling.checks.templates import Templates
from fable_gallery.tooling.edge_cases import kinds
from fable_gallery.tooling.edge_cases.cases import EdgeCase, EdgeCases, Written
from fable_gallery.tooling.edge_cases.choices import Choice, choices_in
from fable_gallery.tooling.edge_cases.shrink import shrink
from fable_gallery.tooling.edge_cases.slots import Slot, members_of, without_references
from fable_gallery.tooling.edge_cases.values import example_of
from fable_gallery.tooling.gallery.samples import sample_as_yaml

_MOST_CUTS = 40
_LEAKS = {
    "markup": ("as markup", "Remove `|safe` or `Markup`, and put quotes around attributes."),
    "script": ("inside a script", "Put it in a `data-` attribute, or use `|tojson`."),
    "address": ("as a `javascript:` address", "Make the field an `HttpUrl`, or check its scheme."),
}


class Stress:
    """Iterate over `problems`. Afterwards, `drawn` has every case that was tried."""

    def __init__(self, component: Component, edges: EdgeCases, templates: Templates) -> None:
        self._component, self._edges, self._templates = component, edges, templates
        self._reported: set[object] = set()
        self._chosen: set[str] = set()
        self.drawn: list[EdgeCase] = []

    def problems(self) -> Iterator[Problem]:
        edges = self._edges
        first = edges.samples[0]
        slots = edges.slots(first)
        for case in edges.of_kinds(first, slots):
            yield from self._failure(case, first)
        filled = list(edges.filled(first))
        for case in filled:
            yield from self._failure(case, first)
        samples = [first, *(case.written for case in filled[-1:]), *edges.samples[1:]]
        for sample in [*samples, *self._answered()]:
            yield from self._of_sample(sample)
        yield from self._in_other_states(first)

    def _answered(self) -> list[Written]:
        """An answer of our own making, if the card takes one and no sample has it."""
        answer, edges = self._component.answer, self._edges
        if not answer or any("output" in sample for sample in edges.samples):
            return []
        root = answer.json_schema
        written = edges.samples[0] | {"output": example_of(members_of(root, root)[0], root, {})}
        return [written] if edges.draw("answered", written) else []

    def _of_sample(self, sample: Written) -> Iterator[Problem]:
        edges, slots = self._edges, self._edges.slots(sample)
        yield from self._leaks(sample, slots, kinds.markup)
        yield from self._leaks(sample, slots, kinds.script_address)
        # What follows draws the card many times, and needs only a few rows.
        if short := edges.most_of("short lists", sample, edges.edits(kinds.short_list, slots)):
            yield from self._failure(short, sample)
            if short.card.view == "ready":
                sample, slots = short.written, edges.slots(short.written)
        for name, kind in kinds.TAKING_AWAY.items():
            for field, edits in edges.edits(kind, slots).items():
                if self._is_new(name, field):
                    yield from self._failure(edges.most_of(name, sample, {field: edits}), sample)
        for choice in choices_in(slots, edges.seen):
            if choice.name not in self._chosen and (case := edges.of_choice(sample, choice)):
                self._chosen.add(choice.name)
                yield from self._failure(case, sample)
                yield from self._in_branch(choice, case, sample)

    def _in_branch(self, choice: Choice, case: EdgeCase, sample: Written) -> Iterator[Problem]:
        edges, written = self._edges, case.written
        if choice.is_class:
            written = [case, *edges.filled(written)][-1].written
        slots = edges.slots(written)
        yield from self._leaks(written, slots, kinds.markup)
        if choice.is_class or self._templates.branch_on(choice.label):
            for name, kind in kinds.TAKING_AWAY.items():
                yield from self._failure(
                    edges.most_of(name, written, edges.edits(kind, slots)), sample
                )

    def _in_other_states(self, sample: Written) -> Iterator[Problem]:
        failed = self._edges.draw("markup", {"errorText": kinds.MARKUP})
        if failed and (leak := leak_in(failed.card.html)):
            yield self._leak("errorText", leak, failed.written)
        if self._component.renderer.streaming_props and "input" in sample:
            partial = {"state": "input-streaming", "input": sample["input"]}
            yield from self._leaks(partial, self._edges.slots(partial), kinds.markup)
            text = json.dumps(sample["input"], separators=(",", ":"))
            # Cut where a value has just begun, and so is still empty.
            for opening in islice(re.finditer(r'^\{|(?<=[:\[])["\[{]', text), _MOST_CUTS):
                cut = partial | {"input": parse_partial(text[: opening.end()])}
                yield from self._failure(self._edges.draw("streaming", cut), cut)

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._reported
        self._reported.add(key)
        return is_new

    def _failure(self, case: EdgeCase | None, sample: Written) -> Iterator[Problem]:
        self.drawn += [case] if case else []
        if case and (fault := self._fault(case)) and self._is_new(fault):
            small = shrink(
                case.written, sample, lambda w: self._fault(self._edges.redraw(case, w)) == fault
            )
            problem = self._explain(self._edges.redraw(case, small) or case)
            fix = "Handle this value, or refuse it in the schema."
            fix = problem.fix if problem.fix.startswith("Did you mean") else fix
            yield Problem(problem.cause, _with_sample(fix, case.name, small), *fault[:2])

    def _fault(self, case: EdgeCase | None) -> tuple[Path | None, int | None, type] | None:
        if case is None or case.card.failure is None:
            return None
        problem = self._explain(case)
        return problem.file, problem.line, type(case.card.failure)

    def _explain(self, case: EdgeCase) -> Problem:
        component, doing = self._component, f"drawing the edge case `{case.name}`"
        error = case.card.failure or ValueError()
        return explain_failure(error, component.file, component.line, doing)[0]

    def _leaks(self, sample: Written, slots: list[Slot], kind: kinds.Kind) -> Iterator[Problem]:
        edges = self._edges
        together = edges.most_of("markup", sample, edges.edits(kind, without_references(slots)))
        yield from self._failure(together, sample)
        is_suspect = together and (together.card.view == "error" or leak_in(together.card.html))
        for field, edits in edges.edits(kind, slots).items():
            # One field's markup can close the branch that prints another, so each is tried alone.
            if not is_suspect and not (kind is kinds.markup and self._is_new("alone", field)):
                continue
            alone = edges.most_of("markup", sample, {field: edits})
            if alone and (leak := leak_in(alone.card.html)) and self._is_new("leak", field):
                yield self._leak(field, leak, shrink(alone.written, sample, self._does_leak))

    def _does_leak(self, written: Written) -> bool:
        case = self._edges.draw("", written)
        return bool(case and leak_in(case.card.html))

    def _leak(self, field: str, leak: str, written: Written) -> Problem:
        how, fix = _LEAKS[leak]
        cause = f"the text of `{field}` reaches the page {how}"
        place = likeliest_line(field, [*self._templates.files, self._component.file])
        return Problem(cause, _with_sample(fix, "markup", written), *place)


def _with_sample(fix: str, name: str, written: Written) -> str:
    return f"{fix} This sample shows it:\n{sample_as_yaml(name, written).rstrip()}"
