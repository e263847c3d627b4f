"""Draws the parts of a message that are not tool calls, and gives every part its place."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from fable_gallery.parts import is_tool_part, text_at
from fable_gallery.render.environment import CardEnvironment, as_markup
from fable_gallery.render.scope import element_id
lazy from fable_gallery.render.markdown import Draft, to_html

log = logging.getLogger("fable_gallery")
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


def draw_part(
    templates: CardEnvironment, part: Any, place: str, role: str | None, draft: Draft | None = None
) -> Markup:
    """Draw a part that is not a tool call. A bad one does not raise, or harm its neighbours."""
    macros: Any = templates.built_in("message.html.jinja").module
    try:
        body = _body(macros, part, role, templates.word("File"), draft)
    except Exception:
        log.exception("Could not draw a %r part", text_at(part, "type"))
        body = macros.broken()
    return as_markup(f'<div class="fable-part" id="{element_id(place)}">{body.strip()}</div>')


def _body(
    macros: Any, part: Any, role: str | None, unnamed: str, draft: Draft | None = None
) -> Any:
    text, url = text_at(part, "text") or "", text_at(part, "url") or ""
    web = _WEB_ADDRESS.match(url)
    markdown = draft.to_html if draft else to_html
    match part["type"]:
        case "text":
            return macros.typed(text) if role == "user" else macros.prose(markdown(text))
        case "reasoning":
            return macros.reasoning(markdown(text)) if text.strip() else ""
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
