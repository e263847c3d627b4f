"""Define the cards that AI tool calls are drawn as, and draw them."""

# The imports are lazy so that the command starts without Pydantic.
lazy from fable_gallery.component import Component, Renderer, Tool
lazy from fable_gallery.errors import CardError, GalleryError
lazy from fable_gallery.parts import (
    ToolPart,
    get_tool_name,
    is_dynamic_tool_part,
    is_failed_tool_part,
    is_static_tool_part,
    is_tool_part,
    state_label,
)
lazy from fable_gallery.registry import Registry
lazy from fable_gallery.render.assets import Assets
lazy from fable_gallery.render.mcp_app import McpApp
lazy from fable_gallery.render.scope import Call

__all__ = [
    "Assets",
    "Call",
    "CardError",
    "Component",
    "GalleryError",
    "McpApp",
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
