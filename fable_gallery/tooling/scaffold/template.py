"""Writes a first template that shows every field of a schema."""

from collections.abc import Iterator
from html import escape
from typing import Any

from pydantic import TypeAdapter

from fable_gallery.tooling.json_schema import ANYTHING, SchemaNode

_DEEPEST = 3
_CARD = """\
<section class="fable-card">
  <h3 class="fable-title">{title}</h3>
  <dl class="fable-facts">
{facts}  </dl>
</section>
"""


def draft_template(title: str, schema: Any) -> str:
    root = SchemaNode(TypeAdapter(schema).json_schema(by_alias=False))
    facts = "".join(f"    {line}\n" for line in _facts(root.members[0], "", 0))
    return _CARD.format(title=escape(title), facts=facts)


def _facts(node: SchemaNode, owner: str, depth: int) -> Iterator[str]:
    for field, schema in node.fields.items():
        if not owner and not field.isidentifier():
            continue
        name = _expression(owner, field)
        lines = list(_fact(name, field.replace("_", " ").strip().capitalize(), schema, depth))
        tests = []
        if "default" not in schema.keywords and field not in node.required:
            tests.append(f"{name} is defined")
        if _may_be_null(schema):
            tests.append(f"{name} is not none")
        yield from _block("if", " and ".join(tests), lines) if tests else lines


def _expression(owner: str, field: str) -> str:
    if not owner:
        return field
    # A dict's own method would be found before its key.
    is_plain = field.isidentifier() and not hasattr(dict, field)
    return f"{owner}.{field}" if is_plain else f"{owner}[{field!r}]"


def _fact(name: str, label: str, schema: SchemaNode, depth: int) -> Iterator[str]:
    node = _merged(schema) if depth < _DEEPEST else ANYTHING
    items, item = node.child("items"), f"item{depth + 1 if depth else ''}"
    if node.is_record:
        yield from _facts(node, name, depth + 1)
    elif _merged(items).is_record:
        present = f" if {item} is not none" if _may_be_null(items) else ""
        facts = list(_facts(_merged(items), item, depth + 1))
        yield from _block("for", f"{item} in {name}{present}", facts)
    elif node.type == "object":
        pair = ["<dt>{{ key }}</dt>", f"<dd>{{{{ {item} }}}}</dd>"]
        yield from _block("for", f"key, {item} in {name} | items", pair)
    else:
        value = f'{name} | join(", ")' if node.type == "array" else name
        yield from (f"<dt>{escape(label)}</dt>", f"<dd>{{{{ {value} }}}}</dd>")


def _may_be_null(schema: SchemaNode) -> bool:
    return any(member.type in ("null", None) for member in schema.members)


def _merged(schema: SchemaNode) -> SchemaNode:
    """The one type to show. A union of objects is shown as one whose every field may be missing."""
    members = schema.non_null
    if len(members) > 1 and all(member.is_record for member in members):
        return SchemaNode({"properties": {name: {} for m in members for name in m.fields}})
    return members[0] if len(members) == 1 else ANYTHING


def _block(tag: str, head: str, lines: list[str]) -> list[str]:
    return [f"{{% {tag} {head} %}}", *lines, f"{{% end{tag} %}}"]
