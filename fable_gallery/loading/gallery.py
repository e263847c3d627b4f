"""A gallery folder. Each component is imported when it is needed, so any core can do that."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Generic, TypeVar

from jinja2 import Environment

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.loading.app_files import AppFiles
from fable_gallery.loading.entries import Entry, make_entry, read_folder
from fable_gallery.loading.preview_pages import PreviewPages
from fable_gallery.loading.previews import Previewer
from fable_gallery.loading.relocating import FROM_A_PREVIEW
from fable_gallery.loading.workers import spread
from fable_gallery.reading.app import import_setting
from fable_gallery.reading.discovery import (
    Definition,
    component_folders,
    load_component,
    repeated_names,
)
from fable_gallery.reading.importing import Importer
from fable_gallery.reading.settings import read_settings
from fable_gallery.registry import Registry
from fable_gallery.rendering.environment import CardEnvironment

T = TypeVar("T")


@dataclass(frozen=True)
class Attempt(Generic[T]):
    """What came of one component's folder."""

    definition: Definition | None
    result: T | GalleryError


class Gallery:
    def __init__(self, path: Path, lacking: list[Path] | None = None) -> None:
        """With `lacking`, a missing stylesheet or script is added to it, and is no mistake."""
        self.folder = path.resolve()
        self.problems = Problems()
        """Those of the gallery as a whole."""
        self.settings, written = read_settings(self.folder, self.problems)
        self.app_files = AppFiles(self.folder, self.settings, written, self.problems, lacking)
        self.pages = PreviewPages(self.app_files)
        self.homes = component_folders(self.folder)
        app = import_setting("environment", Environment, written, self.problems)
        # They most likely import the app too, and its mistake need not be told twice.
        is_broken = self.settings.environment and not app
        stand_ins = None if is_broken else import_setting("stand_ins", dict, written, self.problems)
        self.templates = CardEnvironment([self.folder], app, self.settings.words)
        self.templates.globals.update(stand_ins or {})
        self._importer = Importer(self.folder)
        self._loaded: dict[Path, Component | GalleryError] = {}

    def component_at(self, home: Path) -> Component:
        if home not in self._loaded:
            try:
                self._loaded[home] = load_component(home, self._importer)
            except GalleryError as error:
                self._loaded[home] = error
        if isinstance(found := self._loaded[home], GalleryError):
            raise GalleryError(*found.problems)
        return found

    @cached_property
    def registry(self) -> Registry:
        """Every component that loads. `map` says why the others do not."""
        found = {}
        for home in self.homes:
            with suppress(GalleryError):
                found[home] = self.component_at(home)
        repeats = repeated_names({home: Definition.of(c) for home, c in found.items()})
        return self._registry_of([c for home, c in found.items() if home not in repeats])

    def entry(self, home: Path) -> Entry:
        """Raises `GalleryError` with every mistake in the folder."""
        try:
            component = self.component_at(home)
        except GalleryError as error:
            problems = Problems()
            if any(problem.file != home for problem in error.problems):
                read_folder(home, problems)
            raise GalleryError(*error.problems, *problems) from None
        previewer = Previewer(self._registry_of([component]), self.settings.context)
        return make_entry(
            component, previewer, self.pages, with_edge_cases=self.settings.test_edge_cases
        )

    def attempt(self, function: Callable[[Entry], T], home: Path) -> Attempt[T]:
        result: T | GalleryError
        try:
            result = function(self.entry(home))
        except GalleryError as error:
            result = error
        return Attempt(self._definition(home), result)

    def attempts(
        self, function: Callable[[Entry], T], homes: Sequence[Path], fewest_each: int = 16
    ) -> dict[Path, Attempt[T]]:
        """The function may run in another process."""
        done = spread(partial(self.attempt, function), homes, fewest_each)
        return dict(zip(homes, done, strict=True))

    def map(
        self,
        function: Callable[[Entry], T],
        only: Collection[str] | None = None,
        *,
        is_slow: bool = False,
    ) -> list[T]:
        """Apply a function to each component's entry, or to those of the named components.

        It may run in another process. Raises `GalleryError` with every mistake in the gallery.
        With `is_slow`, even a few are spread over the cores, and results come in any order.
        """
        homes = self.homes
        if only is not None:
            skipped = {c.folder for c in self.registry if c.name not in only}
            homes = [home for home in homes if home not in skipped]
        if is_slow:  # A large one that came last would leave the other cores idle.
            homes = sorted(homes, key=_size_of_samples, reverse=True)
            homes = homes[-1:] + homes[:-1]  # The first runs alone.
        done = self.attempts(function, homes, 2 if is_slow else 16)
        defined = {h: done[h].definition if h in done else self._definition(h) for h in self.homes}
        problems, results = Problems(), []
        problems.add(*self.problems)
        problems.add(*repeated_names({h: found for h, found in defined.items() if found}).values())
        for attempt in done.values():
            if isinstance(attempt.result, GalleryError):
                problems.add(*attempt.result.problems)
            else:
                results.append(attempt.result)
        problems.raise_any()
        return results

    def emptiness(self) -> Problem:
        fix = "Add a component, or name another folder with `--gallery`."
        return Problem("the gallery has no components", fix, self.folder)

    def _registry_of(self, components: list[Component]) -> Registry:
        return Registry(components, assets_url=FROM_A_PREVIEW, environment=self.templates)

    def _definition(self, home: Path) -> Definition | None:
        component = self._loaded[home]
        return Definition.of(component) if isinstance(component, Component) else None


def _size_of_samples(home: Path) -> int:
    return sum(file.stat().st_size for file in home.glob("samples.*") if file.is_file())
