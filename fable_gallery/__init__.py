"""Define the cards that AI tool calls are drawn as, and draw them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fable_gallery.component import Component, Renderer, Tool
    from fable_gallery.errors import CardError, GalleryError
    from fable_gallery.parts import (
        get_tool_name,
        is_dynamic_tool_part,
        is_failed_tool_part,
        is_static_tool_part,
        is_tool_part,
        state_label,
    )
    from fable_gallery.registry import Registry
    from fable_gallery.render.assets import Assets
    from fable_gallery.render.scope import Call
    from fable_gallery.typed_parts import ToolPart

else:
    # Each name is imported when it is first used, so that the command starts without Pydantic.
    _MODULES = {
        "Assets": "render.assets",
        "Call": "render.scope",
        "Registry": "registry",
        "ToolPart": "typed_parts",
        **dict.fromkeys(("CardError", "GalleryError"), "errors"),
        **dict.fromkeys(("Component", "Renderer", "Tool"), "component"),
    }

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_MODULES.get(name, 'parts')}")
        return globals().setdefault(name, getattr(module, name))

    def __dir__():
        return __all__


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
