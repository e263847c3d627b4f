"""Small changes to a sample, each of which may take another branch of a template."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.tooling.edge_cases import kinds
from fable_gallery.tooling.edge_cases.cases import EdgeCases
from fable_gallery.tooling.edge_cases.edits import ABSENT, Edit, Payloads
from fable_gallery.tooling.edge_cases.slots import Slot, field_of
from fable_gallery.tooling.edge_cases.values import example_of, number_for, text_for
from fable_gallery.tooling.json_schema import SchemaNode

_LONGEST = 300
_KINDS = {
    "optionals present": "with {}",
    "optionals absent": "no {}",
    "empty lists": "empty {}",
    "nulls": "null {}",
    "zero": "zero {}",
    "negative numbers": "negative {}",
    "shortest text": "blank {}",
    "longest lists": "many {}",
    "longest text": "long {}",
    "huge numbers": "huge {}",
}
"""The kinds of edge case that a real call might be, the likeliest first, with a name for each."""


class Variation(NamedTuple):
    name: str
    edits: list[Edit]


def variations(
    written: Payloads, component: Component, edges: EdgeCases, constants: Iterable[Any]
) -> Iterator[Variation]:
    """The variations of a sample. `constants` are the values that its templates compare with."""
    slots = edges.slots(written)
    for choice in kinds.choices_in(slots, edges.examples):
        name = f"{field_noun(field_of(choice.path))} is {choice.label}"
        yield Variation(name, [(choice.path, choice.value)])
    firsts = {field_of(slot.path): slot for slot in reversed(slots)}
    for field, slot in reversed(firsts.items()):
        for constant in constants:
            for name, value in _near(constant, slot):
                yield Variation(f"{field_noun(field)} {name}", [(slot.path, value)])
    for kind, name in _KINDS.items():
        for field, edits in edges.edits(kinds.KINDS[kind], slots).items():
            # The edge cases' filler says nothing, where the field's name says what belongs there.
            edits = [(at, field_noun(field).capitalize() if v == "Text" else v) for at, v in edits]
            yield Variation(name.format(field_noun(field)), edits)
    if "state" not in written and "errorText" not in written:
        yield from _states(written, component)
    if "output" not in written and "input" in written:
        yield Variation("no input", [(("input",), ABSENT)])


def field_noun(field: str) -> str:
    """The last name in a field's path, as words."""
    name = field.replace("[]", "").rpartition(".")[2]
    return "".join(f" {c.lower()}" if c.isupper() else c for c in name).replace("_", " ").strip()


def _near(constant: Any, slot: Slot) -> Iterator[tuple[str, Any]]:
    """Values for a slot that are equal to a constant or just beside it, in value or in length."""
    members = {member.type: member for member in slot.declared.members if not member.fixed}
    numeric = members.get("number") or members.get("integer")
    if isinstance(constant, str) and (slot.is_text or "string" in members):
        yield f"is {constant}", constant
    if type(constant) not in (int, float):
        return
    for number in (constant, constant + 1, constant - 1):
        if numeric or type(slot.value) in (int, float):
            value = number_for(numeric or slot.node, number)
            yield f"is {json.dumps(value)}", value
        elif type(number) is int and 0 < number <= _LONGEST and slot.value:
            if slot.is_list:
                items = [*slot.value, *kinds.further_items(slot, number)][:number]
                yield f"of {number}", items
            elif slot.is_text:
                text = text_for(slot.node, (f"{slot.value} " * number)[: number - 1] + ".")
                yield f"of {number} characters", text


def _states(written: Payloads, component: Component) -> Iterator[Variation]:
    unanswered: list[Edit] = [(("output",), ABSENT)]
    streaming = [*unanswered, (("state",), "input-streaming")]
    failed = [*unanswered, (("errorText",), "The service did not answer.")]
    if component.kind == "answer" and "output" not in written:
        answer = example_of(SchemaNode(component.returned.json_schema).members[0], {})
        yield Variation("answered", [(("output",), answer)])
    yield Variation("not started", [*streaming, (("input",), ABSENT)])
    yield Variation("still arriving", streaming)
    yield Variation("running", [*unanswered, (("state",), "input-available")])
    yield Variation("failed", failed)
    yield Variation("failed early", [*failed, (("input",), ABSENT)])
    for view in ("disabled", "empty"):
        yield Variation(view, [(("toolMetadata",), {"fableState": view})])
    if component.tool.needs_approval:
        reason: Edit = (("approval",), {"reason": "It is not needed any more."})
        yield Variation("approved", [*unanswered, (("state",), "approval-responded")])
        yield Variation("refused", [*unanswered, (("state",), "output-denied"), reason])
