"""The stylesheets, scripts and other files that cards need, each with its address.

Addresses mirror the project's folders, so relative links between files keep working.
"""

from __future__ import annotations

import os
import posixpath
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.render.public_files import web_files, with_references


@dataclass(frozen=True)
class Script:
    address: str
    is_module: bool


@dataclass(frozen=True)
class Assets:
    """What a page must load to show cards. Addresses are relative to one base of your choice."""

    stylesheets: tuple[str, ...] = ()
    scripts: tuple[Script, ...] = ()
    files: Mapping[str, Path] = field(default_factory=dict)
    """Every file to serve, by address: the above, and their fonts, images and imports."""

    def tags(self, base: str) -> Markup:
        """The `<link>` and `<script>` tags, for a page whose app serves `files` under `base`."""

        def url(address: str) -> str:
            return escape(posixpath.join(base, quote(address)))

        links = [f'<link rel="stylesheet" href="{url(sheet)}">' for sheet in self.stylesheets]
        for script in self.scripts:
            loading = 'type="module"' if script.is_module else "defer"
            links.append(f'<script {loading} src="{url(script.address)}"></script>')
        return Markup("\n".join(links))

    def copy_to(self, folder: str | Path) -> None:
        for address, source in self.files.items():
            target = Path(folder, address)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def merge(groups: Iterable[Assets]) -> Assets:
    stylesheets: list[str] = []
    scripts: list[Script] = []
    files: dict[str, Path] = {}
    for group in groups:
        stylesheets += group.stylesheets
        scripts += group.scripts
        for address, path in group.files.items():
            if files.setdefault(address, path) != path:
                cause = f"it would be served at the same address as {short_path(files[address])}"
                raise GalleryError(Problem(cause, "Rename one of their folders.", path))
    return Assets(tuple(dict.fromkeys(stylesheets)), tuple(dict.fromkeys(scripts)), files)


def library_assets(name: str = "fable") -> Assets:
    """Those of cards, or with `chat` those of messages."""
    style, script = (f"_fable/{name}.{ending}" for ending in ("css", "js"))
    static = Path(__file__).parent / "static"
    files = {address: static / Path(address).name for address in (style, script)}
    return Assets((style,), (Script(script, False),), files)


def folder_address(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}".lstrip("/")


def folder_assets(folder: Path) -> Assets:
    """A folder's `style.css` and `script.js`, with its media and whatever they name.

    Any other file may be private (data for `execute`, say), so it is not served.
    """
    base = folder_address(folder)
    names = {name.lower(): name for name in os.listdir(folder)}  # noqa: PTH208
    # A component that is defined in the middle of an app does not own its folder.
    is_owned = "component.py" in names or folder.name == "_shared"
    style, script = names.get("style.css"), names.get("script.js")
    found = web_files(folder) if is_owned else filter(None, (style, script))
    return Assets(
        (f"{base}/{style}",) if style else (),
        (Script(f"{base}/{script}", True),) if script else (),
        with_references({f"{base}/{name}": folder / name for name in found}),
    )
