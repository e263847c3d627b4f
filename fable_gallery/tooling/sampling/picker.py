"""Picks, from one component's saved calls, the few that show something new."""

import json
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from itertools import groupby
from typing import Any

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problems
from fable_gallery.folder.documents import Location, read_document
from fable_gallery.folder.text import Folder
from fable_gallery.limits import encoded
from fable_gallery.parts import GENERIC_ERROR, is_denied, text_at
from fable_gallery.render.assets import Assets
from fable_gallery.render.views import fable_state
from fable_gallery.tooling.coverage.templates import Coverage
from fable_gallery.tooling.edge_cases.edits import ABSENT, Payloads, edited
from fable_gallery.tooling.edge_cases.slots import field_of
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.sample_files import sample_name
from fable_gallery.tooling.gallery.samples import Sample, complete_part, read_samples, schema_errors
from fable_gallery.tooling.sampling.names import phrases
from fable_gallery.tooling.sampling.privacy import Anonymous, slots_in, unknown_keys, without_keys
from fable_gallery.tooling.sampling.traits import TYPICAL, Shown, Viewer
from fable_gallery.tooling.scaffold.payloads import sample_payload

# A trait that never survives the replacing is given up, or every call would be tried for it.
_MOST_TRIES = 25
_LARGEST = 30_000
_CUT_TEXT, _CUT_LIST = 2000, 50


class Picker:
    """It holds at most one call for each trait, so its memory does not grow with the calls."""

    def __init__(self, gallery: Gallery, component: Component) -> None:
        folder = Folder(component.folder)
        found = folder.find("samples.yaml", "samples.yml", "samples.json")
        self.file = found or folder.path / "samples.yaml"
        problems = Problems()
        has_samples = found and read_document(found, problems).value
        samples = read_samples(folder, problems) if has_samples else []
        # `Gallery.entry` would refuse a component that still waits for its first real sample.
        previews = gallery.previewer.previews(component, samples, problems)
        problems.raise_any()
        entry = Entry(component, folder, {}, None, "", previews, {}, Assets(), Assets())
        coverage = Coverage(gallery, entry)
        self._component, self._viewer = component, Viewer(component, gallery.previewer, coverage)
        self._names = [sample.name for sample in samples]
        self._usual = next((p.sample.written for p in entry.previews if p.is_example), None)
        self._known: set[Hashable] = {*coverage.measure().taken}
        # The views that are made from the first sample do not stand for a real call in that view.
        for sample in samples:
            if not sample.invalid and not _is_made_up(sample, component):
                self._known |= self._viewer.show(sample.written).traits
        if "ready" in self._known:
            self._known.add(TYPICAL)
        self._seen, self._tries = set(self._known), Counter[Hashable]()
        self._picked: list[Shown] = []
        self.misfits = 0
        """How many calls break a schema."""

    def offer(self, part: dict[str, Any]) -> BaseException | None:
        """Keep the call if it shows something new. Gives what the card raised, if it did."""
        if (written := _as_sample(part, self._component)) is None or not self._fits(written):
            self.misfits += 1
            return None
        shown = self._viewer.show(written)
        if shown.card.failure:
            return shown.card.failure
        if new := {t for t in shown.traits - self._seen if self._tries[t] < _MOST_TRIES}:
            self._tries.update(new)
            if public := self._published(shown, new):
                self._picked.append(public)
                self._seen |= public.traits
        return None

    @property
    def has_lost(self) -> bool:
        """Whether some call showed something new only with its private values."""
        return bool(self._tries.keys() - self._seen)

    def samples(self) -> dict[str, Payloads]:
        """The calls that were kept, by name, less those that later ones made needless."""
        picked = list(self._picked)
        for shown in self._picked:
            if shown.traits <= self._known.union(*(o.traits for o in picked if o is not shown)):
                picked.remove(shown)
        # The plainest comes first, since the other views may be made from it.
        picked.sort(key=lambda shown: (shown.card.view != "ready", TYPICAL not in shown.traits))
        found: dict[str, Payloads] = {}
        known, usual = set(self._known), self._usual
        for shown in picked:
            words = phrases(shown, shown.traits - known, usual, self._viewer)
            found[sample_name(words, [*self._names, *found])] = shown.written
            usual = shown.written if shown.card.view == "ready" and "ready" not in known else usual
            known |= shown.traits
        return found

    def _published(self, real: Shown, new: set[Hashable]) -> Shown | None:
        """The call without what is private, if it then still shows something of what is new."""
        for written in Anonymous(self._without_unknown_keys(real), self._component).versions():
            # A stream can be cut inside a surrogate pair, and JSON has no NaN.
            written = json.loads(encoded(self._shortened(written)), parse_constant=lambda _: None)
            if self._fits(written):
                shown = self._viewer.show(written)
                is_alike = shown.card.view == real.card.view and not shown.card.failure
                if is_alike and shown.traits & new:
                    return shown
        return None

    def _without_unknown_keys(self, real: Shown) -> Payloads:
        """A key that no schema names stays only if the card shows it."""
        places = unknown_keys(real.written, self._component)

        def are_unused(keys: list[Location]) -> bool:
            fewer = edited(real.written, ((place, ABSENT) for place in keys))
            return self._fits(fewer) and self._viewer.show(fewer).card.html == real.card.html

        if not are_unused(places):
            fields = (list(group) for _, group in groupby(sorted(places, key=field_of), field_of))
            places = [place for group in fields if are_unused(group) for place in group]
        return without_keys(real.written, places, self._component)

    def _shortened(self, written: Payloads) -> Payloads:
        """A huge call, cut to what a person can review and a screenshot can hold."""
        if len(encoded(written)) <= _LARGEST:
            return written
        most: dict[type, int] = {str: _CUT_TEXT, list: _CUT_LIST}
        slots = (slot for slot in slots_in(written, self._component) if type(slot.value) in most)
        cuts = ((slot.path, slot.value[: most[type(slot.value)]]) for slot in slots)
        return shorter if self._fits(shorter := edited(written, cuts)) else written

    def _fits(self, written: Payloads) -> bool:
        part = complete_part(written, self._component.name, "")
        try:
            return not any(schema_errors(part, self._component))
        except Exception:  # A payload past a limit, or a validator that raises.
            return False


def _as_sample(part: dict[str, Any], component: Component) -> Payloads | None:
    """The part without its boilerplate, its ids and what providers add."""
    if not (state := text_at(part, "state")):
        return None
    written: Payloads = {} if state in ("output-available", "output-error") else {"state": state}
    # Arguments that were cut short are text, in which no field can be told from another.
    if isinstance(part.get("input"), dict | list) or (
        state == "output-available" and "input" in part
    ):
        written["input"] = part["input"]
    if state == "output-error":
        written["errorText"] = text_at(part, "errorText") or GENERIC_ERROR
    elif "output" in part and (component.kind == "result" or part["output"] != part.get("input")):
        written["output"] = part["output"]
    written |= {"preliminary": True} if part.get("preliminary") is True else {}
    reasons = {
        key: text for key in ("requestReason", "reason") if (text := text_at(part, "approval", key))
    }
    if approval := reasons | (
        {"approved": False} if state == "approval-responded" and is_denied(part) else {}
    ):
        written["approval"] = approval
    if (flag := fable_state(part)) in ("loading", "empty", "error", "disabled"):
        written["toolMetadata"] = {"fableState": flag}
    return written


def _is_made_up(sample: Sample, component: Component) -> bool:
    """Whether this is the sample that `new` wrote, which does not stand for a real call."""
    key = "output" if component.kind == "result" else "input"
    with suppress(GalleryError):
        made_up = sample_payload(key, component.drawn, None, component.folder)
        return sample.name == "first" and sample.written.get(key) == made_up
    return False
