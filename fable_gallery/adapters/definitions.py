"""The tools' definitions and the routing prompt, in the shape that each API takes."""

import re
from copy import deepcopy
from typing import Any, Literal

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problems
from fable_gallery.folder.manifests import read_manifest
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry
from fable_gallery.schema import resolve

Format = Literal["ai-sdk", "openai", "openai-chat", "anthropic", "mcp"]


def tool_definitions(registry: Registry, format: Format) -> list[dict[str, Any]]:
    """Each tool's definition for an API. A tool that it would refuse raises `GalleryError`."""
    problems, definitions = Problems(), []
    for component in registry:
        with problems.collect():
            definitions.append(_definition(component, format))
    problems.raise_any()
    return definitions


def routing_prompt(registry: Registry) -> str:
    """The manifests as one text for the system prompt. It is empty if there are none."""
    problems, sections = Problems(), []
    for component in registry:
        with problems.collect():
            manifest = read_manifest(Folder(component.folder), problems)
            if manifest and manifest.body:
                sections.append(f'<tool name="{component.name}">\n{manifest.body}\n</tool>')
    problems.raise_any()
    return "\n\n".join(["When to call each tool, and how:", *sections]) if sections else ""


def _rooted(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with an object at its root, where a recursive model has only a reference."""
    rest = {key: value for key, value in schema.items() if key != "$ref"}
    return deepcopy({**resolve(schema, schema), **rest})


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value not in (None, False)}


def _definition(component: Component, format: Format) -> dict[str, Any]:
    schemas = {role: _rooted(schema) for role, schema in component.json_schemas().items()}
    about = {"name": component.name, "description": component.tool.description}
    given, result = schemas["input"], schemas.get("output") or schemas.get("answer")
    if format == "ai-sdk":
        approval = component.tool.needs_approval
        return about | _given(inputSchema=given, outputSchema=result, needsApproval=approval)

    name = r"[A-Za-z0-9._-]{1,128}" if format == "mcp" else r"[A-Za-z0-9_-]{1,64}"
    if not re.fullmatch(name, component.name):
        fix = "Use at most 64 letters, digits, `_` and `-`."
        raise GalleryError(component.problem(f"{format} refuses the name `{component.name}`", fix))
    if given.get("type") != "object":
        fix = "Make it a field of a model."
        raise GalleryError(component.problem(f"{format} takes only an object as an input", fix))
    # Strict mode sends null for what is left out, and optional fields need not allow that.
    function = about | {"parameters": given, "strict": False}
    match format:
        case "openai":
            return {"type": "function", **function}
        case "openai-chat":
            return {"type": "function", "function": function}
        case "anthropic":
            return about | {"input_schema": given}
        case "mcp":
            # Older versions of the protocol take only an object as an output.
            output = result if result and result.get("type") == "object" else None
            return about | _given(inputSchema=given, title=component.title, outputSchema=output)
    raise ValueError(f"there is no format {format!r}")
