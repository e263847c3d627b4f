"""Loads a gallery folder and draws its previews, or names every mistake in it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.loading.edge_cases import EdgeCases
from fable_gallery.loading.manifests import Manifest, read_manifest
from fable_gallery.loading.preview_pages import common_assets, preview_page
from fable_gallery.loading.previews import Preview, Previewer
from fable_gallery.loading.samples import Sample, read_samples
from fable_gallery.loading.slugs import tool_slug
from fable_gallery.loading.workers import spread
from fable_gallery.reading.app import import_setting
from fable_gallery.reading.discovery import discover
from fable_gallery.reading.settings import read_settings
from fable_gallery.reading.text import find_file, read_text
from fable_gallery.registry import Registry
from fable_gallery.rendering.assets import Assets, folder_address, folder_assets, merge

T = TypeVar("T")
_FROM_A_PREVIEW = "../.."


@dataclass(frozen=True)
class Entry:
    """A component with all that its folder holds."""

    component: Component
    schemas: dict[str, dict[str, Any]]
    manifest: Manifest | None
    readme: str
    sources: dict[str, str]
    previews: list[Preview]
    assets: Assets

    @cached_property
    def slug(self) -> str:
        return tool_slug(self.component.name)

    @property
    def definition(self) -> dict[str, Any]:
        name, description = self.component.name, self.component.tool.description
        return {"name": name, "description": description, "inputSchema": self.schemas["input"]}

    def preview_id(self, preview: Preview) -> str:
        return f"{self.slug}.{preview.key}"

    def address(self, preview: Preview) -> str:
        """Where a preview's page is among the assets: beside its component's own files."""
        return f"{folder_address(self.component.folder)}/{preview.key}.preview.html"

    def page(self, preview: Preview) -> str:
        return preview_page(f"{self.component.name}: {preview.label}", self._tags, preview.html)

    @cached_property
    def _tags(self) -> str:
        return self.assets.tags(_FROM_A_PREVIEW)


class Gallery:
    """A gallery's settings and definitions. `map` reads and draws the rest."""

    def __init__(self, path: Path, lacking: list[Path] | None = None) -> None:
        """With `lacking`, a missing stylesheet or script is added to it, and is no mistake."""
        self.folder = path.resolve()
        self._problems = Problems()
        self.settings, written = read_settings(self.folder, self._problems)
        self.common_assets = common_assets(
            self.folder, self.settings, written, self._problems, lacking
        )
        app = import_setting("environment", Environment, written, self._problems)
        stand_ins = import_setting("stand_ins", dict, written, self._problems)
        self._found = discover(self.folder, self._problems)
        self.registry = Registry(
            filter(None, self._found.values()), assets_url=_FROM_A_PREVIEW, environment=app
        )
        self.registry.templates.globals.update(stand_ins or {})
        self.previewer = Previewer(self.registry, self.settings.context)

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

        def attempt(home: Path) -> T | GalleryError:
            try:
                return function(self._entry(home))
            except GalleryError as error:
                return error

        homes = [home for home, c in self._found.items() if only is None or not c or c.name in only]
        if is_slow:  # A large one that came last would leave the other cores idle.
            homes.sort(key=_size_of_samples, reverse=True)
            homes = homes[-1:] + homes[:-1]  # The first runs alone.
        results = []
        for result in spread(attempt, homes, fewest_each=2 if is_slow else 16):
            if isinstance(result, GalleryError):
                self._problems.add(*result.problems)
            else:
                results.append(result)
        self._problems.raise_any()
        return results

    def emptiness(self) -> Problem:
        fix = "Add a component, or name another folder with `--gallery`."
        return Problem("the gallery has no components", fix, self.folder)

    def _entry(self, home: Path) -> Entry:
        component, problems = self._found[home], Problems()
        samples: list[Sample] = []
        manifest, readme, schemas = None, "", {}
        with problems.collect():
            samples = read_samples(home, problems)
        with problems.collect():
            manifest = read_manifest(home, problems)
        with problems.collect():
            readme = read_text(file) if (file := find_file(home, "readme.md")) else ""
        if component:
            with problems.collect():
                schemas = component.json_schemas()
        # Without a schema that works, every sample would fail for that one reason.
        previews = (
            self.previewer.previews(component, samples, problems) if component and schemas else []
        )
        problems.raise_any()
        if component is None:
            raise GalleryError()  # Discovery has said why.
        if not any(preview.is_standard for preview in previews):
            fix = "Add a successful one with data: the other views are made from it."
            raise GalleryError(samples[0].problem("no sample is drawn in the ready view", fix))
        if self.settings.test_edge_cases:
            previews += EdgeCases(component, previews, self.previewer).previews()
        sources = _sources(home, Path(self.registry.templates.path_of(component)))
        assets = merge([self.common_assets, folder_assets(home)])
        return Entry(component, schemas, manifest, readme, sources, previews, assets)


def _size_of_samples(home: Path) -> int:
    return sum(file.stat().st_size for file in home.glob("samples.*") if file.is_file())


def _sources(folder: Path, template: Path) -> dict[str, str]:
    """The files to show. Other Python in the folder is the tool's back end, and may be private."""
    files = [template, *(find_file(folder, n) for n in ("component.py", "style.css", "script.js"))]
    return {file.name: read_text(file) for file in files if file and file.is_file()}
