"""A card that is blank, or needs another host, is not green. `fetch` stores what it needs."""

import json
import shutil
import ssl
import subprocess
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from PIL import Image, ImageFont

from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.components import component_snapshots
from tests.support import commit
from tests.tooling.browser.test_capture import picture

SCRIPT = b"import './word.js';\r\n"
CDN = {
    "/latest": "/v1/kit.css",
    "/v1/kit.css": ("text/css", b"@import 'font.css'; p { height: 40px; background: url(a.gif) }"),
    "/v1/font.css": (
        "text/css",
        b"@font-face { font-family: K; src: url(k.ttf) } p { font-family: K }",
    ),
    "/v1/k.ttf": ("font/ttf", ImageFont.load_default(14).font_bytes),
    "/v1/a.gif": ("image/gif", picture("lime")),
    "/v1/kit.js": ("text/javascript", SCRIPT),
    "/v1/word.js": ("text/javascript", b"self.word = 'kit'"),
}


class Cdn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        found = CDN.get(self.path)
        self.send_response_only({str: 302, tuple: 200}.get(type(found), 404))
        if isinstance(found, str):
            self.send_header("Location", found)
        kind, body = found if isinstance(found, tuple) else ("text/plain", b"")
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def stand_in(context=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Cdn) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests = []
        server.url = f"http{'s' if context else ''}://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def trusted(tmp_path_factory, monkeypatch):
    """A server's TLS context, with a certificate that this process trusts."""
    if not shutil.which("openssl"):
        pytest.skip("it makes a certificate with openssl")
    both = tmp_path_factory.mktemp("tls") / "both.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=cdn -addext subjectAltName=IP:127.0.0.1"
    both.write_bytes(subprocess.run(command.split(), capture_output=True, check=True).stdout)
    monkeypatch.setenv("SSL_CERT_FILE", str(both))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(both)
    return context


def store_unseen(project):
    """Write the baselines that a release which did not look for blank cards would have approved."""
    project.registry()
    for component in component_snapshots(Gallery(project.gallery)):
        Baselines.of(project.gallery).write(component)


def test_fetch_stores_what_a_card_loads_and_tests_stay_offline(project, trusted):
    with stand_in(trusted) as cdn:
        integrity = b64encode(sha256(SCRIPT).digest()).decode()
        project.add(
            template=f"""<link rel="stylesheet" href="{cdn.url}/latest"><p>{{{{ text }}}}</p>
            <script type="module" src="{cdn.url}/v1/kit.js" integrity="sha256-{integrity}"></script>
            <script type="module">document.body.append(word)</script><img src="{cdn.url}/photo.png">"""
        )
        commit(project.root)
        refused = project.command("approve", "note.hello")
        assert (refused.returncode, cdn.requests) == (1, [])
        assert "Run `fable-gallery fetch` to store" in refused.stdout
        assert project.command("fetch", "note.hello").returncode == 0
        assert sorted(cdn.requests) == sorted(CDN)
    project.approve("note.hello")
    sheet = Image.open(project.gallery / "_approved/note.png").convert("RGB")
    assert (0, 255, 0) in (colour for _, colour in sheet.getcolors(100_000))
    run = project.test("note.hello")
    assert (run.code, run.json["shots"]) == (0, 0)
    assert project.test("note.hello", "--against", "HEAD", "--all").code == 0
    project.write("pytest.ini", "[pytest]\nfable_gallery = gallery")
    assert "1 passed" in project.run("pytest", "--gallery-all", "-k", "note.hello").stdout

    stored = (project.gallery / "_approved/remote").glob("*.body")
    next(path for path in stored if b"self.word" in path.read_bytes()).write_text("word = 1")
    assert "/v1/word.js from another host" in project.test("note.hello").reasons["note.hello"]


def test_fetch_names_a_file_that_the_host_does_not_have(project):
    with stand_in() as cdn:
        project.add(template=f"<script src='{cdn.url}/gone.js'></script>x")
        result = project.command("fetch", "note.hello")
    assert result.returncode == 1
    assert f"{cdn.url}/gone.js: the host answered 404" in result.stdout


def test_an_unsound_baseline_is_not_green_though_the_page_is_the_same(project):
    with stand_in() as cdn:
        loader = f"document.head.append(Object.assign(document.createElement('script'), {{src: '{cdn.url}/a.js'}}))"
        project.add("linked", f"<link href='{cdn.url}/latest' rel=stylesheet>x")
        project.add("imported", files={"style.css": f"@import url({cdn.url}/latest);"})
        project.add("loaded", files={"script.js": loader})
        project.add("bare", "<div id='app'></div>")
        project.add("hidden", "<div hidden><div>x</div>y</div>")
        project.add("photo", f"<img src='{cdn.url}/a.png'>x")
        store_unseen(project)
        unsound = [f"{name}.hello" for name in ("linked", "imported", "loaded", "bare", "hidden")]
        run = project.test(*unsound)
        assert run.statuses == dict.fromkeys(unsound, "failed")
        hosts = {p["component"]: p["blocked"] for p in run.json["previews"] if "blocked" in p}
        assert hosts == {name: ["127.0.0.1"] for name in ("linked", "imported", "loaded")}
        assert "it shows nothing" in run.reasons["bare.hello"]
        run = project.test("photo")
        assert (run.code, run.json["shots"], cdn.requests) == (0, 0, [])


def test_a_card_may_be_empty_on_purpose_or_drawn_by_its_script(project):
    dismissed = "hello: {input: {text: x}, steps: [click: p]}"
    project.add("marked", "<span data-fable-empty></span>")
    project.add("gone", "<p onclick='this.remove()'>x</p>", files={"samples.yaml": dismissed})
    project.add("drawn", "<p></p>", files={"script.js": "document.querySelector('p').append('x')"})
    project.add(
        "quiet", "{% if fable.view != 'loading' %}x{% endif %}", renderer="loading_props={}"
    )
    ids = ("marked.hello", "gone.hello", "drawn.hello", "quiet.loading")
    project.approve(*ids)
    run = project.test(*ids)
    assert (run.code, run.json["shots"]) == (0, 0), json.dumps(run.json)
