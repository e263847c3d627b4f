"""Tools for a model, and other frameworks' chats. The toolset is in `adapters.pydantic_ai`."""

from fable_gallery.adapters.calls import run_call
from fable_gallery.adapters.chats.wrappers import to_messages
from fable_gallery.adapters.definitions import routing_prompt, tool_definitions

__all__ = ["routing_prompt", "run_call", "to_messages", "tool_definitions"]
