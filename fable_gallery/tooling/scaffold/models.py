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
    """The source of the models that a payload fits. `root` names the outermost model."""

    def __init__(self, name: str, payload: dict[str, Any]) -> None:
        self._classes: dict[str, str] = {}
        self.root = self._model(name, [payload], 1)
        classes = "\n\n\n".join(self._classes.values())
        imports = "from typing import Any\n\n" if re.search(r"[ \[]Any\b", classes) else ""
        names = "BaseModel, Field" if "Field(" in classes else "BaseModel"
        self.source = f"{imports}from pydantic import {names}\n\n{OUR_IMPORT}\n\n\n{classes}\n"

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
        taken = {*self._classes, *keyword.kwlist, "Any", "BaseModel", "Field", *OUR_NAMES}
        name = _unique(to_pascal(_identifier(name)), taken)
        self._classes[name] = f"class {name}(BaseModel):\n" + "\n".join(lines.values())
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
