import json
import os
import re
import signal
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from mcp import StdioServerParameters

from tests.mcp_client import META, connected


def test_it_serves_a_gallery_with_its_settings_on_standard_input(project):
    template = '<p>{{ text }} {{ fable.context.plan }}</p><img src="/static/{{ text }}.png">'
    project.add(template=template, fields="print('loading')")
    project.write("static/Hi.png", b"png")
    project.write("private.png", b"png")
    project.write("static/base.css", ".from-the-page { background: url(/static/Hi.png) }")
    project.write("gallery/page.html", '<link rel="stylesheet" href="/static/base.css">{{ card }}')
    project.write("app.css", ".from-the-app { color: red }")
    project.write(
        "gallery/gallery.yml",
        "context: {plan: pro}\nstylesheets: [../app.css]\npage: page.html\nstatic: {/static: ../static}",
    )
    arguments = ["-m", "fable_gallery", "mcp", "--gallery", str(project.gallery)]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with connected(command, mode="legacy") as client:
        html = client.call("note", {"text": "Hi"})["_meta"][META]["html"]
        assert '<p>Hi pro</p><img src="data:image/png;base64,cG5n">' in html
        assert "data:" not in client.call("note", {"text": "../private"})["_meta"][META]["html"]
        assert re.search(r"(?s)from-the-page[^}]*base64,cG5n.*from-the-app", client.page("note"))


def test_over_http_it_answers_only_local_hosts_and_origins(project):
    project.add()
    with project.start("mcp", "--http", "0") as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert urlsplit(url).hostname == "127.0.0.1"
            with connected(url) as client:
                assert client.call("note", {"text": "Hi"})["structuredContent"] == {"text": "Hi"}

            def post(**headers):
                client = {"name": "test", "version": "1"}
                hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
                body = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
                headers["Content-Type"] = "application/json"
                headers["Accept"] = "application/json, text/event-stream"
                with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
                    connection.request("POST", "/mcp", json.dumps(body), headers)
                    response = connection.getresponse()
                    return response.status, response.getheader("Access-Control-Allow-Origin")

            assert post(Origin="http://localhost:8080") == (200, "http://localhost:8080")
            assert post(Origin="http://localhost.shop.example") == (403, None)
            assert post(Origin="null") == (403, None)
            assert post(Host="shop.example") == (421, None)
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=30)[0]
        finally:
            server.kill()


def test_a_port_in_use_and_a_missing_file_are_explained(project):
    project.add()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = project.command("mcp", "--http", str(taken.getsockname()[1]))
    assert result.returncode == 2 and "Choose another port" in result.stderr
    project.write("gallery/gallery.yml", "stylesheets: [app.css]")
    result = project.command("mcp")
    assert result.returncode == 2 and "there is no file `app.css`" in result.stderr
