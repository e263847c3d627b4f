"""A built MCP App as a card: its policy, and what its host tells it in each view."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2s
from html import escape
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from fable_gallery.component import Component, Props
from fable_gallery.limits import encoded
from fable_gallery.parts import WirePart
from fable_gallery.render.views import ViewChoice, fable_state

TAG = "fable-mcp-app"
VIEWS = ("ready", "disabled", "loading", "empty", "error", "stopped", "denied")
"""The views that the app draws. The protocol has no word for the others."""

_RESULT_KEYS = {"content", "structuredContent", "isError", "_meta"}
# A `;`, a space or a quoted keyword in a declared source would rewrite the policy.
_SOURCE = re.compile(r"[\w*:/.%~@+\[\]-]+", re.ASCII)
# Each directive has what any app may use, and the key of `csp` that adds to it. None has 'self',
# which here would be the server of the page around the app.
_DIRECTIVES = {
    "default-src": ("", ""),
    "script-src": ("'unsafe-inline'", "resourceDomains"),
    "style-src": ("'unsafe-inline'", "resourceDomains"),
    "img-src": ("data:", "resourceDomains"),
    "font-src": ("data:", "resourceDomains"),
    "media-src": ("data:", "resourceDomains"),
    "connect-src": ("", "connectDomains"),
    "frame-src": ("blob:", "frameDomains"),
    "base-uri": ("", "baseUriDomains"),
    "form-action": ("", ""),
}
_PERMISSIONS = {
    "camera": "camera",
    "microphone": "microphone",
    "geolocation": "geolocation",
    "clipboardWrite": "clipboard-write",
}


class McpApp:
    """A built MCP App, which `Renderer` takes in place of a template's name.

    Args:
        path: The app's one HTML file. The path starts at the component's folder.
        meta: The `_meta.ui` of the app's resource, with `csp`, `permissions` and `prefersBorder`.
    """

    handlers = (
        *("onMessage", "onCallTool", "onOpenLink", "onDownloadFile"),
        *("onUpdateModelContext", "onError"),
    )

    def __init__(self, path: str | Path, meta: Mapping[str, Any] | None = None) -> None:
        self.path, meta = Path(path), meta or {}
        self.meta = meta
        # As text, the page cannot be opened outside its sandbox, with the rights of the site.
        self.asset = f"app-{blake2s(self.path.as_posix().encode(), digest_size=4).hexdigest()}.txt"
        granted = (v for key, v in _PERMISSIONS.items() if key in (meta.get("permissions") or ()))
        self._attributes = {
            "data-policy": _policy(meta.get("csp") or {}),
            "data-allow": "; ".join(f"{permission} *" for permission in granted),
            "data-border": "true" if meta.get("prefersBorder") else "",
        }

    def __call__(self, names: dict[str, Any]) -> str:
        fable = names["fable"]
        given, notifications = fable.call.part.get("input"), dict[str, Any]()
        if fable.call.state != "input-streaming":
            notifications["tool-input"] = {"arguments": given if isinstance(given, dict) else {}}
        elif isinstance(given, dict):
            notifications["tool-input-partial"] = {"arguments": given}
        attributes = {
            "data-page": fable.asset(self.asset),
            **self._attributes,
            "data-notifications": _as_json(notifications | names["ending"]),
        }
        written = "".join(f' {k}="{escape(value)}"' for k, value in attributes.items() if value)
        return f"<{TAG}{written}{' inert' * fable.is_disabled}></{TAG}>"

    def file(self, component: Component) -> Path:
        """The page is looked for where a template would be."""
        starts = (component.file.parent, component.folder)
        files = [Path(os.path.normpath(start / self.path)) for start in starts]
        return next(filter(os.path.isfile, files), files[-1])


def app_props(component: Component, part: WirePart, choice: ViewChoice) -> Props | None:
    """The notification that ends the call, if it has ended, or None for a built-in card."""
    match choice.view:
        case "loading":
            return {"ending": {}}
        case "stopped" | "denied":
            return {"ending": {"tool-cancelled": {"reason": choice.view}}}
        case "error":
            result = {"content": [_text(choice.error_text)], "isError": True}
        case "empty":
            result = _empty_result(component, part)
        case "ready" | "disabled":
            to_props = component.renderer.to_props
            payload = to_props(choice.value) if to_props else component.drawn.dump(choice.value)
            result = _result(payload, part)
        case _:
            return None
    return {"ending": {"tool-result": result}}


def _empty_result(component: Component, part: WirePart) -> dict[str, Any]:
    """A part that is only flagged as empty still has its data, so each of its lists is emptied."""
    if component.renderer.empty_props is not None:
        return _result(component.renderer.empty_props, {})
    key, schema = component.drawn_from(part)
    try:
        payload = schema.dump(schema.validate(part.get(key)))
    except ValueError:
        return {"content": []}
    return (
        _result(payload, part) if fable_state(part) != "empty" else _result(_emptied(payload), {})
    )


def _emptied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _emptied(inner) for key, inner in value.items()}
    return [] if isinstance(value, list) else value


def _result(payload: Any, part: WirePart) -> dict[str, Any]:
    """A `CallToolResult`. The payload may be one already, as an MCP client's output is."""
    if isinstance(payload, str):
        return {"content": [_text(payload)]}
    if not isinstance(payload, Mapping):
        return {"content": [_text(_as_json(payload))]}
    blocks = payload.get("content")
    are_blocks = isinstance(blocks, list) and all(
        isinstance(b, dict) and "type" in b for b in blocks
    )
    if are_blocks and payload.keys() <= _RESULT_KEYS:
        return dict(payload)
    metadata = part.get("resultProviderMetadata")
    rest = metadata.get("mcp") if isinstance(metadata, dict) else None
    kept = {k: rest[k] for k in ("content", "_meta") if isinstance(rest, dict) and k in rest}
    return {"content": [_text(_as_json(payload))], "structuredContent": payload} | kept


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def _as_json(value: Any) -> str:
    with suppress(ValueError):  # Only `encoded` can write half of a surrogate pair.
        value = to_jsonable_python(value, by_alias=True, inf_nan_mode="null")
    return encoded(value).decode()


def _policy(declared: Mapping[str, Any]) -> str:
    directives = []
    for name, (usual, key) in _DIRECTIVES.items():
        domains = declared.get(key) or []
        if isinstance(domains, str) or not all(map(_SOURCE.fullmatch, domains)):
            raise ValueError(f"`{key}` must be a list of origins, and is {domains!r}")
        directives.append(f"{name} {' '.join([usual, *domains]).strip() or "'none'"}")
    return "; ".join(directives)
