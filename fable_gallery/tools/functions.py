"""A typed function as a tool: its parameters are the input, and its docstring the description."""

import inspect
import json
from annotationlib import ForwardRef
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from types import NoneType
from typing import Annotated, Any, TypedDict, get_args, get_origin

from pydantic import BeforeValidator, ConfigDict, Field, PydanticUserError, with_config
from pydantic.fields import FieldInfo

from fable_gallery.schema import Schema, UnusableSchemaError
from fable_gallery.tools.docstrings import read_docstring
from fable_gallery.tools.execute import record_of
from fable_gallery.tools.existing import ExistingTool, UnusableToolError, descends_from
from fable_gallery.tools.signatures import (
    CONTEXT_NAMES,
    classes_in,
    evaluated,
    innermost,
    named_among,
    signature_of,
)

_ENVELOPES = ("pydantic_ai.ToolReturn", "langchain_core.ToolOutputMixin")


def _as_text(value: Any) -> Any:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


# In a saved chat, a result that is JSON in a string is read as that JSON.
Text = Annotated[str, BeforeValidator(_as_text)]


def read_function(function: Callable[..., Any]) -> ExistingTool:
    written, signature = innermost(function), signature_of(function)
    owner = written if inspect.isroutine(function) or isinstance(function, partial) else function
    name = getattr(owner, "__name__", type(owner).__name__)
    description, notes = read_docstring(inspect.getdoc(written) or inspect.getdoc(owner) or "")
    bound = function.keywords if isinstance(function, partial) else {}  # No model may replace them.
    parameters = [p for p in signature.parameters.values() if p.name not in bound]
    named = named_among(parameters)
    types = {p.name: evaluated(p.annotation, function) for p in named}
    takers = [key for key in types if _is_context(key, types[key])]
    inputs = [p for p in named if p.name not in takers]
    for parameter in inputs:
        if not _is_json(types[parameter.name]):
            cause = f"the parameter `{parameter.name}` of `{name}` has no type that JSON can carry"
            fix = "Define or import its type. If no model sends it, bind it with `partial`."
            raise UnusableToolError(cause, fix)

    # A lone record is the whole input, as it is for `execute`.
    is_whole = len(inputs) == 1 and bool(record_of(types[inputs[0].name])[1])
    if is_whole:
        schema = types[inputs[0].name]
    else:
        fields = {p.name: _field(p, types[p.name], notes.get(p.name)) for p in inputs}
        is_open = any(p.kind is p.VAR_KEYWORD for p in parameters)
        config = ConfigDict(extra="allow" if is_open else "forbid")
        schema = with_config(config)(TypedDict(name, fields))  # type: ignore[operator]

    def execute(value: Any, context: Any) -> Any:
        given = {inputs[0].name: value} if is_whole else value
        given = given | bound | dict.fromkeys(takers, context)
        first = [given.pop(p.name) for p in named if p.kind is p.POSITIONAL_ONLY]
        return function(*first, **given)

    return ExistingTool(name, description, schema, result_type(function), execute)


def result_type(function: Callable[..., Any] | None) -> Any:
    """What a function says that it returns, or `Any` if that says nothing about JSON."""
    annotation = signature_of(function).return_annotation if function else Any
    return as_result(evaluated(annotation, function) if function else Any)


def as_result(annotation: Any) -> Any:
    origin = get_origin(annotation)
    if origin in (Awaitable, Coroutine) or descends_from(origin, "pydantic_ai.ToolReturn"):
        return as_result(get_args(annotation)[-1])
    if any(descends_from(kind, *_ENVELOPES) for kind in classes_in(annotation)):
        return Any
    return Text if annotation is str else annotation if _is_json(annotation) else Any


def _is_context(name: str, annotation: Any) -> bool:
    """`context: str` is an input like any other, such as the text around a word."""
    kinds = set(classes_in(annotation))
    is_input = kinds <= {str, int, float, bool, list, NoneType}
    is_servers = any(descends_from(kind, "mcp.Context") for kind in kinds)
    return is_servers or (name in CONTEXT_NAMES and not is_input)


def _is_json(annotation: Any) -> bool:
    try:
        return not isinstance(annotation, ForwardRef) and Schema(annotation).json_schema is not None
    except PydanticUserError, UnusableSchemaError:
        return False


def _field(parameter: inspect.Parameter, annotation: Any, note: str | None) -> Any:
    default = parameter.default
    if not isinstance(default, FieldInfo):
        default = Field() if default is parameter.empty else Field(default)
    described = Field(description=note) if note else Field()
    kind, *rules = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    return Annotated[kind, described, *rules, default]  # A later `Field` outranks an earlier one.
