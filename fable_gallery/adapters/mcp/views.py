"""A component's page for a host, and the cards that the page shows."""

import logging
import os
import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.adapters.mcp.page import Page
from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.registry import Registry
from fable_gallery.render.assets import (
    Assets,
    Script,
    is_module,
    library_assets,
    merge,
    project_address,
    project_files,
)
from fable_gallery.render.public_files import Roots, files_in

log = logging.getLogger("fable_gallery")
CARD_TOOL = "fable_card"
META_KEY = "fable-gallery/card"
_ERROR_SLOT = "FABLEERRORTEXT"


class Surroundings(NamedTuple):
    """What every card's page gets of the app's own."""

    assets: Assets
    static: Mapping[str, Path]
    marks: Mapping[str, str]
    """The selector for each theme."""


def app_assets(
    registry: Registry, stylesheets: Sequence[str | Path], scripts: Sequence[str | Path]
) -> Assets:
    """The app's own files, at the addresses that they have when a renderer names them."""
    gallery = next((component.folder.parent for component in registry), Path.cwd())
    sheets, code = (
        {project_address(path, gallery): path for path in map(_existing, names)}
        for names in (stylesheets, scripts)
    )
    loaded = tuple(Script(address, is_module(path)) for address, path in code.items())
    return Assets(tuple(sheets), loaded, project_files(sheets | code, gallery))


def static_files(static: Mapping[str, str | Path]) -> dict[str, Path]:
    """Each file of the folders, by its path in the app. A payload can name no other."""
    folders = {prefix: _existing(name) for prefix, name in static.items()}
    return {
        posixpath.join("/", prefix, name): folder / name
        for prefix, folder in folders.items()
        for name in files_in(folder)
        if Roots([folder]).allow(folder / name)
    }


def _existing(name: str | Path) -> Path:
    if not (path := Path(os.path.normpath(Path(name).absolute()))).exists():
        fix = "Build it first, or correct the path."
        raise GalleryError(Problem("there is no such file or folder", fix, path))
    return path


class Views:
    """Draws one component for a host. A page holds one card, so every view has the same id."""

    def __init__(self, registry: Registry, component: Component, app: Surroundings) -> None:
        self._registry, self._component = registry, component
        shared, own = registry.assets(only=()), registry.assets(only=[component.name])
        # Later stylesheets win, in a preview's order: ours, the app's, then the gallery's.
        assets = merge([library_assets(), app.assets, shared, own])
        self._page, self._marks = Page(assets, registry.assets_url, app.static), app.marks

    def page(self) -> str:
        """The page holds the views that it must show when the server cannot be reached."""
        component, renderer = self._component, self._component.renderer
        streaming = self._part(state="input-streaming")
        # Without `execute`, a call with its whole input would be drawn as ready.
        running = self._part(state="input-available") if component.tool.execute else streaming
        only_reads = not component.tool.execute or "onQuery" in renderer.handlers
        settings = {
            "tool": component.name,
            "cardTool": CARD_TOOL,
            "metaKey": META_KEY,
            "handlers": [*renderer.handlers, *("approve", "deny") * component.tool.needs_approval],
            "asks": component.kind == "answer",
            "canRepeat": only_reads and not component.tool.needs_approval,
            "marks": self._marks,
            "drawsInput": {
                "loading": bool(renderer.streaming_props),
                "stopped": bool(renderer.stopped_props),
            },
            "loading": self._blank(streaming),
            "running": self._blank(running),
            "stopped": self._blank(streaming, finished=True),
            "error": self._blank(self._part(state="output-error", errorText=_ERROR_SLOT)),
            "errorSlot": _ERROR_SLOT,
        }
        return self._page.html(component.title or component.name, settings)

    def draw(self, part: Mapping[str, Any], context: Any, finished: bool = False) -> str:
        name = self._component.name
        card = self._registry.draw(part, context=context, finished=finished, place=name)
        if card.failure:
            log.error("Could not draw a part of %r", name, exc_info=card.failure)
        return self._page.inlined(card.html)

    def unfinished(self, given: Mapping[str, Any], context: Any, is_stopped: bool) -> str:
        return self.draw(self._part(state="input-streaming", input=given), context, is_stopped)

    def _part(self, **fields: Any) -> dict[str, Any]:
        return {"type": f"tool-{self._component.name}", **fields}

    def _blank(self, part: Mapping[str, Any], finished: bool = False) -> str:
        """A view with no input and no context. If a template needs them, the built-in card."""
        card = self._registry.draw(part, finished=finished, place=self._component.name)
        if card.failure:
            card = Registry([]).draw(part, finished=finished, place=self._component.name)
        return self._page.inlined(card.html)
