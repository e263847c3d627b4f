"""Performs a sample's steps in a page."""

import json
from collections.abc import Mapping
from typing import Any

from playwright.async_api import Error, Locator, Page


class ShotError(Exception):
    """The reason why a preview has no screenshot."""


class StepTimeoutError(ShotError):
    """A step's target never came, or the machine stalled while the step waited."""


async def perform(page: Page, number: int, step: Mapping[str, Any]) -> None:
    ((action, target),) = step.items()
    failure = ShotError
    try:
        reason = await _perform(page, action, target)
    except Error as error:
        reason = error.message.splitlines()[0].partition(": ")[2]
        if reason.startswith("Timeout"):
            failure, reason = StepTimeoutError, "nothing usable matches it"
    if reason:
        written = target if isinstance(target, str) else json.dumps(target, ensure_ascii=False)
        raise failure(f"step {number} ({action}: {written}) failed: {reason}")


async def _perform(page: Page, action: str, target: Any) -> str | None:
    match action:
        case "click":
            await (await _find(page, target)).click()
        case "hover":
            await (await _find(page, target)).hover()
        case "press":
            await page.keyboard.press(target)
        case "fill":
            for selector, text in target.items():
                field = await _find(page, selector)
                is_list = await field.evaluate("field => field.matches('select')")
                await (field.select_option(str(text)) if is_list else field.fill(str(text)))
        case "expect":
            fired = json.loads(await page.evaluate("JSON.stringify(fableStill.fired)"))
            if not any(_is_same(target, {key: event[key] for key in target}) for event in fired):
                return (
                    f"what fired was {json.dumps(fired, ensure_ascii=False)}"
                    if fired
                    else "nothing fired"
                )
    return None


async def _find(page: Page, selector: str) -> Locator:
    """The first visible match in the page, or else in one of its frames."""
    found = [frame.locator(selector).filter(visible=True) for frame in page.frames]
    for matches in found if found[1:] else ():
        if await matches.count():
            return matches.first
    return found[0].first


def _is_same(a: Any, b: Any) -> bool:
    """Whether two values are equal as JSON, where true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_is_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_is_same, a, b, strict=False))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)
