"""The places in a payload, each with the piece of the JSON Schema that describes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from fable_gallery.folder.documents import Location
from fable_gallery.schema import fixed_values, resolve, union_members

Node: TypeAlias = dict[str, Any]
Edit: TypeAlias = tuple[Location, Any]
ABSENT: Any = object()
"""The value of a field that is left out. In an edit, it removes the value."""

_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string",),
    int: ("integer", "number"),
    float: ("number",),
    bool: ("boolean",),
    list: ("array",),
    dict: ("object",),
    type(None): ("null",),
}


class Slot(NamedTuple):
    path: Location
    value: Any
    node: Node
    """Of a union, the member that the value is."""
    members: list[Node]
    is_optional: bool
    root: Node
    field: Node
    """As its owner declares it, with a description and a default."""

    @property
    def is_mapping(self) -> bool:
        """An object whose keys are data, not fields."""
        return isinstance(self.value, dict) and "properties" not in self.node


@lru_cache(maxsize=4096)
def field_of(path: Location) -> str:
    """A path's name, which the items of a list share: `input.rows[].label`."""
    return "".join("[]" if isinstance(s, int) else f".{s}" for s in path).removeprefix(".")


def members_of(schema: Any, root: Node) -> list[Node]:
    """The schema itself or, if it is a union, all that it can be."""
    found: dict[int, Node] = {}
    unread, seen = [resolve(schema, root)], set()
    while unread:
        node = unread.pop(0)
        if id(node) not in seen:
            seen.add(id(node))
            if inner := union_members(node):
                unread += [resolve(member, root) for member in inner]
            else:
                found[id(node)] = node
    return list(found.values()) or [{}]


def slots_of(
    value: Any, root: Node, path: Location = (), known: dict[int, list[Node]] | None = None
) -> list[Slot]:
    """Outer values before inner ones. An optional field that is left out has a slot too.

    `known` keeps the members of each piece of one root, by its id, from call to call.
    """
    slots: list[Slot] = []
    known = {} if known is None else known

    def visit(value: Any, schema: Any, path: Location, is_optional: bool) -> None:
        members = known.get(id(schema)) or known.setdefault(id(schema), members_of(schema, root))
        node = members[0] if len(members) == 1 else max(members, key=lambda m: _fit(m, value))
        field = schema if isinstance(schema, dict) else {}
        slots.append(Slot(path, value, node, members, is_optional, root, field))
        if isinstance(value, (list, dict)):
            for step, inner, piece, may_go in _children(value, node):
                visit(inner, piece, (*path, step), may_go)

    visit(value, root, path, False)
    return slots


def _children(
    value: list[Any] | dict[str, Any], node: Node
) -> Iterator[tuple[str | int, Any, Any, bool]]:
    if isinstance(value, list):
        first = node.get("prefixItems", ())
        for at, item in enumerate(value):
            yield at, item, first[at] if at < len(first) else node.get("items"), False
    else:
        fields, required = node.get("properties", {}), node.get("required", ())
        for key, schema in fields.items():
            yield key, value.get(key, ABSENT), schema, key not in required
        for key in (key for key in value if key not in fields):
            yield key, value[key], node.get("additionalProperties"), False


def _fit(member: Node, value: Any) -> tuple[int, ...]:
    if value is ABSENT:
        return (member.get("type") != "null",)
    fixed = fixed_values(member)
    is_kind = member.get("type") in (None, *_TYPES.get(type(value), ()))
    if not isinstance(value, dict) or not is_kind:
        return (is_kind and (not fixed or value in fixed), bool(fixed))
    fields = member.get("properties", {})
    shared = fields.keys() & value.keys()
    tags = ((value[key], fixed_values(resolve(fields[key], {}))) for key in shared)
    is_tagged = all(not allowed or given in allowed for given, allowed in tags)
    return (True, is_tagged, value.keys() >= set(member.get("required", ())), len(shared))


def without_references(slots: list[Slot]) -> list[Slot]:
    """Text that names a key of the data, as a column's does, hides that data if it is changed."""
    keys = {key for slot in slots if slot.is_mapping for key in slot.value}
    return [slot for slot in slots if not (isinstance(slot.value, str) and slot.value in keys)]


def value_at(value: Any, path: Location) -> Any:
    for step in path:
        value = _step(value, step)
    return value


def _step(value: Any, step: str | int) -> Any:
    if isinstance(value, dict):
        return value.get(step, ABSENT)
    is_there = isinstance(value, list) and isinstance(step, int) and step < len(value)
    return value[step] if is_there else ABSENT


def edited(payload: dict[str, Any], edits: Iterable[Edit]) -> dict[str, Any]:
    """A copy with the edits made in order. One whose place is no longer there is skipped."""
    result = dict(payload)
    copies: dict[int, Any] = {}
    for path, value in edits:
        holder: Any = result
        try:
            for step in path[:-1]:
                if id(inner := holder[step]) not in copies:
                    holder[step] = inner = inner.copy()
                    copies[id(inner)] = inner
                holder = inner
            if value is ABSENT:
                del holder[path[-1]]
            else:
                holder[path[-1]] = value
        except (AttributeError, LookupError, TypeError):
            continue
    return result
