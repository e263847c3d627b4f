"""Finds an `execute` that was written to take the input's fields, where it gets the whole input."""

import dataclasses
from collections.abc import Callable, Mapping
from datetime import date, time
from enum import Enum
from numbers import Number
from types import NoneType
from typing import Any, is_protocol
from uuid import UUID

from pydantic import BaseModel

from fable_gallery.tools.signatures import (
    CONTEXT_NAMES,
    classes_in,
    evaluated,
    innermost,
    named_among,
    signature_of,
)

_NO_RECORDS = (str, bytes, Number, list, set, frozenset, date, time, UUID, Enum, NoneType)


def parameter_for_a_field(execute: Callable[..., Any], schema: Any) -> str | None:
    """The name of a parameter that expects one field, and would get something else."""
    given, fields = record_of(schema)
    named = named_among(signature_of(execute).parameters.values())
    if given is None or not named:
        return None
    first, later = named[0], [p.name for p in named[1:] if p.name in fields]
    kinds = list(classes_in(evaluated(first.annotation, execute)))
    known = [k for k in kinds if isinstance(k, type) and k is not Any and not is_protocol(k)]
    if any(issubclass(given, dict if _is_typed_dict(kind) else kind) for kind in known):
        return None
    if known == kinds and (first.name in fields or all(issubclass(k, _NO_RECORDS) for k in known)):
        return first.name
    if first.name in fields and set(later) - set(CONTEXT_NAMES):
        return first.name
    return later[0] if later and first.name in CONTEXT_NAMES else None


def parameter_named_as_a_field(execute: Callable[..., Any], schema: Any) -> str | None:
    """A first parameter with no type and a field's name, in a function that reads no field.

    The function may only pass the whole input on, so this is for `check` and not for an app.
    """
    first = next(iter(signature_of(execute).parameters.values()), None)
    code = getattr(innermost(execute), "__code__", None)
    given, fields = record_of(schema)
    if not (first and code) or first.name not in fields or first.annotation is not first.empty:
        return None
    read = {*code.co_names, *(each for each in code.co_consts if isinstance(each, str))}
    return first.name if fields.isdisjoint(read if given is dict else code.co_names) else None


def record_of(schema: Any) -> tuple[type | None, set[str]]:
    """The class of a schema's values, if they are objects, and the names of their fields."""
    if isinstance(schema, Mapping):
        fields = set(schema.get("properties", ()))
        return dict if fields or schema.get("type") == "object" else None, fields
    kind, *others = classes_in(schema)
    if others or not isinstance(kind, type):
        return None, set()
    if issubclass(kind, BaseModel):
        aliases = (field.alias for field in kind.model_fields.values() if field.alias)
        return kind, {*kind.model_fields, *aliases}
    if dataclasses.is_dataclass(kind):
        return kind, {field.name for field in dataclasses.fields(kind)}
    if _is_typed_dict(kind):
        return dict, {*vars(kind)["__required_keys__"], *vars(kind)["__optional_keys__"]}
    return dict if issubclass(kind, Mapping) else None, set()


def _is_typed_dict(kind: type) -> bool:
    """`typing.is_typeddict` does not know those of `typing_extensions`."""
    return hasattr(kind, "__required_keys__")
