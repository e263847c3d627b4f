"""The official MCP client, for tests that are not async."""

from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from mcp.server.mcpserver import MCPServer

from fable_gallery.adapters.mcp import Cards

META = "fable-gallery/card"


def server_of(registry, **options):
    return MCPServer("cards", extensions=[Cards(registry, **options)], log_level=None)


def on_the_wire(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


class Connection:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {t.name: on_the_wire(t) for t in self.portal.call(self.client.list_tools).tools}

    def page(self, name):
        uri = self.tools()[name]["_meta"]["ui"]["resourceUri"]
        (content,) = self.portal.call(self.client.read_resource, uri).contents
        assert content.mime_type == APP_MIME_TYPE
        return content.text

    def call(self, name, arguments, **options):
        call = partial(self.client.call_tool, name, arguments, **options)
        return on_the_wire(self.portal.call(call))

    def fire(self, tool, key, name, **detail):
        fired = {"name": name, **detail}
        return self.call("fable_card", {"action": "fire", "tool": tool, "key": key, "fired": fired})


@contextmanager
def connected(server, *, apps=True, **options):
    extensions = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})] if apps else []
    client = Client(server, extensions=extensions, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client)
