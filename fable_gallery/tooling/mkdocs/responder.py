"""The WSGI app in front of MkDocs' own. It serves nothing stale, and answers the playground."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer
from pydantic import ValidationError

from fable_gallery.errors import GalleryError
from fable_gallery.limits import MAX_BYTES, TOO_LARGE, LimitError
from fable_gallery.tooling.mkdocs.rebuilder import Rebuilder
from fable_gallery.tooling.server import playground
from fable_gallery.tooling.server.main_thread import MainThread


class Responder:
    def __init__(self, server: LiveReloadServer, rebuilder: Rebuilder, main: MainThread) -> None:
        self._mount, self._serve_file = server.mount_path, server.serve_request
        self._rebuilder, self._main = rebuilder, main

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        asked = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
        path = asked.removeprefix(self._mount)
        if path == asked or asked.startswith("/livereload/"):
            return self._serve_file(environ, start)
        if path.endswith(f"/{playground.NAME}") and (
            component_dir := self._rebuilder.live.component_dir_of(path)
        ):
            status, reply = self._play(component_dir, environ)
            start(status, [("Content-Type", "application/json")])
            return [json.dumps(reply).encode()]
        return self._serve_fresh(path, environ, start)

    def _serve_fresh(
        self, path: str, environ: WSGIEnvironment, start: StartResponse
    ) -> Iterable[bytes]:
        rebuilder = self._rebuilder
        heads: list[Any] = []
        while True:
            rebuilds = self._main.call(lambda: rebuilder.prepare(path))
            if (moved := rebuilder.live.moved_to(path)) is not None:  # A 404 would not reload.
                query = f"?{environ['QUERY_STRING']}".rstrip("?")
                start("302 Found", [("Location", f"{quote(self._mount)}{moved}{query}")])
                return []
            body = self._serve_file(environ, lambda *head: heads.append(head))
            if rebuilds == rebuilder.rebuilds:  # Else an edit came in between, and this is stale.
                start(heads[-1][0], [*heads[-1][1], ("Cache-Control", "no-store")])
                return body
            getattr(body, "close", list)()

    def _play(self, component_dir: Path, environ: WSGIEnvironment) -> tuple[str, object]:
        # Another site's page cannot send this type without asking first, and is not answered.
        if (environ["REQUEST_METHOD"], environ["CONTENT_TYPE"]) != ("POST", "application/json"):
            return "400 Bad PlaygroundRequest", "The playground takes a POST of JSON."
        length = str(environ.get("CONTENT_LENGTH"))
        if not length.isdecimal() or int(length) > MAX_BYTES:
            return "413 Content Too Large", str(LimitError(TOO_LARGE))
        body = environ["wsgi.input"].read(int(length))
        try:
            request = playground.PlaygroundRequest.model_validate_json(body)
            return self._main.call(lambda: self._answer(component_dir, request))
        except (ValidationError, GalleryError) as error:
            return "400 Bad Request", str(error)

    def _answer(
        self, component_dir: Path, request: playground.PlaygroundRequest
    ) -> tuple[str, object]:
        if component_dir not in (gallery := self._rebuilder.live.gallery).found:
            return "404 Not Found", "This component is gone."
        return "200 OK", playground.answer(gallery, component_dir, request)
