"""What the model reads of a call, and how a client with no cards is asked for approval."""

from typing import Any

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, ContentBlock, ElicitRequestFormParams, TextContent

from fable_gallery.adapters.mcp.handlers import as_text
from fable_gallery.adapters.mcp.ledger import OpenCall
from fable_gallery.registry import Registry
from fable_gallery.render.arguments import argument_rows
from fable_gallery.render.mcp_app import app_props
from fable_gallery.render.views import ViewChoice

_SHOWN = "The person sees this as a card, so do not repeat it."
_NOT_SHOWN = "The person may see no card here, so tell them what they need of this."
_AWAITS_APPROVAL = (
    "Nothing has run. The person sees a card that asks for their approval, and will tell you "
    "what they decide. End your turn, and do not call this tool again."
)
_CANNOT_APPROVE = (
    "Nothing has run. This tool needs the person's approval, and this client has no way to ask "
    "for it. Tell the person so."
)
_AWAITS_ANSWER = "The person sees this as a card. End your turn: their answer will be a message."
_ASK_IN_WORDS = "There is no answer yet. The person may see no card here, so ask them in words."


def text_result(*texts: str, is_error: bool = False) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=text) for text in texts]
    return CallToolResult(content=content, is_error=is_error)


def model_result(part: dict[str, Any], has_cards: bool) -> CallToolResult:
    match part["state"]:
        case "output-available":
            result = text_result(as_text(part["output"]), _SHOWN if has_cards else _NOT_SHOWN)
            if isinstance(part["output"], dict):
                result.structured_content = part["output"]
            return result
        case "output-error":
            return text_result(part["errorText"], is_error=True)
        case "output-denied":
            return text_result("The person denied this call, and nothing ran.", is_error=True)
        case "approval-requested" if has_cards:
            return text_result(_AWAITS_APPROVAL)
        case "approval-requested":
            return text_result(_CANNOT_APPROVE, is_error=True)
        case _ if has_cards:
            return text_result(_AWAITS_ANSWER)
        case _:
            return text_result(_ASK_IN_WORDS, as_text(part["input"]))


def app_result(call: OpenCall) -> CallToolResult:
    """A built app gets the result that it gets in a preview."""
    component, part = call.component, call.part
    if part["state"] != "output-available":
        return model_result(part, has_cards=False)
    key, schema = component.drawn_from(part)
    props = app_props(component, part, ViewChoice("ready", schema.validate(part[key]))) or {}
    return CallToolResult.model_validate(props["ending"]["tool-result"])


def can_elicit(request: Context[Any, Any]) -> bool:
    """Whether the client shows forms. One that names no mode has only that one."""
    modes = request.client_capabilities.elicitation if request.client_capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def approval_form(registry: Registry, call: OpenCall) -> ElicitRequestFormParams:
    """The approval card as text. A value's own lines are indented, so none can pass for a row."""
    component, word = call.component, registry.templates.word
    rows = argument_rows(call.part["input"], component.input, word)
    lines = ["\n    ".join(f"{label}: {text}".splitlines()) for label, text in rows]
    heading = [component.title or component.name, word("This will run only if you approve it.")]
    tick = {"type": "boolean", "title": word("Approve"), "default": False}
    schema = {"type": "object", "properties": {"approved": tick}, "required": ["approved"]}
    return ElicitRequestFormParams(message="\n".join([*heading, *lines]), requested_schema=schema)
