"""What the plugin asks of mkdocs.yml, and what it adds to it."""

from __future__ import annotations

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from fable_gallery.tooling.mkdocs.pages import keep_from_search
from fable_gallery.tooling.site.layout import FILES
from fable_gallery.tooling.site.publisher import (
    SCRIPT,
    SERVED_SCRIPTS,
    SERVED_STYLESHEETS,
    STYLESHEET,
)

_MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


def configure(config: MkDocsConfig, site_path: str, *, is_serving: bool) -> None:
    if not any(Path(folder, "partials/nav-item.html").exists() for folder in config.theme.dirs):
        raise PluginError("fable-gallery needs Material. Add `theme: material` to mkdocs.yml.")
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*", site_path.strip("/")):
        raise PluginError("`site_path` must be a folder in the site, such as `components`.")
    keep_from_search(config)
    if config.theme.get("font") == _MATERIAL_FONTS:
        config.theme["font"] = False  # They would be fetched from Google.
    sheets = [STYLESHEET] + SERVED_STYLESHEETS * is_serving
    scripts = [SCRIPT] + SERVED_SCRIPTS * is_serving
    # First, so that the site's own rules win.
    config.extra_css[:0] = [f"{FILES}/{name}" for name in sheets]
    config.extra_javascript[:0] = [f"{FILES}/{name}" for name in scripts]
