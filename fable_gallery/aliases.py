"""Fields that Pydantic writes under one name and reads under another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import core_schema

type Node = dict[str, Any]
type Paths = list[list[str | int]]

_RECORDS = ("model-fields", "typed-dict", "dataclass-args")
# Nothing is valid, not even the default, so the field's key is known and its value is left out.
_OMITTED = core_schema.with_default_schema(
    core_schema.literal_schema([object()]), default=None, validate_default=True, on_error="omit"
)
_ANY = core_schema.with_default_schema(core_schema.any_schema(), default=None)


class TwoWaySchema:
    """A copy of a core schema in which each field also reads the name that it writes.

    A tool's output is written as JSON and read back to be drawn, so both names must lead to it.
    """

    def __init__(self, original: Mapping[str, Any]) -> None:
        self._unions: list[Node] = []
        self._added: defaultdict[str, Paths] = defaultdict(list)
        self.clashes: list[str] = []
        """A sentence for each field whose written name leads to another field."""
        self.computed: set[str] = set()
        """The keys of computed fields, which are written and never read."""
        self.differs = False
        self.core_schema = self._copy(dict(original))
        self.differs |= bool(self._added)
        for union in self._unions:
            paths = alias_paths(union["discriminator"])
            union["discriminator"] = paths + self._added.get(str(paths[0][0]), [])

    def _copy(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(self._copy, value))
        if type(value) is not dict:
            return value
        node = {key: self._copy(held) for key, held in value.items()}
        if node.get("type") in _RECORDS:
            self._add_names(dict(fields_of(node)))
            if node.get("computed_fields") and node["type"] != "typed-dict":
                return self._past_computed(node)
        elif node.get("type") == "tagged-union" and not callable(node["discriminator"]):
            self._unions.append(node)
        return node

    def _past_computed(self, record: Node) -> Any:
        """A record that forbids unknown keys must still read what it has computed."""
        names = [field["property_name"] for field in record["computed_fields"]]
        for name, field in zip(names, record["computed_fields"], strict=True):
            self.computed |= (keys := {name, field.get("alias", name)})
            aliases: Paths = [[key] for key in sorted(keys)]
            if record["type"] == "model-fields":
                record["fields"][name] = core_schema.model_field(_OMITTED, validation_alias=aliases)
            else:
                read = core_schema.dataclass_field(
                    name, _ANY, kw_only=True, validation_alias=aliases
                )
                record["fields"].append(read)
        self.differs = True
        if record["type"] == "model-fields":
            return record
        # A dataclass may not omit a field, so the value is read and then dropped.
        return core_schema.no_info_after_validator_function(
            lambda read: ({k: v for k, v in read[0].items() if k not in names}, read[1]), record
        )

    def _add_names(self, fields: dict[str, Node]) -> None:
        reads = {name: alias_paths(f.get("validation_alias", name)) for name, f in fields.items()}
        readers = {path[0]: name for name in reads for path in reads[name] if len(path) == 1}
        for name, field in fields.items():
            written = field.get("serialization_alias", name)
            keys = [] if field.get("serialization_exclude") else [written]
            if all(len(path) > 1 for path in reads[name]):
                keys.append(name)  # JSON Schema cannot show a path, and gives the field's name.
            for key in (key for key in keys if [key] not in reads[name]):
                if (other := readers.setdefault(key, name)) != name:
                    self.clashes.append(f"`{name}` is written as `{key}`, which `{other}` reads")
                    continue
                field["validation_alias"] = reads[name] = [*reads[name], [key]]
                self._added[name].append([key])


def fields_of(record: Node) -> Iterator[tuple[str, Node]]:
    held = record["fields"]
    return iter(held.items()) if isinstance(held, dict) else ((f["name"], f) for f in held)


def alias_paths(alias: Any) -> Paths:
    """An alias is a key, a path of keys or a list of paths."""
    if isinstance(alias, str):
        return [[alias]]
    return alias if isinstance(alias[0], list) else [alias]
