"""Define the cards that AI tool calls are drawn as, and draw them."""

from fable_gallery.component import Component, Renderer, Tool
from fable_gallery.errors import CardError, GalleryError
from fable_gallery.parts import (
    ToolPart,
    get_tool_name,
    is_dynamic_tool_part,
    is_failed_tool_part,
    is_static_tool_part,
    is_tool_part,
    state_label,
)
from fable_gallery.registry import Registry
from fable_gallery.rendering.assets import Assets
from fable_gallery.rendering.scope import Call

__all__ = [
    "Assets",
    "Call",
    "CardError",
    "Component",
    "GalleryError",
    "Registry",
    "Renderer",
    "Tool",
    "ToolPart",
    "get_tool_name",
    "is_dynamic_tool_part",
    "is_failed_tool_part",
    "is_static_tool_part",
    "is_tool_part",
    "state_label",
]
