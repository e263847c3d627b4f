"""Runs a command in the test's own process, which saves starting Python and a browser for it."""

import asyncio
import gc
import logging
import sys
import warnings
from contextlib import chdir, contextmanager
from subprocess import CompletedProcess

from click.testing import CliRunner
from mkdocs.utils import DuplicateFilter
from playwright.async_api import Browser, BrowserType, PlaywrightContextManager, async_playwright
from pytest import MonkeyPatch

from fable_gallery.tooling.browser.pool import BrowserPool


def invoke(group, arguments, *, name, cwd, env):
    """Run a group of click commands, and give what a process of its own would have given."""
    with chdir(cwd), _as_in_a_new_process(), _one_camera(), shared_browser.lent():
        result = CliRunner().invoke(
            group, list(map(str, arguments)), env=env, catch_exceptions=False, prog_name=name
        )
    return CompletedProcess([name, *arguments], result.exit_code, result.stdout, result.stderr)


@contextmanager
def _as_in_a_new_process():
    """Logs and warnings reach stderr and not pytest, and what a command sets up is undone."""

    def show(message, category, file, line, *rest):
        sys.stderr.write(warnings.formatwarning(message, category, file, line))

    thresholds, level = gc.get_threshold(), logging.getLogger("mkdocs").level
    with MonkeyPatch.context() as patch, warnings.catch_warnings():
        warnings.showwarning = show
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("ignore", ResourceWarning)
        patch.setattr(sys, "path", sys.path.copy())
        patch.setattr(logging.getLogger(), "handlers", [])
        patch.setattr(logging.getLogger("mkdocs"), "handlers", [])
        # MkDocs logs each message once in a process.
        patch.setattr(logging.getLogger("mkdocs.commands.build"), "filters", [DuplicateFilter()])
        try:
            yield
        finally:
            gc.set_threshold(*thresholds)
            logging.getLogger("mkdocs").setLevel(level)


@contextmanager
def _one_camera():
    """The workers keep the cores busy, so a second camera would only add the cost of its tab."""
    set_up = BrowserPool._set_up
    with MonkeyPatch.context() as patch:
        patch.setattr(BrowserPool, "_set_up", lambda pool, cameras: set_up(pool, 1))
        yield


@contextmanager
def running_loop(loop):
    """Set which loop asyncio takes to be running, as Playwright's sync API leaves its own set."""
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


class SharedBrowser:
    """One Playwright driver and one Chromium, on one event loop, for every command of a worker.

    The first command launches the browser with its own arguments. A command that closes the
    browser closes only its contexts, which hold all that a page can leave behind.
    """

    def __init__(self):
        self._runner = asyncio.Runner()
        self._playwright = self._browser = None

    @contextmanager
    def lent(self):
        start, launch = PlaywrightContextManager.__aenter__, BrowserType.launch

        async def start_once(manager):
            if self._playwright is None:
                self._playwright = await start(async_playwright())
                self._stop, self._playwright.stop = self._playwright.stop, keep_running
            return self._playwright

        async def keep_running(*arguments):
            pass

        async def launch_once(chromium, **options):
            if not (self._browser and self._browser.is_connected()):
                self._browser = await launch(chromium, **options)
            return self._browser

        async def close_contexts(browser):
            await asyncio.gather(*(context.close() for context in browser.contexts))

        with MonkeyPatch.context() as patch, running_loop(None):
            patch.setattr(asyncio, "run", self._runner.run)
            patch.setattr(PlaywrightContextManager, "__aenter__", start_once)
            patch.setattr(PlaywrightContextManager, "__aexit__", keep_running)
            patch.setattr(BrowserType, "launch", launch_once)
            patch.setattr(Browser, "close", close_contexts)
            yield

    def close(self):
        with running_loop(None), self._runner:
            if self._playwright:
                self._runner.run(self._stop())


shared_browser = SharedBrowser()
