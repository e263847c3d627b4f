"""An entry: a component with all that its folder holds, read and drawn."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.manifests import Manifest, read_manifest
from fable_gallery.folder.text import Folder, read_text
from fable_gallery.render.assets import Assets, component_assets, folder_address, merge
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.render.mcp_app import McpApp
from fable_gallery.tooling.gallery.function_sources import FunctionSources
from fable_gallery.tooling.gallery.previews import Preview, Previewer
from fable_gallery.tooling.gallery.samples import Sample, read_samples
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW

ANSWERING = Assets(files={"_fable/responses.js": Path(__file__).parent / "static/responses.js"})
"""Only a preview with canned responses or an MCP App loads this script."""


@dataclass(frozen=True)
class Entry:
    component: Component
    folder: Folder
    schemas: dict[str, dict[str, Any]]
    manifest: Manifest | None
    readme: str
    previews: list[Preview]
    drawn_by: dict[str, str]
    """The text of its template or function, by the name of the file."""
    own_assets: Assets
    """What this component's previews load, and others do not."""
    assets: Assets
    """All that its previews load."""

    @cached_property
    def slug(self) -> str:
        return tool_slug(self.component.name)

    @property
    def definition(self) -> dict[str, Any]:
        name, description = self.component.name, self.component.tool.description
        return {"name": name, "description": description, "inputSchema": self.schemas["input"]}

    @cached_property
    def folder_address(self) -> str:
        return folder_address(self.component.folder)

    def sources(self) -> dict[str, str]:
        """The files to show. Other Python in the folder is the tool's back end, and is private."""
        names = ("component.py", "style.css", "script.js")
        files = filter(None, map(self.folder.find, names))
        return self.drawn_by | {file.name: read_text(file) for file in files if file.is_file()}

    def preview_id(self, preview: Preview) -> str:
        return f"{self.slug}.{preview.key}"

    def address(self, preview: Preview) -> str:
        """Where a preview's page is among the assets: beside its component's own files."""
        return f"{self.folder_address}/{preview.file_name}"

    @cached_property
    def tags(self) -> str:
        return self.assets.tags(FROM_A_PREVIEW)


def read_folder(folder: Folder, problems: Problems) -> tuple[list[Sample], Manifest | None, str]:
    """The samples, the manifest and the README, which need no Python."""
    samples: list[Sample] = []
    manifest, readme = None, ""
    with problems.collect():
        samples = read_samples(folder, problems)
    with problems.collect():
        manifest = read_manifest(folder, problems)
    with problems.collect():
        readme = read_text(file) if (file := folder.find("readme.md")) else ""
    return samples, manifest, readme


def make_entry(
    component: Component, previewer: Previewer, common: Assets, *, with_edge_cases: bool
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
        previews += previewer.edge_previews(component, previews)
    templates = previewer.registry.templates
    own = component_assets(component, templates)
    is_app = isinstance(component.renderer.template, McpApp)
    if is_app or any(preview.sample.responses for preview in previews):
        own = merge([own, ANSWERING])
    drawn_by, assets = _drawn_by(component, templates), merge([common, own])
    if callable(component.renderer.template):
        problems.add(*_unpublished(component, previews, assets, previewer.registry.assets_url))
        problems.raise_any()
    return Entry(component, folder, schemas, manifest, readme, previews, drawn_by, own, assets)


def _drawn_by(component: Component, templates: CardEnvironment) -> dict[str, str]:
    if not (key := templates.path_of(component)):
        return FunctionSources(component).shown()
    return {Path(str(component.renderer.template)).name: templates.text_of(key)}


def _unpublished(
    component: Component, previews: list[Preview], assets: Assets, assets_url: str
) -> Iterator[Problem]:
    """An app must know its public files before it draws, and cannot read other languages."""
    base = folder_address(component.folder)
    address = re.compile(re.escape(posixpath.join(assets_url, quote(base))) + r"/([\w%./~-]+)")
    drawn = (name for p in previews if not p.is_edge for name in address.findall(p.html))
    for name in dict.fromkeys(map(unquote, drawn)):
        is_public = posixpath.normpath(f"{base}/{name}") in assets.files
        if not is_public and (component.folder / name).is_file():
            fix = f'Call `fable.asset("{name}")` in the function, and pass the address on.'
            yield component.problem(f"the card uses `{name}`, which is not a public file", fix)
