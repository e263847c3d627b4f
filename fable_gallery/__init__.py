"""Define the cards that AI tool calls are drawn as, and draw them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
    from fable_gallery.render.assets import Assets
    from fable_gallery.render.scope import Call

else:
    # Each name is imported when it is first used, so that the command starts without Pydantic.
    _MODULES = ("errors", "parts", "component", "registry", "render.assets", "render.scope")

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (vars(import_module(f"{__name__}.{module}")) for module in _MODULES)
        return globals().setdefault(name, next(names[name] for names in modules if name in names))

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
