"""Decides which files are public: web files, and whatever the code of a page names."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from glob import escape, glob
from pathlib import Path
from urllib.parse import unquote

CODE = {".css", ".js", ".mjs"}
_WEB = CODE | {
    *(".apng", ".avif", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    *(".otf", ".ttf", ".woff", ".woff2", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".wasm"),
}
_TEMPLATES = {".jinja", ".j2", ".html"}
_NEVER_SERVED = {".py", ".pyc", ".jinja", ".j2"}
_CODE_COMMENT = re.compile(r"(?<!\S)(?:/\*.*?\*/|//[^\n]*)", re.DOTALL)
_TEMPLATE_COMMENT = re.compile(rf"\{{#.*?#\}}|<!--.*?-->|{_CODE_COMMENT.pattern}", re.DOTALL)
_FILE_NAME = re.compile(
    r"""["'`]([^"'`<>:?#\n]{1,200}\.\w{1,8})(?=["'`?#])|url\(\s*([^"'():?#\s]{1,200})"""
)
_PLACEHOLDER = re.compile(r"\$\{.*?\}|\{\{.*?\}\}")


def public_files(folder: Path) -> Iterator[str]:
    """All of a folder that the app serves, but for Python, templates and hidden files."""
    return (
        name for name in _files_in(folder, {folder.resolve()}) if _suffix(name) not in _NEVER_SERVED
    )


def web_files(folder: Path) -> Iterator[str]:
    """A folder's web files, and its templates, which may name more."""
    return (
        name for name in _files_in(folder) if _suffix(name) in _WEB or _suffix(name) in _TEMPLATES
    )


def _files_in(folder: Path, within: set[Path] | None = None) -> Iterator[str]:
    """With `within`, the real folders on the way here, links that do not lead back are followed."""
    for entry in os.scandir(folder):
        if entry.name.startswith(".") or entry.name in ("__pycache__", "node_modules"):
            continue
        if entry.is_file():
            yield entry.name
        elif entry.is_dir(follow_symlinks=within is not None):
            real = Path(entry).resolve()
            if not any(outer.is_relative_to(real) for outer in within or ()):
                inner = _files_in(Path(entry), within and {*within, real})
                yield from (f"{entry.name}/{name}" for name in inner)


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def with_references(start: Mapping[str, Path]) -> dict[str, Path]:
    """The files to serve: these, less their templates, and all that any of them names."""
    files = {a: path for a, path in start.items() if path.suffix.lower() not in _TEMPLATES}
    unread, seen = list(start.items()), set(start)
    while unread:
        address, path = unread.pop()
        for name in _named_in(path):
            linked = posixpath.normpath(posixpath.join(posixpath.dirname(address), name))
            target = Path(os.path.normpath(path.parent / name))
            is_hidden = re.search(r"(^|/)\.[^./]", name) and target.suffix.lower() not in _WEB
            if is_hidden or linked.startswith(("/", "../")) or not os.path.isfile(target):  # noqa: PTH113
                continue
            if target.suffix.lower() not in _NEVER_SERVED:
                files[linked] = target
            if linked not in seen:
                seen.add(linked)
                unread.append((linked, target))
    return dict(sorted(files.items()))


def _named_in(path: Path) -> Iterator[str]:
    if path.suffix.lower() not in CODE | _TEMPLATES:
        return
    comment = _CODE_COMMENT if path.suffix.lower() in CODE else _TEMPLATE_COMMENT
    text = comment.sub("", path.read_text(encoding="utf-8", errors="replace"))
    for quoted, bare in _FILE_NAME.findall(text):
        fixed, *rest = _PLACEHOLDER.split(unquote(quoted or bare))
        if not rest:
            yield fixed
        elif posixpath.dirname(fixed).strip("./") and not fixed.startswith("/"):
            # `words/${locale}.json` names every such file, but only in a folder of their own.
            pattern = "*".join(map(escape, (fixed, *rest)))
            yield from (Path(found).as_posix() for found in glob(pattern, root_dir=path.parent))  # noqa: PTH207
