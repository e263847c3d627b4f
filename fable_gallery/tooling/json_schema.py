"""The node type under every walk of a JSON Schema. It reads references, unions and null."""

from functools import cached_property
from typing import Any

from fable_gallery.schema import resolve

_ANNOTATIONS = ("title", "description", "default", "examples", "deprecated")
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}


class SchemaNode:
    """A JSON Schema, or a piece of one. A piece has only one node, so nodes can be keys.

    A node has the keywords that are written in its place. `target` and `members` follow `$ref`.
    """

    def __init__(self, schema: dict[str, Any], parent: SchemaNode | None = None) -> None:
        self._root: dict[str, Any] = parent._root if parent else schema
        self._nodes: dict[int, SchemaNode] = parent._nodes if parent else {}
        self._nodes[id(schema)] = self
        self.keywords = _as_union(schema) if isinstance(schema.get("type"), list) else schema
        self.get = self.keywords.get
        self.type: str | None = self.get("type")
        self.fixed: list[Any] = [schema["const"]] if "const" in schema else schema.get("enum", [])
        self.required: list[str] = self.get("required", [])
        self.is_record = "properties" in self.keywords
        """Whether this is an object whose keys are fields, not data."""

    def child(self, keyword: str) -> SchemaNode:
        """The schema under a keyword such as `items`. If there is none, anything is allowed."""
        return self._node(self.get(keyword))

    def children(self, keyword: str) -> list[SchemaNode]:
        """The schemas under a keyword such as `prefixItems` or `patternProperties`."""
        held = self.get(keyword, ())
        return list(map(self._node, held.values() if isinstance(held, dict) else held))

    @property
    def target(self) -> SchemaNode:
        """The definition that this node refers to, or else the node itself."""
        return self._node(resolve(self.keywords, self._root)) if "$ref" in self.keywords else self

    @property
    def variants(self) -> list[SchemaNode]:
        """The alternatives of a union as they are written. Any other schema has none."""
        return list(map(self._node, self.get("anyOf") or self.get("oneOf") or ()))

    @cached_property
    def fields(self) -> dict[str, SchemaNode]:
        return {name: self._node(schema) for name, schema in self.get("properties", {}).items()}

    @cached_property
    def members(self) -> list[SchemaNode]:
        """All that a value here can be, with references followed and unions flattened."""
        found, members = [self.target], []
        for node in found:
            if variants := node.variants:
                found += (v.target for v in variants if v.target not in found)
            else:
                members.append(node)
        return members or [ANYTHING]

    @property
    def non_null(self) -> list[SchemaNode]:
        return [member for member in self.members if member.type != "null"]

    @property
    def name(self) -> str:
        return str(self.get("title") or self.get("format") or self.type or "any value")

    def takes_type_of(self, value: Any) -> bool:
        return self.type is None or type(value) in _TYPES.get(self.type, ())

    def records(self) -> list[SchemaNode]:
        """Every object with fields in this schema, at any depth."""
        found = [self]
        for node in found:
            inner = [node.target, node.child("items"), node.child("additionalProperties")]
            for key in "properties", "patternProperties", "prefixItems", "anyOf", "oneOf", "allOf":
                inner += node.children(key)
            found += (each for each in inner if each not in found)
        return [node for node in found if node.is_record]

    def _node(self, schema: Any) -> SchemaNode:
        if isinstance(schema, dict):
            return self._nodes.get(id(schema)) or SchemaNode(schema, self)
        return NOTHING if schema is False else ANYTHING


def _as_union(schema: dict[str, Any]) -> dict[str, Any]:
    """A list of types, as a union whose members share the schema's other rules."""
    if "enum" in schema or "const" in schema:
        return {key: value for key, value in schema.items() if key != "type"}
    rules = {key: value for key, value in schema.items() if key not in _ANNOTATIONS}
    members = [({} if name == "null" else rules) | {"type": name} for name in schema["type"]]
    return {key: schema[key] for key in _ANNOTATIONS if key in schema} | {"anyOf": members}


ANYTHING, NOTHING = SchemaNode({}), SchemaNode({})
"""The schemas `true` and `false`."""
