"""Tells which kind of tool something is, and finds a tool among an agent's."""

import dataclasses
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from fable_gallery.errors import did_you_mean
from fable_gallery.tools.definitions import read_definition
from fable_gallery.tools.existing import ExistingTool, UnusableToolError, is_a
from fable_gallery.tools.frameworks import as_frameworks_tool, read_object
from fable_gallery.tools.functions import read_function
from fable_gallery.tools.signatures import innermost

_DEFINITIONS = ("mcp_types.Tool", "mcp.Tool", "google.FunctionDeclaration")


def read_tool(source: Any, name: str | None = None) -> ExistingTool:
    """Read a tool without calling it. If the source holds several, `name` says which."""
    if not holds_tools(source):
        return _read(source)
    tools = {}
    for held in _tools_of(source):
        try:
            tool = _read(held)
        except UnusableToolError:  # A provider's own tool, such as web search, has no schema.
            continue
        tools[tool.name] = tool
    if name not in tools:
        choices = f"Name one of them: {', '.join(tools)}." if tools else "Name the tool itself."
        cause = f"none of these tools is called `{name}`" if name else "these are several tools"
        raise UnusableToolError(cause, did_you_mean(name or "", tools, choices))
    return tools[name]


def holds_tools(source: Any) -> bool:
    return isinstance(source, list | tuple) or _is_agent(source)


def _read(tool: Any) -> ExistingTool:
    if isinstance(tool, Mapping):
        return read_definition(tool)
    if found := read_object(tool):
        return found
    if is_a(tool, *_DEFINITIONS) and isinstance(tool, BaseModel) and not hasattr(tool, "fn"):
        return read_definition(tool.model_dump(mode="json", by_alias=True, exclude_none=True))
    if is_a(tool, "pydantic_ai.ToolDefinition"):
        return read_definition(
            dataclasses.asdict(tool) | {"needsApproval": tool.kind == "unapproved"}
        )
    if not callable(tool) or isinstance(tool, type):
        what = (
            f"the class `{tool.__name__}`"
            if isinstance(tool, type)
            else f"a `{type(tool).__name__}`"
        )
        fix = "Give a typed function, a framework's tool object, or a tool's definition as a dict."
        raise UnusableToolError(f"{what} is not a tool", fix)
    if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
        raise UnusableToolError("a generator is not a tool", "Give a function that returns.")
    return read_object(_registered(tool) or as_frameworks_tool(tool)) or read_function(tool)


def _registered(function: Any) -> Any:
    """The tool that an agent in the function's own module has made of it.

    `@agent.tool` returns the bare function, and only the agent knows its name and approval.
    """
    neighbours = list(getattr(innermost(function), "__globals__", {}).values())
    for tool in (tool for agent in filter(_is_agent, neighbours) for tool in _tools_of(agent)):
        if any(getattr(tool, key, None) == function for key in ("function", "func", "coroutine")):
            return tool
    return None


def _is_agent(source: Any) -> bool:
    of_pydantic_ai = is_a(source, "pydantic_ai.AbstractAgent", "pydantic_ai.FunctionToolset")
    return of_pydantic_ai or is_a(source, "agents.Agent", "langgraph.Pregel", "langgraph.ToolNode")


def _tools_of(source: Any) -> Iterator[Any]:
    if is_a(source, "pydantic_ai.AbstractAgent"):
        yield from (tool for toolset in source.toolsets for tool in _tools_of(toolset))
    elif is_a(source, "pydantic_ai.FunctionToolset"):
        yield from source.tools.values()
    elif is_a(source, "agents.Agent"):
        yield from source.tools
    elif is_a(source, "langgraph.Pregel"):
        yield from (tool for node in source.nodes.values() for tool in _tools_of(node.bound))
    elif is_a(source, "langgraph.ToolNode"):
        yield from source.tools_by_name.values()
    elif isinstance(source, list | tuple):
        yield from source
