"""A registry's tools and cards for a server of the official MCP SDK, with the `mcp` extra."""

from fable_gallery.adapters.mcp.extension import Cards

__all__ = ["Cards"]
