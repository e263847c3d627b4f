"""Takes one shot at a time, and takes it again if the browser crashed."""

from __future__ import annotations

import asyncio
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from playwright.async_api import Browser, Error

from fable_gallery.tooling.browser.axe import Finding, audit
from fable_gallery.tooling.browser.chromium import SharedBrowser
from fable_gallery.tooling.browser.proxy import SnapshotServer
from fable_gallery.tooling.browser.steps import ShotError
from fable_gallery.tooling.browser.swap import swap_key
from fable_gallery.tooling.browser.tab import Tab
from fable_gallery.tooling.snapshot import Cell, Snapshot

_SHOT_SECONDS = 20
_ATTEMPTS = 3


@dataclass(frozen=True)
class Shot:
    png: bytes = b""
    error: str | None = None
    blocked: frozenset[str] = frozenset()
    """The other hosts that the page asked for."""
    findings: Sequence[Finding] = ()


class Camera:
    """It has a server of its own, and each tab a browser context, so that nothing is shared."""

    def __init__(self, browser: SharedBrowser, server: SnapshotServer) -> None:
        self._browser, self._server = browser, server
        self._tabs: list[Tab] = []
        """The one that was used last is first."""
        self._last_id = ""
        self.shots = 0

    async def shoot(
        self, snapshot: Snapshot, cell: Cell, *, audits: bool = False, afresh: bool = False
    ) -> Shot:
        """With `afresh`, the page is loaded even if its card could be put in one that is open."""
        for _ in range(_ATTEMPTS):
            self._server.show(snapshot)
            browser = await self._browser.running()
            may_be_a_crash = False
            try:
                async with asyncio.timeout(_SHOT_SECONDS):
                    shot = await self._attempt(browser, snapshot, cell, audits, afresh)
            except TimeoutError:
                shot = Shot(error=f"it was still busy after {_SHOT_SECONDS} s")
            except (ShotError, Error) as error:
                shot = Shot(error=str(error).splitlines()[0])
                # A crash can break a call before the browser has announced it.
                may_be_a_crash = isinstance(error, Error) or "crash" in str(error)
            is_dead = not browser.is_connected() or any(tab.is_dead for tab in self._tabs)
            # Steps leave a pointer and a scroll position behind, and a failure may leave anything.
            while self._tabs and (snapshot.steps or shot.error):
                await self._tabs.pop().close()
            if not (shot.error and (may_be_a_crash or is_dead)):
                break
        return replace(shot, blocked=frozenset(self._server.blocked))

    async def _attempt(
        self, browser: Browser, snapshot: Snapshot, cell: Cell, audits: bool, afresh: bool
    ) -> Shot:
        setting = None if audits else swap_key(snapshot)
        tab = await self._tab_for(browser, snapshot, setting)
        swaps = setting is not None and setting == tab.setting and not afresh
        tab.setting = setting
        png = await tab.photograph(snapshot, cell, swaps=swaps)
        self.shots += 1
        if self._server.blocked:
            tab.setting = None  # It would not ask again, and the next preview must be told too.
        faults = [*(f"missing file: {address}" for address in self._server.missing), *tab.errors]
        if faults:
            return Shot(png, faults[0])
        return Shot(png, findings=await audit(tab.page, png) if audits else ())

    async def _tab_for(self, browser: Browser, snapshot: Snapshot, setting: Hashable | None) -> Tab:
        """After a stylesheet's change the two sides take turns, so each gets a tab."""
        tabs, is_other_side = self._tabs, snapshot.id == self._last_id
        self._last_id = snapshot.id
        needs_another = (
            setting and is_other_side and tabs and tabs[0].setting not in (None, setting)
        )
        if not tabs or (needs_another and len(tabs) == 1):
            tabs.insert(0, await Tab.open(browser, self._server.url))
        elif setting and tabs[0].setting != setting:
            tabs.reverse()
        return tabs[0]
