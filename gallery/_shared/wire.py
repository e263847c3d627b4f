"""The rules that every payload in this gallery follows, which are those of Fable UI v1."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetCoreSchemaHandler
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

T = TypeVar("T")


class _RefuseNull:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema: CoreSchema = handler(source)
        return schema["schema"] if schema["type"] == "nullable" else schema


Omittable = Annotated[T | None, _RefuseNull(), Field(exclude_if=lambda value: value is None)]
"""A field that may be left out, and is then None, but that may not be sent as null."""

Text = Annotated[str, Field(min_length=1)]


def _as_whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


WHOLE = BeforeValidator(_as_whole)
"""Goes last in an `int`'s annotations. JSON has one kind of number, so 8.0 is as whole as 8."""


def _without_null_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        if field.get("default", ...) is None:
            del field["default"]


class Payload(BaseModel):
    """Keys are camelCase, nothing is coerced, and unknown keys are dropped."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        strict=True,
        allow_inf_nan=False,
        json_schema_extra=_without_null_defaults,
    )
