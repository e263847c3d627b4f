"""Reads where `nav`, literate-nav or awesome-nav has put the gallery's pages, and their titles."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from fable_gallery.tooling.mkdocs.pages import GalleryPage


def offer_to_awesome_nav(pages: list[GalleryPage], files: Files, nav_file: str) -> None:
    """Let awesome-nav see the index and the pages that it names. Its `*` would take all it sees."""
    named = {pages[0].file.src_uri}
    for file in files:
        folder, name = posixpath.split(file.src_uri)
        for word in re.findall(r"[\w./-]+", file.content_string) if name == nav_file else ():
            path = posixpath.normpath(posixpath.join(folder, word))
            named |= {path, f"{path}/index.md"}
    for page in pages:
        if page.file.src_uri in named:
            # MkDocs gives a title only to a page that it makes. `take_back` replaces that one.
            page.file.inclusion, page.file.page = InclusionLevel.INCLUDED, None


def take_back(nav: Navigation, pages: list[GalleryPage], written: Any) -> None:
    """Leave in the navigation the gallery's index and the pages that were placed by name.

    `written` is the `nav` setting, where literate-nav gives a wildcard's matches the title None.
    """
    index, titles = pages[0], dict(_titles(written))
    ours = {page.file.src_uri: page for page in pages}
    is_index_placed = any(page.file is index.file for page in nav.pages)

    def kept(item: StructureItem) -> StructureItem | None:
        nonlocal is_index_placed
        if isinstance(item, Section) and item.children:
            item.children[:] = filter(None, map(kept, item.children))
            match item.children:
                case [GalleryPage() as page] if page is index and not titles.get(page.file.src_uri):
                    titles[page.file.src_uri], page.parent = item.title, item.parent
                    return page
            return item if item.children else None
        if not isinstance(item, Page) or (uri := item.file.src_uri) not in ours:
            return item
        page, parent = ours[uri], item.parent
        if item is not page and item.title:
            titles[uri] = item.title
        elif page is not index and uri in titles and titles[uri] is None:
            page.parent = page.previous_page = page.next_page = None
            if is_index_placed:
                return None
            page, is_index_placed = index, True
        page.parent = parent
        return page

    nav.items[:] = filter(None, map(kept, nav.items))
    nav.pages[:] = _pages_in(nav.items)
    for listed in nav.pages:  # They are linked again once the gallery's pages are among them.
        listed.previous_page = listed.next_page = None
    for uri, page in ours.items():
        page.file.page, page.title = page, titles.get(uri) or page.title


def _pages_in(items: list[StructureItem]) -> Iterator[Page]:
    for item in items:
        yield from (
            [item] if isinstance(item, Page) else _pages_in(getattr(item, "children", None) or [])
        )


def _titles(written: Any) -> Iterator[tuple[str, str | None]]:
    for item in written if isinstance(written, list) else ():
        for title, target in item.items() if isinstance(item, dict) else ():
            if isinstance(target, str):
                yield target, None if title is None else str(title)
            else:
                yield from _titles(target)
