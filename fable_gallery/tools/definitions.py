"""A tool's definition as a dict, in the shape of any model's API or of MCP."""

from collections.abc import Mapping
from typing import Any

from fable_gallery.tools.existing import ExistingTool, UnusableToolError

_WRAPPERS = ("function", "toolSpec")
_INPUTS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parametersJsonSchema", "parameters_json_schema"),
)
_OUTPUTS = (
    *("outputSchema", "output_schema", "response"),
    *("responseJsonSchema", "response_json_schema"),
)


def read_definition(definition: Mapping[str, Any]) -> ExistingTool:
    inner = (definition[key] for key in _WRAPPERS if isinstance(definition.get(key), Mapping))
    found = next(inner, definition)
    if not isinstance(found.get("name"), str):
        fix = "Give a tool's definition as a model's API takes it. A JSON Schema goes in `schema=`."
        raise UnusableToolError("this dict has no `name`, so it defines no tool", fix)
    given, result = (
        next((found[key] for key in keys if found.get(key) is not None), None)
        for keys in (_INPUTS, _OUTPUTS)
    )
    if given is None and any(isinstance(v, Mapping) and "properties" in v for v in found.values()):
        fix = "Put it under `parameters`, `input_schema` or `inputSchema`."
        raise UnusableToolError(f"the schema of `{found['name']}` is under an unknown key", fix)
    if not isinstance(given, Mapping | None) or not isinstance(result, Mapping | None):
        raise UnusableToolError(f"a schema of `{found['name']}` is not a dict", "Correct it.")
    if given and given.keys() == {"json"}:  # Bedrock's shape.
        given = given["json"]
    return ExistingTool(
        found["name"],
        found.get("description") or "",
        _as_json_schema(given) or {"type": "object", "properties": {}},
        _as_json_schema(result),
        needs_approval=bool(found.get("needsApproval")),
        title=found.get("title"),
    )


def _as_json_schema(schema: Any) -> Any:
    """Gemini has a dialect of its own, which is known by its types in capitals."""
    if not isinstance(schema, Mapping) or not str(schema.get("type", "")).isupper():
        is_union = isinstance(schema, Mapping) and "anyOf" in schema
        return {**schema, "anyOf": [*map(_as_json_schema, schema["anyOf"])]} if is_union else schema
    plain = {**schema, "type": schema["type"].lower()}
    if "properties" in plain:
        plain["properties"] = {k: _as_json_schema(v) for k, v in plain["properties"].items()}
    if "items" in plain:
        plain["items"] = _as_json_schema(plain["items"])
    return {"anyOf": [plain, {"type": "null"}]} if plain.pop("nullable", False) else plain
