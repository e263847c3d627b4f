"""Reads stylesheets and scripts for what they mean, without their comments and layout."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

lazy import tinycss2
lazy from pygments.lexers.javascript import JavascriptLexer
lazy from pygments.token import Comment, String

from fable_gallery.tooling.snapshot import Blob

_WORD = re.compile(r"[\w-]+")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_CLASS = re.compile(r"\.(-?[a-zA-Z_][\w-]*)(?=[^{};]*\{)")
_CLASS_ATTRIBUTE = re.compile(r"""\sclass=["']([^"']*)""")
_PROPERTY = re.compile(r"""[{;"']\s*(-?[a-z][a-z-]+)\s*:""")
_STRING = re.compile(r""""[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`""")
_NAMED = re.compile(r"""(?:classList\.\w+|getElements?By(?:Id|ClassName))\(\s*["'`]([\w-]+)""")


class Rule(NamedTuple):
    """One declaration for one selector. An at-rule such as `@keyframes` has no selector."""

    conditions: tuple[str, ...]
    selector: str
    name: str
    value: str


def text_of(blob: Blob) -> str:
    return blob.data.decode("utf-8-sig", errors="replace")


def renamed(text: str, names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text) if names else text


@lru_cache(maxsize=256)
def properties_in(text: str) -> frozenset[str]:
    return frozenset(_PROPERTY.findall(text))


@lru_cache(maxsize=256)
def hooks_in(script: str) -> frozenset[str]:
    """The classes and ids that a script seems to look for or switch."""
    selectors = " ".join(_STRING.findall(script))
    return frozenset([*re.findall(r"[.#]([a-zA-Z_][\w-]*)", selectors), *_NAMED.findall(script)])


def class_renames(
    old: tuple[Iterable[str], Iterable[str]], new: tuple[Iterable[str], Iterable[str]]
) -> dict[str, str]:
    """The new name of each class that is gone, from each side's stylesheets and pages."""
    before, after = (
        dict.fromkeys([*(c for css in sheets for c in _classes_in(css)), *_classes_used(pages)])
        for sheets, pages in (old, new)
    )
    gone, come = ([c for c in a if c not in b] for a, b in ((before, after), (after, before)))
    if len(gone) == len(come) or not (gone and come):
        return dict(zip(gone, come, strict=False))
    # Classes were also added or removed, so only those that kept their place are paired.
    a, b = list(before), list(after)
    blocks = ((a[i:j], b[k:m]) for _, i, j, k, m in SequenceMatcher(None, a, b).get_opcodes())
    pairs = (
        pair for was, now in blocks if len(was) == len(now) for pair in zip(was, now, strict=True)
    )
    return {was: now for was, now in pairs if was not in after and now not in before}


@lru_cache(maxsize=256)
def _classes_in(css: str) -> list[str]:
    return _CLASS.findall(_COMMENT.sub("", css))


def _classes_used(pages: Iterable[str]) -> list[str]:
    return " ".join(found for html in pages for found in _CLASS_ATTRIBUTE.findall(html)).split()


@lru_cache(maxsize=4)  # A bundle takes seconds, and each cell asks for both sides of it.
def script_tokens(script: str) -> list[tuple[str, int]]:
    """A script's tokens, each with its offset."""
    tokens: Any = JavascriptLexer().get_tokens_unprocessed(f"{script}\n")
    return [
        (text, offset)
        for offset, kind, text in tokens
        if kind in String or (text.strip() and kind not in Comment)
    ]


@lru_cache(maxsize=256)
def css_rules(css: str) -> dict[Rule, int]:
    """Each declaration of a stylesheet, with its line."""
    return dict(_rules(tinycss2.parse_component_value_list(css, True), (), []))


def _rules(
    content: list[Any], conditions: tuple[str, ...], selectors: list[str]
) -> Iterator[tuple[Rule, int]]:
    for node in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if node.type == "declaration":
            value = _written(node.value) + " !important" * node.important
            name = node.name if node.name.startswith("--") else node.lower_name
            yield from (
                (Rule(conditions, s, name, value), node.source_line) for s in selectors or [""]
            )
        elif node.type == "qualified-rule":
            own = _selectors(node.prelude)
            if any(condition.startswith("@keyframes") for condition in conditions):
                yield from _rules(node.content, (*conditions, *own), [])
            else:
                inner = [_nested(item, outer) for item in own for outer in selectors] or own
                yield from _rules(node.content, conditions, inner)
        elif node.type == "at-rule" and node.content is not None:
            condition = f"@{node.lower_at_keyword} {_written(node.prelude)}"
            yield from _rules(node.content, (*conditions, condition), selectors)


def _selectors(prelude: list[Any]) -> list[str]:
    items: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            items.append([])
        else:
            items[-1].append(token)
    return list(map(_written, items))


def _nested(selector: str, outer: str) -> str:
    """The selector with its parent in place of `&`, less a pseudo-element that `:is` refuses."""
    parent = f":is({outer.partition('::')[0] or '*'})"
    return (selector if "&" in selector else f"& {selector}").replace("&", parent)


def _written(tokens: list[Any]) -> str:
    text = " ".join(tinycss2.serialize(tokens).replace("/**/", "").split())
    return re.sub(r" ?([,>~]) ?| (?=\))|(?<=\() |(?<=:) ", r"\1", text)
