"""What changed in a tool's contract, and whether calls that worked can now fail."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fable_gallery.tooling.json_schema import ANYTHING, NOTHING, SchemaNode

# Each limit has the sign that makes a greater number tighter, and may have an exclusive twin.
_LIMITS = {
    "minimum": (1, "exclusiveMinimum"),
    "maximum": (-1, "exclusiveMaximum"),
    **{f"min{size}": (1, "") for size in ("Length", "Items", "Properties")},
    **{f"max{size}": (-1, "") for size in ("Length", "Items", "Properties")},
}
_RULES = ("pattern", "format", "multipleOf", "uniqueItems", "allOf", "not", "patternProperties")


@dataclass(frozen=True)
class ContractChange:
    component: str
    changed: list[str]
    """The parts of the contract that differ."""
    breaks: list[str]
    """Why a payload that fitted may no longer fit, or may lose a field."""

    @property
    def detail(self) -> str:
        effect = f"Breaking: {'; '.join(self.breaks)}" if self.breaks else "Not breaking"
        return f"{', '.join(self.changed)}. {effect}."


def compare_contracts(
    name: str, old: Mapping[str, Any], new: Mapping[str, Any]
) -> ContractChange | None:
    if "handlers" in new and "handlers" not in old:  # Format 1 did not store them.
        old = {**old, "handlers": new["handlers"]}
    if old == new:
        return None
    if "schemas" not in old:  # The tool's removal was approved, but not that of its previews.
        return ContractChange(name, ["tool"], [])
    if not new:
        return ContractChange(name, ["tool"], ["the tool was removed"])
    changed = [
        key.replace("_", " ") for key in new if key != "schemas" and old.get(key) != new[key]
    ]
    breaks = [
        f"it no longer fires {name}" for name in old["handlers"] if name not in new["handlers"]
    ]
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
            breaks += _Narrowing().find(SchemaNode(before), SchemaNode(after), role)
    return ContractChange(name, changed, list(dict.fromkeys(breaks)))


class _Narrowing:
    """Finds where a new schema accepts less than an old one. A doubt counts as a narrowing."""

    def __init__(self) -> None:
        self._found: dict[tuple[SchemaNode, SchemaNode], list[str]] = {}

    def find(self, old: SchemaNode, new: SchemaNode, at: str) -> list[str]:
        pair = old, new = old.target, new.target
        if old is NOTHING or new is ANYTHING:
            return []
        if new is NOTHING:
            return [f"{at} is no longer allowed"]
        if pair not in self._found:
            self._found[pair] = []  # A recursive type fits unless something else in it does not.
            self._found[pair] = list(self._compare(old, new, at))
        return self._found[pair]

    def _compare(self, old: SchemaNode, new: SchemaNode, at: str) -> Iterator[str]:
        values = [SchemaNode({"const": value}) for value in old.get("enum", ())]
        if variants := old.variants or values:
            yield from (cause for variant in variants for cause in self.find(variant, new, at))
        elif variants := new.variants:
            yield from min((self.find(old, variant, at) for variant in variants), key=len)
        else:
            yield from _narrower_value(old, new, at)
            yield from self._narrower_content(old, new, at)

    def _narrower_content(self, old: SchemaNode, new: SchemaNode, at: str) -> Iterator[str]:
        yield from (
            f"{at}.{key} is now required" for key in new.required if key not in old.required
        )
        for name, field in old.fields.items():
            if name in new.fields:
                yield from self.find(field, new.fields[name], f"{at}.{name}")
            else:
                yield f"{at}.{name} was removed"
        for key, place in (("items", "[]"), ("additionalProperties", ".*"), ("propertyNames", "")):
            yield from self.find(old.child(key), new.child(key), at + place)
        first = old.children("prefixItems")
        for index, item in enumerate(new.children("prefixItems")):
            earlier = first[index] if index < len(first) else old.child("items")
            yield from self.find(earlier, item, f"{at}[{index}]")


def _narrower_value(old: SchemaNode, new: SchemaNode, at: str) -> Iterator[str]:
    had, has = old.fixed, new.fixed
    is_taken = new.type in (None, old.type) or (old.type, new.type) == ("integer", "number")
    if not (new.takes_type_of(had[0]) if had else is_taken):
        yield f"{at} no longer takes {old.type or 'every type'}"
        return
    if has and not had:
        yield f"{at} now takes only fixed values"
    yield from (f"{at} no longer takes {value!r}" for value in had if has and value not in has)
    before, after = _limits_of(had[0]) if had else old.keywords, new.keywords
    for key in _LIMITS:
        if _tightness(after, key) > _tightness(before, key):
            yield f"{at} has a tighter {key}"
    yield from (f"{at} has a new {k}" for k in _RULES if k in after and after[k] != before.get(k))


def _tightness(schema: dict[str, Any], key: str) -> tuple[float, bool]:
    sign, exclusive = _LIMITS[key]
    loosest = 0 if key.startswith("min") and not exclusive else -math.inf
    given = [(sign * schema[k], k == exclusive) for k in (key, exclusive) if k in schema]
    return max([(loosest, False), *given])


def _limits_of(value: Any) -> dict[str, Any]:
    """The tightest limits that one value fits."""
    if isinstance(value, str):
        return {"minLength": len(value), "maxLength": len(value)}
    return {"minimum": value, "maximum": value} if isinstance(value, int | float) else {}
