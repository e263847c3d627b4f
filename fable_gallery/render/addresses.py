"""Finds and rewrites the addresses in HTML, CSS and scripts."""

import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import Any, NamedTuple

from markupsafe import escape
lazy import tinycss2
lazy from tinycss2.serializer import serialize_string_value, serialize_url

COMPUTED = "${}"
"""Stands for a piece of an address that is known only when the card is drawn."""


class Address(NamedTuple):
    text: str
    is_certain: bool = True
    """False for a string that is not used as an address where it is written."""
    starts_at_file: bool = False
    """Whether a relative address starts at the file that holds it, and not at the page."""


type Change = Callable[[Address], str]
type Rewrite = Callable[[str, Change], str]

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
_AFTER_STRING = re.compile(
    r"""\s*(?P<joined>\+(?:(?:[^"'`,;()+]|\([^()]*\))++(?:\+\s*["'](?P<ending>\.\w+)["'])?)?)?
    \s*(?P<base>,\s*import\.meta\.url)?""",
    re.VERBOSE,
)
_IN_TEMPLATE_LITERAL = re.compile(r"(?<=\$\{)[^{}]+(?=\})")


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
        if string[0] == "`":
            string = _IN_TEMPLATE_LITERAL.sub(lambda code: rewrite_script(code[0], change), string)
        before = script[max(token.start() - 160, 0) : token.start()].rstrip()[-30:]
        after: Any = _AFTER_STRING.match(script, token.end())
        starts_at_file = bool(_IMPORT.search(before) or after["base"])
        rest = COMPUTED + (after["ending"] or "") if after["joined"] else ""
        is_certain = starts_at_file or bool(_REQUEST.search(before) and rest != COMPUTED)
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

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """A browser reads `<![` as a comment, where Python's parser may raise."""
        return self.parse_bogus_comment(i)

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
