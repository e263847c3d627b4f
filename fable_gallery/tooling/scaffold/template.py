"""Writes a first template that shows every field of a schema."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import Any

from pydantic import TypeAdapter

from fable_gallery.tooling.edge_cases.slots import Node, members_of

_DEEPEST = 3
_CARD = """\
<section class="fable-card">
  <h3 class="fable-title">{title}</h3>
  <dl class="fable-facts">
{facts}  </dl>
</section>
"""


def draft_template(title: str, schema: Any) -> str:
    root = TypeAdapter(schema).json_schema(by_alias=False)
    facts = "".join(f"    {line}\n" for line in _facts(members_of(root, root)[0], root, "", 0))
    return _CARD.format(title=escape(title), facts=facts)


def _facts(node: Node, root: Node, owner: str, depth: int) -> Iterator[str]:
    for field, schema in node.get("properties", {}).items():
        if not owner and not field.isidentifier():
            continue
        name = _expression(owner, field)
        lines = list(_fact(name, field.replace("_", " ").strip().capitalize(), schema, root, depth))
        tests = []
        if "default" not in schema and field not in node.get("required", ()):
            tests.append(f"{name} is defined")
        if _may_be_null(schema, root):
            tests.append(f"{name} is not none")
        yield from _block("if", " and ".join(tests), lines) if tests else lines


def _expression(owner: str, field: str) -> str:
    if not owner:
        return field
    # A dict's own method would be found before its key.
    is_plain = field.isidentifier() and not hasattr(dict, field)
    return f"{owner}.{field}" if is_plain else f"{owner}[{field!r}]"


def _fact(name: str, label: str, schema: Any, root: Node, depth: int) -> Iterator[str]:
    node = _merged(schema, root) if depth < _DEEPEST else {}
    items, item = _merged(node.get("items"), root), f"item{depth + 1 if depth else ''}"
    if "properties" in node:
        yield from _facts(node, root, name, depth + 1)
    elif "properties" in items:
        present = f" if {item} is not none" if _may_be_null(node["items"], root) else ""
        yield from _block(
            "for", f"{item} in {name}{present}", list(_facts(items, root, item, depth + 1))
        )
    elif node.get("type") == "object":
        pair = ["<dt>{{ key }}</dt>", f"<dd>{{{{ {item} }}}}</dd>"]
        yield from _block("for", f"key, {item} in {name} | items", pair)
    else:
        value = f'{name} | join(", ")' if node.get("type") == "array" else name
        yield from (f"<dt>{escape(label)}</dt>", f"<dd>{{{{ {value} }}}}</dd>")


def _may_be_null(schema: Any, root: Node) -> bool:
    return any(member.get("type") in ("null", None) for member in members_of(schema, root))


def _merged(schema: Any, root: Node) -> Node:
    """A union of objects is shown as one whose every field may be missing."""
    members = [member for member in members_of(schema, root) if member.get("type") != "null"]
    if len(members) == 1:
        return members[0]
    if not members or not all("properties" in member for member in members):
        return {}
    return {"properties": {name: {} for member in members for name in member["properties"]}}


def _block(tag: str, head: str, lines: list[str]) -> list[str]:
    return [f"{{% {tag} {head} %}}", *lines, f"{{% end{tag} %}}"]
