"""A payload's type, with its validator and its JSON Schema."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, Generic, TypeVar
from urllib.parse import unquote

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from fable_gallery.limits import to_json

T = TypeVar("T")

# Each gallery folder is imported as a package named with this and a hash of its path.
PACKAGE_PREFIX = "_fable_gallery_"


class _Generator(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        """Pydantic tells namesake models apart by module, which must not depend on the machine."""
        return super().normalize_name(re.sub(rf"{PACKAGE_PREFIX}\w+\.", "", name))

    def encode_default(self, dft: Any) -> Any:
        """Pydantic builds a serialiser for each default, which the commonest do not need."""
        return dft if dft is None or type(dft) in (str, int, bool) else super().encode_default(dft)


class Schema(Generic[T]):
    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.annotation)

    @cached_property
    def json_schema(self) -> dict[str, Any]:
        return self._adapter.json_schema(by_alias=True, schema_generator=_Generator)

    def validate(self, payload: Any) -> T:
        """Validate as JSON, by wire name, so that a strict model accepts a date's text."""
        return self.validate_json(to_json(payload))

    def validate_json(self, data: bytes) -> T:
        return self._adapter.validate_json(data, by_alias=True)

    def dump(self, value: T, *, exclude_none: bool = False, exclude_unset: bool = False) -> Any:
        return self._adapter.dump_python(
            value,
            mode="json",
            by_alias=True,
            exclude_none=exclude_none,
            exclude_unset=exclude_unset,
        )


_ANYTHING: dict[str, Any] = {}


def resolve(schema: Any, root: dict[str, Any]) -> dict[str, Any]:
    """The definition that a piece of a JSON Schema refers to, else that piece itself."""
    if not isinstance(schema, dict):
        return _ANYTHING
    if "$ref" not in schema:
        return schema
    name = unquote(str(schema["$ref"])).removeprefix("#/$defs/")
    found: dict[str, Any] = root.get("$defs", {}).get(name, schema)
    return found


def union_members(schema: dict[str, Any]) -> list[Any]:
    return schema.get("anyOf") or schema.get("oneOf") or []


def fixed_values(schema: dict[str, Any]) -> list[Any]:
    return [schema["const"]] if "const" in schema else schema.get("enum", [])
