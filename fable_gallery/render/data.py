"""Lays out data of any shape as facts, lists and tables, for `fable/data.html.jinja`."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_jsonable_python

from fable_gallery.render.arguments import field_title

MOST_COLUMNS = 8
LONG_TEXT = 60
_DEEPEST = 4
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00|(:[\d.]+))?(Z|[+-]\d\d:\d\d)?")


class Block(NamedTuple):
    kind: Literal["heading", "text", "facts", "list", "table"]
    content: Any


class Column(NamedTuple):
    label: str
    is_number: bool


@dataclass(frozen=True)
class DataLayout:
    word: Callable[[str], str]

    def text(self, value: Any) -> str:
        return self._text(_plain(value))

    def summary(self, value: Any) -> str:
        """An object's short fields on one line."""
        fields = found.items() if isinstance(found := _plain(value), dict) else ()
        facts = ((key, held) for key, held in fields if held is not None and _is_fact(held))
        return " · ".join(f"{_label(key)}: {self._text(held)}" for key, held in facts)

    def blocks(self, value: Any) -> list[Block]:
        if isinstance(value := _plain(value), str) and value.startswith(("{", "[")):
            with suppress(ValueError):
                value = from_json(value)
        return list(self._blocks(value, "", 0))

    def _blocks(self, value: Any, label: str, depth: int) -> Iterator[Block]:
        if label:
            yield Block("heading", label)
        if not value or not isinstance(value, dict | list) or depth > _DEEPEST:
            yield Block("text", self._text(value))
        elif isinstance(value, dict):
            if facts := [(_label(k), self._text(v)) for k, v in value.items() if _is_fact(v)]:
                yield Block("facts", facts)
            for key in (key for key in value if not _is_fact(value[key])):
                yield from self._blocks(value[key], _label(key), depth + 1)
        elif not any(isinstance(item, dict | list) for item in value):
            yield Block("list", list(map(self._text, value)))
        elif keys := _table_keys(value):
            columns = [Column(_label(key), _are_numbers(value, key)) for key in keys]
            rows = [[self._text(row.get(key)) for key in keys] for row in value]
            yield Block("table", (label, columns, rows))
        else:
            yield from (block for item in value for block in self._blocks(item, "", depth + 1))

    def _text(self, value: Any) -> str:
        if value in (None, "", [], {}):
            return "—"
        if isinstance(value, bool):
            return self.word("Yes" if value else "No")
        if isinstance(value, list):
            return ", ".join(map(self._text, value))
        if isinstance(value, dict):
            return json.dumps(value, ensure_ascii=False)
        if found := _MOMENT.fullmatch(str(value)):
            day, time, seconds, zone = found.groups("")
            return f"{day} {time}{seconds} {zone.replace('Z', 'UTC')}".rstrip()
        return str(value)


def _plain(value: Any) -> Any:
    return to_jsonable_python(value, by_alias=False, serialize_unknown=True, bytes_mode="base64")


def _label(key: str) -> str:
    return field_title(key, {})


def _is_fact(value: Any) -> bool:
    """Whether a value is short enough to stand beside its label."""
    items = value if isinstance(value, list) else [value]
    is_flat = not any(item and isinstance(item, dict | list) for item in items)
    return is_flat and sum(len(str(item)) + 2 for item in items) <= LONG_TEXT


def _table_keys(rows: list[Any]) -> list[str]:
    if not all(isinstance(row, dict) and all(map(_is_fact, row.values())) for row in rows):
        return []
    keys = list(dict.fromkeys(key for row in rows for key in row))
    return keys if len(keys) <= MOST_COLUMNS else []


def _are_numbers(rows: list[dict[str, Any]], key: str) -> bool:
    return {type(row[key]) for row in rows if row.get(key) is not None} <= {int, float}
