"""Reaches an MCP App, which runs two sandboxed frames below the page that hosts it."""

from contextlib import suppress

lazy from playwright.async_api import Error, Frame, Page

from fable_gallery.render.mcp_app import TAG
from fable_gallery.tooling.snapshot import Snapshot

# An app and its host may answer each other without end.
_MOST_ROUNDS = 30


def has_app(snapshot: Snapshot) -> bool:
    return f"<{TAG} " in snapshot.html


def app_frames(page: Page) -> list[Frame]:
    sandboxes = (frame for frame in page.frames if frame.url.endswith("/_fable/mcp-frame.html"))
    return [frame for sandbox in sandboxes for frame in sandbox.child_frames]


async def finish_exchange(page: Page) -> bool:
    """Wait until no frame gets another message, and return whether any did.

    No timer is played meanwhile, so timers and messages come in the same order on every run.
    """
    for rounds in range(_MOST_ROUNDS):
        heard = [await _has_heard(page.main_frame)]
        heard += [await _has_heard(frame) for frame in page.frames[1:]]
        if not any(heard):
            return rounds > 0
    return True


async def _has_heard(frame: Frame) -> bool:
    with suppress(Error):  # The app may remove a frame of its own at any time.
        return bool(frame.url and await frame.evaluate("() => self.fableStill?.hasHeard()"))
    return False


async def app_errors(page: Page) -> list[str]:
    """What the page's apps have thrown."""
    fired = await page.evaluate("fableStill.fired.filter(({ handler }) => handler === 'onError')")
    return [event["payload"]["message"] for event in fired]
