"""What can be told of a function card's source, whichever template language it draws with."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fable_gallery.component import Component
from fable_gallery.render.functions import (
    TEMPLATE_SUFFIXES,
    Code,
    code_of,
    definition,
    lines_of,
    templates_in,
)
from fable_gallery.tooling.gallery.reads import files_read

_TAG = re.compile(r"\{%\s*(?:el)?if\b.*?%\}")
_QUOTED = re.compile(r"""(["'])(.*?)\1""")


def text_of(file: Path) -> str:
    """Another language's template may be in any encoding."""
    return file.read_text("utf-8", "replace")


class FunctionSources:
    """A function's code and templates. The card must have been drawn, to have read them."""

    def __init__(self, component: Component) -> None:
        self._component = component
        self.code: Code = code_of(component)
        self._nodes = [n for tops in self.code.values() for top in tops for n in ast.walk(top)]
        read = sorted(f for f in files_read() if f.suffix in TEMPLATE_SUFFIXES and f.is_file())
        # One process may load several projects, whose templates may have the same names.
        self._read = [f for f in read if f.is_relative_to(component.folder.parent.parent)] or read
        constants = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        names = tuple(f"/{text}" for text in constants if isinstance(text, str))
        self.named = [file for file in self._read if file.as_posix().endswith(names)]
        """The templates that the function names in full."""

    def shown(self) -> dict[str, str]:
        """The named templates, and the function alone, since the rest of its file is private."""
        shown = {file.name: text_of(file) for file in self.named}
        file, line = definition(self._component.renderer.template) or (self._component.file, 0)
        if file != self._component.folder / "component.py":
            for node in self.code.get(file, ()):
                if isinstance(node, ast.FunctionDef) and line in (lines := lines_of(node)):
                    text = text_of(file).split("\n")[lines.start - 1 : lines.stop - 1]
                    shown[file.name] = "\n".join(text) + "\n"
        return shown

    def templates(self) -> list[Path]:
        """The card's likely templates: `order_row.html` may be written as `<c-order-row>`."""
        found = list(dict.fromkeys([*self.named, *templates_in(self._component.folder)]))
        texts = [ast.unparse(top) for tops in self.code.values() for top in tops]
        texts += map(text_of, found)
        for text in texts:
            letters = _letters(text)
            for file in self._read:
                if file not in found and _letters(file.name.partition(".")[0]) in letters:
                    found.append(file)
                    texts.append(text_of(file))
        return found

    def constants(self) -> Iterator[Any]:
        """The values that the card compares with, or has in a table to look up."""
        for node in self._nodes:
            if isinstance(node, ast.Compare | ast.Dict | ast.MatchValue):
                yield from (c.value for c in ast.walk(node) if isinstance(c, ast.Constant))
        for file in self.templates():
            for tag in _TAG.findall(text_of(file)):
                yield from (text for _, text in _QUOTED.findall(tag))

    def handlers(self) -> Iterator[tuple[str, tuple[Path, int]]]:
        """The name and place of each `fable.on` in the code."""
        for file, tops in self.code.items():
            for node in (node for top in tops for node in ast.walk(top)):
                match node:
                    case ast.Call(ast.Attribute(owner, "on"), [ast.Constant(str(name)), *_]):
                        if "fable" in ast.unparse(owner):
                            yield name, (file, node.lineno)


def _letters(text: str) -> str:
    return re.sub(r"[-_]", "", text.lower())
