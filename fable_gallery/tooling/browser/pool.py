"""One browser, and the cameras that share a run's work."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

lazy from playwright.async_api import async_playwright

from fable_gallery.tooling.browser.remote import RemoteFiles
lazy from fable_gallery.tooling.browser.camera import Camera
lazy from fable_gallery.tooling.browser.chromium import SharedBrowser
lazy from fable_gallery.tooling.browser.proxy import SnapshotServer

type Job[T] = Callable[["Camera"], Awaitable[T]]
type Progress = Callable[[int, int], None]


class BrowserPool(AsyncExitStack):
    """Runs jobs in a browser that starts with the first job, so a run without jobs needs none.

    The `borrowed` files are served to both sides as they are today, and are never stored.
    """

    def __init__(
        self,
        on_progress: Progress = lambda done, total: None,
        borrowed: Mapping[str, Path] = {},
        remote: RemoteFiles | None = None,
    ) -> None:
        super().__init__()
        self._on_progress, self._borrowed = on_progress, borrowed
        self.remote = remote or RemoteFiles()
        self._browser: SharedBrowser | None = None
        self._cameras: list[Camera] = []

    @property
    def shots(self) -> int:
        return sum(camera.shots for camera in self._cameras)

    def complete[T](self, work: Callable[[BrowserPool], Awaitable[T]]) -> T:
        """Do the work and close the browser, also after Ctrl-C."""
        # The task does not return the result, as asyncio would spend seconds on a large `repr`.
        done: list[T] = []

        async def main() -> None:
            async with self:
                done.append(await work(self))

        asyncio.run(main())
        return done[0]

    async def run[T](self, jobs: Sequence[Job[T]]) -> list[T]:
        """Give each job a camera, and return the jobs' results in order."""
        if not jobs:
            return []
        self._on_progress(0, len(jobs))
        # A tab spends much of its time waiting for frames, so there are more tabs than cores.
        await self._set_up(min((len(jobs) + 1) // 2, (os.cpu_count() or 1) + 2, 8))
        waiting = enumerate(jobs)
        done: dict[int, T] = {}

        async def work(camera: Camera) -> None:
            for number, job in waiting:
                done[number] = await job(camera)
                self._on_progress(len(done), len(jobs))

        try:
            async with asyncio.TaskGroup() as workers:
                for camera in self._cameras:
                    workers.create_task(work(camera))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [done[number] for number in range(len(jobs))]

    async def _set_up(self, cameras: int) -> None:
        # Importing Playwright takes as long as a whole run that needs no browser.
        if self._browser is None:
            playwright = await self.enter_async_context(async_playwright())
            self._browser = SharedBrowser(playwright.chromium)
            self.push_async_callback(self._browser.close)
        await self._browser.running()
        while len(self._cameras) < cameras:
            server = self.enter_context(SnapshotServer(self._borrowed))
            self.callback(server.shutdown)
            self._cameras.append(Camera(self._browser, server, self.remote))
