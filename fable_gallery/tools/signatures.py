"""A function's parameters and annotations, and which parameter gets what."""

import inspect
import sys
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NewType,
    TypeAliasType,
    get_args,
    get_origin,
    get_type_hints,
)

CONTEXT_NAMES = ("context", "ctx")


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """A function's signature, even if an annotation names what only a type checker imports."""
    try:
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    except ValueError:  # A built-in such as `dict` has no signature.
        return inspect.signature(lambda _: None)


def named_among(parameters: Iterable[inspect.Parameter]) -> list[inspect.Parameter]:
    """The parameters other than `*args` and `**kwargs`."""
    return [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def innermost(function: Any) -> Any:
    """The function that was written, inside any decorators, partials and callable objects."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return innermost(function.func)
    is_object = callable(function) and inspect.isfunction(type(function).__call__)
    return innermost(type(function).__call__) if is_object else function


def evaluated(annotation: Any, function: Callable[..., Any]) -> Any:
    """An annotation with its quoted names looked up. One that cannot be is a `ForwardRef`."""
    if annotation is inspect.Parameter.empty:
        return Any
    written = innermost(function)
    module = sys.modules.get(getattr(written, "__module__", ""))
    names = getattr(written, "__globals__", None) or getattr(module, "__dict__", {})
    try:
        holder = SimpleNamespace(__annotations__={"it": annotation})
        return get_type_hints(holder, names, include_extras=True)["it"]
    except Exception:
        return annotation if isinstance(annotation, ForwardRef) else ForwardRef(str(annotation))


def classes_in(annotation: Any) -> Iterator[Any]:
    """The class of each kind of value that an annotation allows, or what stands in its place."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        yield from classes_in(annotation.__value__)
    elif isinstance(annotation, NewType):
        yield from classes_in(annotation.__supertype__)
    elif origin is Annotated:
        yield from classes_in(arguments[0])
    elif origin is UnionType:
        yield from (kind for member in arguments for kind in classes_in(member))
    elif origin is Literal:
        yield from map(type, arguments)
    else:
        yield origin or annotation


def bind_execute(execute: Callable[..., Any], value: Any, context: Any) -> partial[Any]:
    """Give `execute` its input, and the context if one of its other parameters is meant for it."""
    others = list(signature_of(execute).parameters.values())[1:]
    named = named_among(others)
    takers = [
        *(p for p in named if p.name == "context"),
        *(p for p in named if p.default is p.empty),
        *(p for p in named if p.name == "ctx"),
        *(p for p in named if p.kind is not p.KEYWORD_ONLY),
    ]
    if takers and takers[0].kind is inspect.Parameter.POSITIONAL_ONLY:
        skipped = (p.default for p in others[: others.index(takers[0])] if p.default is not p.empty)
        return partial(execute, value, *skipped, context)
    return partial(execute, value, **{p.name: context for p in takers[:1]})
