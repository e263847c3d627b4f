"""Adds samples to the end of a samples file, and leaves what is there as it was typed."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from textwrap import indent
from typing import Any

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.documents import Document, parse_json, parse_yaml
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.previews import OTHER_VIEWS
from fable_gallery.tooling.gallery.samples import sample_as_yaml

_MOST_NAMED = 3
_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")
_DOCUMENT_END = re.compile(r"(?<=[\r\n])(?:(?:---|\.\.\.)(?:\s|#[^\r\n]*)*+)*\Z")


def sample_name(phrases: Iterable[str], taken: Iterable[str]) -> str:
    """A name of plain words from the last few phrases, which no other preview has."""
    words = " and ".join(list(dict.fromkeys(phrases))[-_MOST_NAMED:])
    name = " ".join("".join(c if c.isalnum() else " " for c in words.lower()).split())
    used = {*taken, *OTHER_VIEWS}
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(each for each in names if each not in used)


def append_samples(file: Path, samples: Mapping[str, dict[str, Any]]) -> None:
    """The file is written only if it then reads as its old samples followed by the new ones."""
    whole = file.read_bytes().decode() if file.exists() else ""
    text = whole.removeprefix(_BOM)
    old = _parse(text, file)
    expected = [*(old.value or {}).items(), *samples.items()]
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    for at, addition in _additions(text, old, samples):
        new = text[:at] + addition.replace("\n", line_end) + text[at:]
        with suppress(GalleryError):
            if list(_parse(new, file).value.items()) == expected:
                file.touch()
                mode = file.stat().st_mode
                write_atomically(file.resolve(), (whole.removesuffix(text) + new).encode())
                file.chmod(mode)
                return
    cause = "a sample cannot be added here without changing the last one"
    fix = "End the file with a line break, and run this again."
    raise GalleryError(Problem(cause, fix, file, len(_LINE_END.split(text))))


def _parse(text: str, file: Path) -> Document:
    parse = parse_json if file.suffix.lower() == ".json" else parse_yaml
    return parse(_LINE_END.sub("\n", text), file, Problems())


def _additions(
    text: str, old: Document, samples: Mapping[str, dict[str, Any]]
) -> Iterator[tuple[int, str]]:
    """Each way to write the samples, with its place: as blocks, or before a closing brace."""
    first = _LINE_END.split(text)[min(old.lines.values()) - 1] if old.lines else ""
    margin = first[: len(first) - len(first.lstrip())]
    blocks = indent("\n".join(sample_as_yaml(*sample) for sample in samples.items()), margin)
    if not text.strip():
        yield from ((0, blocks), (0, f"{json.dumps(samples, indent=2, ensure_ascii=False)}\n"))
    end = _DOCUMENT_END.search(text)
    yield (end.start(), f"\n{blocks}") if end else (len(text), f"\n\n{blocks}")
    yield (end.start(), blocks) if end else (len(text), f"\n{blocks}")  # `|+` keeps a blank line.
    members = json.dumps(samples, indent=margin or 2, ensure_ascii=False)[1:-2]
    at = len(text[: text.rfind("}")].rstrip())
    yield from ((at, f",{members}"), (at, members))
