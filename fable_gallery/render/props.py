"""The names that a template gets in each view."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.fields import ComputedFieldInfo

from fable_gallery.component import Component, Props
from fable_gallery.parts import WirePart, get_tool_name, state_label, text_at
from fable_gallery.render.arguments import argument_rows
from fable_gallery.render.mcp_app import McpApp, app_props
from fable_gallery.render.views import ViewChoice


def own_props(component: Component, part: WirePart, choice: ViewChoice) -> Props | None:
    """Props for the component's template, or None where a built-in card is drawn."""
    renderer = component.renderer
    if isinstance(renderer.template, McpApp):
        return app_props(component, part, choice)
    partial = {} if part.get("input") is None else part["input"]
    match choice.view:
        case "ready" | "disabled":
            if renderer.to_props is None:
                return _fields(choice.value)
            if (props := renderer.to_props(choice.value)) is None:
                raise TypeError("`to_props` returned None, and must return a dict")
            return _fields(props)
        case "loading" if renderer.streaming_props and part.get("state") == "input-streaming":
            return {**(renderer.loading_props or {}), **_fields(renderer.streaming_props(partial))}
        case "loading":
            return renderer.loading_props
        case "stopped" if renderer.stopped_props:
            return _fields(renderer.stopped_props(partial))
        case "empty":
            return renderer.empty_props
        case "error" if renderer.error_props:
            return _fields(renderer.error_props(choice.error_text))
        case _:
            return None


def built_in_props(
    component: Component | None,
    part: WirePart,
    choice: ViewChoice,
    finished: bool,
    word: Callable[[str], str],
) -> Props:
    name = get_tool_name(part)
    label = state_label(part) if name is not None else "not a tool call"
    if finished and label in ("running", "approved"):
        label = "stopped"
    asked = part.get("input") if choice.view == "approval" else None
    return {
        "name": name or "",
        "title": (component and component.title) or name or word("Unknown part"),
        "label": label,
        "error_text": choice.error_text,
        "approval_id": text_at(part, "approval", "id"),
        "reason": text_at(
            part, "approval", "requestReason" if choice.view == "approval" else "reason"
        ),
        "arguments": argument_rows(asked, component.input if component else None, word),
    }


def _fields(value: Any) -> Props:
    if type(value) is dict:
        return value
    if isinstance(value, BaseModel) and value.__pydantic_root_model__:
        value = vars(value)["root"]
    if isinstance(value, BaseModel):
        computed = {name: getattr(value, name) for name in value.__pydantic_computed_fields__}
        return {**(value.model_extra or {}), **vars(value), **computed}
    if dataclasses.is_dataclass(value):
        kind: type = type(value)
        names = [*(field.name for field in dataclasses.fields(value)), *_computed(kind)]
        return {name: getattr(value, name) for name in names}
    return value if isinstance(value, Mapping) else {"value": value}


@cache
def _computed(kind: type) -> list[str]:
    """A dataclass's computed fields. Pydantic lists them only for a dataclass of its own."""
    listed = getattr(getattr(kind, "__pydantic_decorators__", None), "computed_fields", ())
    members = (pair for base in kind.__mro__ for pair in vars(base).items())
    marks = {name: getattr(member, "decorator_info", None) for name, member in members}
    return [*listed, *(name for name in marks if isinstance(marks[name], ComputedFieldInfo))]
