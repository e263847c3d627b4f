"""What a baseline stores of an outline: hashes of the words and attributes that are not drawn.

A record is a list of arms. A drawn arm is the text `GUARD FILE:LINE`. An undrawn arm is a list that
starts with that text, followed by `FILE:LINE<tab>TOKENS` for each of its lines. A token is a hash,
or a dot and a class's name.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from fable_gallery.tooling.coverage.outline import Arm, Outline, Place, short_hash

_MARKUP = re.compile(
    r"""<!--.*?-->|(?P<name></?[a-zA-Z{][^\s<>/]*)(?P<rest>(?:"[^"]*"|'[^']*'|[^<>"'])*+)>"""
    r"|(?P<word>[^\s<]+|<)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_WORD = re.compile(r"\S+")


class RecordedArm(NamedTuple):
    guard: str
    place: Place
    is_drawn: bool
    tokens: list[str]
    places: list[Place]
    """The place of each token."""


def record(outline: Outline) -> list[Any]:
    @cache
    def address(file: str) -> str:
        return Path(file).relative_to(outline.root).as_posix()

    tokens = _tokens(outline)
    arms: dict[object, Any] = {}
    for arm in outline.arms:
        head, own = f"{arm.guard} {address(arm.branch[0])}:{arm.line}", tokens.get(arm, [])
        lines = [
            f"{address(file)}:{line}\t{' '.join(token for _, token in group)}"
            for (file, line), group in groupby(own, itemgetter(0))
        ]
        # A variable that is used twice brings its branches twice.
        arms[arm.branch, arm.guard, *(t for _, t in own)] = head if arm.is_drawn else [head, *lines]
    return list(arms.values())


def read_record(stored: list[Any], renamed: Mapping[str, str]) -> Iterator[RecordedArm]:
    def place(text: str) -> Place:
        file, _, line = text.rpartition(":")
        return file, int(line)

    for arm in stored:
        head, *lines = [arm] if isinstance(arm, str) else arm
        guard, _, start = head.partition(" ")
        rows = (line.rpartition("\t") for line in lines)
        found = [
            (f".{renamed.get(token[1:], token[1:])}" if token[0] == "." else token, place(at))
            for at, _, tokens in rows
            for token in tokens.split()
        ]
        # The order of an element's classes means nothing, and a new name may change it.
        runs = groupby(found, lambda pair: pair[0][0] == ".")
        found = [pair for is_class, run in runs for pair in (sorted(run) if is_class else run)]
        tokens, places = [token for token, _ in found], [at for _, at in found]
        yield RecordedArm(guard, place(start), isinstance(arm, str), tokens, places)


def _tokens(outline: Outline) -> dict[Arm, list[tuple[Place, str]]]:
    """The tokens of each undrawn arm. The whole text is read, to know what is in a tag."""
    pieces = [piece for piece in outline.pieces if piece.text]
    tokens: dict[Arm, list[tuple[Place, str]]] = {}
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]
    last = max((n + 1 for n, piece in enumerate(pieces) if not piece.arm.is_drawn), default=0)
    for kind, start, end in _spans("".join(piece.text for piece in pieces), starts[last]):
        shares: dict[Arm, tuple[Place, str]] = {}
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            text, arm, (file, line), is_pinned = pieces[index]
            if not arm.is_drawn:
                offset = max(start - starts[index], 0)
                line += 0 if is_pinned else text.count("\n", 0, offset)
                place, before = shares.get(arm, ((file, line), ""))
                shares[arm] = place, before + text[offset : end - starts[index]]
        for arm, (place, text) in shares.items():
            token = f".{text}" if kind == "class" else short_hash(kind, text)
            tokens.setdefault(arm, []).append((place, token))
    return tokens


def _spans(html: str, stop: int) -> Iterator[tuple[str, int, int]]:
    """The kind and extent of each word, tag and attribute. A tag's attributes come by name."""
    for found in _MARKUP.finditer(html):
        if found.start() >= stop:
            return
        if found["word"]:
            yield "text", *found.span()
        elif found["name"]:
            yield "tag", *found.span("name")
            attributes = _ATTRIBUTE.finditer(html, *found.span("rest"))
            for attribute in sorted(attributes, key=itemgetter(1)):
                yield "attribute", *attribute.span(1)
                if (value := attribute.lastindex or 1) > 1:
                    kind = "class" if attribute[1] == "class" else "value"
                    words = _WORD.finditer(html, *attribute.span(value))
                    yield from ((kind, *word.span()) for word in words)
