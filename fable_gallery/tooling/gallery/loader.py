"""A gallery folder: its settings and definitions, and the way to each component's entry."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.app import import_setting
from fable_gallery.folder.discovery import Discovered, discover
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.settings import read_settings
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.tooling.branches import measure
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.app_page import read_page
from fable_gallery.tooling.gallery.entries import Entry, make_entry, read_folder
from fable_gallery.tooling.gallery.imports import prefer_sources
from fable_gallery.tooling.gallery.preview_pages import PreviewPages
from fable_gallery.tooling.gallery.previews import Previewer
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW
from fable_gallery.tooling.gallery.templates import PreviewEnvironment
from fable_gallery.tooling.gallery.time_zone import in_utc
from fable_gallery.tooling.parallel import parallel_map, start_ahead
from fable_gallery.tooling.template_cache import TemplateCache

_FEW = 8


class Gallery:
    """A gallery whose settings are read and whose components are imported. Nothing is drawn yet.

    Args:
        path: The gallery folder.
        found: An earlier gallery's components, if none of their Python has changed.
        may_lack_files: A missing stylesheet, script or static folder is no mistake.
        seconds: How long a card may take to draw.
        is_measured: Templates note which of their branches are taken. A site has no use for that.
    """

    @in_utc
    def __init__(
        self,
        path: Path,
        *,
        found: Discovered | None = None,
        may_lack_files: bool = False,
        seconds: float = 15,
        is_measured: bool = True,
    ) -> None:
        self.folder, self.problems = path.resolve(), Problems()
        self.settings, written = read_settings(self.folder, self.problems)
        self.app_files = AppFiles(self.folder, self.settings, written)
        self.problems.add(*self.app_files.problems)
        prefer_sources(self.folder)
        app = import_setting("environment", Environment, written, self.problems)
        # The stand-ins most likely import the app too, and its mistake need not be told twice.
        is_broken = self.settings.environment and not app
        stand_ins = None if is_broken else import_setting("stand_ins", dict, written, self.problems)
        plain, self._compiled = CardEnvironment(app), TemplateCache()
        if is_measured:
            measure(plain)
        files = [] if found else [str(file) for file in self.folder.glob("[!_.]*/*.jinja")]
        plain.found.update(dict.fromkeys(files, ()))
        ahead = start_ahead(self._compiled.compile(plain, files)) if len(files) > _FEW else list
        # All are imported before any is drawn, as in an app: one may register what another uses.
        self.found = discover(self.folder) if found is None else found
        components = [c for c in self.found.values() if isinstance(c, Component)]
        self.registry = Registry(components, assets_url=FROM_A_PREVIEW)
        self.templates = PreviewEnvironment(app, self.settings.words, stand_ins or {})
        self.templates.share(self.folder)
        if is_measured:
            measure(self.templates)
        self.templates.bytecode_cache, compiled = self._compiled, ahead()
        # What a filter makes of a constant is compiled in, and an import may replace a filter.
        if (self.templates.filters, self.templates.tests) == (plain.filters, plain.tests):
            self._compiled.code.update(compiled)
        self.registry.templates, self.names = self.templates, self.templates.names
        self.previewer = Previewer(self.registry, self.settings.context, self.names, seconds)
        page = None
        if self.app_files.page and not is_broken:
            with self.problems.collect():
                page = read_page(self.app_files.page, self.app_files, self.templates, seconds)
        self.problems.add(*() if may_lack_files else self.app_files.missing.values())
        self.pages = PreviewPages(self.settings, self.app_files, page)

    @in_utc
    def entry(self, component_dir: Path) -> Entry:
        """Read and draw one component. Raises `GalleryError` with every mistake in its folder."""
        found, problems = self.found[component_dir], Problems()
        if isinstance(found, Component):
            edges = self.settings.test_edge_cases
            return make_entry(found, self.previewer, self.pages.assets, with_edge_cases=edges)
        if any(problem.file != component_dir for problem in found.problems):  # Else it is no card.
            read_folder(Folder(component_dir), problems)
        raise GalleryError(*found.problems, *problems)

    def map[T](
        self, function: Callable[[Entry], T], only: Collection[str] | None = None
    ) -> list[T]:
        """Apply a function to each component's entry, or to those of the named components.

        It may run in another process. Raises `GalleryError` with every mistake in the gallery.
        """
        skipped = {c.folder for c in self.registry if only is not None and c.name not in only}
        return self.successes(self.attempt([d for d in self.found if d not in skipped], function))

    def attempt(self, component_dirs: Sequence[Path], *stages: Callable[[Any], Any]) -> list[Any]:
        """Pass each entry through the stages, and give the last one's value or a `GalleryError`."""
        return parallel_map(partial(self._attempt_batch, (self.entry, *stages)), component_dirs)

    def successes[T](self, results: Sequence[T | GalleryError]) -> list[T]:
        """The results of `attempt`, if there was no mistake in them or in the settings."""
        problems = Problems()
        problems.add(*self.problems)
        problems.add(*(p for r in results if isinstance(r, GalleryError) for p in r.problems))
        problems.raise_any()
        return [result for result in results if not isinstance(result, GalleryError)]

    @in_utc
    def _attempt_batch(
        self, stages: Sequence[Callable[[Any], Any]], component_dirs: Sequence[Path]
    ) -> list[Any]:
        """All take one stage before any takes the next, so its code stays in the processor's cache.

        That is about a quarter quicker than finishing each component in turn.
        """
        templates = []
        for found in map(self.found.get, component_dirs):
            if isinstance(found, Component):
                with suppress(Exception):  # `entry` meets the mistake again, and reports it.
                    found.json_schemas()
                    templates.append(self.templates.path_of(found))
        self._compiled.code.update(self._compiled.compile(self.templates, templates))
        values: list[Any] = list(component_dirs)
        for stage in stages:
            values = [_attempt(stage, *pair) for pair in zip(values, component_dirs, strict=True)]
        return values

    def require_loaded(self) -> None:
        """Raise the mistakes in the settings and the definitions, and draw nothing."""
        self.map(lambda entry: None, only=())

    def emptiness(self) -> Problem:
        fix = "Add a component, or name another folder with `--gallery`."
        return Problem("the gallery has no components", fix, self.folder)


def _attempt[T](stage: Callable[[Any], T], value: Any, component_dir: Path) -> T | GalleryError:
    try:
        return value if isinstance(value, GalleryError) else stage(value)
    except GalleryError as error:
        return error
    except SystemExit as error:
        return GalleryError(*explain_failure(error, component_dir, 1, "reading the component"))
