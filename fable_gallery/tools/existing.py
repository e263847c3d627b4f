"""What is known of a tool that was not written for a gallery."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from fable_gallery.json_schemas import schema_of


class UnusableToolError(Exception):
    """The arguments are the cause and the fix."""


@dataclass(frozen=True)
class ExistingTool:
    name: str
    description: str
    schema: Any
    output_schema: Any = None
    execute: Callable[[Any, Any], Any] | None = None
    needs_approval: bool = False
    title: str | None = None

    def execute_for(self, schema: Any) -> Callable[[Any, Any], Any] | None:
        """`execute`, for the values of another schema than the tool's own."""
        if (execute := self.execute) is None:
            return None

        # A schema builds its validator, so each is made once, on the first call.
        given, own = (cache(partial(schema_of, each)) for each in (schema, self.schema))

        def convert(value: Any, context: Any) -> Any:
            payload = given().dump(value)
            return execute(own().validate(payload), context)

        return convert


def is_a(value: object, *classes: str) -> bool:
    """`isinstance` by names such as `agents.FunctionTool`, so that no framework is imported."""
    return descends_from(type(value), *classes)


def descends_from(kind: object, *classes: str) -> bool:
    bases = kind.__mro__ if isinstance(kind, type) else ()
    return any(f"{str(b.__module__).partition('.')[0]}.{b.__name__}" in classes for b in bases)
