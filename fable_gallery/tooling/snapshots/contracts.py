"""What changed in a tool's contract, and whether calls that worked can now fail."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fable_gallery.schema import fixed_values, resolve, union_members

# Each limit with the sign that makes a greater number tighter, and its twin that excludes its end.
_LIMITS = {
    "minimum": (1, "exclusiveMinimum"),
    "maximum": (-1, "exclusiveMaximum"),
    **{f"min{size}": (1, "") for size in ("Length", "Items", "Properties")},
    **{f"max{size}": (-1, "") for size in ("Length", "Items", "Properties")},
}
_RULES = ("pattern", "format", "multipleOf", "uniqueItems", "allOf", "not", "patternProperties")
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


@dataclass(frozen=True)
class ContractChange:
    component: str
    changed: list[str]
    """The parts that differ."""
    breaks: list[str]
    """Why a payload that fitted may no longer fit, or may lose a field."""

    @property
    def detail(self) -> str:
        effect = f"Breaking: {'; '.join(self.breaks)}" if self.breaks else "Not breaking"
        return f"{', '.join(self.changed)}. {effect}."


def compare_contracts(
    name: str, old: Mapping[str, Any], new: Mapping[str, Any]
) -> ContractChange | None:
    if old == new:
        return None
    if not new:
        return ContractChange(name, ["tool"], ["the tool was removed"])
    changed = [
        key.replace("_", " ") for key in new if key != "schemas" and old.get(key) != new[key]
    ]
    breaks = []
    if new["needs_approval"] and not old["needs_approval"]:
        breaks.append("it now needs approval")
    for role in ("input", "output", "answer"):
        before, after = old["schemas"].get(role), new["schemas"].get(role)
        if before == after:
            continue
        changed.append(f"{role} schema")
        if before is None or after is None:
            breaks.append(f"the {role} schema was {'added' if before is None else 'removed'}")
        else:
            breaks += _Narrowing(before, after).find(before, after, role)
    return ContractChange(name, changed, list(dict.fromkeys(breaks)))


@dataclass
class _Narrowing:
    """Finds where the new schema accepts less than the old. In doubt, it says that it does."""

    old_root: dict[str, Any]
    new_root: dict[str, Any]
    _found: dict[tuple[int, int], list[str]] = field(default_factory=dict)
    _compared: list[object] = field(default_factory=list)
    """Keeps made-up schemas alive, so that their ids are not used again."""

    def find(self, old: Any, new: Any, at: str) -> list[str]:
        if new is False and old is not False:
            return [f"{at} is no longer allowed"]
        if old is False or not isinstance(new, dict):
            return []
        old, new = resolve(old, self.old_root), resolve(new, self.new_root)
        pair = (id(old), id(new))
        if pair not in self._found:
            self._found[pair] = []  # A recursive type fits unless something else in it does not.
            self._found[pair] = list(self._compare(old, new, at))
        return self._found[pair]

    def _compare(self, old: dict[str, Any], new: dict[str, Any], at: str) -> Iterator[str]:
        if members := union_members(old):
            for member in members:
                yield from self.find(member, new, at)
        elif "enum" in old:
            for value in old["enum"]:
                yield from self._compare(_exactly(value), new, at)
        elif members := union_members(new):
            self._compared.append(old)
            yield from min((self.find(old, member, at) for member in members), key=len)
        else:
            yield from _narrower_value(old, new, at)
            yield from self._narrower_content(old, new, at)

    def _narrower_content(self, old: dict[str, Any], new: dict[str, Any], at: str) -> Iterator[str]:
        before, after = old.get("properties", {}), new.get("properties", {})
        for name in new.get("required", ()):
            if name not in old.get("required", ()):
                yield f"{at}.{name} is now required"
        for name, schema in before.items():
            if name in after:
                yield from self.find(schema, after[name], f"{at}.{name}")
            else:
                yield f"{at}.{name} was removed"
        for key, place in (("items", "[]"), ("additionalProperties", ".*"), ("propertyNames", "")):
            yield from self.find(old.get(key), new.get(key), at + place)
        for index, item in enumerate(new.get("prefixItems", ())):
            earlier = old.get("prefixItems", ())[index : index + 1] or [old.get("items")]
            yield from self.find(earlier[0], item, f"{at}[{index}]")


def _narrower_value(old: dict[str, Any], new: dict[str, Any], at: str) -> Iterator[str]:
    had, has = fixed_values(old), fixed_values(new)
    kinds = {_JSON_TYPES.get(type(value)) for value in had} if had else {old.get("type")}
    allowed = {new.get("type"), "integer" if new.get("type") == "number" else new.get("type")}
    if "type" in new and not kinds <= allowed:
        yield f"{at} no longer takes {old.get('type', 'every type')}"
        return
    if has and not had:
        yield f"{at} now takes only fixed values"
    yield from (f"{at} no longer takes {value!r}" for value in had if has and value not in has)
    old = _exactly(had[0]) if had else old
    for key in _LIMITS:
        if _tightness(new, key) > _tightness(old, key):
            yield f"{at} has a tighter {key}"
    yield from (f"{at} has a new {k}" for k in _RULES if k in new and new[k] != old.get(k))


def _tightness(schema: dict[str, Any], key: str) -> tuple[float, bool]:
    sign, exclusive = _LIMITS[key]
    loosest = 0 if key.startswith("min") and not exclusive else -math.inf
    given = [(sign * schema[k], k == exclusive) for k in (key, exclusive) if k in schema]
    return max([(loosest, False), *given])


def _exactly(value: Any) -> dict[str, Any]:
    """The tightest schema that one value fits."""
    if isinstance(value, str):
        return {"const": value, "minLength": len(value), "maxLength": len(value)}
    bounds = {"minimum": value, "maximum": value} if isinstance(value, int | float) else {}
    return {"const": value, **bounds}
