"""The `mcp` command."""

import socket
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import click
lazy import uvicorn
lazy from mcp.server.mcpserver import MCPServer
lazy from starlette.middleware.cors import CORSMiddleware

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.parallel import collect_as_usual
lazy from fable_gallery.adapters.definitions import routing_prompt
lazy from fable_gallery.adapters.mcp import Cards
lazy from fable_gallery.folder.settings import read_settings
lazy from fable_gallery.registry import Registry
lazy from fable_gallery.render.addresses import find, rewrite_html
lazy from fable_gallery.render.public_files import CODE, suffix
lazy from fable_gallery.tooling.gallery.app_files import AppFiles
lazy from fable_gallery.tooling.gallery.app_page import read_page
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW

_SECONDS_FOR_PAGE = 15
_LOOPBACK = "127.0.0.1"
_LOCAL_ORIGIN = r"http://(127\.0\.0\.1|localhost|\[::1\]):\d+"


@click.command()
@options.gallery
@click.option(
    "--http",
    "port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Listen on this port of the loopback, and not on standard input.",
)
def mcp(gallery: Path, port: int | None) -> None:
    """Serve the gallery's tools, with their cards as MCP Apps."""
    with terminal.running():
        server = _server(gallery.resolve())
        listener = None if port is None else _listen(port)
    collect_as_usual()
    if listener is None:
        return server.run()
    # Given the loopback as its host, the SDK refuses any other `Host` or `Origin`.
    app = server.streamable_http_app(host=_LOOPBACK)
    # A host that runs in a browser, as the reference host does, is a page on another local port.
    app.add_middleware(
        CORSMiddleware,
        allow_origin_regex=_LOCAL_ORIGIN,
        expose_headers=["Mcp-Session-Id"],
        allow_methods=["*"],
        allow_headers=["*"],
    )
    click.echo(f"Serving at http://{_LOOPBACK}:{listener.getsockname()[1]}/mcp")
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    return uvicorn.Server(config).run([listener])


def _server(gallery: Path) -> MCPServer[Any]:
    if not find_spec("mcp"):
        fix = 'Install the `mcp` extra: `pip install ".[mcp]"` in a clone.'
        raise GalleryError(Problem("this command needs the MCP SDK", fix))
    registry = Registry.from_folder(gallery)
    settings, written = read_settings(gallery, problems := Problems())
    app = AppFiles(gallery, settings, written)
    problems.add(*app.problems, *app.missing.values())
    problems.raise_any()
    named = [*app.assets.stylesheets, *(script.address for script in app.assets.scripts)]
    files = [*_files_of_page(gallery, app.page), *(app.assets.files[at] for at in named)]
    cards = Cards(
        registry,
        context=settings.context,
        stylesheets=[file for file in files if file.suffix == ".css"],
        scripts=[file for file in files if file.suffix != ".css"],
        static={folder.prefix: folder.path for folder in app.static.folders},
        dark_mode=settings.dark_mode,
        light_mode=settings.light_mode,
    )
    instructions = routing_prompt(registry) or None
    return MCPServer(
        "fable-gallery", instructions=instructions, extensions=[cards], log_level="WARNING"
    )


def _files_of_page(gallery: Path, file: Path | None) -> list[Path]:
    """The stylesheets and scripts that the `page` setting's template loads, in its order."""
    if file is None:
        return []
    previews = Gallery(gallery, is_measured=False)
    page = read_page(file, previews.app_files, previews.templates, _SECONDS_FOR_PAGE)
    found = (each.text for each in find(rewrite_html, page.head + page.body) if each.is_certain)
    named = (unquote(urlsplit(text).path).removeprefix(f"{FROM_A_PREVIEW}/") for text in found)
    return [page.files[at] for at in named if at in page.files and suffix(at) in CODE]


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        fix = "Choose another port, or 0 for any that is free."
        raise GalleryError(Problem(f"port {port} cannot be used: {error.strerror}", fix)) from None
