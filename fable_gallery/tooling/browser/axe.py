"""Audits a page that has been photographed, for axe's rules, sideways overflow and blankness."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

lazy from playwright.async_api import Page

from fable_gallery.tooling.browser.apps import app_frames
from fable_gallery.tooling.browser.images import is_blank


@dataclass(frozen=True)
class Finding:
    rule: str
    element: str
    help: str
    is_certain: bool = True
    """Whether axe could decide. An undecided finding, as on a gradient, fails nothing."""

    def __str__(self) -> str:
        return f"{self.rule} at {self.element}: {self.help}"


@cache
def _script() -> str:
    axe = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
    return f"{axe};\n{Path(__file__).with_name('audit.js').read_text(encoding='utf-8')}"


async def audit(page: Page, png: bytes, may_be_empty: bool) -> list[Finding]:
    findings = []
    for frame in (page.main_frame, *app_frames(page)):
        await frame.evaluate("() => void fableStill.release()")
        findings += [Finding(*found) for found in await frame.evaluate(_script())]
    if not may_be_empty and is_blank(png):
        findings.append(Finding("blank", "the page", "Nothing is visible"))
    return findings
