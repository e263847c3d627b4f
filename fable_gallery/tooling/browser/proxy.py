"""Serves one snapshot at a time to one browser tab.

The server is the tab's proxy, so every request arrives here whatever its host, and goes no further.
"""

import mimetypes
import re
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any
from urllib.parse import unquote, urlsplit

from fable_gallery.tooling.gallery.previews import NOW
from fable_gallery.tooling.snapshot import Snapshot

ORIGIN = "http://preview.localhost"
"""The origin is the same on every run, and is a secure context as a deployed app's is."""

NO_MOTION = (
    "*, ::before, ::after { transition: none !important;"
    " animation-duration: 0s !important; animation-delay: 0s !important }"
)

_CLOCK = Path(__file__).with_name("clock.js").read_text(encoding="utf-8")
HOLD_CLOCK = f"({_CLOCK})({NOW.timestamp() * 1000});"

# An optional font is left unused if it comes after the first paint, as it always does here.
_OPTIONAL_FONT = re.compile(rb"font-display\s*:\s*(optional|fallback)", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # This is Python's own table, as the system's varies by machine.
_TYPES.add_type("image/webp", ".webp")


def content_type(name: str) -> str:
    return _TYPES.guess_type(name)[0] or "text/plain"


class SnapshotServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    snapshot: Snapshot

    def __init__(self, borrowed: Mapping[str, Path]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._borrowed = borrowed
        self.missing: list[str] = []
        self.blocked: set[str] = set()
        self.requested: set[str] = set()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot, self.missing, self.blocked, self.requested = snapshot, [], set(), set()

    def content(self, address: str) -> bytes | None:
        self.requested.add(address)
        if (content := self.snapshot.content(address)) is not None:
            return content
        return self._borrowed[address].read_bytes() if address in self._borrowed else None

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A tab that moves on drops its connections, which is nobody's mistake."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: SnapshotServer

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
        if f"{url.scheme}://{url.netloc}" != ORIGIN:
            self.server.blocked.add(url.hostname or url.netloc)
            self.close_connection = True  # No reply is sent, as if the host were unreachable.
            return
        address = self.server.snapshot.address_of(unquote(url.path))
        content = self.server.content(address)
        if content is None and address != "favicon.ico":
            self.server.missing.append(address)
        if content and address.endswith(".svg"):  # No script can reach into an image to stop it.
            content = content.replace(b"</svg>", f"<style>{NO_MOTION}</style></svg>".encode())
        if content and address.endswith((".css", ".html")):
            content = _OPTIONAL_FONT.sub(b"font-display: block", content)
        if content is not None and self.headers["Sec-Fetch-Dest"] == "worker":
            content = HOLD_CLOCK.encode() + content  # A page's first script does not run there.
        self.send_response_only(404 if content is None else 200)
        self.send_header("Content-Type", content_type(address))
        self.send_header("Content-Length", str(len(content or b"")))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content or b"")

    do_CONNECT = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET  # noqa: N815

    def log_message(self, format: str, *args: Any) -> None:
        pass
