"""What a JSON Schema leaves out of a model's fields: their other names, and which are private."""

import re
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fable_gallery.aliases import alias_paths, fields_of
from fable_gallery.limits import encoded
from fable_gallery.schema import Schema
from fable_gallery.tooling.edge_cases.slots import slots_of
from fable_gallery.tooling.json_schema import SchemaNode

_ALIAS = "x-alias"
_PRIVATE = {"writeOnly": True}


class _Generator(GenerateJsonSchema):
    def model_fields_schema(self, schema: Any) -> JsonSchemaValue:
        return _with_every_name(super().model_fields_schema(schema), schema)

    def typed_dict_schema(self, schema: Any) -> JsonSchemaValue:
        return _with_every_name(super().typed_dict_schema(schema), schema)

    def dataclass_args_schema(self, schema: Any) -> JsonSchemaValue:
        return _with_every_name(super().dataclass_args_schema(schema), schema)

    def json_or_python_schema(self, schema: Any) -> JsonSchemaValue:
        """Pydantic marks a `SecretStr`, but a `Secret[int]` is known only by its serialiser."""
        writer = getattr(schema.get("serialization", {}).get("function"), "__name__", "")
        return super().json_or_python_schema(schema) | (_PRIVATE if "secret" in writer else {})


def _with_every_name(described: JsonSchemaValue, record: Any) -> JsonSchemaValue:
    properties = described.setdefault("properties", {})
    for name, field in fields_of(record):
        paths = alias_paths(field.get("validation_alias", name))
        keys = [str(path[0]) for path in paths if len(path) == 1] or [name]
        own = properties.get(keys[0], {})
        if field.get("serialization_exclude"):
            own = own | _PRIVATE
        properties[keys[0]] = own
        for key in (*keys, field.get("serialization_alias", keys[0])):
            properties.setdefault(key, own)
        properties.setdefault(name, own | {_ALIAS: keys[0]})
        for path in paths:
            properties.setdefault(str(path[0]), _PRIVATE if is_private(SchemaNode(own)) else {})
    return described


@cache
def described(schema: Schema[Any]) -> SchemaNode:
    """The schema, with each field under all its names, and `writeOnly` on the private ones."""
    if schema.annotation is Any:  # A JSON Schema has no more to say.
        return SchemaNode(schema.json_schema)
    return SchemaNode(TypeAdapter(schema.annotation).json_schema(schema_generator=_Generator))


def is_private(node: SchemaNode) -> bool:
    nodes = (node, *node.variants, *node.members)
    return any(each.get("writeOnly") or each.get("format") == "password" for each in nodes)


def restore_aliases(value: Any, schema: Schema[Any]) -> None:
    """Give each field its alias in place of its Python name, under which frameworks save it."""
    names = _python_names(schema)
    is_needed = names and names.search(encoded(value))
    for slot in slots_of(value, described(schema), ()) if is_needed else ():
        if isinstance(record := slot.value, dict):
            aliases = {key: field.get(_ALIAS) or key for key, field in slot.node.fields.items()}
            for key in list(record):
                held, alias = record.pop(key), aliases.get(key, key)
                record[key if alias in record else alias] = held


@cache
def _python_names(schema: Schema[Any]) -> re.Pattern[bytes] | None:
    """Finds in JSON the name of a field that has an alias."""
    fields = (pair for record in described(schema).records() for pair in record.fields.items())
    names = "|".join(name for name, field in fields if field.get(_ALIAS))
    return re.compile(f'"({names})":'.encode()) if names else None
