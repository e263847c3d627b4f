"""A gallery folder: its settings and definitions, and the way to each component's entry."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from jinja2 import Environment

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.app import import_setting
from fable_gallery.folder.discovery import Discovered, discover
from fable_gallery.folder.settings import read_settings
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.entries import Entry, make_entry, read_folder
from fable_gallery.tooling.gallery.preview_pages import PreviewPages
from fable_gallery.tooling.gallery.previews import Previewer
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW
from fable_gallery.tooling.parallel import Backlog, is_worth_forks, spread
from fable_gallery.tooling.template_cache import Precompiled

Given = TypeVar("Given")
T = TypeVar("T")
Steps: TypeAlias = Sequence[Callable[[Entry], None]]


class Gallery:
    def __init__(
        self, path: Path, missing_files: list[Path] | None = None, found: Discovered | None = None
    ) -> None:
        """
        Args:
            missing_files: A missing stylesheet or script is added to this, and is then no mistake.
            found: An earlier gallery's, if no Python has to run again.
        """
        self.folder = path.resolve()
        self.problems = Problems()
        """Those of the gallery as a whole."""
        self.settings, written = read_settings(self.folder, self.problems)
        self.app_files = AppFiles(self.folder, self.settings, written, self.problems, missing_files)
        self.pages = PreviewPages(self.app_files)
        app = import_setting("environment", Environment, written, self.problems)
        # They most likely import the app too, and its mistake need not be told twice.
        is_broken = self.settings.environment and not app
        stand_ins = None if is_broken else import_setting("stand_ins", dict, written, self.problems)
        plain, self._compiled = CardEnvironment(), Precompiled()
        if not (app or found):
            _precompile(self._compiled, plain, self.folder)
        # All of them before any is drawn, as in an app: one may register what another uses.
        self.found = discover(self.folder) if found is None else found
        components = [c for c in self.found.values() if isinstance(c, Component)]
        self.registry = Registry(
            components, assets_url=FROM_A_PREVIEW, environment=app, words=self.settings.words
        )
        self.templates = self.registry.templates
        self.templates.share(self.folder)
        self.names = self.templates.stand_in(stand_ins or {})
        # What a filter makes of a constant is compiled in, and an import may replace a filter.
        if (self.templates.filters, self.templates.tests) != (plain.filters, plain.tests):
            self._compiled.collect()  # This stops the other core.
            self._compiled = Precompiled()
        self.templates.bytecode_cache = self._compiled
        self._previewer = Previewer(self.registry, self.settings.context, self.names)

    def entry(self, component_dir: Path) -> Entry:
        """Raises `GalleryError` with every mistake in the folder."""
        found = self.found[component_dir]
        if isinstance(found, Component):
            edges = self.settings.test_edge_cases
            return make_entry(found, self._previewer, self.pages, with_edge_cases=edges)
        problems = Problems()
        if any(
            problem.file != component_dir for problem in found.problems
        ):  # Else it is no component.
            read_folder(Folder(component_dir), problems)
        raise GalleryError(*found.problems, *problems)

    def attempts(
        self,
        function: Callable[[Entry], T],
        component_dirs: Sequence[Path],
        *,
        steps: Steps = (),
        is_slow: bool = False,
        backlog: Backlog | None = None,
    ) -> list[T | GalleryError]:
        """Each entry goes through the steps and then the function, until one finds a mistake.

        They may run in another process, and leave work in the backlog.
        """
        attempt = partial(self._attempt_together, function, steps)
        first = attempt(component_dirs[:1])  # What it compiles and caches, the forks need not.
        self._compiled.collect()
        with Backlog() as own:
            return first + spread(attempt, component_dirs[1:], backlog or own, is_slow=is_slow)

    def _attempt_together(
        self, function: Callable[[Entry], T], steps: Steps, component_dirs: Sequence[Path]
    ) -> list[T | GalleryError]:
        """All take one step before any takes the next, so its code stays in the processor's cache.

        That is about a quarter quicker than finishing each in turn.
        """
        templates = set()
        for found in (self.found[component_dir] for component_dir in component_dirs):
            if isinstance(found, Component):
                with suppress(Exception):  # `entry` meets it again, and reports it.
                    found.json_schemas()
                    templates.add(self.templates.path_of(found))
        self._compiled.add(self.templates, templates)
        entries = [_attempt(self.entry, component_dir) for component_dir in component_dirs]
        for step in steps:
            mistakes = [_attempt(step, entry) for entry in entries]
            entries = [mistake or entry for mistake, entry in zip(mistakes, entries, strict=True)]
        return [_attempt(function, entry) for entry in entries]

    def map(
        self,
        function: Callable[[Entry], T],
        only: Collection[str] | None = None,
        *,
        steps: Steps = (),
        is_slow: bool = False,
        backlog: Backlog | None = None,
    ) -> list[T]:
        """Apply a function to each component's entry, or to those of the named components.

        It may run in another process. Raises `GalleryError` with every mistake in the gallery.
        With `is_slow`, even a few are spread over the cores, and results come in any order.
        """
        skipped = {c.folder for c in self.registry if only is not None and c.name not in only}
        component_dirs = [
            component_dir for component_dir in self.found if component_dir not in skipped
        ]
        if is_slow:  # A large one that came last would leave the other cores idle.
            component_dirs.sort(key=_size_of_samples, reverse=True)
            component_dirs = component_dirs[-1:] + component_dirs[:-1]  # The first runs alone.
        problems, results = Problems(), []
        problems.add(*self.problems)
        for result in self.attempts(
            function, component_dirs, steps=steps, is_slow=is_slow, backlog=backlog
        ):
            if isinstance(result, GalleryError):
                problems.add(*result.problems)
            else:
                results.append(result)
        problems.raise_any()
        return results

    def require_loaded(self) -> None:
        """Raise the mistakes in the settings and the definitions, and draw nothing."""
        self.map(lambda entry: None, only=())

    def emptiness(self) -> Problem:
        fix = "Add a component, or name another folder with `--gallery`."
        return Problem("the gallery has no components", fix, self.folder)


def _attempt(function: Callable[[Given], T], given: Given | GalleryError) -> T | GalleryError:
    try:
        return given if isinstance(given, GalleryError) else function(given)
    except GalleryError as error:
        return error


def _precompile(cache: Precompiled, environment: Environment, gallery: Path) -> None:
    """Compile the cards' templates while this process imports their Python."""
    component_dirs = list(gallery.glob("[!_.]*/"))
    if is_worth_forks(len(component_dirs)):
        cache.start(
            environment,
            (
                str(file)
                for component_dir in component_dirs
                for file in component_dir.glob("*.jinja")
            ),
        )


def _size_of_samples(component_dir: Path) -> int:
    return sum(file.stat().st_size for file in component_dir.glob("samples.*") if file.is_file())
