"""Writes a first template in the shape of a payload: facts, a list, a table or text."""

import json
import keyword
from collections.abc import Container, Iterable, Iterator
from html import escape
from typing import Any, NamedTuple

from jinja2.defaults import DEFAULT_NAMESPACE
from pydantic import RootModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from fable_gallery.json_schemas import JsonSchema
from fable_gallery.render.arguments import field_title
from fable_gallery.render.data import LONG_TEXT, MOST_COLUMNS
from fable_gallery.schema import Schema
from fable_gallery.tooling.json_schema import ANYTHING, SchemaNode
from fable_gallery.tools.signatures import classes_in

type _Records = tuple[SchemaNode, ...]
"""The objects around a field. One that holds itself is not written out again."""

_DEEPEST = 3
_PROSE = {"answer", "body", "content", "description", "details", "message", "summary", "text"}
_NOT_PROPS = {*keyword.kwlist, "fable", "ui", "data", "self", "loop", "true", "false", "none"}
_NOT_PROPS |= {*DEFAULT_NAMESPACE}  # A missing `range` would be Jinja's function.
_SCALARS = ("string", "integer", "number", "boolean")
_WHOLE = 'to_props=lambda result: {"result": result}'


class Draft(NamedTuple):
    template: str
    options: list[str]
    """The arguments that the `Renderer` needs for this template, as source."""


class _Field(NamedTuple):
    name: str
    label: str
    value: str
    """The expression that reads it."""
    node: SchemaNode
    may_be_missing: bool
    may_be_null: bool

    def when_present(self, lines: Iterable[str]) -> list[str]:
        tests = [f"{self.value} is defined"] * self.may_be_missing
        if self.node.type == "array" or (self.node.type == "object" and not self.node.fields):
            tests.append(self.value)
        elif self.may_be_null:
            tests.append(f"{self.value} is not none")
        return _block("if", " and ".join(tests), lines) if tests else list(lines)


def draft_template(title: str, schema: Schema[Any], sample: Any, *, is_result: bool) -> Draft:
    """`sample` shows which texts are long. A result has the fields that its type writes."""
    is_plain = isinstance(schema, JsonSchema)
    root = SchemaNode(schema.json_schema if is_plain else _by_python_name(schema, is_result))
    writer = _Writer({*_PROSE, *_long_texts(sample)}, has_defaults=not is_plain)
    node, options = _merged(root), []
    asked = ", data.summary(fable.input)" * is_result
    header = [f"{{{{ ui.header({json.dumps(title)}{asked}) }}}}"]
    is_wrapped = any(RootModel in getattr(k, "__mro__", ()) for k in classes_in(schema.annotation))

    if [member.type for member in root.members] == ["null"]:
        header, body = _badged_header(title, '"Done", "success"'), ["{{ data.show(fable.input) }}"]
    elif node.fields and not (is_wrapped and _needs_owner(root, node)):
        owner = "result" if _needs_owner(root, node) else ""
        options += [_WHOLE] * bool(owner)
        options += ["is_empty=lambda result: result is None"] * _may_be_null(root)
        fields = writer.fields(node, owner)
        if len(fields) == 1 and fields[0].node.type == "array" and not fields[0].may_be_missing:
            nothing = ["{% else %}", '  {{ ui.empty(ui.word("Nothing to show")) }}', "{% endif %}"]
            rows = writer.section(fields[0]._replace(label=title), (node,))
            body = [*_block("if", fields[0].value, rows)[:-1], *nothing]
        else:
            header = [f"{{{{ ui.header({json.dumps(title)}) }}}}"]
            if status := next(filter(_is_status, fields), None):
                header = _badged_header(title, status.value)
            body = writer.record([field for field in fields if field is not status], (node,))
    elif node.type == "array" and not is_wrapped:
        options.append("is_empty=lambda items: not items")
        body = writer.section(_Field("", title, "value", node, False, False), ())
    else:
        options += [_WHOLE, 'is_empty=lambda result: result in (None, "", [], {})']
        body = ["{{ data.show(result) }}"]

    card = _element('section class="fable-card"', [*header, *body])
    imports = [f'{{% import "fable/{name}.html.jinja" as {name} %}}' for name in ("ui", "data")]
    is_data_used = any("data." in line for line in card)
    return Draft("\n".join([*imports[: 1 + is_data_used], *card, ""]), options)


class _Writer(NamedTuple):
    prose: Container[str]
    has_defaults: bool
    """Whether a field that was left out gets its default, as it does not in plain JSON."""

    def fields(self, record: SchemaNode, owner: str) -> list[_Field]:
        found = []
        for name, schema in record.fields.items():
            is_there = name in record.required or (
                self.has_defaults and "default" in schema.keywords
            )
            label = field_title(name, schema.keywords)
            place = name, label, _expression(owner, name), _merged(schema)
            found.append(_Field(*place, not is_there, _may_be_null(schema)))
        return found

    def record(self, fields: list[_Field], within: _Records) -> list[str]:
        """The short fields as facts, and then each other field under its label."""
        lead: list[str] = []
        facts, sections = [], []
        for field in fields:
            label = _as_text(field.label)
            if self._is_fact(field):
                facts += field.when_present([f"<dt>{label}</dt>", f"<dd>{_printed(field)}</dd>"])
            elif not lead and field.node.type == "string" and field.name in _PROSE:
                lead += field.when_present(self.section(field, within))
            else:
                heading = f'<h4 class="fable-heading">{label}</h4>'
                sections += field.when_present([heading, *self.section(field, within)])
        return [*lead, *(_element('dl class="fable-facts"', facts) if facts else ()), *sections]

    def section(self, field: _Field, within: _Records) -> list[str]:
        node, item = field.node, f"item{len(within) if len(within) > 1 else ''}"
        items = _merged(node.child("items"))
        present = f" if {item} is not none" * _may_be_null(node.child("items"))
        loop = f"{item} in {field.value}{present}"
        if node.type == "string":
            return [f'<p class="fable-text">{{{{ {field.value} }}}}</p>']
        is_too_deep = len(within) > _DEEPEST or node in within or items in within
        if node.fields and not is_too_deep:
            return self.record(self.fields(node, field.value), (*within, node))
        if node.type == "object" and _merged(node.child("additionalProperties")).type in _SCALARS:
            pair = ["<dt>{{ key }}</dt>", f"<dd>{{{{ data.text({item}) }}}}</dd>"]
            pairs = _block("for", f"key, {item} in {field.value} | items", pair)
            return _element('dl class="fable-facts"', pairs)
        if items.type in _SCALARS:
            line = f"<li>{_printed(_Field('', '', item, items, False, False))}</li>"
            return _element('ul class="fable-list"', _block("for", loop, [line]))
        if not items.fields or is_too_deep:
            return [f"{{{{ data.show({field.value}) }}}}"]
        columns = self.fields(items, item)
        if 1 < len(columns) <= MOST_COLUMNS and all(map(self._is_cell, columns)):
            return _table(field.label, loop, columns)
        return _block("for", loop, self.record(columns, (*within, items)))

    def _is_fact(self, field: _Field) -> bool:
        if field.node.type == "array":
            items = _merged(field.node.child("items"))
            is_short = items.fixed or items.type in _SCALARS[1:] or field.name in ("tags", "labels")
            return bool(is_short) and not items.fields
        is_prose = field.node.type == "string" and _folded(field.name) in self.prose
        return field.node.type != "object" and not field.node.is_record and not is_prose

    def _is_cell(self, field: _Field) -> bool:
        """A description in a row is often a few words, so its name alone does not rule it out."""
        is_named_prose = field.node.type == "string" and field.name == "description"
        return is_named_prose or self._is_fact(field)


def _badged_header(title: str, badge: str) -> list[str]:
    return _block("call", f"ui.header({json.dumps(title)})", [f"{{{{ ui.badge({badge}) }}}}"])


def _table(label: str, loop: str, columns: list[_Field]) -> list[str]:
    heads, cells = [], []
    for column in columns:
        kind = ' class="fable-number"' * (column.node.type in ("integer", "number"))
        heads.append(f'<th scope="col"{kind}>{_as_text(column.label)}</th>')
        cells.append(f"<td{kind}>{_printed(column, is_guarded=False)}</td>")
    rows = _element("tbody", _block("for", loop, _element("tr", cells)))
    table = _element(
        'table class="fable-table" data-wide', [*_element("thead", _element("tr", heads)), *rows]
    )
    scroll = f'div class="fable-scroll" tabindex="0" role="group" aria-label="{_as_text(label)}"'
    return _element(scroll, table)


def _printed(field: _Field, *, is_guarded: bool = True) -> str:
    is_bare = field.node.type in _SCALARS[:3] and field.node.get("format") != "date-time"
    if not is_guarded and field.may_be_missing:
        return f"{{{{ data.text({field.value} | default(none)) }}}}"
    is_bare &= is_guarded or not field.may_be_null
    return f"{{{{ {field.value} }}}}" if is_bare else f"{{{{ data.text({field.value}) }}}}"


class _DecimalsAsNumbers(GenerateJsonSchema):
    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": "number"}


def _by_python_name(schema: Schema[Any], is_result: bool) -> dict[str, Any]:
    return TypeAdapter(schema.annotation).json_schema(
        by_alias=False,
        mode="serialization" if is_result else "validation",
        schema_generator=_DecimalsAsNumbers,
    )


def _needs_owner(root: SchemaNode, record: SchemaNode) -> bool:
    """Whether the fields cannot be the template's own names."""
    are_names = all(name.isidentifier() and name not in _NOT_PROPS for name in record.fields)
    return len(root.members) > 1 or not are_names


def _is_status(field: _Field) -> bool:
    is_word = field.node.type == "string" and not (field.may_be_missing or field.may_be_null)
    return is_word and (
        field.name == "status" or (field.name == "state" and bool(field.node.fixed))
    )


def _long_texts(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict | list):
        held = value.items() if isinstance(value, dict) else ((key, item) for item in value)
        yield from (name for inner, item in held for name in _long_texts(item, inner))
    elif isinstance(value, str) and len(value) > LONG_TEXT and " " in value:
        yield _folded(key)


def _folded(name: str) -> str:
    """A field's name, the same whether it is spelt for Python or for the wire."""
    return name.replace("_", "").lower()


def _expression(owner: str, field: str) -> str:
    if not owner:
        return field
    # A dict's own method would be found before its key.
    is_plain = field.isidentifier() and not hasattr(dict, field)
    return f"{owner}.{field}" if is_plain else f"{owner}[{field!r}]"


def _as_text(label: str) -> str:
    """A label comes from a schema, and must be read neither as HTML nor as Jinja."""
    return escape(label).replace("{", "&#123;")


def _may_be_null(schema: SchemaNode) -> bool:
    return any(member.type == "null" or member is ANYTHING for member in schema.members)


def _merged(schema: SchemaNode) -> SchemaNode:
    """The one type to show. A union of objects is shown as one whose every field may be missing."""
    members = schema.non_null
    if len(members) > 1 and all(member.is_record for member in members):
        return SchemaNode({"properties": {name: {} for m in members for name in m.fields}})
    return members[0] if len(members) == 1 else ANYTHING


def _block(tag: str, head: str, lines: Iterable[str]) -> list[str]:
    return [f"{{% {tag} {head} %}}", *(f"  {line}" for line in lines), f"{{% end{tag} %}}"]


def _element(opening: str, lines: Iterable[str]) -> list[str]:
    return [f"<{opening}>", *(f"  {line}" for line in lines), f"</{opening.split()[0]}>"]
