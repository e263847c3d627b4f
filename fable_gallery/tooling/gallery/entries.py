"""An entry: a component with all that its folder holds, read and drawn."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problems
from fable_gallery.folder.manifests import Manifest, read_manifest
from fable_gallery.folder.text import Folder, read_text
from fable_gallery.render.assets import Assets, folder_address, folder_assets, merge
from fable_gallery.tooling.edge_cases.cases import EdgeCases
from fable_gallery.tooling.gallery.preview_pages import ANSWERING, PreviewPages
from fable_gallery.tooling.gallery.previews import Preview, Previewer
from fable_gallery.tooling.gallery.samples import Sample, read_samples
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW


@dataclass(frozen=True)
class Entry:
    component: Component
    folder: Folder
    schemas: dict[str, dict[str, Any]]
    manifest: Manifest | None
    readme: str
    previews: list[Preview]
    previewer: Previewer
    pages: PreviewPages

    @cached_property
    def slug(self) -> str:
        return tool_slug(self.component.name)

    @property
    def definition(self) -> dict[str, Any]:
        name, description = self.component.name, self.component.tool.description
        return {"name": name, "description": description, "inputSchema": self.schemas["input"]}

    @cached_property
    def own_assets(self) -> Assets:
        """What its previews load, and others do not."""
        own = folder_assets(self.component.folder)
        answers = self.pages.responses or any(p.sample.responses for p in self.previews)
        return merge([own, ANSWERING]) if answers else own

    @cached_property
    def assets(self) -> Assets:
        return merge([self.pages.assets, self.own_assets])

    @cached_property
    def folder_address(self) -> str:
        return folder_address(self.component.folder)

    def sources(self) -> dict[str, str]:
        """The files to show. Other Python in the folder is the tool's back end, and is private."""
        template = Path(self.previewer.registry.templates.path_of(self.component))
        names = ("component.py", "style.css", "script.js")
        files = [template, *map(self.folder.find, names)]
        return {file.name: read_text(file) for file in files if file and file.is_file()}

    def preview_id(self, preview: Preview) -> str:
        return f"{self.slug}.{preview.key}"

    def address(self, preview: Preview) -> str:
        """Where a preview's page is among the assets: beside its component's own files."""
        return f"{self.folder_address}/{preview.file_name}"

    def page(self, preview: Preview, used: dict[str, Path] | None = None) -> str:
        """The app's static files that it names are added to `used`."""
        title = f"{self.component.name}: {preview.label}"
        return self.pages.page(title, self._tags, preview.html, preview.sample.responses, used)

    @cached_property
    def _tags(self) -> str:
        return self.assets.tags(FROM_A_PREVIEW)


def read_folder(
    component_dir: Folder, problems: Problems
) -> tuple[list[Sample], Manifest | None, str]:
    """The samples, the manifest and the README, which need no Python."""
    samples: list[Sample] = []
    manifest, readme = None, ""
    with problems.collect():
        samples = read_samples(component_dir, problems)
    with problems.collect():
        manifest = read_manifest(component_dir, problems)
    with problems.collect():
        readme = read_text(file) if (file := component_dir.find("readme.md")) else ""
    return samples, manifest, readme


def make_entry(
    component: Component, previewer: Previewer, pages: PreviewPages, *, with_edge_cases: bool
) -> Entry:
    folder, problems = Folder(component.folder), Problems()
    samples, manifest, readme = read_folder(folder, problems)
    # Without a schema that works, every sample would fail for that one reason.
    with problems.collect():
        schemas = component.json_schemas()
        previews = previewer.previews(component, samples, problems)
    problems.raise_any()
    if not any(preview.is_standard for preview in previews):
        fix = "Add a successful one with data: the other views are made from it."
        raise GalleryError(samples[0].problem("no sample is drawn in the ready view", fix))
    if with_edge_cases:
        previews += EdgeCases(component, previews, previewer).previews()
    return Entry(component, folder, schemas, manifest, readme, previews, previewer, pages)
