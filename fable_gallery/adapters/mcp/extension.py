"""The extension that serves a registry: each card's tool and page, and a tool for the pages."""

import asyncio
import inspect
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from mcp.server.apps import Apps, client_supports_apps
from mcp.server.context import ServerRequestContext
from mcp.server.extension import ExtensionMiddleware, HandleNext
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.resources import TextResource
from mcp.server.request_state import authenticated_principal
from mcp.types import CallToolResult, ElicitRequest, ElicitResult, InputRequiredResult
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import BaseModel, ValidationError

from fable_gallery.adapters.calls import OnError, error_text, run_call
from fable_gallery.adapters.definitions import tool_definitions
from fable_gallery.adapters.mcp.handlers import Fired, RefusalError, Report, decide, handle
from fable_gallery.adapters.mcp.ledger import Ledger, OpenCall
from fable_gallery.adapters.mcp.results import (
    app_result,
    approval_form,
    can_elicit,
    model_result,
    text_result,
)
from fable_gallery.adapters.mcp.views import (
    CARD_TOOL,
    META_KEY,
    Surroundings,
    Views,
    app_assets,
    static_files,
)
from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problems
from fable_gallery.folder.mismatches import in_pydantics_words
from fable_gallery.limits import LimitError
from fable_gallery.parts import CONTRACT_ERROR
from fable_gallery.registry import Registry
from fable_gallery.render.mcp_app import McpApp

type Request = Context[Any, Any]
_PAGE_META = {"permissions": {"clipboardWrite": {}}, "prefersBorder": False}
_INVALID = "The input is not valid."
_EXPIRED = "This card has expired. Ask for it again if you still need it."


class _CardRequest(BaseModel):
    """What a card's page asks for. Any client can send this, so only `key` proves anything."""

    action: Literal["loading", "stopped", "show", "fire", "delivered"]
    tool: str
    key: str | None = None
    input: dict[str, Any] = {}
    fired: Fired | None = None


class Cards(Apps):
    """A registry's tools and cards, for `MCPServer(extensions=[…])`.

    This is the SDK's `Apps` extension, so a server's other apps are added to the same object.

    Args:
        registry: The components to serve.
        context: What tools and templates get as their context. Or a sync or async function that
            makes it from the SDK's `Context`, for each request.
        on_error: A function from a tool's exception to the text that may be shown.
        stylesheets, scripts: The app's own files, which every card's page holds.
        static: The app's static folders, by their address, for the images that cards name.
        dark_mode, light_mode: The selector that those stylesheets go by, such as `html.dark`.
    """

    def __init__(
        self,
        registry: Registry,
        *,
        context: Any = None,
        on_error: OnError | None = None,
        stylesheets: Sequence[str | Path] = (),
        scripts: Sequence[str | Path] = (),
        static: Mapping[str, str | Path] = {},
        dark_mode: str = "",
        light_mode: str = "",
    ) -> None:
        super().__init__()
        self._registry, self._context, self._on_error = registry, context, on_error
        self._ledger, self._views = Ledger(), dict[str, Views]()
        self._definitions = {each["name"]: each for each in tool_definitions(registry, "mcp")}
        assets, problems = app_assets(registry, stylesheets, scripts), Problems()
        app = Surroundings(assets, static_files(static), {"dark": dark_mode, "light": light_mode})
        for component in registry:
            with problems.collect():
                self._add(component, app)
        problems.raise_any()
        self._definitions[CARD_TOOL] = {"inputSchema": _CardRequest.model_json_schema()}
        if self._views:
            uri, about = _uri(next(iter(self._views))), "Only a card's page calls this."
            self._bind(CARD_TOOL, resource_uri=uri, visibility=["app"], description=about)

    def middleware_layers(self) -> Sequence[ExtensionMiddleware]:
        return [self._with_schemas]

    def _add(self, component: Component, app: Surroundings) -> None:
        name, built = component.name, component.renderer.template
        if name == CARD_TOOL:
            raise GalleryError(component.problem("the cards' own tool has this name", "Rename it."))
        if isinstance(built, McpApp):
            self._registry.assets(only=[name])  # This explains a page that is not built yet.
            page, ui = built.file(component).read_text("utf-8", "replace"), dict(built.meta)
        else:
            self._views[name] = Views(self._registry, component, app)
            page, ui = self._views[name].page(), _PAGE_META
        # The result is then a request for approval, or an app's props, and not the output.
        gives_props = isinstance(built, McpApp) and component.renderer.to_props
        if component.tool.needs_approval or gives_props:
            self._definitions[name].pop("outputSchema", None)
        about = {"uri": _uri(name), "name": name, "title": component.title, "meta": {"ui": ui}}
        self.add_resource(TextResource.model_validate(about | {"text": page}))
        self._bind(name, resource_uri=_uri(name), description=component.tool.description)

    def _bind(self, name: str, **options: Any) -> None:
        """The SDK takes a schema from a signature, so the arguments are read from the request."""

        async def call(request: Context) -> CallToolResult | InputRequiredResult:
            params = request.request_context.params or {}
            if params.get("name") != name:
                raise ToolError("Only a client can call a card's tool. Use `run_call`.")
            arguments = params.get("arguments") or {}
            if name == CARD_TOOL:
                return await self._serve_card(arguments, request)
            return await self._call(self._registry[name], arguments, request)

        self.tool(name=name, structured_output=False, **options)(call)

    async def _with_schemas(
        self, request: ServerRequestContext[Any, Any], call_next: HandleNext
    ) -> dict[str, Any]:
        result = await call_next(request)
        if request.method != "tools/list":
            return result
        tools = [tool | self._definitions.get(tool["name"], {}) for tool in result["tools"]]
        # A client that knows nothing of apps would offer the pages' tool to its model.
        has_cards = client_supports_apps(request)
        return result | {"tools": [t for t in tools if has_cards or t["name"] != CARD_TOOL]}

    async def _context_of(self, request: Request) -> Any:
        made = self._context(request) if callable(self._context) else self._context
        return await made if inspect.isawaitable(made) else made

    async def _call(
        self, component: Component, arguments: dict[str, Any], request: Request
    ) -> CallToolResult | InputRequiredResult:
        """Answer the model's call."""
        context, is_ours = await self._context_of(request), component.name in self._views
        has_cards = is_ours and client_supports_apps(request)
        earlier = self._ledger.find(request.request_state, _owner(request))
        if earlier and earlier.component is component:
            call, answer = earlier, (request.input_responses or {}).get("approval")
        else:
            call, answer = await self._start(component, arguments, request, context), None
        if call.part["state"] == "approval-requested" and not has_cards and can_elicit(request):
            form = approval_form(self._registry, call)
            if request.protocol_version not in MODERN_PROTOCOL_VERSIONS:
                asking = request.session.elicit_form
                answer = await asking(form.message, form.requested_schema, request.request_id)
            elif answer is None:
                self._ledger.keep(call)
                asked = ElicitRequest(params=form)
                return InputRequiredResult(
                    input_requests={"approval": asked}, request_state=call.key
                )
        if isinstance(answer, ElicitResult):
            agrees = answer.action == "accept" and (answer.content or {}).get("approved") is True
            await decide(self._registry, call, agrees, context, self._on_error)
        if not is_ours:
            return app_result(call)
        result = model_result(call.part, has_cards)
        # A client with no cards may show all of a result to its model. It gets no HTML, and no
        # key that could approve. A host that shows cards without saying so can ask with the key.
        if has_cards or call.part["state"] != "approval-requested":
            self._ledger.keep(call)
            card = await self._card(call, context) if has_cards else {"key": call.key}
            result.meta = {META_KEY: card}
        return result

    async def _start(
        self, component: Component, arguments: dict[str, Any], request: Request, context: Any
    ) -> OpenCall:
        name = component.name
        part = {"type": f"tool-{name}", "toolCallId": secrets.token_hex(8), "input": arguments}
        try:
            component.input.validate(arguments)
        except ValidationError as error:
            fault = f"{_INVALID} {in_pydantics_words(error, most=10)}"
        except LimitError as error:
            fault = str(error)
        except Exception as error:
            fault = error_text(name, error, self._on_error)
        else:
            done = await run_call(self._registry, part, context=context, on_error=self._on_error)
            if not _lacks_output(component, done):
                return OpenCall(component, done, _owner(request))
            fault = CONTRACT_ERROR
        failed = part | {"state": "output-error", "errorText": fault}
        return OpenCall(component, failed, _owner(request))

    async def _card(self, call: OpenCall, context: Any) -> dict[str, Any]:
        part = call.undelivered or call.part
        if part.get("errorText", "").startswith(_INVALID):  # The details are for the model.
            part = part | {"errorText": CONTRACT_ERROR}
        html = await asyncio.to_thread(self._views[call.component.name].draw, part, context)
        waits = part["state"] in ("approval-requested", "approval-responded", "input-available")
        return {"key": call.key, "html": html, "waits": waits}

    async def _serve_card(self, arguments: dict[str, Any], request: Request) -> CallToolResult:
        """Answer a card's page. All of it is in `_meta`, in case a model has made the call."""
        try:
            card = await self._answer(_CardRequest.model_validate(arguments), request)
        except RefusalError as refusal:
            result = text_result(str(refusal), is_error=True)
            result.meta = {META_KEY: {"expired": str(refusal) == _EXPIRED}}
        except ValidationError:
            result = text_result(str(RefusalError()), is_error=True)
        except Exception as error:
            result = text_result(error_text(CARD_TOOL, error, self._on_error), is_error=True)
        else:
            result = text_result("This is for the card.")
            result.meta = {META_KEY: card}
        return result

    async def _answer(self, asked: _CardRequest, request: Request) -> dict[str, Any]:
        if asked.tool not in self._views:
            raise RefusalError
        component, context = self._registry[asked.tool], await self._context_of(request)
        if asked.action in ("loading", "stopped"):
            draw, is_stopped = self._views[asked.tool].unfinished, asked.action == "stopped"
            return {"html": await asyncio.to_thread(draw, asked.input, context, is_stopped)}
        call = self._ledger.find(asked.key, _owner(request))
        if call is None or call.component is not component:
            raise RefusalError(_EXPIRED)
        undelivered, call.undelivered, report = call.undelivered, None, Report()
        if asked.action == "delivered":
            call.part = undelivered or call.part
        elif asked.action == "fire" and (fired := asked.fired):
            if component.tool.needs_approval and fired.name in ("approve", "deny"):
                agrees = fired.name == "approve"
                report = await decide(self._registry, call, agrees, context, self._on_error)
            else:
                report = await handle(call, fired, context)
        elif call.decision:  # The page was loaded again while the tool runs.
            await asyncio.shield(call.decision)
        self._ledger.keep(call)
        is_answer = call.undelivered is not None
        return await self._card(call, context) | report._asdict() | {"isAnswer": is_answer}


def _uri(name: str) -> str:
    return f"ui://fable-gallery/{name}.html"


def _owner(request: Request) -> str | None:
    return authenticated_principal(request.request_context)


def _lacks_output(component: Component, part: dict[str, Any]) -> bool:
    """A tool with an output's schema and no `execute` has only echoed its input."""
    if component.tool.execute or not component.output or "output" not in part:
        return False
    try:
        component.output.validate(part["output"])
    except ValueError:
        return True
    return False
