"""A registry as tools for a model. The pydantic-ai toolset is in `adapters.pydantic_ai`."""

from fable_gallery.adapters.calls import run_call
from fable_gallery.adapters.definitions import routing_prompt, tool_definitions

__all__ = ["routing_prompt", "run_call", "tool_definitions"]
