"""Probes of a photographed page: what its documents hold, and how it looks in another state."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

lazy from playwright.async_api import Frame, Page

type State = tuple[tuple[str, bool], ...]
"""Pseudo-classes, attributes, classes and conditions, each switched on or off."""
_SCRIPT = Path(__file__).with_name("documents.js")


class Element(NamedTuple):
    tag: str
    parent: int
    is_plain: bool
    """Whether it is a `div` or a `span` with no attribute."""
    name: str
    classes: list[str]
    id: str
    attributes: dict[str, str]
    """A reference to an id is written as that element's number between two NULs."""
    text: str
    style: int
    """Its place in the document's `styles`."""


class PageDocument(NamedTuple):
    """A page or one of its frames, with its open shadow roots."""

    address: str
    elements: list[Element]
    styles: list[dict[str, Any]]
    """Each has the properties that are `declared` for an element, and its computed `values`."""
    states: dict[State, list[tuple[int, str, str, str, str]]]
    """What each state changes: the element, pseudo-element, property, value and usual value."""
    fired: list[Any]


@dataclass(frozen=True)
class Inspector:
    """Its methods are probes for `Camera.shoot`.

    Args:
        properties: The CSS properties to read, beside those that the page itself declares.
        toggled: The classes that a script may switch on, which count as states.
    """

    properties: Sequence[str] = ()
    toggled: Sequence[str] = ()

    async def read(self, page: Page) -> list[PageDocument]:
        documents = []
        for read in map(json.loads, await self._in_frames(page, action="read")):
            read["elements"] = [Element(**element) for element in read["elements"]]
            read["states"] = {tuple(map(tuple, state)): found for state, found in read["states"]}
            documents.append(PageDocument(**read))
        return documents

    async def matching(self, selectors: Sequence[str], page: Page) -> set[str]:
        """The selectors that reach an element in any state."""
        return set().union(*await self._in_frames(page, action="match", selectors=selectors))

    async def picture(self, state: Mapping[str, bool], page: Page) -> bytes:
        await self._in_frames(page, action="enter", state=state)
        png = await page.screenshot(full_page=True, animations="disabled", timeout=0)
        await self._in_frames(page, action="leave")
        return png

    async def _in_frames(self, page: Page, **given: Any) -> list[Any]:
        script = _SCRIPT.read_text(encoding="utf-8")
        given |= {"properties": self.properties, "toggled": self.toggled}
        call = f"given => ({script})(JSON.parse(given))"
        return [await frame.evaluate(call, json.dumps(given)) for frame in _frames(page.main_frame)]


def _frames(frame: Frame) -> Iterator[Frame]:
    if frame.url and not frame.url.startswith("chrome-error:") and not frame.is_detached():
        yield frame
        for child in frame.child_frames:
            yield from _frames(child)
