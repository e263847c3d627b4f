"""Searches for the fewest samples that take a component's untaken branches."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from fable_gallery.tooling.branches import BranchId, constants_in
from fable_gallery.tooling.coverage.templates import Coverage
from fable_gallery.tooling.coverage.variations import Variation, variations
from fable_gallery.tooling.edge_cases.edits import ABSENT, Payloads, edited
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.sample_files import sample_name
from fable_gallery.tooling.gallery.samples import complete_part, schema_errors

_MOST_TRIALS = 3000
_KEPT = ("state", "input", "output", "errorText", "preliminary", "approval", "toolMetadata")


class _Trial(NamedTuple):
    base: Payloads
    changes: Sequence[Variation]
    written: Payloads
    taken: set[BranchId]


class SampleSearch:
    """One search of a component. It only draws cards, so no tool is run."""

    def __init__(self, gallery: Gallery, entry: Entry) -> None:
        self._entry, self._coverage = entry, Coverage(gallery, entry)
        self.taken = self._coverage.measure().taken
        """The branches that the component's previews take, and the samples found so far."""
        self._edges = gallery.previewer.edge_cases(entry.component, entry.previews)
        own = [p for p in entry.previews if not (p.is_derived or p.is_edge or p.sample.invalid)]
        self._bases = [_without_boilerplate(preview.sample.written) for preview in own]
        trees = self._coverage.trees.values()
        in_code = self._coverage.function.constants() if self._coverage.function else ()
        self._constants = list(dict.fromkeys(chain(in_code, *map(constants_in, trees))))

    def samples(self, wanted: set[BranchId]) -> dict[str, Payloads]:
        """New samples by name. They are varied in turn, so that a second search finds no more."""
        found: dict[str, Payloads] = {}
        while trials := list(self._explore([*self._bases, *found.values()], wanted)):
            while trials := [trial for trial in trials if trial.taken & (wanted - self.taken)]:
                best = self._best(trials, wanted - self.taken)
                found[self._name(best, found)] = best.written
                self.taken |= best.taken
        return found

    def _explore(self, bases: list[Payloads], wanted: set[BranchId]) -> Iterator[_Trial]:
        """Vary each sample, and then each variation that took a branch that none took before."""
        wanted, seen = wanted - self.taken, set(self.taken)
        queue = [_Trial(base, (), base, set()) for base in bases]
        # Two fields may be needed together, so a sample with all its fields is a start too.
        filling = [c for c in self._variations(bases[0]) if c.name.startswith("with ")]
        queue += filter(None, [self._draw(bases[0], filling)])
        starts = ((start, change) for start in queue for change in self._variations(start.written))
        for start, change in islice(starts, _MOST_TRIALS):
            if wanted <= seen:
                return
            if trial := self._draw(start.base, [*start.changes, change]):
                if trial.taken & wanted:
                    yield trial
                if not trial.taken <= seen:
                    seen |= trial.taken
                    queue.append(trial)

    def _best(self, trials: list[_Trial], wanted: set[BranchId]) -> _Trial:
        """The trial that takes most, with others' changes that add to it, and no needless one."""
        best = max(trials, key=lambda trial: (len(trial.taken & wanted), -len(trial.changes)))
        for other in trials:
            if (other.taken & wanted) - best.taken:
                both = self._draw(best.base, [*best.changes, *other.changes])
                best = both if both and both.taken & wanted > best.taken & wanted else best
        for change in best.changes:
            fewer = self._draw(best.base, [each for each in best.changes if each is not change])
            best = fewer if fewer and fewer.changes and fewer.taken >= best.taken & wanted else best
        return best

    def _variations(self, written: Payloads) -> Iterator[Variation]:
        return variations(written, self._entry.component, self._edges, self._constants)

    def _draw(self, base: Payloads, changes: Sequence[Variation]) -> _Trial | None:
        """The trial, unless it would be a mistake in a samples file."""
        component = self._entry.component
        written = edited(base, (edit for change in changes for edit in change.edits))
        with self._coverage.watching() as taken:
            case = self._edges.draw("", written)
        part = complete_part(written, component.name, "")
        if not case or case.card.failure or any(schema_errors(part, component)):
            return None
        return _Trial(base, changes, written, taken)

    def _name(self, trial: _Trial, found: dict[str, Payloads]) -> str:
        changes = [change.name for change in trial.changes]
        return sample_name(changes, [*(p.sample.name for p in self._entry.previews), *found])


def _without_boilerplate(written: Payloads) -> Payloads:
    """A part that was pasted from a chat has boilerplate, which a new sample leaves out."""
    kept = {key: value for key, value in written.items() if key in _KEPT}
    return edited(kept, [(("state",), ABSENT)] if kept.get("state") == "output-available" else [])
