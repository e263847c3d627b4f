"""A model's Markdown as HTML, at once or as it grows."""

import re
from functools import cache

from markdown_it.token import Token
from markupsafe import Markup

from fable_gallery.render.markdown_rules import Parser

_LONGEST = 200_000
_FEW_TOKENS = 8
_LINE_END = re.compile(r"\r\n?|\n")
_parser = cache(Parser)


def to_html(text: str) -> Markup:
    tokens = _parse(text)
    if tokens is None:
        return Markup('<p class="fable-typed">{}</p>').format(text)
    return Markup(_render(tokens))


def _parse(text: str) -> list[Token] | None:
    """The tokens, or None if they would be too many."""
    if len(text) > _LONGEST:
        return None
    tokens = _parser().parse(text)
    links = [
        child for token in tokens for child in token.children or () if child.type == "link_open"
    ]
    # A reference repeats its address at each use, so a short text could make a huge page.
    if sum(len(str(value)) for link in links for value in link.attrs.values()) > _LONGEST:
        return None
    for link in links:
        link.attrs.update(target="_blank", rel="noopener noreferrer nofollow")
    return tokens


def _render(tokens: list[Token]) -> str:
    return str(_parser().renderer.render(tokens, _parser().options, {}))


class Draft:
    """Draws a text that grows at its end, and parses only the open end again.

    What a later line changes further up, as the definition of a link does, shows when the text is
    drawn whole.
    """

    def __init__(self) -> None:
        self._settled_length, self._settled_html = 0, ""
        self._header = ""  # of the table whose first rows are settled
        self._reopening = 0  # the tokens that only open that table, or a list, again

    def to_html(self, text: str) -> Markup:
        source = self._header + text[self._settled_length :]
        is_huge = max(len(text), len(self._settled_html) // 20) > _LONGEST
        if is_huge or (tokens := _parse(source)) is None:
            return to_html(text)
        html = self._settled_html + _render(tokens[self._reopening :])
        self._settle(source, tokens)
        return Markup(html)

    def _settle(self, source: str, tokens: list[Token]) -> None:
        """Leave behind all before the last block, item or row that no later text can undo."""
        if len(tokens) < _FEW_TOKENS:
            return
        starts = [0, *(end.end() for end in _LINE_END.finditer(source))]
        block, body, cut = 0, 0, None
        for at, token in enumerate(tokens):
            if token.level == 0 and token.nesting >= 0:
                block = body = at
            elif token.level == 1 and token.type == "tbody_open":
                body = at
            is_item = token.level == 1 and token.type == "list_item_open"
            is_row = token.level == 2 and token.type == "tr_open" and body > block
            # Two whole lines decide what a block is: the second can make it a table.
            if (at == block or is_item or is_row) and token.map and token.map[0] + 2 < len(starts):
                cut = at, token.map[0], block, body
        if cut is None or cut[0] <= self._reopening:
            return
        at, line, block, body = cut
        self._settled_html += _render(tokens[self._reopening : at])
        self._settled_length += starts[line] - len(self._header)
        self._reopening = 0 if at == block else body - block + 1
        first = (tokens[block].map or [0])[0]
        self._header = source[starts[first] : starts[first + 2]] if body > block else ""
