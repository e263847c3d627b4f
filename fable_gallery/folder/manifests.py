"""A manifest: free Markdown that tells the model when to choose a tool."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.documents import Document, parse_yaml
from fable_gallery.folder.text import Folder, read_text

PROMPT_KEYS = ("should_choose", "should_not_choose")
_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(---|\.\.\.)[ \t]*$", re.MULTILINE)


class Manifest(NamedTuple):
    front_matter: dict[str, Any]
    body: str
    """What the model reads."""
    document: Document
    """Where the front matter's values were written."""
    body_line: int
    should_choose: list[str]
    should_not_choose: list[str]


def read_manifest(folder: Folder, problems: Problems) -> Manifest | None:
    file = folder.find("manifest.md")
    if file is None:
        return None
    text = read_text(file)
    opening = _OPENING.match(text)
    if not opening:
        return _manifest(Document(file, None, {}), text, 0, problems)
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        fix = "End it with a line of `---`."
        raise GalleryError(Problem("the front matter is never closed", fix, file, 1))
    # YAML reads the opening `---` too, which keeps the line numbers true.
    return _manifest(
        parse_yaml(text[: closing.start()], file, problems), text, closing.end(), problems
    )


def _manifest(document: Document, text: str, start: int, problems: Problems) -> Manifest:
    front_matter = document.value or {}
    if not isinstance(front_matter, dict):
        fix = "Write lines such as `tool: show_chart`."
        raise GalleryError(Problem("the front matter is not a mapping", fix, document.file, 2))
    body = text[start:].lstrip()
    line = text.count("\n", 0, len(text) - len(body)) + 1
    should, should_not = (list(_prompts(document, key, problems)) for key in PROMPT_KEYS)
    return Manifest(front_matter, body.rstrip(), document, line, should, should_not)


def _prompts(document: Document, key: str, problems: Problems) -> Iterator[str]:
    given = (document.value or {}).get(key)
    for index, prompt in enumerate(given if isinstance(given, list) else [given]):
        if isinstance(prompt, str):
            yield from filter(None, [prompt.strip()])
        elif prompt is not None:
            problems.add(
                document.problem((key, index), "a prompt must be text", "Put it in quotes.")
            )
