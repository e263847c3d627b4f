"""One browser, and the cameras that share a run's work."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    from fable_gallery.tooling.browser.camera import Camera
    from fable_gallery.tooling.browser.chromium import SharedBrowser
    from fable_gallery.tooling.browser.head_start import HeadStart

T = TypeVar("T")
Job: TypeAlias = Callable[["Camera"], Awaitable[None]]
Progress: TypeAlias = Callable[[int, int], None]


class BrowserPool(AsyncExitStack):
    """The browser starts with the first job, so a run with nothing to compare needs none."""

    def __init__(
        self,
        on_progress: Progress = lambda done, total: None,
        borrowed: Mapping[str, Path] = {},
        head_start: HeadStart | None = None,
    ) -> None:
        """`borrowed` files are served to both sides as they are today, and never stored."""
        super().__init__()
        self._on_progress, self._borrowed = on_progress, borrowed
        self._head_start = head_start
        self._browser: SharedBrowser | None = None
        self._cameras: list[Camera] = []

    @property
    def shots(self) -> int:
        return sum(camera.shots for camera in self._cameras)

    def complete(self, work: Callable[[BrowserPool], Awaitable[T]]) -> T:
        """Do the work and close the browser, also after Ctrl-C."""

        # Not the task's result: asyncio would spend seconds on the `repr` of a large one.
        done: list[T] = []

        async def main() -> None:
            try:
                done.append(await work(self))
            finally:
                await self.aclose()

        run = self._head_start.runner.run if self._head_start else asyncio.run
        run(main())
        return done[0]

    async def run(self, jobs: Sequence[Job]) -> None:
        if not jobs:
            return
        self._on_progress(0, len(jobs))
        # A tab spends much of its time waiting for frames, so there are more tabs than cores.
        await self._set_up(min((len(jobs) + 1) // 2, (os.cpu_count() or 1) + 2, 8))
        waiting, done = iter(jobs), count(1)

        async def work(camera: Camera) -> None:
            for job in waiting:
                await job(camera)
                self._on_progress(next(done), len(jobs))

        try:
            async with asyncio.TaskGroup() as workers:
                for camera in self._cameras:
                    workers.create_task(work(camera))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _set_up(self, cameras: int) -> None:
        # Importing Playwright takes as long as a whole run that needs no browser.
        from playwright.async_api import async_playwright

        from fable_gallery.tooling.browser.camera import Camera
        from fable_gallery.tooling.browser.chromium import SharedBrowser
        from fable_gallery.tooling.browser.proxy import SnapshotServer

        if self._browser is None:
            early = self._head_start
            playwright = await (
                early.playwright if early else self.enter_async_context(async_playwright())
            )
            self._browser = SharedBrowser(playwright.chromium)
            self.push_async_callback(self._browser.close)
        await self._browser.running()
        while len(self._cameras) < cameras:
            server = self.enter_context(SnapshotServer(self._borrowed))
            self.callback(server.shutdown)
            self._cameras.append(Camera(self._browser, server))
