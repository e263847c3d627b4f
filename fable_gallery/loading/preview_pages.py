"""The page that shows one preview alone, and the files that it loads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from fable_gallery.errors import Problems, did_you_mean
from fable_gallery.reading.documents import Document
from fable_gallery.reading.settings import Settings
from fable_gallery.rendering.assets import (
    Assets,
    Script,
    folder_assets,
    library_assets,
    merge,
)
from fable_gallery.rendering.references import with_references

_STATIC = Path(__file__).parent / "static"
_PAGE = (_STATIC / "preview.html").read_text(encoding="utf-8")
_MODULE_SYNTAX = re.compile(
    rb"""(?:^|[;}])\s*(?:import\s*(?:["'{*]|\w+\s*(?:,|from\b))"""
    rb"|export\s*(?:[{*]|(?:default|const|let|var|class|async|function)\b))|\bimport\.meta\b",
    re.MULTILINE,
)


def preview_page(title: str, tags: str, card: str) -> str:
    return _PAGE.format(title=escape(title), tags=tags, card=card)


def common_assets(
    gallery: Path,
    settings: Settings,
    document: Document,
    problems: Problems,
    lacking: list[Path] | None,
) -> Assets:
    """What every preview loads. Later stylesheets win: ours, the app's, then the gallery's."""
    frame = {f"_fable/{name}": _STATIC / name for name in ("preview.css", "preview.js", "icon.svg")}
    sheets = dict(
        _app_files(gallery, "stylesheets", settings.stylesheets, document, problems, lacking)
    )
    scripts = dict(_app_files(gallery, "scripts", settings.scripts, document, problems, lacking))
    app = Assets(
        tuple(sheets),
        tuple(Script(address, _is_module(path)) for address, path in scripts.items()),
        with_references(sheets | scripts),
    )
    shared = [folder_assets(gallery / "_shared")] if (gallery / "_shared").is_dir() else []
    return merge([library_assets(), Assets(("_fable/preview.css",), (), frame), app, *shared])


def _app_files(
    gallery: Path,
    key: str,
    names: list[str],
    document: Document,
    problems: Problems,
    lacking: list[Path] | None,
) -> Iterator[tuple[str, Path]]:
    for index, name in enumerate(names):
        path = Path(os.path.normpath(gallery / name.replace("\\", "/")))
        if re.match(r"(https?:)?//", name):
            cause, fix = "previews load nothing from other hosts", "Save the file in the project."
        elif not path.is_file() and lacking is not None:
            lacking.append(path)
            continue
        elif not path.is_file():
            cause = f"there is no file `{name}`"
            fix = "Build it first, or correct the path: it starts at the gallery folder."
            fix = did_you_mean(path.name, (near.name for near in path.parent.glob("*")), fix, 0.8)
        else:
            steps = Path(os.path.relpath(path, gallery.parent)).parts
            # An address cannot leave its root, and many hosts do not serve dot folders.
            yield "/".join(re.sub(r"^\.\.?", "_", "..up" if s == ".." else s) for s in steps), path
            continue
        problems.add(document.problem((key, index), f"{key}[{index}]: {cause}", fix))


def _is_module(script: Path) -> bool:
    """A classic script loses its globals as a module, and a module cannot run as a classic."""
    return script.suffix == ".mjs" or bool(_MODULE_SYNTAX.search(script.read_bytes()))
