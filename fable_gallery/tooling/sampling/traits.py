"""What a call shows: its view, the branches that it takes, and its empty and very long values."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.registry import Card
from fable_gallery.tooling.branches import BranchId
from fable_gallery.tooling.chats.fields import described
from fable_gallery.tooling.coverage.templates import Coverage
from fable_gallery.tooling.edge_cases.edits import Payloads
from fable_gallery.tooling.edge_cases.slots import Slot, slots_of
from fable_gallery.tooling.gallery.previews import Previewer
from fable_gallery.tooling.gallery.samples import complete_part
from fable_gallery.tooling.json_schema import SchemaNode

TYPICAL = "typical"
"""The trait of a ready card with nothing empty or very long in it."""
_LONG_TEXT = 200
_LONG_LIST = 20


class Extreme(NamedTuple):
    """An empty or very long value. The schema's node stands for every place that it describes."""

    word: str
    node: SchemaNode


class Shown(NamedTuple):
    written: Payloads
    card: Card
    branches: set[BranchId]
    extremes: dict[Extreme, Slot]

    @property
    def traits(self) -> set[Hashable]:
        is_typical = self.card.view == "ready" and all(e.word == "no" for e in self.extremes)
        return {self.card.view, *self.branches, *self.extremes, *[TYPICAL] * is_typical}


class Viewer:
    """Draws one component's samples, and notes what each shows."""

    def __init__(self, component: Component, previewer: Previewer, coverage: Coverage) -> None:
        self.component, self._previewer, self._coverage = component, previewer, coverage

    def show(self, written: Payloads) -> Shown:
        part = complete_part(written, self.component.name, "call")
        with self._coverage.watching() as branches:
            card = self._previewer.draw(part)
        slots = self.slots(part) if card.view == "ready" else []
        return Shown(written, card, branches, dict(_extremes(slots)))

    def slots(self, part: dict[str, Any]) -> list[Slot]:
        """The places in the payload that the card is drawn from."""
        key, schema = self.component.drawn_from(part)
        return slots_of(part.get(key), described(schema), (key,))


def _extremes(slots: list[Slot]) -> Iterator[tuple[Extreme, Slot]]:
    for slot in slots:
        value = slot.value
        if value is None:
            yield Extreme("no", slot.declared), slot
        elif type(value) in (str, list, dict):
            if not value:
                yield Extreme("blank" if value == "" else "empty", slot.declared), slot
            elif type(value) is str and len(value) >= _LONG_TEXT:
                yield Extreme("long", slot.declared), slot
            elif (slot.is_list or slot.is_mapping) and len(value) >= _LONG_LIST:
                yield Extreme("many", slot.declared), slot
