"""Draws the parts of a message that are not tool calls, and gives every part its place."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from markupsafe import Markup
lazy from markdown_it import MarkdownIt

from fable_gallery.parts import is_tool_part, text_at
from fable_gallery.render.environment import CardEnvironment, as_markup
from fable_gallery.render.scope import element_id

log = logging.getLogger("fable_gallery")
_LONGEST_MARKDOWN = 200_000
_WEB_ADDRESS = re.compile(r"https?://(?:[^\s/\\?#@]*@)*([^\s/\\?#]+)", re.IGNORECASE)
_DATA_ADDRESS = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)
_DRAWN = {"text", "reasoning", "source-url", "source-document", "file", "reasoning-file"}


def message_id(message: object) -> str:
    return element_id(f"message {message_key(message)}")


def message_key(message: object) -> str:
    return text_at(message, "id") or ""


def placed_parts(message: Any) -> Iterator[tuple[str, Any]]:
    """Each part with a place that is unique in the chat and never moves, or "" if not drawn."""
    parts = message.get("parts") if text_at(message, "role") in ("user", "assistant") else None
    step, seen = 0, Counter[object]()
    for part in parts if isinstance(parts, list) else ():
        kind = text_at(part, "type")
        step += kind == "step-start"
        if is_tool_part(part) or kind in _DRAWN or kind == "steering-message":
            # Call ids repeat across steps. Other parts are told apart by their order.
            name = (step, text_at(part, "toolCallId") if is_tool_part(part) else None)
            seen[name] += 1
            yield repr((message_key(message), *name, seen[name])), part
        else:
            yield "", part


def wrap_message(message: object, parts: list[Markup]) -> Markup:
    role = "user" if text_at(message, "role") == "user" else "assistant"
    opening = Markup('<div class="fable-message" id="{}" data-fable-role="{}">')
    return opening.format(message_id(message), role) + Markup("\n").join(parts) + Markup("</div>")


def draw_part(templates: CardEnvironment, part: Any, place: str, role: str | None) -> Markup:
    """Draw a part that is not a tool call. A bad one does not raise, or harm its neighbours."""
    macros: Any = templates.built_in("message.html.jinja").module
    try:
        body = _body(macros, part, role, templates.word("File"))
    except Exception:
        log.exception("Could not draw a %r part", text_at(part, "type"))
        body = macros.broken()
    return as_markup(f'<div class="fable-part" id="{element_id(place)}">{body.strip()}</div>')


def _body(macros: Any, part: Any, role: str | None, unnamed: str) -> Any:
    text, url = text_at(part, "text") or "", text_at(part, "url") or ""
    web = _WEB_ADDRESS.match(url)
    match part["type"]:
        case "text":
            return macros.typed(text) if role == "user" else macros.prose(_markdown(text))
        case "reasoning":
            return macros.reasoning(_markdown(text)) if text.strip() else ""
        case "steering-message":
            typed = (inner for inner in part["parts"] if inner["type"] in ("text", "file"))
            return Markup().join(_body(macros, inner, "user", unnamed) for inner in typed)
        case "source-url":
            # The host is always shown, since a title can claim to be any site.
            return macros.link("link", text_at(part, "title"), web and web[1], web and url)
        case "source-document":
            return macros.link("file", text_at(part, "title"), text_at(part, "filename"), None)
    name, kind = text_at(part, "filename") or unnamed, text_at(part, "mediaType")
    # A file is never loaded or opened in the page, where it could call a host or run a script.
    if data := _DATA_ADDRESS.match(url):
        saved = f"data:application/octet-stream;base64,{url[data.end() :]}"
        return macros.link("download", name, kind, saved, download=re.sub(r"[^\w. -]", "-", name))
    return macros.link("file", name, web[1] if web else kind, web and url)


@cache
def _parser() -> MarkdownIt:
    class Safe(MarkdownIt):
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return bool(_WEB_ADDRESS.match(url)) or url.lower().startswith("mailto:")

    # This preset escapes raw HTML. An image would be fetched from a host that the model names.
    return Safe("js-default", {"maxNesting": 20}).disable("image")


def _markdown(text: str) -> Markup:
    parser = _parser()
    tokens = parser.parse(text) if len(text) <= _LONGEST_MARKDOWN else []
    links = [
        child for token in tokens for child in token.children or () if child.type == "link_open"
    ]
    # A reference repeats its address at each use, so a short text could make a huge page.
    addresses = sum(len(str(value)) for link in links for value in link.attrs.values())
    if max(len(text), addresses) > _LONGEST_MARKDOWN:
        return Markup('<p class="fable-typed">{}</p>').format(text)
    for link in links:
        link.attrs.update(target="_blank", rel="noopener noreferrer nofollow")
    for token in tokens:
        if style := token.attrs.pop("style", None):  # A strict policy refuses inline styles.
            token.attrs["data-align"] = str(style).removeprefix("text-align:")
    return Markup(parser.renderer.render(tokens, parser.options, {}))
