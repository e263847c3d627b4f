"""A manifest: free Markdown that tells the model when to choose a tool."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.reading.documents import parse_yaml
from fable_gallery.reading.text import find_file, read_text

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(---|\.\.\.)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Manifest:
    front_matter: dict[str, Any]
    body: str
    """What the model reads."""


def read_manifest(folder: Path, problems: Problems) -> Manifest | None:
    file = find_file(folder, "manifest.md")
    if file is None:
        return None
    text = read_text(file)
    opening = _OPENING.match(text)
    if not opening:
        return Manifest({}, text.strip())
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        fix = "End it with a line of `---`."
        raise GalleryError(Problem("the front matter is never closed", fix, file, 1))
    # YAML reads the opening `---` too, which keeps the line numbers true.
    front_matter = parse_yaml(text[: closing.start()], file, problems).value or {}
    if not isinstance(front_matter, dict):
        fix = "Write lines such as `tool: show_chart`."
        raise GalleryError(Problem("the front matter is not a mapping", fix, file, 2))
    return Manifest(front_matter, text[closing.end() :].strip())
