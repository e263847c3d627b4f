"""A JSON Schema as a payload's type. `jsonschema` validates, and values stay plain JSON."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import (
    InitErrorDetails,
    PydanticCustomError,
    SchemaError,
    SchemaValidator,
    core_schema,
    from_json,
)
lazy import jsonschema
lazy import referencing
lazy import referencing.exceptions
lazy import referencing.jsonschema

from fable_gallery.schema import Schema, UnusableSchemaError

_MOST_ERRORS = 100
_DEFINITION_KEYS = {"parameters", "input_schema", "inputSchema", "function"}
_TYPE_ERRORS = {
    "string": "string_type",
    "integer": "int_type",
    "number": "float_type",
    "boolean": "bool_type",
    "array": "list_type",
    "object": "dict_type",
    "null": "none_required",
}
_RULES = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "exclusiveMinimum": "be greater than {}",
    "exclusiveMaximum": "be less than {}",
    "multipleOf": "be a multiple of {}",
    "minLength": "have a length of at least {}",
    "maxLength": "have a length of at most {}",
    "minItems": "have a length of at least {}",
    "maxItems": "have a length of at most {}",
    "pattern": "match the pattern {}",
    "uniqueItems": "have no item twice",
    "oneOf": "fit only one of the schemas in `oneOf`",
    "None": "be left out",  # The schema `false` has no keyword.
}


def schema_of(given: Any) -> Schema[Any]:
    """The schema of a type or of a JSON Schema. An unusable one raises `UnusableSchemaError`."""
    # Pydantic would take a framework's tool object for its class.
    is_object = isinstance(given, BaseModel) or dataclasses.is_dataclass(type(given))
    if is_object or (hasattr(given, "__wrapped__") and not isinstance(given, type)):
        fix = "Give a type, or use `Component.from_tool`."
        raise UnusableSchemaError("is a function, a tool or a value", fix)
    schema: Schema[Any] = JsonSchema(given) if isinstance(given, Mapping) else Schema(given)
    schema.refuse_functions()
    return schema


class JsonSchema(Schema[Any]):
    """It raises Pydantic's errors, so that a mismatch reads the same whatever the schema."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(Any)
        try:
            self.json_schema = json.loads(json.dumps(dict(document)))
        except (TypeError, ValueError) as error:
            fix = 'Give a type, or a JSON Schema such as `{"type": "object", "properties": …}`.'
            raise UnusableSchemaError(f"is a dict, but not JSON: {error}", fix) from None
        try:
            self._checker = _checker_of(self.json_schema)
        except ImportError:
            fix = "Run `pip install jsonschema`, which is what the `jsonschema` extra brings."
            cause = "is a JSON Schema, and the jsonschema library is not installed"
            raise UnusableSchemaError(cause, fix) from None

    def validate_json(self, data: bytes) -> Any:
        try:
            value = from_json(data, allow_inf_nan=False)
        except ValueError as error:
            found = [InitErrorDetails(type="json_invalid", input=data, ctx={"error": str(error)})]
        else:
            details = (d for error in self._checker.iter_errors(value) for d in _details(error))
            found = list(islice(details, _MOST_ERRORS))
        if found:
            raise ValidationError.from_exception_data("JSON Schema", found)
        return value


def _checker_of(document: dict[str, Any]) -> Any:
    if "properties" not in document and not _DEFINITION_KEYS.isdisjoint(document):
        raise UnusableSchemaError("is a whole tool's definition", "Use `Component.from_tool`.")
    latest = jsonschema.Draft202012Validator
    draft: Any = jsonschema.validators.validator_for(
        {"$schema": str(document.get("$schema"))}, latest
    )
    try:
        draft.check_schema(document, format_checker=None)
    except jsonschema.SchemaError as error:
        cause = f"is not a valid JSON Schema: at {error.json_path}, {error.message}"
        raise UnusableSchemaError(cause, "Correct it.") from None
    # An empty registry retrieves nothing, where the library's default one would download.
    registry: Any = referencing.Registry()
    dialect = referencing.jsonschema.specification_with(draft.ID_OF(draft.META_SCHEMA))
    root = dialect.create_resource(document)
    _check_pieces(root, registry.resolver_with_root(root))
    # With `$schema`, a reference to the root would go back to the library's own keywords.
    rules = {key: value for key, value in document.items() if key != "$schema"}
    checker = _with_exact_keywords(draft)(rules, registry=registry)
    try:
        checker.is_valid({})
    except RecursionError:
        raise UnusableSchemaError("refers to itself without end", "Correct its `$ref`.") from None
    return checker


def _check_pieces(resource: Any, resolver: Any) -> None:
    """Find now what would otherwise fail only when some payload reaches it."""
    piece = resource.contents if isinstance(resource.contents, dict) else {}
    try:
        for key in piece.keys() & {"$ref", "$dynamicRef"}:
            resolver.lookup(piece[key])
        _matcher(piece.get("pattern", ""))
        for pattern in piece.get("patternProperties", ()):
            re.compile(pattern)
    except referencing.exceptions.Unresolvable:
        fix = "Nothing is ever fetched, so put that schema under `$defs`."
        raise UnusableSchemaError(f"refers to `{piece[key]}`, which is not in it", fix) from None
    except re.PatternError as error:
        cause = f"has the pattern `{error.pattern!s}`, which is not valid: {error}"
        raise UnusableSchemaError(cause, "Correct it.") from None
    for inner in resource.subresources():
        _check_pieces(inner, resolver.in_subresource(inner))


@cache
def _matcher(pattern: str) -> Callable[[str], object]:
    """Pydantic's engine takes linear time on any text. Only Python's can look around."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except SchemaError:
        return re.compile(pattern).search


@cache
def _with_exact_keywords(draft: Any) -> Any:
    def pattern(_: Any, rule: str, value: Any, schema: Any) -> Iterator[Exception]:
        if isinstance(value, str) and not _matcher(rule)(value):
            yield jsonschema.ValidationError("")

    # The library divides floats, and so finds that 19.99 is no multiple of 0.01.
    def multiple(_: Any, rule: float, value: Any, schema: Any) -> Iterator[Exception]:
        if type(value) in (int, float) and Fraction(str(value)) % Fraction(str(rule)):
            yield jsonschema.ValidationError("")

    extend: Any = jsonschema.validators.extend
    return extend(draft, {"pattern": pattern, "multipleOf": multiple})


def _details(error: Any) -> Iterator[InitErrorDetails]:
    at, value, rule = tuple(error.absolute_path), error.instance, error.validator_value
    match error.validator:
        case "anyOf" | "oneOf" if error.context:
            yield from (detail for inner in error.context for detail in _details(inner))
        case "required":
            # The library makes one error for each missing key, and names it only in the message.
            key = next(key for key in rule if error.message.startswith(repr(key)))
            yield {"type": "missing", "loc": (*at, key), "input": value}
        case "additionalProperties" if "patternProperties" not in error.schema:
            for key in (key for key in value if key not in error.schema.get("properties", ())):
                yield {"type": "extra_forbidden", "loc": (*at, key), "input": value[key]}
        case "type":
            for name in [rule] if isinstance(rule, str) else rule:
                yield {"type": _TYPE_ERRORS[name], "loc": at, "input": value}
        case "enum" | "const":
            choices = " or ".join(map(repr, rule if error.validator == "enum" else [rule]))
            yield {"type": "literal_error", "loc": at, "input": value, "ctx": {"expected": choices}}
        case keyword:
            wanted = _RULES.get(str(keyword), f"fit `{keyword}`: {{}}").format(rule)
            kind = PydanticCustomError("json_schema", "Input should {wanted}", {"wanted": wanted})
            yield {"type": kind, "loc": at, "input": value}
