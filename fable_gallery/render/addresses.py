"""Finds and rewrites the addresses in HTML, CSS, scripts and templates."""

import re
from collections.abc import Callable, Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate, product
from typing import Any, NamedTuple, TypeAlias

from jinja2 import nodes
from markupsafe import escape

COMPUTED = "${}"
"""Stands for a piece of an address that is known only when the card is drawn."""


class Address(NamedTuple):
    text: str
    is_certain: bool = True
    """False for a string that is not used as an address where it is written."""
    starts_at_file: bool = False
    """Whether a relative address starts at the file that holds it, and not at the page."""


Change: TypeAlias = Callable[[Address], str]
Rewrite: TypeAlias = Callable[[str, Change], str]

_ADDRESS_ATTRIBUTES = {"src", "href", "xlink:href", "poster", "data", "hx-get"}
# People read these attributes, or handlers get them.
_TEXT_ATTRIBUTE = re.compile(r"value|title|alt|placeholder|download|aria-.*|data-fable-.*")
_IN_SRCSET = re.compile(r"(?:^|(?<=,))(\s*)([^\s,]+)")
_IN_STRING = re.compile(r"""(?<=["'(])[^"'()<>\\]+(?=\\?["')])""")
_CSS_ADDRESS = re.compile(r"url\(|@import|image-set\(", re.IGNORECASE)
_SCRIPT_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/
    |(?:(?<=[(,=:\[!&|?;])|(?<=return))\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n\[])++/
    |(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`)
    |(?P<variable>\bURL\([\w.\s]+,\s*import\.meta\.url|\.src\s*=\s*(?=[\w\[(]))""",
    re.DOTALL | re.VERBOSE,
)
_IMPORT = re.compile(r"(?:\bfrom|\bimport\s*\(?|\bimport\.meta\.resolve\()\s*$")
_REQUEST = re.compile(
    r"""(?:\b(?:fetch|URL|Request|Worker|SharedWorker|Audio|importScripts|addModule)\(
    |\.(?:src|href)\s*=|\.(?:open\(["'](?:GET|get)|setAttribute\(["'](?:src|href))["'],)\s*$""",
    re.VERBOSE,
)
MAY_HAVE_ADDRESS = re.compile(
    r"asset|src|href|poster|data\s*=|hx-get|url\(|<script|import|include|extends|/\{|\.\w+[\"']",
    re.IGNORECASE,
).search
"""A template that fails this test names no file and no other template, and need not be parsed."""
_AFTER_STRING = re.compile(r"\s*(?:(?P<joined>\+)|(?P<base>,\s*import\.meta\.url))?")


def find(rewrite: Rewrite, source: str) -> list[Address]:
    """The addresses that one of the functions below meets in a source."""
    found = []

    def note(address: Address) -> str:
        found.append(address)
        return address.text

    rewrite(source, note)
    return found


def rewrite_css(css: str, change: Change) -> str:
    if not _CSS_ADDRESS.search(css):
        return css
    import tinycss2
    from tinycss2.serializer import serialize_string_value, serialize_url

    tokens, is_changed = tinycss2.parse_component_value_list(css), False
    for token in _css_addresses(tokens, takes_strings=False):
        if (text := change(Address(token.value, starts_at_file=True))) != token.value:
            is_changed, quoted = True, f'"{serialize_string_value(text)}"'
            token.representation = f"url({serialize_url(text)})" if token.type == "url" else quoted
    return str(tinycss2.serialize(tokens)) if is_changed else css


def _css_addresses(tokens: list[Any], *, takes_strings: bool) -> Iterator[Any]:
    is_import = False
    for token in (token for token in tokens if token.type not in ("whitespace", "comment")):
        if token.type == "url" or (token.type == "string" and (takes_strings or is_import)):
            yield token
        elif token.type == "function":
            is_address = token.lower_name.endswith(("url", "image-set"))
            yield from _css_addresses(token.arguments, takes_strings=is_address)
        elif token.type.endswith("block"):
            yield from _css_addresses(token.content, takes_strings=False)
        is_import = token.type == "at-keyword" and token.lower_value == "import"


def rewrite_script(script: str, change: Change) -> str:
    """Python has no quick JavaScript parser, so this reads strings and what stands beside them."""

    def rewrite(token: re.Match[str]) -> str:
        if token["variable"]:
            change(Address(COMPUTED, starts_at_file=True))
        if not (string := token["string"]) or not ("." in string or "/" in string):
            return token[0]
        before = script[max(token.start() - 30, 0) : token.start()]
        after = _AFTER_STRING.match(script, token.end())
        starts_at_file = bool(_IMPORT.search(before) or (after and after["base"]))
        rest = COMPUTED if after and after["joined"] else ""
        is_certain = not rest and bool(starts_at_file or _REQUEST.search(before))
        text = _rewrite_string(Address(string[1:-1] + rest, is_certain, starts_at_file), change)
        return f"{string[0]}{text.removesuffix(rest)}{string[0]}"

    return _SCRIPT_TOKEN.sub(rewrite, script)


def _rewrite_string(string: Address, change: Change) -> str:
    """A string may be an address, or a piece of markup or code that quotes some."""
    text = change(string)
    if string.is_certain or text != string.text:
        return text
    return _IN_STRING.sub(lambda inner: change(Address(inner[0], is_certain=False)), text)


def rewrite_html(html: str, change: Change) -> str:
    return _HtmlRewriter(str(html), change).rewritten()  # `Markup` would escape the new pieces.


class _HtmlRewriter(HTMLParser):
    def __init__(self, html: str, change: Change) -> None:
        super().__init__()
        self._html, self._change, self._open_tag = html, change, ""
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self._pieces: list[str] = []
        self._copied = 0

    def rewritten(self) -> str:
        self.feed(self._html)
        return "".join(self._pieces) + self._html[self._copied :]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open_tag, written = tag, self.get_starttag_text() or ""
        changed = [(name, value and self._attribute(tag, name, value)) for name, value in attrs]
        if changed != attrs:
            texts = (n if value is None else f'{n}="{escape(value)}"' for n, value in changed)
            self._replace(written, f"<{tag} {' '.join(texts)}{' /' * written.endswith('/>')}>")

    def handle_endtag(self, tag: str) -> None:
        self._open_tag = ""

    def handle_data(self, data: str) -> None:
        if rewrite := {"style": rewrite_css, "script": rewrite_script}.get(self._open_tag):
            self._replace(data, rewrite(data, self._change))

    def _attribute(self, tag: str, name: str, value: str) -> str:
        if name == "style":
            return rewrite_css(value, self._change)
        if name.endswith("srcset"):
            return _IN_SRCSET.sub(lambda item: item[1] + self._change(Address(item[2])), value)
        if _TEXT_ATTRIBUTE.fullmatch(name):
            return value
        is_computed_link = tag == "a" and value.startswith(COMPUTED)  # It may lead anywhere.
        is_certain = name in _ADDRESS_ATTRIBUTES and not is_computed_link
        return _rewrite_string(Address(value, is_certain), self._change)

    def _replace(self, old: str, new: str) -> None:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        self._pieces += [self._html[self._copied : start], new]
        self._copied = start + len(old)


REWRITERS: dict[str, Rewrite] = {
    ".css": rewrite_css,
    ".js": rewrite_script,
    ".mjs": rewrite_script,
    ".html": rewrite_html,
    ".svg": rewrite_html,
}


def find_in_template(tree: nodes.Template) -> Iterator[Address]:
    """What a template gives to `fable.asset`, and the addresses in the HTML that it writes."""
    for call in filter(_is_asset, tree.find_all(nodes.Call)):
        for name in (*call.args, *(keyword.value for keyword in call.kwargs)):
            if isinstance(name, nodes.Name):
                yield from map(Address, _values_of(name.name, tree))
            yield from map(Address, _texts(name))
    # A line break marks each statement, so that the branches of an `if` can be told apart.
    outputs = (output.nodes for output in tree.find_all(nodes.Output))
    html = "\n".join("".join("\n".join(_texts(node)) for node in output) for output in outputs)
    for address in find(rewrite_html, html):
        first, *others = address.text.split("\n")
        joined = [first + COMPUTED + others[-1]] if others and first and others[-1] else []
        yield from (address._replace(text=text) for text in (first, *others, *joined) if text)


def _is_asset(node: nodes.Node) -> bool:
    match node:
        case nodes.Call(node=nodes.Getattr(node=nodes.Name(name="fable"), attr="asset")):
            return True
    return False


def _values_of(name: str, tree: nodes.Template) -> Iterator[str]:
    """The strings that a `set` or a `for` gives to a variable."""
    node: Any
    for node in tree.find_all((nodes.Assign, nodes.For)):
        if any(target.name == name for target in _within(node.target, nodes.Name)):
            source = node.iter if isinstance(node, nodes.For) else node.node
            yield from (str(constant.value) for constant in _within(source, nodes.Const))


def _within(node: nodes.Node, kind: type[nodes.Node]) -> Iterable[Any]:
    return [node] if isinstance(node, kind) else node.find_all(kind)


def _texts(node: nodes.Node) -> list[str]:
    """What an expression can come to."""
    match node:
        case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
            return [text]
        case nodes.CondExpr():
            return [text for side in (node.expr1, node.expr2) if side for text in _texts(side)]
        case nodes.Concat() | nodes.Add():
            return list(map("".join, product(*map(_texts, node.iter_child_nodes()))))
    return ["/" if _is_asset(node) else COMPUTED]
