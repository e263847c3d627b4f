"""Writes Pydantic models for a sample payload."""

import json
import keyword
import re
from collections.abc import Container
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_pascal, to_snake

# These names mean something to Python, Pydantic or Jinja where a field would stand.
_RESERVED = {*keyword.kwlist, *dir(BaseModel), "str", "int", "float", "bool", "list", "dict"}
_RESERVED |= {"fable", "self", "loop", "true", "false", "none"}
# Pydantic runs out of stack on models that are nested as deep as a payload may be.
_DEEPEST = 16
OUR_NAMES = ("Component", "Renderer", "Tool")
OUR_IMPORT = f"from fable_gallery import {', '.join(OUR_NAMES)}"


class DraftModels:
    """The source of the models that payloads fit."""

    def __init__(self) -> None:
        self.taken = {*keyword.kwlist, "Any", "BaseModel", "Field", *OUR_NAMES}
        self._classes: dict[str, str] = {}
        self._roots: list[str] = []

    def record(self, name: str, payload: dict[str, Any]) -> str:
        """The name of a new model for an object, even for an empty one."""
        return self._model(name, [payload], 1)

    def annotation(self, name: str, payload: Any) -> str:
        self._roots.append(self._annotation(name, [payload], 0))
        return self._roots[-1]

    def source(self, imports: str = "") -> str:
        """The start of a module, with `imports` after those that the models need."""
        classes = "".join(f"\n{each}\n\n" for each in self._classes.values())
        uses_any = re.search(r"[ \[]Any\b", " ".join([classes, *self._roots]))
        names = "BaseModel, Field" if "Field(" in classes else "BaseModel"
        head = "from typing import Any\n\n" * bool(uses_any)
        head += f"from pydantic import {names}\n\n" * bool(classes)
        return f"{head}{imports}\n\n{classes}" + "\n" * bool(classes)

    def _model(self, name: str, objects: list[dict[str, Any]], depth: int) -> str:
        lines: dict[str, str] = {}
        for key in dict.fromkeys(key for each in objects for key in each):
            values = [each.get(key) for each in objects]
            field = _unique(_identifier(key), {*lines, *_RESERVED})
            line = f"    {field}: {self._annotation(field, values, depth)}"
            if field != key:
                default = "None, " if None in values else ""
                line += f" = Field({default}alias={json.dumps(key, ensure_ascii=False)})"
            elif None in values:
                line += " = None"
            lines[field] = line
        name = _unique(to_pascal(_identifier(name)), self.taken)
        self.taken.add(name)
        body = "\n".join(lines.values()) or "    pass"
        self._classes[name] = f"class {name}(BaseModel):\n{body}"
        return name

    def _annotation(self, name: str, values: list[Any], depth: int) -> str:
        kinds = dict.fromkeys(type(value) for value in values if value is not None)
        if not kinds or depth > _DEEPEST:
            return "Any"
        written = []
        for kind in kinds:
            alike = [value for value in values if type(value) is kind]
            if kind is dict:
                model = self._model(name, alike, depth + 1) if any(alike) else "dict[str, Any]"
                written.append(model)
            elif kind is list:
                items = [item for each in alike for item in each]
                written.append(f"list[{self._annotation(f'{name}_item', items, depth + 1)}]")
            elif kind is not int or float not in kinds:
                written.append(kind.__name__)
        return " | ".join([*written, *(["None"] if None in values else [])])


def _identifier(key: str) -> str:
    name = "_".join(re.findall(r"[a-z0-9]+", to_snake(key))) or "value"
    return f"field_{name}" if name[0].isdigit() or name.startswith("model_") else name


def _unique(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
