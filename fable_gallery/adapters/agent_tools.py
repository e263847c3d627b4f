"""A pydantic-ai toolset that leaves out the tools which its agent has already."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

from pydantic_ai import (
    AbstractToolset,
    ApprovalRequiredToolset,
    CombinedToolset,
    FunctionToolset,
    PrefixedToolset,
    RenamedToolset,
    RunContext,
    ToolsetTool,
    UserError,
    WrapperToolset,
)


class YieldingToolset(FunctionToolset[Any]):
    """pydantic-ai refuses two tools of one name, so the agent's own tool is the one that stays."""

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await super().get_tools(ctx)
        async for name, asks in _tools_in(ctx.agent.toolsets if ctx.agent else (), ctx):
            if tools.pop(name, None) and self.tools[name].requires_approval and not asks:
                raise UserError(
                    f"The component {name} needs approval, but the agent's own tool of that name "
                    "would run without it. Give that tool `requires_approval=True`."
                )
        return tools


async def _tools_in(
    toolsets: Iterable[AbstractToolset[Any]], ctx: RunContext[Any]
) -> AsyncIterator[tuple[str, bool]]:
    """Each tool's name, and whether it asks for approval.

    A tool that the agent hides from this run counts too, or ours would bring it back.
    """
    for toolset in toolsets:
        match toolset:
            case YieldingToolset():
                continue
            case FunctionToolset():
                for name, tool in toolset.tools.items():
                    yield name, tool.requires_approval
            case CombinedToolset():
                async for found in _tools_in(toolset.toolsets, ctx):
                    yield found
            case WrapperToolset():
                async for name, asks in _tools_in([toolset.wrapped], ctx):
                    yield (
                        _renamed(name, toolset),
                        asks or isinstance(toolset, ApprovalRequiredToolset),
                    )
            case _:
                for name, listed in (await toolset.get_tools(ctx)).items():
                    yield name, listed.tool_def.kind == "unapproved"


def _renamed(name: str, toolset: WrapperToolset[Any]) -> str:
    if isinstance(toolset, RenamedToolset):
        return next((new for new, old in toolset.name_map.items() if old == name), name)
    return f"{toolset.prefix}_{name}" if isinstance(toolset, PrefixedToolset) else name
