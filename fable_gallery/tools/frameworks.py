"""The tool objects of agent frameworks. Each is asked what it sends, and runs in its own way.

A framework is imported only when a tool is of its kind, and so has imported it already.
"""

import copy
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, get_args

from fable_gallery.tools.existing import ExistingTool, descends_from, is_a
from fable_gallery.tools.functions import as_result, result_type
from fable_gallery.tools.signatures import classes_in, evaluated, signature_of

type Arguments = dict[str, Any]

_OF_A_GRAPH = (
    *("langgraph.InjectedState", "langgraph.InjectedStore"),
    "langchain_core.InjectedToolCallId",
)


def read_object(tool: Any) -> ExistingTool | None:
    return next((read(tool) for kind, read in _READERS.items() if is_a(tool, kind)), None)


def as_frameworks_tool(function: Callable[..., Any]) -> Any:
    """The object that a framework makes of a function that was written for it, or else None."""
    parameters = signature_of(function).parameters.values()
    annotations = [evaluated(parameter.annotation, function) for parameter in parameters]
    kinds = [kind for annotation in annotations for kind in classes_in(annotation)]
    if hasattr(function, "__fastmcp__") or any(descends_from(k, "fastmcp.Context") for k in kinds):
        return import_module("fastmcp.tools").Tool.from_function(function)
    if any(descends_from(kind, "pydantic_ai.RunContext") for kind in kinds):
        return import_module("pydantic_ai").Tool(function)
    if any(descends_from(kind, "agents.RunContextWrapper") for kind in kinds):
        return import_module("agents").function_tool(function)
    takes_config = any(descends_from(kind, "langchain_core.RunnableConfig") for kind in kinds)
    if takes_config or any(map(_is_injected, annotations)):
        return import_module("langchain_core.tools").tool(function)
    return None


@dataclass(frozen=True)
class PydanticAiCall:
    """Runs a pydantic-ai tool outside any agent, with the context as its deps."""

    tool: Any

    async def __call__(self, arguments: Arguments, context: Any) -> Any:
        tool, library = self.tool, import_module("pydantic_ai")
        _refuse_if_guarded(tool.name, prepare=tool.prepare, args_validator=tool.args_validator)
        run = library.RunContext(
            deps=context, model=None, usage=library.RunUsage(), tool_name=tool.name
        )
        schema = tool.function_schema
        result = await schema.call(schema.validator.validate_json(json.dumps(arguments)), run)
        return result.return_value if isinstance(result, library.ToolReturn) else result


def _pydantic_ai(tool: Any) -> ExistingTool:
    sent = tool.tool_def
    schemas = sent.parameters_json_schema, result_type(tool.function)
    execute = PydanticAiCall(tool)
    return ExistingTool(
        sent.name, sent.description or "", *schemas, execute, tool.requires_approval
    )


def _langchain(tool: Any) -> ExistingTool:
    convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
    sent = convert(tool)["function"]
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
    signature, result = signature_of(function), result_type(function)
    if tool.response_format == "content_and_artifact":
        pair = get_args(evaluated(signature.return_annotation, function))
        result = as_result(pair[0]) if pair else Any

    async def execute(arguments: Arguments, context: Any) -> Any:
        types = {p.name: evaluated(p.annotation, function) for p in signature.parameters.values()}
        injected = {k: _injection(kind, context) for k, kind in types.items() if _is_injected(kind)}
        # A tool that handles its errors would return their text as its result.
        raising = tool.model_copy(
            update={"handle_tool_error": False, "handle_validation_error": False}
        )
        return await raising.ainvoke(arguments | injected)

    description = sent.get("description", "")
    return ExistingTool(sent["name"], description, sent["parameters"], result, execute)


def _is_injected(annotation: Any) -> bool:
    marks = [*classes_in(annotation), *getattr(annotation, "__metadata__", ())]
    names = ("langchain_core.InjectedToolArg", "langchain_core._DirectlyInjectedToolArg")
    return any(descends_from(mark, *names) or is_a(mark, *names) for mark in marks)


def _injection(annotation: Any, context: Any) -> Any:
    kind = next(classes_in(annotation))
    marks = getattr(annotation, "__metadata__", ())
    if any(descends_from(mark, *_OF_A_GRAPH) or is_a(mark, *_OF_A_GRAPH) for mark in marks):
        raise RuntimeError("This tool takes part of a graph's run, so only its agent can run it.")
    if not descends_from(kind, "langgraph.ToolRuntime"):
        return context
    own = {"state": {}, "config": {}, "context": context, "stream_writer": lambda _: None}
    return kind(**own, tool_call_id=None, store=None)


def _openai_agents(tool: Any) -> ExistingTool:
    async def execute(arguments: Arguments, context: Any) -> Any:
        guardrails = tool.tool_input_guardrails or tool.tool_output_guardrails
        _refuse_if_guarded(tool.name, guardrails=guardrails, is_enabled=tool.is_enabled is not True)
        # By default, the SDK returns the text of an error as the tool's result.
        raising = copy.copy(tool)
        import_module("agents.tool").set_function_tool_failure_error_function(raising, None)
        text = json.dumps(arguments)
        call = import_module("agents.tool_context").ToolContext(
            context, tool_name=tool.name, tool_call_id=secrets.token_hex(8), tool_arguments=text
        )
        return await raising.on_invoke_tool(call, text)

    result = tool.output_json_schema or result_type(getattr(tool, "__wrapped__", None))
    may_ask = bool(tool.needs_approval)  # It may be a function that decides for each call.
    schemas = tool.params_json_schema, result
    return ExistingTool(tool.name, tool.description, *schemas, execute, may_ask)


def _fastmcp(tool: Any) -> ExistingTool:
    async def execute(arguments: Arguments, context: Any) -> Any:
        _refuse_if_guarded(tool.name, auth=tool.auth)
        result = await tool.run(arguments)
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise RuntimeError(text)
        return text if result.structured_content is None else result.structured_content

    inline = import_module("fastmcp.utilities.json_schema").dereference_refs
    given, result = (  # A server inlines definitions as it lists its tools.
        inline(schema) if schema and "$defs" in schema else schema
        for schema in (tool.parameters, tool.output_schema)
    )
    description = tool.description or ""
    return ExistingTool(tool.name, description, given, result or Any, execute, title=tool.title)


def _refuse_if_guarded(name: str, **guards: object) -> None:
    if guard := next((key for key, value in guards.items() if value), None):
        raise PermissionError(
            f"{name} has `{guard}`, which only its own framework applies, so it was not run. "
            "Let the agent or the server run it."
        )


_READERS: dict[str, Callable[[Any], ExistingTool]] = {
    "pydantic_ai.Tool": _pydantic_ai,
    "langchain_core.BaseTool": _langchain,
    "agents.FunctionTool": _openai_agents,
    "fastmcp.Tool": _fastmcp,
}
