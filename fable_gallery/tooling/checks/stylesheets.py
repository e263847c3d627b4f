"""Reads the rules that a page gets from its stylesheets, through imports, nesting and at-rules."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import tinycss2

from fable_gallery.render.addresses import find, rewrite_css
from fable_gallery.render.assets import Assets
from fable_gallery.tooling.checks.selectors import Needs, Selector, relax
from fable_gallery.tooling.files import digest

_NAMED = re.compile(r"(?:-\w+-)?(keyframes|property|counter-style|position-try)")
"""The at-rules that define a name for the whole page, where the last definition wins."""
_GROUPS = {"media", "supports", "container", "layer", "scope", "starting-style"}


@dataclass(frozen=True)
class Rule:
    """A style rule, or the definition of a name. Copies in two files are equal."""

    meaning: tuple[str, ...]
    """The preludes around the rule, its own, and its declarations."""
    file: Path = field(compare=False)
    line: int = field(compare=False)
    heading: str = field(compare=False)
    """The selector as it is written, or the at-keyword and the name."""
    selector: str | None = field(compare=False)
    """A selector for all that the rule could match. The definition of a name has none."""
    needs: Needs = field(compare=False)


class _Sheet(NamedTuple):
    rules: list[Rule]
    imports: list[str]
    variables: set[str]


class Styles(NamedTuple):
    rules: set[Rule]
    names: set[str]
    """The custom properties that are mentioned, and the heading of each definition."""


class Stylesheets:
    """Reads each file once. `states` are the classes and attributes that come and go."""

    def __init__(self, states: Collection[str]) -> None:
        self._states = states
        self._sheets: dict[Path, _Sheet] = {}

    def of(self, assets: Assets) -> Styles:
        addresses, styles = list(assets.stylesheets), Styles(set(), set())
        for address in addresses:
            if file := assets.files.get(address):
                sheet, folder = self._sheet(file), posixpath.dirname(address)
                linked = (posixpath.normpath(posixpath.join(folder, i)) for i in sheet.imports)
                addresses += [other for other in linked if other not in addresses]
                styles.rules.update(sheet.rules)
                styles.names.update(sheet.variables)
        styles.names.update(rule.heading for rule in styles.rules if not rule.selector)
        return styles

    def _sheet(self, file: Path) -> _Sheet:
        if file not in self._sheets:
            text = file.read_text("utf-8-sig", "replace")
            nodes = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
            links = (n for n in nodes if n.type == "at-rule" and n.lower_at_keyword == "import")
            imports = [a.text for link in links for a in find(rewrite_css, link.serialize())]
            self._sheets[file] = _Sheet(
                list(self._rules(nodes, file, (), None)),
                [unquote(re.split("[?#]", address)[0]) for address in imports],
                set(re.findall(r"--[\w-]+", text.lower())),
            )
        return self._sheets[file]

    def _rules(
        self, nodes: Sequence[Any], file: Path, around: tuple[str, ...], parent: Selector | None
    ) -> Iterator[Rule]:
        for node in (node for node in nodes if getattr(node, "content", None)):
            keyword = getattr(node, "lower_at_keyword", "")
            prelude = " ".join(tinycss2.serialize(node.prelude).split())
            if named := _NAMED.fullmatch(keyword):
                heading = f"@{named[1]} " + prelude.strip("\"'")
                meaning = (*around, heading, _meaning(node.content, file))
                yield Rule(meaning, file, node.source_line, heading, None, (frozenset([heading]),))
            if keyword and keyword not in _GROUPS:
                continue
            selector = parent
            if not keyword:
                selector = relax(node.prelude, parent, self._states)
            elif keyword == "scope" and prelude.startswith("("):
                start = next(token for token in node.prelude if token.type == "() block")
                selector = relax(start.content, parent, self._states)
            heading = f"@{keyword} {prelude}".strip() if keyword else prelude
            path = (*around, re.sub(r"\s*([,>+~:])\s+", r"\1", heading.replace("'", '"')))
            inside = tinycss2.parse_blocks_contents(node.content, True, True)
            if selector and (own := [each for each in inside if each.type == "declaration"]):
                needs, names = selector.needs, frozenset(each.lower_name for each in own)
                # A custom property changes nothing in a card that never mentions it.
                needs += (names,) if all(name.startswith("--") for name in names) else ()
                meaning = (*path, _meaning(own, file))
                yield Rule(meaning, file, node.source_line, heading, selector.text, needs)
            yield from self._rules(inside, file, path, selector)


def _meaning(nodes: Sequence[Any], file: Path) -> str:
    """Declarations without their layout, and with a file's hash in place of its address."""

    def hashed(address: str) -> str:
        named = file.parent / address
        is_file = len(address) < 200 and "\0" not in address and named.is_file()
        return digest(named.read_bytes()) if is_file else address

    text = rewrite_css(tinycss2.serialize(nodes), lambda address: hashed(address.text))
    return re.sub(r"(?s)/\*.*?\*/|\s+|;\s*(?=\})", "", text)
