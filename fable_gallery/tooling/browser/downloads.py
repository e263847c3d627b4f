"""Opens previews to learn what they ask of other hosts, and downloads it."""

import asyncio
import gzip
import zlib
from collections.abc import Sequence
from functools import partial
from http.client import HTTPException
from urllib import request as urllib
from urllib.parse import urldefrag, urljoin, urlsplit

from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.browser.remote import RemoteFile, RemoteFiles, RemoteRequest
from fable_gallery.tooling.snapshot import Snapshot
lazy from fable_gallery.tooling.browser.camera import Camera

_LARGEST = 50_000_000
_SECONDS = 30
# A script that asks for a new address each time would never be done.
_ROUNDS = 12


async def fetch_for(pages: Sequence[Snapshot], pool: BrowserPool) -> dict[str, str]:
    """Store what the pages lack, and return each address that they still need, with the reason."""
    failures: dict[str, str] = {}
    turn = asyncio.Lock()

    async def fetch(page: Snapshot, camera: Camera) -> set[str]:
        needed = set()
        for cell in page.cells:
            for _ in range(_ROUNDS):
                asked = (await camera.shoot(page, cell)).unstored
                wanted = [r for r in asked if r.url not in failures and _is_wanted(r, pool.remote)]
                if not wanted:
                    break
                async with turn:
                    for request in wanted:
                        if reason := await _store(request, pool.remote):
                            failures[request.url] = reason
            needed |= {request.url for request in asked if request.is_needed}
        return needed

    left = set().union(*await pool.run([partial(fetch, page) for page in pages]))
    endless = f"the page still asked for more files after {_ROUNDS} tries"
    return {url: failures.get(url, endless) for url in sorted(left)}


def _is_wanted(request: RemoteRequest, remote: RemoteFiles) -> bool:
    """An image or a data file is stored only if a stored file names it, as a payload's is not."""
    name = urlsplit(request.url).path.rpartition("/")[2].encode()
    return request.is_needed or (
        b"." in name and any(name in file.data for file in remote.files.values())
    )


async def _store(request: RemoteRequest, remote: RemoteFiles) -> str | None:
    """The reason, if the file cannot be had. The browser follows a redirect on its next try."""
    if request.url not in remote.files:
        try:
            file = await asyncio.to_thread(_download, request)
        except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
            return str(getattr(error, "reason", error))
        remote.store(request.url, file)
    return None


def _download(request: RemoteRequest) -> RemoteFile:
    # Without urllib's other handlers, a redirect is returned and only HTTP is spoken.
    opener = urllib.OpenerDirector()
    for handler in (urllib.ProxyHandler(), urllib.HTTPHandler(), urllib.HTTPSHandler()):
        opener.add_handler(handler)
    asked = urllib.Request(request.url, headers={"User-Agent": request.user_agent})
    with opener.open(asked, timeout=_SECONDS) as reply:
        if reply.status // 100 == 3 and (location := reply.headers["Location"]):
            return RemoteFile(b"", "text/plain", urldefrag(urljoin(request.url, location)).url)
        if reply.status != 200:
            raise ValueError(f"the host answered {reply.status}")
        is_packed = reply.headers["Content-Encoding"] == "gzip"
        data = (gzip.GzipFile(fileobj=reply) if is_packed else reply).read(_LARGEST + 1)
        if len(data) > _LARGEST:
            raise ValueError(f"it is larger than {_LARGEST // 10**6} MB")
        if reply.length:
            raise ValueError("the host broke off")
        return RemoteFile(data, reply.headers["Content-Type"] or "application/octet-stream")
