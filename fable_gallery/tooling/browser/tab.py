"""A browser tab that is used again and again, and how a snapshot is photographed in it."""

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from playwright.async_api import Browser, CDPSession, ConsoleMessage, Error, Page, Request

from fable_gallery.tooling.browser.proxy import NO_MOTION, ORIGIN
from fable_gallery.tooling.browser.steps import ShotError, perform
from fable_gallery.tooling.gallery.previews import NOW
from fable_gallery.tooling.snapshot import Cell, Snapshot

_HEIGHT = 600
_LARGEST = 30_000
_STEP_MS = 5000
# A card that polls would never be quiet, so its timers are played only this many times.
_TIMER_ROUNDS = 4
_PLAYED_AFTER_LOAD_MS = 1500
# This time is long enough for a debounce, and short enough that a "Copied" is still there.
_PLAYED_AFTER_STEP_MS = 500
_STILL = Path(__file__).with_name("still.js").read_text(encoding="utf-8")
_STORAGE = {"origin": ORIGIN, "storageTypes": "cookies,indexeddb,cache_storage,file_systems"}


class Tab:
    def __init__(self, page: Page, session: CDPSession) -> None:
        self.page, self._session = page, session
        self.swap_key: Hashable | None = None
        """The swap key of the open page, if another card can be put in that page."""
        self.errors: list[str] = []
        self.is_dead = False
        self._cell: Cell | None = None
        self._requests = 0
        self._loading: set[Request] = set()
        self._quiet = asyncio.Event()
        page.on("pageerror", lambda error: self.errors.append(f"script error: {error.message}"))
        page.on("crash", self._died)
        page.on("close", self._died)
        page.on("console", self._logged)
        page.on("request", self._started)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)

    @classmethod
    async def open(cls, browser: Browser, proxy: str) -> Self:
        context = await browser.new_context(
            proxy={"server": proxy, "bypass": "<-loopback>"},
            locale="en-US",
            timezone_id="UTC",
            permissions=["clipboard-read", "clipboard-write"],
            service_workers="block",
        )
        context.set_default_navigation_timeout(0)
        context.set_default_timeout(_STEP_MS)
        await context.add_init_script(f"({_STILL})({NOW.timestamp() * 1000})")
        page = await context.new_page()
        return cls(page, await context.new_cdp_session(page))

    async def close(self) -> None:
        with suppress(Error):
            await self.page.context.close()

    async def photograph(self, snapshot: Snapshot, cell: Cell, *, swaps: bool) -> bytes:
        """With `swaps`, the card is put in the open page, and nothing is loaded."""
        await self._prepare(cell, clears=not swaps)
        url = f"{ORIGIN}/{quote(snapshot.address)}"
        if swaps:
            size = await self._settle(0, swap=[url, snapshot.html])
        else:
            await self.page.goto(url)
            size = await self._settle(_PLAYED_AFTER_LOAD_MS)
        for number, step in enumerate(snapshot.steps, 1):
            await perform(self.page, number, step)
            size = await self._settle(_PLAYED_AFTER_STEP_MS)
        if not swaps and not self.page.url.startswith(url):
            raise ShotError("it went to another page, so the card is not in the picture")
        return await self._capture(cell, *size)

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
        await asyncio.gather(*calls)
        self._cell = cell
        self.errors.clear()
        self._loading.clear()

    async def _capture(self, cell: Cell, width: int, height: int) -> bytes:
        page, window = self.page, _HEIGHT
        for _ in range(3):  # An element that is sized by the window needs more than one try.
            if max(width, height) > _LARGEST:
                side = "taller" if height > _LARGEST else "wider"
                raise ShotError(f"it is {side} than {_LARGEST:,} px. Use a shorter sample.")
            if height > window:
                self._cell, window = None, height
                await page.set_viewport_size({"width": cell.width, "height": window})
                width, height = await self._settle(0)
        if width > cell.width or height > window:  # The page is too wide, or is sized in vh.
            # Chromium resizes the page for a moment to do this, which can restart its motion.
            stop = "css => fableStill.everywhere().forEach(page => page.addStyle(css))"
            self.swap_key = None
            await page.evaluate(stop, NO_MOTION)
            return await page.screenshot(full_page=True, caret="initial", timeout=0)
        captured = await self._session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return b64decode(captured["data"])

    async def _settle(self, play_ms: int, swap: list[str] | None = None) -> tuple[int, int]:
        """Wait until the page asks for nothing more, and return its whole size."""
        rounds = 0
        while True:
            if self._loading:
                await self._quiet.wait()
            asked, plays = self._requests, play_ms if rounds < _TIMER_ROUNDS else 0
            state = await self.page.evaluate("given => fableStill.settle(...given)", [plays, swap])
            rounds, swap = rounds + state["played"], None
            if self._requests == asked and not (plays and state["hasTimers"]):
                return state["width"], state["height"]

    def _died(self, page: Page) -> None:
        self.is_dead = True
        self._quiet.set()

    def _logged(self, message: ConsoleMessage) -> None:
        if message.text.startswith("Failed to decode downloaded font"):
            self.errors.append(f"broken font: {message.text.rpartition(ORIGIN + '/')[2]}")

    def _started(self, request: Request) -> None:
        self._requests += 1
        self._loading.add(request)
        self._quiet.clear()

    def _ended(self, request: Request) -> None:
        self._loading.discard(request)
        if not self._loading:
            self._quiet.set()
