"""Previews: each sample, and the views made from the first successful one, drawn as cards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.failures import explain_failure
from fable_gallery.parts import GENERIC_ERROR
from fable_gallery.registry import Card, Registry
from fable_gallery.render.views import View
from fable_gallery.tooling.edge_cases.cases import EDGE_CASE_SECONDS, EdgeCases
from fable_gallery.tooling.gallery.reprs import refuse_reprs
from fable_gallery.tooling.gallery.samples import Sample, check_sample, complete_part
from fable_gallery.tooling.gallery.slugs import sample_slug
from fable_gallery.tooling.gallery.time_zone import in_utc
from fable_gallery.tooling.time_limit import Overrun, time_limit

NOW = datetime(2027, 1, 15, 9, 30, tzinfo=UTC)
"""The time in every preview, for templates and for scripts."""
_BRIEF_SECONDS = 0.25

OTHER_VIEWS: dict[str, dict[str, Any]] = {
    "loading": {"state": "input-streaming"},
    "empty": {"toolMetadata": {"fableState": "empty"}},
    "error": {"state": "output-error", "errorText": GENERIC_ERROR},
    "disabled": {"toolMetadata": {"fableState": "disabled"}},
    "approval": {"state": "approval-requested"},
    "denied": {"state": "output-denied"},
}


class Preview(NamedTuple):
    key: str
    """The preview's name, which is unique within its component."""
    view: View
    sample: Sample
    part: dict[str, Any]
    html: str
    props: Sequence[str]
    """The names that the component's template was given."""
    is_standard: bool
    """Whether this is one of the views that every component has, and not a further sample."""

    @property
    def is_derived(self) -> bool:
        return self.key in OTHER_VIEWS

    @property
    def is_edge(self) -> bool:
        return self.key.startswith("edge.")

    @property
    def is_example(self) -> bool:
        """Whether this is a sample of the author's whose payloads fit the schemas."""
        return self.view == "ready" and not self.sample.invalid and not self.is_edge

    @property
    def file_name(self) -> str:
        return f"{self.key}.preview.html"

    @property
    def steps(self) -> list[dict[str, Any]]:
        return [] if self.is_derived else self.sample.steps

    @property
    def label(self) -> str:
        return self.view.capitalize() if self.is_standard else self.sample.name


class Previewer:
    """Draws parts as every preview is drawn: at a fixed time, in UTC, and within a time limit."""

    def __init__(
        self, registry: Registry, context: Any, names: dict[str, Any], seconds: float
    ) -> None:
        self.registry, self._seconds = registry, seconds
        self._draw = partial(registry.draw, context=context, now=NOW, names=names)
        self._overran: set[object] = set()

    def draw(self, part: dict[str, Any], *, finished: bool = False, seconds: float = 0) -> Card:
        # A card that has overrun once is broken, and its other parts need not be waited for.
        limit = _BRIEF_SECONDS if part["type"] in self._overran else seconds or self._seconds
        draw = partial(self._draw, part, finished=finished)
        with in_utc, time_limit(limit):
            card = refuse_reprs(draw(), part, self.registry, draw)
        if isinstance(card.failure, Overrun):
            self._overran.add(part["type"])
        return card

    def edge_cases(self, component: Component, previews: list[Preview]) -> EdgeCases:
        def draw(written: dict[str, Any]) -> Card:
            return self.draw(_edge_part(written, component), seconds=EDGE_CASE_SECONDS)

        return EdgeCases(component, [p.part for p in previews if p.is_example], draw)

    def edge_previews(self, component: Component, previews: list[Preview]) -> list[Preview]:
        return [
            Preview(
                f"edge.{sample_slug(case.name, ())}",
                case.card.view,
                previews[0].sample._replace(name=case.name, description="", steps=[]),
                _edge_part(case.written, component),
                case.card.html,
                case.card.props,
                is_standard=False,
            )
            for case in self.edge_cases(component, previews).shown()
        ]

    def previews(
        self, component: Component, samples: list[Sample], problems: Problems
    ) -> list[Preview]:
        """The standard views first, then the further samples in the order of their file."""
        failures: dict[str, list[Problem]] = {}

        @contextmanager
        def reporting(doing: str) -> Iterator[None]:
            try:
                yield
            except (Exception, SystemExit) as error:
                found = explain_failure(error, component.file, component.line, doing)
                # One broken line is one mistake, however many previews reach it.
                failures.setdefault(f"{found[0].file}:{found[0].line}: {error}", found)

        def preview(key: str, sample: Sample, written: dict[str, Any]) -> Preview | None:
            part = complete_part(written, component.name, f"call-{key}")
            is_derived = key in OTHER_VIEWS
            subject = f"the {key} view" if is_derived else f"the sample `{sample.name}`"
            with reporting(f"drawing {subject}"):
                if not is_derived:
                    with time_limit(self._seconds):
                        mistakes = check_sample(sample, part, component)
                    if mistakes:
                        raise GalleryError(*mistakes)
                card = self.draw(part)
                if card.failure:
                    raise card.failure
                return Preview(key, card.view, sample, part, card.html, card.props, is_derived)
            return None

        with reporting("loading the template"):
            self.registry.templates.of_component(component)
        drawn = [preview(sample_slug(s.name, OTHER_VIEWS), s, s.written) for s in samples]
        further = [p for p in drawn if p]
        first = next((p for p in further if p.is_example), None)
        standard: list[Preview | None] = []
        if first:
            further.remove(first)
            standard.append(first._replace(is_standard=True))
            for view in OTHER_VIEWS:
                if component.tool.needs_approval or view not in ("approval", "denied"):
                    standard.append(preview(view, first.sample, in_view(first.part, view)))
        problems.add(*chain.from_iterable(failures.values()))
        return [*filter(None, standard), *further]


def _edge_part(written: dict[str, Any], component: Component) -> dict[str, Any]:
    return complete_part(written, component.name, "call-edge")


def in_view(part: dict[str, Any], view: str) -> dict[str, Any]:
    """A successful part, changed so that it is drawn in one of the other views."""
    change = OTHER_VIEWS[view]
    if "state" not in change:
        return part | {"toolMetadata": (part.get("toolMetadata") or {}) | change["toolMetadata"]}
    after_the_call = ("output", "preliminary", "approval", "resultProviderMetadata")
    return {key: value for key, value in part.items() if key not in after_the_call} | change
