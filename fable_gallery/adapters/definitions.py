"""The tools' definitions and the routing prompt, in the shape that each API takes."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from fable_gallery.adapters.portable import Node, as_parameters, portable, subschemas
from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.manifests import read_manifest
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry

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


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value not in (None, False)}


def _mistakes(component: Component, given: Node | None, format: Format) -> Iterator[Problem]:
    # The AI SDK passes a definition on to any provider, so it has to suit them all.
    api = "a model's API" if format == "ai-sdk" else format
    name = r"[A-Za-z0-9._-]{1,128}" if format == "mcp" else r"[A-Za-z0-9_-]{1,64}"
    if not re.fullmatch(name, component.name):
        fix = "Use at most 64 letters, digits, `_` and `-`."
        yield component.problem(f"{api} refuses the name `{component.name}`", fix)
    if given is None:
        fix = "Make it a field of a model."
        yield component.problem(f"{api} takes only an object as an input", fix)
    if format in ("ai-sdk", "anthropic"):
        for field in (key for node in subschemas(given) for key in node.get("properties", ())):
            if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", field):
                fix = "Give it an `alias` of at most 64 ASCII letters, digits, `_`, `.` and `-`."
                yield component.problem(f"anthropic refuses the field name `{field}`", fix)
    for clash in component.returned.alias_clashes:
        fix = "Give each field a name of its own, for both reading and writing."
        yield component.problem(f"its output cannot be read back: {clash}", fix)


def _definition(component: Component, format: Format) -> dict[str, Any]:
    given = as_parameters(portable(component.json_schemas()["input"]))
    if mistakes := list(_mistakes(component, given, format)):
        raise GalleryError(*dict.fromkeys(mistakes))
    result = None
    if schema := component.output or component.answer:
        result = portable(
            schema.written_json_schema if component.tool.execute else schema.json_schema
        )
    about = {"name": component.name, "description": component.tool.description}
    # Strict mode sends null for what is left out, and optional fields need not allow that.
    function = about | {"parameters": given, "strict": False}
    match format:
        case "ai-sdk":
            optional = _given(outputSchema=result, needsApproval=component.tool.needs_approval)
            return about | {"inputSchema": given, "strict": False} | optional
        case "openai":
            return {"type": "function", **function}
        case "openai-chat":
            return {"type": "function", "function": function}
        case "anthropic":
            return about | {"input_schema": given}
        case "mcp":
            # Older versions of the protocol take only an object as an output.
            # With no `execute`, a call's result is not a person's answer or a made output.
            is_object = result and result.get("type") == "object"
            output = result if is_object and component.tool.execute else None
            return about | _given(inputSchema=given, title=component.title, outputSchema=output)
    raise ValueError(f"there is no format {format!r}")
