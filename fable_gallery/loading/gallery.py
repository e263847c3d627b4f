"""Loads a gallery folder and draws its previews, or names every mistake in it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problems
from fable_gallery.loading.manifests import Manifest, read_manifest
from fable_gallery.loading.preview_pages import common_assets, preview_page
from fable_gallery.loading.previews import Preview, Previewer
from fable_gallery.loading.samples import Sample, read_samples
from fable_gallery.loading.slugs import tool_slug
from fable_gallery.reading.discovery import discover
from fable_gallery.reading.settings import Settings, read_settings
from fable_gallery.reading.text import find_file, read_text
from fable_gallery.registry import Registry
from fable_gallery.rendering.assets import Assets, folder_address, folder_assets, merge


@dataclass(frozen=True)
class Entry:
    """A component with all that its folder holds."""

    component: Component
    schemas: dict[str, dict[str, Any]]
    """The JSON Schema of `input`, and of `output` or `answer` where there is one."""
    manifest: Manifest | None
    readme: str
    sources: dict[str, str]
    previews: list[Preview]
    assets: Assets

    @cached_property
    def slug(self) -> str:
        return tool_slug(self.component.name)

    def preview_id(self, preview: Preview) -> str:
        return f"{self.slug}.{preview.key}"

    def address(self, preview: Preview) -> str:
        """Where a preview's page is among the assets: beside its component's own files."""
        return f"{folder_address(self.component.folder)}/{preview.key}.preview.html"

    def page(self, preview: Preview) -> str:
        return preview_page(f"{self.component.name}: {preview.label}", self._tags, preview.html)

    @cached_property
    def _tags(self) -> str:
        return self.assets.tags("../..")


@dataclass(frozen=True)
class Gallery:
    folder: Path
    settings: Settings
    previewer: Previewer
    entries: list[Entry]


def load_gallery(path: Path, only: Collection[str] = ()) -> Gallery:
    """Load every component, or import them all and draw only the named ones."""
    folder, problems = path.resolve(), Problems()
    settings, settings_document = read_settings(folder, problems)
    common = common_assets(folder, settings, settings_document, problems)
    found = discover(folder, problems)
    previewer = Previewer(Registry(filter(None, found.values())), settings.context)
    entries = []
    for home, component in found.items():
        if only and component and component.name not in only:
            continue
        before = len(problems)
        samples: list[Sample] = []
        manifest = None
        with problems.collect():
            samples = read_samples(home, problems)
        with problems.collect():
            manifest = read_manifest(home, problems)
        if component is None:
            continue
        with problems.collect():
            schemas = _json_schemas(component)
            previews = previewer.previews(component, samples, problems)
            if len(problems) == before and not any(p.is_standard for p in previews):
                cause = "no sample is drawn in the ready view"
                fix = "Add a successful one with data: the other views are made from it."
                problems.add(samples[0].problem(cause, fix))
            readme = find_file(home, "readme.md")
            entry = Entry(
                component,
                schemas,
                manifest,
                read_text(readme) if readme else "",
                _sources(home, Path(previewer.registry.templates.path_of(component))),
                previews,
                merge([common, folder_assets(home)]),
            )
            entries.append(entry)
    problems.raise_any()
    return Gallery(folder, settings, previewer, entries)


def _json_schemas(component: Component) -> dict[str, dict[str, Any]]:
    schemas = {"input": component.input, "output": component.output, "answer": component.answer}
    try:
        return {role: schema.json_schema for role, schema in schemas.items() if schema}
    except Exception as error:
        cause = f"Pydantic cannot make a JSON Schema of this: {str(error).splitlines()[0]}"
        fix = "Use a model, or another type that JSON can carry."
        raise GalleryError(component.problem(cause, fix)) from error


def _sources(folder: Path, template: Path) -> dict[str, str]:
    """The files to show. Other Python in the folder is the tool's back end, and may be private."""
    files = [template, *(find_file(folder, n) for n in ("component.py", "style.css", "script.js"))]
    return {file.name: read_text(file) for file in files if file and file.is_file()}
