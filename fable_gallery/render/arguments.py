"""What a call would run with, as rows that a person can read before approving it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fable_gallery.limits import to_json
from fable_gallery.schema import Schema, resolve

type Row = tuple[str, str]

# These characters are invisible, or turn round the text that follows them.
_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_WORD_BREAK = re.compile(r"[-_\s]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# A key such as `YouTube`, `Ann Lee`, `ORD-12` or `2027-01-02` is data, and no field's name.
_DATA_KEY = re.compile(r"^[a-z]?[A-Z][^_]*$|[^\w-]|(^|-)\d")
_INITIALISMS = {"id", "url", "uri", "api", "ip", "sku", "sql", "iban", "vat"}


def argument_rows(
    payload: Any, schema: Schema[Any] | None, word: Callable[[str], str]
) -> list[Row]:
    """Every value that was sent and every default that will apply, under the schema's titles."""
    if payload is None:
        return []
    sent, root, runs = json.loads(to_json(payload)), {}, []
    if schema:
        # A person must still be able to deny a call whose input is not valid.
        with suppress(ValueError):
            root = schema.json_schema
            # The second run shows which defaults are made afresh each time, as a random id is.
            runs = [schema.dump(schema.validate(payload)) for _ in range(2)]
    return list(_Reader(root, word).rows([], sent, root, runs))


@dataclass
class _Reader:
    root: dict[str, Any]
    word: Callable[[str], str]

    def rows(self, path: list[str], sent: Any, schema: Any, runs: list[Any]) -> Iterator[Row]:
        """`runs` holds this same value as validation left it."""
        shape = self._shape(sent, schema)
        if isinstance(sent, dict) and (not path or "properties" in shape):
            found = list(self._fields(path, sent, shape.get("properties", {}), runs))
            yield from found if found or not path else [(_label(path), "{}")]
        elif isinstance(sent, list) and sent and self._has_fields(sent[0], shape.get("items")):
            runs = [run for run in runs if isinstance(run, list) and len(run) == len(sent)]
            for at, item in enumerate(sent):
                numbered = [*path[:-1], " ".join([*path[-1:], str(at + 1)])]
                yield from self.rows(numbered, item, shape["items"], [run[at] for run in runs])
        else:
            yield _label(path or [self.word("Input")]), self._text(sent)

    def _fields(
        self, path: list[str], sent: dict[str, Any], fields: dict[str, Any], runs: list[Any]
    ) -> Iterator[Row]:
        for key, field in fields.items():
            field = field if isinstance(field, dict) else {}
            place = [*path, field_title(key, field)]
            made = [run[key] for run in runs if isinstance(run, dict) and key in run]
            if key in sent:
                yield from self.rows(place, sent[key], field, made)
                continue
            value = made[0] if made else field.get("default")
            if value is None or any(other != value for other in made):
                continue
            # A value that is not the schema's default was sent under another of the field's names.
            mark = f" ({self.word('default')})" if field.get("default", value) == value else ""
            yield _label(place), self._text(value) + mark
        for key, value in sent.items():
            if key not in fields:  # In quotes, a stray key cannot pass for one of the titles.
                yield _label([*path, f"“{key}”" if fields else key]), self._text(value)

    def _has_fields(self, sent: Any, schema: Any) -> bool:
        return isinstance(sent, dict) and "properties" in self._shape(sent, schema)

    def _shape(self, sent: Any, schema: Any) -> dict[str, Any]:
        """The schema of a value: past a reference, and the only branch of a union that it fits."""
        found = self._resolved(schema)
        branches = [self._resolved(b) for b in found.get("anyOf") or found.get("oneOf") or ()]
        fitting = [branch for branch in branches if _fits(sent, branch)]
        return fitting[0] if len(fitting) == 1 and "properties" not in found else found

    def _resolved(self, schema: Any) -> dict[str, Any]:
        found = resolve(schema, self.root) if isinstance(schema, dict) else None
        return found if isinstance(found, dict) else {}

    def _text(self, value: Any) -> str:
        if isinstance(value, bool):
            return self.word("Yes" if value else "No")
        if isinstance(value, list) and value and all(_is_bare(v) and "\n" not in v for v in value):
            return _visible("\n".join(value))
        return _visible(value if _is_bare(value) else json.dumps(value, ensure_ascii=False))


def _fits(sent: Any, schema: dict[str, Any]) -> bool:
    if not isinstance(sent, dict):
        return isinstance(sent, list) and schema.get("type") == "array"
    fields = {k: f for k, f in schema.get("properties", {}).items() if isinstance(f, dict)}
    return (
        schema.get("type") == "object"
        and all(key in sent for key in schema.get("required", ()))
        and all(f.get("const", sent[key]) == sent[key] for key, f in fields.items() if key in sent)
    )


def field_title(key: str, field: dict[str, Any]) -> str:
    """The author's title. The one that Pydantic makes of `orderId` is "Orderid"."""
    if (title := field.get("title")) and title != key.title().replace("_", " ").strip():
        return str(title)
    if not field and _DATA_KEY.search(key):
        return key
    words = " ".join(
        word.upper() if word.isupper() or word.lower() in _INITIALISMS else word.lower()
        for word in filter(None, _WORD_BREAK.split(key))
    )
    return words[:1].upper() + words[1:] or key


def _label(path: list[str]) -> str:
    return _visible(" · ".join(path))


def _is_bare(value: Any) -> bool:
    """Whether this is text that needs no quotes to show where it starts and ends."""
    return isinstance(value, str) and bool(value) and value == value.strip()


def _visible(text: str) -> str:
    return _HIDDEN.sub(lambda hidden: f"\\u{ord(hidden[0]):04x}", text.replace("\r\n", "\n"))
