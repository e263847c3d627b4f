"""Photographs a snapshot, in a browser tab that is used again and again."""

from __future__ import annotations

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.async_api import (
    Browser,
    CDPSession,
    ConsoleMessage,
    Error,
    Page,
    Request,
)

from fable_gallery.loading.previews import NOW
from fable_gallery.visual.auditing import Finding, audit
from fable_gallery.visual.browser import SharedBrowser
from fable_gallery.visual.server import NO_MOTION, ORIGIN, SnapshotServer
from fable_gallery.visual.snapshots import Cell, Snapshot
from fable_gallery.visual.steps import ShotError, perform

_HEIGHT = 600
_LARGEST = 30_000
_SHOT_SECONDS = 20
_STEP_MS = 5000
_ATTEMPTS = 3
# A card that polls would never be quiet, so its timers are played only this many times.
_TIMER_ROUNDS = 4
_PLAYED_AFTER_LOAD_MS = 1500
# Long enough for a debounce, and short enough that a "Copied" is still there.
_PLAYED_AFTER_STEP_MS = 500
_STILL = Path(__file__).with_name("still.js").read_text(encoding="utf-8")
_STORAGE = {"origin": ORIGIN, "storageTypes": "cookies,indexeddb,cache_storage,file_systems"}


@dataclass(frozen=True)
class Shot:
    png: bytes = b""
    error: str | None = None
    blocked: frozenset[str] = frozenset()
    """The other hosts that the page asked for."""
    findings: Sequence[Finding] = ()


@dataclass
class _Tab:
    page: Page
    session: CDPSession
    cell: Cell | None = None
    errors: list[str] = field(default_factory=list)
    requests: int = 0
    is_dead: bool = False
    loading: set[Request] = field(default_factory=set)
    quiet: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        self.page.on(
            "pageerror", lambda error: self.errors.append(f"script error: {error.message}")
        )
        self.page.on("crash", self._died)
        self.page.on("close", self._died)
        self.page.on("console", self._logged)
        self.page.on("request", self._started)
        self.page.on("requestfinished", self._ended)
        self.page.on("requestfailed", self._ended)

    def _died(self, page: Page) -> None:
        self.is_dead = True
        self.quiet.set()

    def _logged(self, message: ConsoleMessage) -> None:
        if message.text.startswith("Failed to decode downloaded font"):
            self.errors.append(f"broken font: {message.text.rpartition(ORIGIN + '/')[2]}")

    def _started(self, request: Request) -> None:
        self.requests += 1
        self.loading.add(request)
        self.quiet.clear()

    def _ended(self, request: Request) -> None:
        self.loading.discard(request)
        if not self.loading:
            self.quiet.set()


class Camera:
    """One tab, with a browser context and a server of its own, so that nothing is shared."""

    def __init__(self, browser: SharedBrowser, server: SnapshotServer) -> None:
        self._browser, self._server = browser, server
        self._tab: _Tab | None = None
        self.shots = 0

    async def shoot(self, snapshot: Snapshot, cell: Cell, *, audits: bool = False) -> Shot:
        for _ in range(_ATTEMPTS):
            self._server.show(snapshot)
            browser = await self._browser.running()
            may_be_a_crash = False
            try:
                async with asyncio.timeout(_SHOT_SECONDS):
                    shot = await self._attempt(browser, snapshot, cell, audits)
            except TimeoutError:
                shot = Shot(error=f"it was still busy after {_SHOT_SECONDS} s")
            except (ShotError, Error) as error:
                shot = Shot(error=str(error).splitlines()[0])
                # A crash can break a call before the browser has announced it.
                may_be_a_crash = isinstance(error, Error) or "crash" in str(error)
            is_dead = not browser.is_connected() or bool(self._tab and self._tab.is_dead)
            # Steps leave a pointer and a scroll position behind, and a failure may leave anything.
            if self._tab and (snapshot.steps or shot.error):
                with suppress(Error):
                    await self._tab.page.context.close()
                self._tab = None
            if not (shot.error and (may_be_a_crash or is_dead)):
                break
        return replace(shot, blocked=frozenset(self._server.blocked))

    async def _attempt(
        self, browser: Browser, snapshot: Snapshot, cell: Cell, audits: bool
    ) -> Shot:
        tab = self._tab = self._tab or await self._open(browser)
        png = await self._photograph(tab, snapshot, cell)
        self.shots += 1
        faults = [*(f"missing file: {address}" for address in self._server.missing), *tab.errors]
        if faults:
            return Shot(png, faults[0])
        return Shot(png, findings=await audit(tab.page, png) if audits else ())

    async def _open(self, browser: Browser) -> _Tab:
        context = await browser.new_context(
            proxy={"server": self._server.url, "bypass": "<-loopback>"},
            locale="en-US",
            timezone_id="UTC",
            permissions=["clipboard-read", "clipboard-write"],
            service_workers="block",
        )
        context.set_default_navigation_timeout(0)
        context.set_default_timeout(_STEP_MS)
        await context.add_init_script(f"({_STILL})({NOW.timestamp() * 1000})")
        page = await context.new_page()
        return _Tab(page, await context.new_cdp_session(page))

    async def _photograph(self, tab: _Tab, snapshot: Snapshot, cell: Cell) -> bytes:
        page = tab.page
        preparations: list[Awaitable[Any]] = [
            tab.session.send("Storage.clearDataForOrigin", _STORAGE)
        ]
        if tab.cell != cell:
            preparations += [
                page.set_viewport_size({"width": cell.width, "height": _HEIGHT}),
                page.emulate_media(color_scheme="dark" if cell.theme == "dark" else "light"),
            ]
        await asyncio.gather(*preparations)
        tab.cell = cell
        tab.errors.clear()
        tab.loading.clear()
        url = f"{ORIGIN}/{quote(snapshot.address)}"
        await page.goto(url)
        width, height = await _settle(tab, _PLAYED_AFTER_LOAD_MS)
        for number, step in enumerate(snapshot.steps, 1):
            await perform(page, number, step)
            width, height = await _settle(tab, _PLAYED_AFTER_STEP_MS)
        if not page.url.startswith(url):
            raise ShotError("it went to another page, so the card is not in the picture")
        window = _HEIGHT
        for _ in range(3):  # What is held to a share of the window needs more than one try.
            if max(width, height) > _LARGEST:
                side = "taller" if height > _LARGEST else "wider"
                raise ShotError(f"it is {side} than {_LARGEST:,} px. Use a shorter sample.")
            if height > window:
                tab.cell, window = None, height
                await page.set_viewport_size({"width": cell.width, "height": window})
                width, height = await _settle(tab, 0)
        if width > cell.width or height > window:  # No window fits it: it is wide, or sized in vh.
            # Chromium resizes the page for a moment to do this, which can restart its motion.
            stop = "css => fableStill.everywhere().forEach(page => page.addStyle(css))"
            await page.evaluate(stop, NO_MOTION)
            return await page.screenshot(full_page=True, caret="initial", timeout=0)
        captured = await tab.session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return b64decode(captured["data"])


async def _settle(tab: _Tab, play_ms: int) -> tuple[int, int]:
    """Wait until the page asks for nothing more, and return its whole size."""
    rounds = 0
    while True:
        if tab.loading:
            await tab.quiet.wait()
        asked, plays = tab.requests, play_ms if rounds < _TIMER_ROUNDS else 0
        state = await tab.page.evaluate("plays => fableStill.settle(plays)", plays)
        rounds += state["played"]
        if tab.requests == asked and not (plays and state["hasTimers"]):
            return state["width"], state["height"]
