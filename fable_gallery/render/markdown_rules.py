"""The Markdown parser, with rules for what models write that CommonMark drops or misreads."""

import re
from collections import deque
from functools import cached_property
from unicodedata import east_asian_width

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline.state_inline import Scanned, StateInline

_DEEPEST = 32  # A list takes two levels, and a quotation one.
_LINK = re.compile(r"https?://[^\s/\\?#]|mailto:", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ADDRESS = re.compile(
    rf"""(?<![a-z0-9@./-])(?:
        (?:https?://|www\.(?=[a-z0-9-]+\.[a-z]))(?=[^\W_{_CJK}])
        (?: (?![{_CJK}])[\w!#$%&'+,./:;=?@~-] | \*(?!\*) | \\[_*~] | \([^\s()<>]*\) | \[\w*\]
          | (?<![a-z0-9.,])[{_CJK}]  # No space ends an address in these scripts.
        )+ (?<![!'*,.:;?_~])
      | (?P<mail>[a-z0-9][a-z0-9_.+-]{{0,63}}@(?!\dx\.)(?:[a-z0-9-]+\.){{1,8}}[a-z]{{2,}}+)(?!:\w)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Parser(MarkdownIt):
    def __init__(self) -> None:
        # This preset escapes raw HTML. Past `maxNesting` it drops text, so that is never reached.
        super().__init__("js-default", {"maxNesting": _DEEPEST + 2})
        self.disable("image")  # An image would be fetched from a host that the model names.
        self.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
        self.block.ruler.before("table", "too_deep", _too_deep)
        self.core.ruler.at("inline", _inlines)
        self.inline.ruler.at("text", _text_or_address)
        self.inline.ruler.push("break", _break)

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_LINK.match(url))


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What is nested too deeply to indent further is text, a line at a time."""
    return state.level >= _DEEPEST and _paragraph_of_line(state, start)


def _paragraph_of_line(state: StateBlock, line: int) -> bool:
    state.push("line_open", "p", 1)
    state.push("inline", "", 0).content = getLine(state, line)
    state.push("line_close", "p", -1)
    state.line = line + 1
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A table whose size follows its text: a short row gets one filler, and a long one stays."""
    is_table = rules_block.table(state, start, end, True)
    if silent or not is_table:
        return is_table
    sides = {(False, True): "right", (True, True): "center"}
    aligns = [sides.get((cell[0] == ":", cell[-1] == ":")) for cell in _cells(state, start + 1)]
    enders, outer = state.md.block.ruler.getRules("blockquote"), state.parentType
    state.parentType = "table"
    state.push("table_open", "table", 1).map = [start, start + 2]
    state.push("thead_open", "thead", 1)
    _row(state, start, "th", aligns)
    state.push("thead_close", "thead", -1)
    state.push("tbody_open", "tbody", 1)
    line = start + 2
    while (
        line < end
        and state.sCount[line] >= state.blkIndent
        and not (state.isEmpty(line) or state.is_code_block(line))
        and not any(rule(state, line, end, True) for rule in enders)
    ):
        _row(state, line, "td", aligns)
        line += 1
    state.push("tbody_close", "tbody", -1)
    state.push("table_close", "table", -1)
    state.parentType, state.line = outer, line
    return True


def _cells(state: StateBlock, line: int) -> list[str]:
    cells = escapedSplit(getLine(state, line).strip())
    return [cell.strip() for cell in cells[not cells[0] : len(cells) - (not cells[-1])]]


def _row(state: StateBlock, line: int, tag: str, aligns: list[str | None]) -> None:
    cells = _cells(state, line)
    state.push("tr_open", "tr", 1).map = [line, line + 1]
    for at, text in enumerate(cells):
        cell = state.push(f"{tag}_open", tag, 1)
        if at < len(aligns) and (align := aligns[at]):
            cell.attrSet("data-align", align)  # A strict policy refuses inline styles.
        inline = state.push("inline", "", 0)
        inline.content, inline.info = text, "cell"
        state.push(f"{tag}_close", tag, -1)
    if len(cells) < len(aligns):
        state.push("td_open", "td", 1).attrSet("colspan", len(aligns) - len(cells))
        state.push("td_close", "td", -1)
    state.push("tr_close", "tr", -1)


class _Inline(StateInline):
    is_cell = False

    @cached_property
    def addresses(self) -> deque[re.Match[str]]:
        """The bare addresses that have not been passed yet."""
        may_have = any(sign in self.src.lower() for sign in ("://", "www.", "@"))
        return deque(_ADDRESS.finditer(self.src) if may_have else ())

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:  # noqa: N802, N803
        """Chinese, Japanese and Korean put no space between a mark's punctuation and a word."""
        scanned = super().scanDelims(start, canSplitWord)
        end = start + scanned.length
        before = self.src[start - 1] if start else " "
        after = self.src[end] if end < self.posMax else " "
        if canSplitWord and any(east_asian_width(side) in "WFH" for side in (before, after)):
            return Scanned(not after.isspace(), not before.isspace(), scanned.length)
        return scanned


def _inlines(core: StateCore) -> None:
    for token in core.tokens:
        if token.type == "inline":
            token.children = []
            state = _Inline(token.content, core.md, core.env, token.children)
            state.is_cell = token.info == "cell"
            core.md.inline.tokenize(state)
            for rule in core.md.inline.ruler2.getRules(""):
                rule(state)


def _text_or_address(state: StateInline, silent: bool) -> bool:
    assert isinstance(state, _Inline)
    if silent or state.linkLevel:
        return rules_inline.text(state, silent)
    start, ahead = state.pos, state.addresses
    while ahead and ahead[0].start() < start:
        ahead.popleft()
    if not ahead:
        return rules_inline.text(state, silent)
    if ahead[0].start() > start:
        rules_inline.text(state, True)
        state.pos = min(state.pos, ahead[0].start())
        state.append_pending(state.src[start : state.pos])
        return state.pos > start
    address = unescapeAll(ahead[0][0]) if "\\" in ahead[0][0] else ahead[0][0]
    scheme = "mailto:" if ahead[0]["mail"] else "" if _LINK.match(address) else "https://"
    state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(scheme + address))
    state.push("text", "", 0).content = address
    state.push("link_close", "a", -1)
    state.pos = ahead[0].end()
    return True


def _break(state: StateInline, silent: bool) -> bool:
    """`<br>` is the only way to break a line in a cell."""
    assert isinstance(state, _Inline)
    if not (tag := state.is_cell and _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = tag.end()
    return True
