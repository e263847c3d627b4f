"""An ES module as a classic script, since a host's policy lets a page import nothing.

`static/modules.js` links the scripts. Imports stay live, and may form a cycle.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|[`{}/]""", re.S
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|\$(?!\{)|[^`\\$])*+(?:`|\$\{)?", re.S)
_PATTERN = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n\[])++/")
_BEFORE_PATTERN = re.compile(r"(?:^|[(,=:\[!&|?;{}>*%]|\b(?:return|case|typeof|else|yield))\s*\Z")
_STATEMENT = re.compile(
    r"""(?<![\w$.\#])(?:
    (?P<verb>import|export)(?![\w$])\s*(?:(?P<names>(?:[\w$]+\s*,?\s*)?
        (?:\*\s*(?:as\s+[\w$]+\s+)?|\{[^{}]*\}\s*)?)from\s*)?(?P<source>"_*")
        (?:\s*with\s*\{[^{}]*\})?
    |export\s*(?P<own>\{[^{}]*\})
    |export\s+(?P<default>default\s+)?(?=(?:async\s+)?(?:function\b\s*\*?|class\b)\s*
        (?!extends\b)(?P<declared>[\w$]+))
    |export\s+(?P<value>default)\b\s*
        (?P<nameless>(?:async\s+)?function\b\s*\*?|class\b)?
    |export\s+(?=(?:const|let|var)\b)
    |(?P<dynamic>import)(?=\s*\()(?!\s*\([^()]*\)\s*\{)
    |(?P<meta>import\.meta)\b
    )""",
    re.VERBOSE,
)
_IN_DECLARATION = re.compile(r"[\w$]+|\S|\n(?=\s*(?:export|const|let|var|function|class)\b)")


def as_classic(address: str, source: str, is_there: Callable[[str], bool]) -> str:
    """A script that defines the module. `LookupError` names an import that is not there."""
    module = _Module(source, _masked(source), is_there)
    pieces, copied = [], 0
    for statement in _STATEMENT.finditer(module.masked):
        pieces += [source[copied : statement.start()], module.rewrite(statement)]
        copied = statement.end()
    pieces.append(source[copied:])
    getters = ", ".join(f"{json.dumps(k)}: () => {local}" for k, local in module.exports.items())
    # Only sloppy code may use `with`, which is what keeps an imported name live.
    return (
        f"fableModules.define({json.dumps(address)}, function (fableModule) {{"
        f" with (fableModule.imported) return async function () {{ 'use strict';"
        f" await fableModule.link({{{getters}}}, {json.dumps(module.imports)});\n"
        f"{''.join(pieces)}\n}} }});"
    )


@dataclass
class _Module:
    source: str
    masked: str
    is_there: Callable[[str], bool]
    exports: dict[str, str] = field(default_factory=dict)
    imports: list[tuple[str, str, dict[str, str]]] = field(default_factory=list)
    """Each statement's verb, its module, and the name that each name has there."""

    def rewrite(self, found: re.Match[str]) -> str:
        if found["dynamic"] or found["meta"]:
            return "fableModule.import" if found["dynamic"] else "fableModule.meta"
        if found["source"]:
            specifier = self.source[found.start("source") + 1 : found.end("source") - 1]
            if not self.is_there(specifier):
                raise LookupError(specifier)
            self.imports.append((found["verb"], specifier, _bindings(found["names"] or "")))
        elif found["own"]:
            self.exports |= _bindings(found["own"])
        elif name := found["declared"]:
            self.exports["default" if found["default"] else name] = name
        elif found["value"]:
            self.exports["default"] = "fableDefault"
            nameless = found["nameless"]
            return f";{nameless} fableDefault " if nameless else ";const fableDefault = "
        else:
            self.exports |= {name: name for name in _variables(self.masked, found.end())}
        return ";"


def _bindings(clause: str) -> dict[str, str]:
    """From each new name to the old one. `*` is a whole module."""
    outer, _, inner = clause.replace("*", "* ").partition("{")
    pairs = [words for each in inner.strip().rstrip("}").split(",") if (words := each.split())]
    for words in filter(None, map(str.split, outer.split(","))):
        pairs.append(words if words[0] == "*" else ["default", *words])
    return {words[-1]: words[0] for words in pairs}


def _variables(masked: str, start: int) -> Iterator[str]:
    """The names that the `const`, `let` or `var` at `start` declares."""
    tokens = _IN_DECLARATION.finditer(masked, start)
    next(tokens)
    depth, value_depth = 0, None
    for token in tokens:
        text = token[0]
        depth += (text in "([{") - (text in ")]}")
        if depth == 0 and text in ";\n":
            return
        if value_depth is not None:
            if depth < value_depth or (depth == value_depth and text == ","):
                value_depth = None
        elif text == "=":
            value_depth = depth
        elif text.replace("$", "_").isidentifier() and not masked.startswith(":", token.end()):
            yield text


def _masked(source: str) -> str:
    """The code alone, at the same offsets: comments are blank, and other text is `"___"`."""
    pieces, at, braces = list[str](), 0, list[str]()
    while token := _TOKEN.search(source, at):
        start, end, text = token.start(), token.end(), token[0]
        pieces.append(source[at:start])
        if text == "{":
            braces.append(text)
        elif text == "`" or (text == "}" and braces and braces.pop() == "${"):
            rest = _TEMPLATE_TEXT.match(source, end)
            end = rest.end() if rest else end
            opens = source.endswith("${", start, end)
            braces += ["${"] * opens
            # The brackets keep the code inside a template apart from the code around it.
            text = (")" if text == "}" else "`").ljust(end - start - opens, "`") + "(" * opens
        elif token["comment"]:
            text = " " * len(text)
        elif text == "/":
            before = "".join(piece.rstrip()[-8:] for piece in pieces[-9:])
            if _BEFORE_PATTERN.search(before) and (pattern := _PATTERN.match(source, start)):
                end = pattern.end()
                text = "`" * (end - start)
        elif text != "}":
            text = f'"{"_" * (len(text) - 2)}"'
        pieces.append(text)
        at = end
    return "".join(pieces) + source[at:]
