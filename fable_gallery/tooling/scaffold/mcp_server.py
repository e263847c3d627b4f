"""Asks a running MCP server for its tools and their views, through the official client."""

import asyncio
import logging
import os
import re
import shlex
import tempfile
from base64 import b64decode
from collections.abc import Awaitable, Callable, Mapping
from importlib.util import find_spec
from typing import IO, Any, NamedTuple

from pydantic import BaseModel
lazy import mcp
lazy from mcp.client import advertise
lazy from mcp.client.stdio import stdio_client
lazy from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from fable_gallery.errors import GalleryError, Problem

_MOST_PAGES = 1000
_LAST_LINES = 8
type Json = dict[str, Any]
type ChooseCalls = Callable[[str, Mapping[str, Json]], Mapping[str, Json]]
"""From a server's name and its tools' definitions, the arguments of each tool to call."""


class ServerView(NamedTuple):
    page: bytes
    meta: Json


class ServerTool(NamedTuple):
    server: str
    definition: Json
    view: ServerView | None
    call: tuple[Json, Json] | None
    """The arguments that it was called with, and its `CallToolResult`."""


class Listing(NamedTuple):
    server: str
    tools: list[ServerTool]


def read_server(server: str, choose_calls: ChooseCalls, seconds: float) -> Listing:
    """`server` is a command line or an address. It has `seconds` for each answer."""
    if not find_spec("mcp"):
        fix = 'Install the `mcp` extra: `pip install ".[mcp]"` in a clone.'
        raise GalleryError(Problem("`--mcp` needs the official MCP SDK", fix))
    # The client logs a traceback for each stray line that a server prints.
    log = logging.getLogger("mcp")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        session = _Session(seconds)
        try:
            return asyncio.run(session.read(_transport(server, errors), choose_calls))
        except Exception as error:
            raise session.failure(error, errors) from None
        finally:
            log.setLevel(level)


def _transport(server: str, errors: IO[str]) -> Any:
    if re.match(r"https?://", server):
        return server
    try:
        command, *arguments = (
            word.strip('"') if os.name == "nt" else word for word in _words(server)
        )
    except ValueError:
        fix = "Give a command line in quotes, or an address that starts with http."
        raise GalleryError(Problem(f"`{server}` is no server", fix)) from None
    # The server gets the variables that it would get if the same line were typed in this shell.
    parameters = mcp.StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    return stdio_client(parameters, errors)  # type: ignore[arg-type]


def _words(line: str) -> list[str]:
    return shlex.split(line, posix=os.name != "nt")


class _Session:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._doing = seconds, "connecting"

    async def read(self, transport: Any, choose_calls: ChooseCalls) -> Listing:
        # A server may keep its views from a client that does not say that it can draw them.
        apps = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})
        self._client = mcp.Client(transport, extensions=[apps], cache=None)
        async with asyncio.timeout(self._seconds) as self._deadline, self._client as client:
            name = client.server_info.name if client.server_info else ""
            tools = await self._list()
            uris = {tool: _view_uri(definition) for tool, definition in tools.items()}
            views = {uri: await self._view(uri) for uri in dict.fromkeys(uris.values()) if uri}
            chosen = choose_calls(name, tools).items()
            calls = {tool: (given, await self._call(tool, given)) for tool, given in chosen}
            self._deadline.reschedule(None)
        found = (ServerTool(name, d, views.get(uris[n]), calls.get(n)) for n, d in tools.items())
        return Listing(name, list(found))

    async def _ask(self, doing: str, request: Awaitable[BaseModel]) -> Json:
        self._doing = doing
        self._deadline.reschedule(asyncio.get_running_loop().time() + self._seconds)
        return (await request).model_dump(mode="json", by_alias=True, exclude_unset=True)

    async def _list(self) -> dict[str, Json]:
        tools: dict[str, Json] = {}
        cursors: list[str | None] = [None]
        for cursor in cursors if self._client.server_capabilities.tools else ():
            page = await self._ask("listing its tools", self._client.list_tools(cursor=cursor))
            tools |= {tool["name"]: tool for tool in page["tools"]}
            if following := page.get("nextCursor"):
                if following in cursors or len(cursors) == _MOST_PAGES:
                    fix = "Its last page must have no `nextCursor`."
                    raise GalleryError(Problem("the server's list of tools never ends", fix))
                cursors.append(following)
        return tools

    async def _view(self, uri: str) -> ServerView:
        read = await self._ask(f"reading {uri}", self._client.read_resource(uri))
        if not read["contents"]:
            raise GalleryError(Problem(f"the server sent nothing for {uri}", "Build its view."))
        content = read["contents"][0]
        page = content["text"].encode() if "text" in content else b64decode(content["blob"])
        return ServerView(page, _ui(content) or await self._listed_meta(uri))

    async def _listed_meta(self, uri: str) -> Json:
        """A server may declare a view's policy in its list of resources alone."""
        cursor = None
        for _ in range(_MOST_PAGES):
            try:
                page = await self._ask(
                    "listing its views", self._client.list_resources(cursor=cursor)
                )
            except mcp.MCPError:  # A server need not list its views.
                break
            for resource in (each for each in page["resources"] if each["uri"] == uri):
                return _ui(resource)
            if not (cursor := page.get("nextCursor")):
                break
        return {}

    async def _call(self, tool: str, arguments: Json) -> Json:
        result = await self._ask(f"calling `{tool}`", self._client.call_tool(tool, arguments))
        if result.get("isError"):
            said = " ".join(block.get("text", "") for block in result["content"])[:500]
            fix = "Give its input with `--payload FILE`, or leave out its `--call`."
            raise GalleryError(Problem(f"`{tool}` answered with an error: {said}", fix))
        return {k: result[k] for k in ("content", "structuredContent", "_meta") if k in result}

    def failure(self, error: BaseException, errors: IO[str]) -> GalleryError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, GalleryError):
            return error
        fix = "Check that it runs, and speaks MCP over stdio or Streamable HTTP."
        if isinstance(error, TimeoutError):
            cause = f"the server gave no answer in {self._seconds:g} s while {self._doing}"
            fix = f"{fix} `--timeout` gives it longer."
        elif isinstance(error, mcp.MCPError) and error.code == mcp.types.CONNECTION_CLOSED:
            cause = f"the server stopped while {self._doing}"
        else:
            cause = f"the server failed while {self._doing}: {str(error)[:500] or repr(error)}"
        errors.seek(0)
        # A server's traceback would read as one of ours, and its last lines say as much.
        lines = [line.rstrip()[:200] for line in errors if line.strip()][-_LAST_LINES:]
        printed = "".join(f"\n  | {line}" for line in lines if not line.startswith("Traceback"))
        return GalleryError(Problem(cause, f"{fix} It printed:{printed}" if printed else fix))


def _ui(item: Json) -> Json:
    found = (item.get("_meta") or {}).get("ui")
    return found if isinstance(found, dict) else {}


def _view_uri(definition: Json) -> str:
    """Servers that are older than the standard have a flat key."""
    flat = (definition.get("_meta") or {}).get("ui/resourceUri")
    return str(_ui(definition).get("resourceUri") or flat or "")
