"""A payload's type, with its validator and its JSON Schema."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from pydantic import PydanticUserError, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import SchemaValidator

from fable_gallery.aliases import TwoWaySchema
from fable_gallery.limits import to_json

# Each gallery folder is imported as a package named with this and a hash of its path.
PACKAGE_PREFIX = "_fable_gallery_"


class UnusableSchemaError(TypeError):
    """The arguments are a cause, which follows the schema's name, and a fix."""


class _JsonSchemaGenerator(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        """A model's name without the gallery's package, whose own name depends on the machine."""
        return super().normalize_name(re.sub(rf"{PACKAGE_PREFIX}\w+\.", "", name))

    def encode_default(self, dft: Any) -> Any:
        """A default as JSON. Plain values skip the serialiser that Pydantic builds for each."""
        return dft if dft is None or type(dft) in (str, int, bool) else super().encode_default(dft)


class Schema[T]:
    """Validates, dumps and describes payloads of one type: anything that Pydantic takes."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        adapter = TypeAdapter[T](self.annotation)
        # Pydantic takes a function for a type, and validates a payload by calling it.
        for function in _called_by(adapter.core_schema):
            name = getattr(function, "__name__", type(function).__name__)
            cause = f"holds the function `{name}`, which validating would call"
            raise UnusableSchemaError(cause, "Give a type, or use `Component.from_tool`.")
        return adapter

    def refuse_functions(self) -> None:
        """Raise now what the first use would, unless that means building a class's validator."""
        kind = self.annotation
        if not isinstance(kind, type) or getattr(kind, "__pydantic_complete__", False):
            with suppress(PydanticUserError, NameError):
                _ = self._adapter

    @cached_property
    def _two_way(self) -> TwoWaySchema:
        return TwoWaySchema(self._adapter.core_schema)

    @cached_property
    def _validator(self) -> TypeAdapter[T] | SchemaValidator:
        if not self._two_way.differs:
            return self._adapter
        # A model's prebuilt validator knows only the names that the model declares.
        return SchemaValidator(self._two_way.core_schema, _use_prebuilt=False)

    @property
    def alias_clashes(self) -> list[str]:
        """The fields that cannot be read back once they are written, each as a sentence."""
        return self._two_way.clashes

    @property
    def computed_keys(self) -> set[str]:
        return self._two_way.computed

    @cached_property
    def json_schema(self) -> dict[str, Any]:
        return self._adapter.json_schema(by_alias=True, schema_generator=_JsonSchemaGenerator)

    @property
    def written_json_schema(self) -> dict[str, Any]:
        """The JSON Schema of what `dump` gives, with aliases, computed fields and serialisers."""
        return self._adapter.json_schema(
            by_alias=True, schema_generator=_JsonSchemaGenerator, mode="serialization"
        )

    def validate(self, payload: Any) -> T:
        """Validate as JSON, by wire name, so that a strict model accepts a date's text."""
        return self.validate_json(to_json(payload))

    def validate_json(self, data: bytes) -> T:
        return self._validator.validate_json(data, by_alias=True)

    def dump(self, value: T, *, exclude_none: bool = False, exclude_unset: bool = False) -> Any:
        return self._adapter.dump_python(
            value,
            mode="json",
            by_alias=True,
            exclude_none=exclude_none,
            exclude_unset=exclude_unset,
        )


def _called_by(core_schema: Any) -> Iterator[Any]:
    """What a core schema calls to make a value, other than classes."""
    nodes = [dict(core_schema)]
    for node in nodes:
        if type(node) is dict and node.get("type") == "call" and "arguments_schema" in node:
            yield from (f for f in [node["function"]] if not isinstance(f, type))
        held = node.values() if type(node) is dict else node
        nodes += [each for each in held if type(each) in (dict, list, tuple)]


def resolve(schema: dict[str, Any], root: dict[str, Any]) -> Any:
    """The piece of `root` that a schema's `$ref` points at, or else the schema itself."""
    start, *steps = unquote(str(schema.get("$ref"))).split("/")
    found: Any = root
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            found = found[int(key) if isinstance(found, list) else key]
    except LookupError, TypeError, ValueError:
        return schema
    return found if start == "#" else schema
