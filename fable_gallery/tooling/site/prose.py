"""Markdown that authors write: READMEs, manifests and descriptions."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from markupsafe import Markup, escape
lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

_MARKDOWN = re.compile(r"[`*\[\n\\]|\b_")
_BLOCK_END = re.compile(r"</(?:p|li|h\d|pre|tr)>")
_TAG = re.compile(r"(</?code)\b[^>]*(>)|<[^>]*>")
_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//")


@cache
def _parser() -> MarkdownIt:
    # Raw HTML stays text: a manifest's `<example>` is for the model, and must be seen.
    return MarkdownIt("js-default")


@lru_cache(maxsize=256)  # A description is on several pages.
def description(text: str) -> Markup:
    """A sentence or a few paragraphs. Most have no Markdown, and skip the parser."""
    if not _MARKDOWN.search(text):
        return Markup(f"<p>{escape(text)}</p>" if text else "")
    text = re.sub(r"\n(?= +\w+.*: )", "  \n", text)  # A docstring's list of attributes.
    return document(text, lambda _: None, top_level=4)


def paragraphs(html: str) -> list[Markup]:
    """The text of each block of rendered prose, with no markup but `<code>`."""
    blocks = (
        _TAG.sub(r"\1\2", block) if "<" in block else block for block in _BLOCK_END.split(html)
    )
    return [Markup(" ".join(words)) for block in blocks if (words := block.split())]


def links(text: str) -> list[str]:
    """The address of each link and image."""
    tokens = _parser().parse(text) if "](" in text or "]:" in text else []
    inline = (child.attrs for token in tokens for child in token.children or ())
    return [str(attrs[name]) for attrs in inline for name in ("href", "src") if name in attrs]


def document(text: str, locate: Callable[[str], str | None], top_level: int) -> Markup:
    """Render a file without its title, with headings from `top_level` down.

    `locate` gives the address in the site of a file that the text links to, if it has one.
    """
    if not text:
        return Markup()
    tokens = _parser().parse(text)
    if tokens and tokens[0].tag == "h1":
        tokens = tokens[3:]
    highest = min((int(t.tag[1]) for t in tokens if t.type == "heading_open"), default=1)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - highest + top_level, 6)}"
        for child in token.children or ():
            _relocate(child, locate)
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))


def _relocate(token: Token, locate: Callable[[str], str | None]) -> None:
    attribute = {"link_open": "href", "image": "src"}.get(token.type)
    if attribute is None:
        return
    target = str(token.attrs[attribute])
    if _ELSEWHERE.match(target) or target.startswith(("#", "/")):
        found = target if attribute == "href" or target.startswith("data:") else None
    else:
        found = locate(target)
    if found:
        token.attrs[attribute] = found
    elif attribute == "href":
        del token.attrs[attribute]
    else:
        token.type = "text"  # Its description, since the site asks nothing of other hosts.
