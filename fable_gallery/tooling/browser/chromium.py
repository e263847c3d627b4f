"""Finds a Chromium and starts it so that one page always gives the same pixels."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, BrowserType, Error

from fable_gallery.errors import GalleryError, Problem

VARIABLE = "FABLE_GALLERY_BROWSER"
_ON_PATH = (
    *("chromium-headless-shell", "chrome-headless-shell", "headless_shell"),
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
)
_ARGUMENTS = [
    # Redrawing only part of a tile leaves edges that differ by a level, now and then.
    "--disable-partial-raster",
    "--disable-checker-imaging",
    "--disable-gpu",
    "--disable-smooth-scrolling",
    # An animated image stays on its first frame.
    "--blink-settings=imageAnimationPolicy=2,lazyLoadEnabled=false,"
    # Only the last such flag counts, so ours must also give the page a mouse, as Playwright's does.
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    # A sandboxed frame in a process of its own would be painted in its own time.
    "--disable-site-isolation-trials",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_HOW_TO_GET_ONE = (
    "Run `playwright install chromium --only-shell`, or install your system's Chromium "
    f"(`apt-get install chromium-headless-shell`), or set {VARIABLE} to a Chrome's path."
)


class SharedBrowser:
    """One browser for all cameras, started again if it has crashed."""

    def __init__(self, chromium: BrowserType) -> None:
        self._chromium = chromium
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()

    async def running(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                self._browser = await launch(self._chromium)
            return self._browser

    async def close(self) -> None:
        if self._browser:
            with suppress(Error):
                await self._browser.close()


async def launch(chromium: BrowserType) -> Browser:
    cause = "there is no browser to take screenshots with"
    for path in candidates():
        if path is None and not _may_have_own_browser(chromium):
            continue  # A start that fails leaves its temporary folders behind.
        try:
            return await chromium.launch(executable_path=path, args=_ARGUMENTS, handle_sigint=False)
        except Error as error:
            if path or "Executable doesn't exist" not in error.message:
                reason = error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
                cause = f"the browser {path or 'of Playwright'} did not start: {reason}"
    raise GalleryError(Problem(cause, _HOW_TO_GET_ONE))


def _may_have_own_browser(chromium: BrowserType) -> bool:
    """Playwright names only the whole browser's path, and keeps the headless shell beside that."""
    folders = [p for p in Path(chromium.executable_path).parents if p.name.startswith("chromium-")]
    return not folders or any(folders[0].parent.glob("chromium*"))


def candidates() -> Iterator[str | None]:
    """The paths of the browsers to try, in order. None stands for Playwright's own browser."""
    if chosen := os.environ.get(VARIABLE):
        if not (path := shutil.which(chosen)):
            cause = f"{VARIABLE} is `{chosen}`, and there is no such browser"
            raise GalleryError(Problem(cause, _HOW_TO_GET_ONE))
        yield path
    else:
        yield None
        yield from filter(None, map(shutil.which, _ON_PATH))
