"""Starts Playwright's driver, which is slow to, while a small gallery is still being drawn.

Whether a browser will be needed is a guess from the files' times. A wrong one costs only time.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.tooling.parallel import is_worth_forks

if TYPE_CHECKING:
    from playwright.async_api import Playwright


@dataclass(frozen=True)
class HeadStart:
    runner: asyncio.Runner
    playwright: asyncio.Task[Playwright]


@contextmanager
def head_start(gallery: Path) -> Iterator[HeadStart | None]:
    if not _seems_edited(gallery):
        yield None
        return
    from playwright.async_api import async_playwright

    async def stop(started: asyncio.Task[Playwright]) -> None:
        with suppress(Exception):  # If it was needed, its failure has been reported.
            await (await started).stop()

    with asyncio.Runner() as runner:
        started = runner.get_loop().create_task(async_playwright().start())
        runner.run(asyncio.sleep(0.002))  # Time enough to start its process.
        try:
            yield HeadStart(runner, started)
        finally:
            runner.run(stop(started))


def _seems_edited(gallery: Path) -> bool:
    def newest(*patterns: str) -> float:
        paths = (path for pattern in patterns for path in gallery.glob(pattern))
        return max((path.lstat().st_mtime for path in paths), default=0)

    with suppress(OSError):
        # Forks must not share the driver.
        is_small = not is_worth_forks(sum(1 for _ in gallery.glob("[!_.]*/")))
        return is_small and newest("[!_.]*/*.*", "_shared/*.*") > newest("_approved/*.json")
    return False
