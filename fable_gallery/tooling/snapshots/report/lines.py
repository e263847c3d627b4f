"""Cuts files into lines that a person can read, even if they were minified."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

lazy import tinycss2

_LONGEST = 300
_BREAK = re.compile(r'(?<=[;{])|(?<=\})(?![;,)])|(?<=>)(?=<[^/])|(?<=,)(?=")')

type _Rule = tuple[str, ...]


def readable_lines(text: str) -> list[str]:
    written = text.split("\n")
    cut = (_BREAK.split(line) if len(line) > _LONGEST else [line] for line in written)
    return [line.rstrip() for pieces in cut for line in pieces if line.strip()]


def differing_rules(old: str, new: str) -> tuple[list[str], list[str]]:
    """Each side's rules that differ, with a line for each declaration."""
    before, after = (list(_rules(tinycss2.parse_component_value_list(s, True))) for s in (old, new))
    edits = [op for op in SequenceMatcher(None, before, after).get_opcodes() if op[0] != "equal"]
    was = [line for _, start, end, _, _ in edits for rule in before[start:end] for line in rule]
    now = [line for _, _, _, start, end in edits for rule in after[start:end] for line in rule]
    if was == now:  # Rules have only moved, so their neighbours are what differs.
        return [line for rule in before for line in rule], [line for rule in after for line in rule]
    return was, now


def _rules(content: list[Any]) -> Iterator[_Rule]:
    """Each run of declarations, inside the selectors and conditions that are around it."""
    declarations: list[str] = []
    nodes: Any = tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True)
    for node in nodes:
        if node.type == "declaration":
            important = " !important" * node.important
            declarations.append(f"{node.name}: {_spaced(node.value)}{important};")
            continue
        if declarations:
            yield tuple(declarations)
            declarations = []
        if node.type == "error":
            yield (f"/* Not valid CSS: {node.message} */",)
            continue
        keyword = f"@{node.at_keyword} " if node.type == "at-rule" else ""
        head = f"{keyword}{_spaced(node.prelude)}".strip()
        if node.content is None:
            yield (f"{head};",)
        for inner in _rules(node.content or []):
            yield (f"{head} {{", *(f"  {line}" for line in inner), "}")
    if declarations:
        yield tuple(declarations)


def _spaced(tokens: list[Any]) -> str:
    return re.sub(r"\s*\n\s*", " ", tinycss2.serialize(tokens)).strip()
