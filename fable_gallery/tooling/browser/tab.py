"""A browser tab that is used again and again, and how a snapshot is photographed in it."""

import asyncio
import re
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote

from playwright.async_api import Browser, CDPSession, ConsoleMessage, Error, Frame, Page, Request

from fable_gallery.tooling.browser.apps import app_errors, finish_exchange, has_app
from fable_gallery.tooling.browser.proxy import HOLD_CLOCK, NO_MOTION, ORIGIN, content_type
from fable_gallery.tooling.browser.remote import RemoteFile, RemoteFiles, RemoteRequest
from fable_gallery.tooling.browser.steps import ShotError, perform
from fable_gallery.tooling.snapshot import Blob, Cell, Snapshot

_HEIGHT = 600
_LARGEST = 30_000
# Pillow takes an image of 90 million pixels for an attack.
_MOST_PIXELS = 80_000_000
# A list that loads more whenever its end is in view would never fit.
_RESIZES = 5
_STEP_MS = 5000
# A card that polls would never be quiet, so its timers are played only this many times.
_TIMER_ROUNDS = 4
_PLAYED_AFTER_LOAD_MS = 1500
# This time is long enough for a debounce, and short enough that a "Copied" is still there.
_PLAYED_AFTER_STEP_MS = 500
_STILL = Path(__file__).with_name("still.js").read_text(encoding="utf-8")
_STORAGE = {"origin": ORIGIN, "storageTypes": "cookies,indexeddb,cache_storage,file_systems"}


class Size(NamedTuple):
    width: int
    height: int
    window: int
    """The height of window that shows all that a taller window can show."""


class Tab:
    def __init__(self, page: Page, session: CDPSession, remote: RemoteFiles) -> None:
        self.page, self._session, self._remote = page, session, remote
        self.unstored: set[RemoteRequest] = set()
        self._intercepted: set[str] = set()
        self._stand_ins: dict[str, Blob] = {}
        self.swap_key: Hashable | None = None
        """The swap key of the open page, if another card can be put in that page."""
        self.errors: list[str] = []
        self.is_dead = False
        self._has_app = False
        self._cell: Cell | None = None
        self._window = _HEIGHT
        self._requests = 0
        self._loading: set[Request] = set()
        self._quiet = asyncio.Event()
        page.on("pageerror", lambda error: self.errors.append(f"script error: {error.message}"))
        session.on("Fetch.requestPaused", self._answer)
        page.on("crash", self._died)
        page.on("close", self._died)
        page.on("console", self._logged)
        page.on("request", self._started)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)

    @classmethod
    async def open(cls, browser: Browser, proxy: str, remote: RemoteFiles) -> Self:
        context = await browser.new_context(
            proxy={"server": proxy, "bypass": "<-loopback>"},
            locale="en-US",
            timezone_id="UTC",
            permissions=["clipboard-read", "clipboard-write"],
            service_workers="block",
        )
        context.set_default_navigation_timeout(0)
        context.set_default_timeout(_STEP_MS)
        await context.add_init_script(f"{HOLD_CLOCK}({_STILL})()")
        page = await context.new_page()
        return cls(page, await context.new_cdp_session(page), remote)

    async def close(self) -> None:
        with suppress(Error):
            await self.page.context.close()

    async def photograph(self, snapshot: Snapshot, cell: Cell, *, swaps: bool) -> bytes:
        """With `swaps`, the card is put in the open page, and nothing is loaded."""
        self._stand_ins, self._has_app = snapshot.stand_ins, has_app(snapshot)
        await self._prepare(cell, clears=not swaps)
        url = f"{ORIGIN}/{quote(snapshot.address)}"
        if swaps:
            size = await self._fit(cell, await self._settle(0, swap=[url, snapshot.served_html]), 0)
        else:
            await self.page.goto(url)
            size = await self._settle(_PLAYED_AFTER_LOAD_MS)
            size = await self._fit(cell, size, _PLAYED_AFTER_LOAD_MS)
        for number, step in enumerate(snapshot.steps, 1):
            window = self._window
            size = await self._step(cell, number, step)
            if "hover" in step and self._window != window:  # Its target may have moved away.
                size = await self._step(cell, number, step)
        if not swaps and not self.page.url.startswith(url):
            raise ShotError("it went to another page, so the card is not in the picture")
        if self.errors and self._has_app and snapshot.view not in ("ready", "disabled"):
            # The picture shows what the app threw, and nobody can mend an app that is not theirs.
            thrown = {f"script error: {message}" for message in await app_errors(self.page)}
            self.errors[:] = [error for error in self.errors if error not in thrown]
        return await self._capture(cell, size)

    async def _step(self, cell: Cell, number: int, step: Mapping[str, Any]) -> Size:
        await perform(self.page, number, step)
        size = await self._settle(_PLAYED_AFTER_STEP_MS)
        return await self._fit(cell, size, _PLAYED_AFTER_STEP_MS)

    async def _prepare(self, cell: Cell, *, clears: bool) -> None:
        calls: list[Awaitable[Any]] = []
        if clears:
            # The old page could ask for a file when it is resized.
            if self._cell != cell and self.page.url != "about:blank":
                await self.page.goto("about:blank")
            calls.append(self._session.send("Storage.clearDataForOrigin", _STORAGE))
        if self._cell != cell:
            calls += [
                self.page.set_viewport_size({"width": cell.width, "height": _HEIGHT}),
                self.page.emulate_media(color_scheme="dark" if cell.theme == "dark" else "light"),
            ]
        # The proxy cannot answer for an https address, so stored files are given to the browser.
        answered = {*(f"{origin}/*" for origin in self._remote.origins), *self._stand_ins}
        if answered != self._intercepted:
            patterns = [{"urlPattern": pattern} for pattern in answered]
            calls.append(self._session.send("Fetch.enable", {"patterns": patterns}))
            self._intercepted = answered
        await asyncio.gather(*calls)
        self.unstored.clear()
        self._cell, self._window = cell, _HEIGHT
        self.errors.clear()
        self._loading.clear()

    async def _fit(self, cell: Cell, size: Size, play_ms: int) -> Size:
        """Make the window as tall as the page needs, and let the page draw what comes into view."""
        for _ in range(_RESIZES):
            _refuse_if_too_large(size)
            if (window := max(size.window, _HEIGHT)) == self._window:
                break
            self._cell, self._window = None, window
            await self.page.set_viewport_size({"width": cell.width, "height": window})
            size = await self._settle(play_ms)
        if play_ms and size.height > self._window:
            await self.page.evaluate("fableStill.scrollThrough()")
            size = await self._settle(play_ms)
        _refuse_if_too_large(size)
        return size

    async def _capture(self, cell: Cell, size: Size) -> bytes:
        # The page is too wide, or is sized in vh.
        if size.width > cell.width or size.height > self._window:
            # Chromium resizes the page for a moment to do this, which can restart its motion.
            stop = "css => fableStill.everywhere().forEach(page => page.addStyle(css))"
            self.swap_key = None
            await self.page.evaluate(stop, NO_MOTION)
            return await self.page.screenshot(full_page=True, caret="initial", timeout=0)
        captured = await self._session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return b64decode(captured["data"])

    async def _settle(self, play_ms: int, swap: list[str] | None = None) -> Size:
        """Wait until the page asks for nothing more, and return its size."""
        rounds = 0
        while True:
            if self._loading:
                await self._quiet.wait()
            if self._has_app:
                await finish_exchange(self.page)
            asked, plays = self._requests, play_ms if rounds < _TIMER_ROUNDS else 0
            state = await self.page.evaluate("given => fableStill.settle(...given)", [plays, swap])
            frames = [await _settle_apart(frame, plays) for frame in self.page.frames[1:]]
            rounds, swap = rounds + (state["played"] or any(frames)), None
            if self._has_app and await finish_exchange(self.page) and plays:
                rounds += not (state["played"] or any(frames))
                continue
            if self._requests == asked and not (plays and (state["hasTimers"] or any(frames))):
                return Size(**state["size"])

    async def _answer(self, paused: dict[str, Any]) -> None:
        which, request = {"requestId": paused["requestId"]}, paused["request"]
        with suppress(Error):  # The page may have moved on.
            if not (file := self._stored(request["url"])):
                await self._session.send("Fetch.continueRequest", which)
                return
            headers = {"Content-Type": file.content_type, "Access-Control-Allow-Origin": "*"}
            headers |= {"Location": file.location} if file.location else {}
            reply = {
                "responseCode": 302 if file.location else 200,
                "responseHeaders": [{"name": k, "value": v} for k, v in headers.items()],
                "body": b64encode(file.data).decode(),
            }
            await self._session.send("Fetch.fulfillRequest", which | reply)

    def _stored(self, url: str) -> RemoteFile | None:
        if file := self._remote.files.get(url):
            return file
        for pattern, image in self._stand_ins.items():
            if re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), url):
                return RemoteFile(image.data, content_type(image.name))
        return None

    def _died(self, page: Page) -> None:
        self.is_dead = True
        self._quiet.set()

    def _logged(self, message: ConsoleMessage) -> None:
        if message.text.startswith("Failed to decode downloaded font"):
            self.errors.append(f"broken font: {message.text.rpartition(ORIGIN + '/')[2]}")

    def _started(self, request: Request) -> None:
        url = request.url
        is_remote = url.startswith(("http:", "https:")) and not url.startswith(f"{ORIGIN}/")
        if is_remote and request.method == "GET" and not self._stored(url):
            agent = request.headers.get("user-agent", "")
            self.unstored.add(RemoteRequest(url, request.resource_type, agent))
        self._requests += 1
        self._loading.add(request)
        self._quiet.clear()

    def _ended(self, request: Request) -> None:
        self._loading.discard(request)
        if not self._loading:
            self._quiet.set()


async def _settle_apart(frame: Frame, play_ms: int) -> bool:
    """Settle a frame if it has an origin of its own, and return whether it played any timers."""
    with suppress(Error):  # The page may remove the frame at any time.
        if frame.url:
            return bool(await frame.evaluate("ms => self.fableStill?.settleApart(ms)", play_ms))
    return False


def _refuse_if_too_large(size: Size) -> None:
    width, height = size.width, max(size.height, size.window)
    if max(width, height) > _LARGEST:
        side = "taller" if height > _LARGEST else "wider"
        raise ShotError(f"it is {side} than {_LARGEST:,} px. Use a shorter sample.")
    if width * height > _MOST_PIXELS:
        limit = f"more than {_MOST_PIXELS // 10**6} million pixels"
        raise ShotError(f"it is {width:,} by {height:,} px, {limit}. Use a smaller sample.")
