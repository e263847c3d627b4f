"""Takes one shot at a time, and takes it again if the browser crashed."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import Browser, Error, Page

from fable_gallery.tooling.browser.axe import Finding, audit
from fable_gallery.tooling.browser.blanks import is_meant_to_be_empty
from fable_gallery.tooling.browser.chromium import SharedBrowser
from fable_gallery.tooling.browser.proxy import SnapshotServer
from fable_gallery.tooling.browser.remote import RemoteFiles, RemoteRequest
from fable_gallery.tooling.browser.steps import ShotError, StepTimeoutError
from fable_gallery.tooling.browser.tab import Tab
from fable_gallery.tooling.snapshot import Cell, Snapshot

type Probe = Callable[[Page], Awaitable[Any]]
_SHOT_SECONDS = 20
_ATTEMPTS = 3
_TITLE = re.compile(r"<title>[^<]*</title>")
_PASSIVE_SCRIPT = re.compile(r'<script (defer )?src="\.\./\.\./_fable/(fable|preview)\.js"[^<>]*>')
# This markup runs code, takes the focus, reaches outside the body, is parsed otherwise when inert,
# or chooses its image by what the page has loaded before.
_ACTIVE = re.compile(
    r"<(script|noscript|template|i?frame|object|embed|video|audio|link|meta|base|html|body|style)\b"
    r"|autofocus|srcset|\bon\w+\s*=",
    re.IGNORECASE,
)


def swap_key(snapshot: Snapshot) -> Hashable | None:
    """All of a page but its card, or None if the page must be loaded afresh.

    An open page can show any card that has its key, which is much quicker than loading a page.
    """
    head, _, rest = snapshot.html.partition("<body")
    attributes = rest.partition(">")[0]
    if snapshot.steps or _ACTIVE.search(rest) or "<script" in _PASSIVE_SCRIPT.sub("", head):
        return None
    return _TITLE.sub("", head), attributes, frozenset(snapshot.files.items())


@dataclass(frozen=True)
class Shot:
    png: bytes = b""
    error: str | None = None
    blocked: frozenset[str] = frozenset()
    """The other hosts that the page asked for."""
    requested: frozenset[str] = frozenset()
    """The files that the page asked its own host for."""
    unstored: Sequence[RemoteRequest] = ()
    findings: Sequence[Finding] = ()
    probed: Any = None
    """What the shot's probe returned."""


class Camera:
    """A camera has its own server, and each tab its own context, so that nothing is shared."""

    def __init__(self, browser: SharedBrowser, server: SnapshotServer, remote: RemoteFiles) -> None:
        self._browser, self._server, self._remote = browser, server, remote
        self._tabs: list[Tab] = []
        """The open tabs, with the most recently used first."""
        self._last_id = ""
        self.shots = 0

    async def shoot(
        self,
        snapshot: Snapshot,
        cell: Cell,
        *,
        audits: bool = False,
        afresh: bool = False,
        probe: Probe | None = None,
    ) -> Shot:
        """With `afresh`, the page is loaded even if its card could be put in one that is open.

        A `probe` is given the page after the picture is taken, and leaves it as it found it.
        """
        for attempt in range(_ATTEMPTS):
            self._server.show(snapshot)
            browser = await self._browser.running()
            may_be_chance = False
            try:
                async with asyncio.timeout(_SHOT_SECONDS):
                    shot = await self._attempt(browser, snapshot, cell, audits, afresh, probe)
            except TimeoutError:
                shot = Shot(error=f"it was still busy after {_SHOT_SECONDS} s")
            except (ShotError, Error) as error:
                shot = Shot(error=str(error).splitlines()[0])
                # A crash can break a call before the browser has announced it.
                may_be_chance = isinstance(error, Error) or "crash" in str(error)
                may_be_chance |= isinstance(error, StepTimeoutError) and not attempt
            is_dead = not browser.is_connected() or any(tab.is_dead for tab in self._tabs)
            unstored = sorted(self._tabs[0].unstored) if self._tabs else []
            # Steps leave a pointer and a scroll position behind, and a failure may leave anything.
            while self._tabs and (snapshot.steps or shot.error):
                await self._tabs.pop().close()
            if not (shot.error and (may_be_chance or is_dead)):
                break
        # A script error or a failed step may well come of the missing file, so that is named first.
        if needed := [request.url for request in unstored if request.is_needed]:
            more = f" and {len(needed) - 1} more" if needed[1:] else ""
            fix = f"Run `{self._remote.command}` to store what it needs."
            shot = Shot(shot.png, f"it loads {needed[0]}{more} from another host. {fix}")
        blocked, requested = frozenset(self._server.blocked), frozenset(self._server.requested)
        return replace(shot, blocked=blocked, requested=requested, unstored=unstored)

    async def _attempt(
        self,
        browser: Browser,
        snapshot: Snapshot,
        cell: Cell,
        audits: bool,
        afresh: bool,
        probe: Probe | None,
    ) -> Shot:
        key = None if audits else swap_key(snapshot)
        tab = await self._tab_for(browser, snapshot, key)
        swaps = key is not None and key == tab.swap_key and not afresh
        tab.swap_key = key
        png = await tab.photograph(snapshot, cell, swaps=swaps)
        self.shots += 1
        if self._server.blocked or tab.unstored:
            tab.swap_key = None  # An open page would not ask that host again for the next card.
        faults = [*(f"missing file: {address}" for address in self._server.missing), *tab.errors]
        if faults:
            return Shot(png, faults[0])
        findings = await audit(tab.page, png, is_meant_to_be_empty(snapshot)) if audits else ()
        return Shot(png, findings=findings, probed=await probe(tab.page) if probe else None)

    async def _tab_for(self, browser: Browser, snapshot: Snapshot, key: Hashable | None) -> Tab:
        """After a stylesheet's change the two sides take turns, so each gets a tab."""
        tabs, is_other_side = self._tabs, snapshot.id == self._last_id
        self._last_id = snapshot.id
        needs_another = key and is_other_side and tabs and tabs[0].swap_key not in (None, key)
        if not tabs or (needs_another and len(tabs) == 1):
            tabs.insert(0, await Tab.open(browser, self._server.url, self._remote))
        elif key and tabs[0].swap_key != key:
            tabs.reverse()
        return tabs[0]
