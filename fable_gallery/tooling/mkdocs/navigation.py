"""Puts the gallery in the site's navigation, and keeps that small however many cards there are."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import pairwise

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from fable_gallery.tooling.mkdocs.pages import GalleryPage
from fable_gallery.tooling.site.pages import IndexEntry, grouped

# Each page carries the navigation, so listing every component would make the site's size
# quadratic. Past this many, a group is one link, and opens only on its own pages.
_MOST_LISTED = 50


class GalleryNavigation:
    def __init__(
        self, nav: Navigation, pages: list[GalleryPage], listings: list[IndexEntry]
    ) -> None:
        index, routing = pages[:2]
        self._previews = {p.source.slug: p for p in pages if p.source.kind == "component"}
        self._section = Section(str(index.title), [index])
        self._links: dict[Section, Link] = {}
        placed = {
            p.source.slug
            for p in nav.pages
            if isinstance(p, GalleryPage) and p.source.kind == "component"
        }
        self._place(nav, index)
        listed = self._add_groups([item for item in listings if item.slug not in placed])

        if not any(page is routing for page in nav.pages):
            self._section.children.insert(1, routing)
            routing.parent = self._section
            listed.insert(0, routing)

        at = next(n for n, page in enumerate(nav.pages) if page is index) + 1
        nav.pages[at:at] = listed
        for previous, following in pairwise(nav.pages):
            previous.next_page, following.previous_page = following, previous

    def listed_page(self, page: GalleryPage) -> GalleryPage:
        """The page that stands for this one in the navigation."""
        return self._previews.get(page.source.slug, page)

    @contextmanager
    def opened_at(self, group: Section | None) -> Iterator[None]:
        children = self._section.children
        closed = list(children)
        if group in self._links:
            children[:] = [group if item is self._links[group] else item for item in closed]
        if group:
            group.active = True
        try:
            yield
        finally:
            children[:] = closed
            if group:
                group.active = False

    def _place(self, nav: Navigation, index: GalleryPage) -> None:
        """The gallery goes where `nav` in mkdocs.yml names its index, else at the end."""
        siblings: list[StructureItem] = index.parent.children if index.parent else nav.items
        at = next((n for n, item in enumerate(siblings) if item is index), None)
        if at is None:
            siblings.append(self._section)
            nav.pages.insert(len(nav.pages) if index.url.removesuffix("index.html") else 0, index)
        else:
            siblings[at] = self._section
        if not index.source.folder:
            nav.homepage = index
        self._section.parent, index.parent = index.parent, self._section
        index.title = "Overview"

    def _add_groups(self, listings: list[IndexEntry]) -> list[Page]:
        is_large = len(listings) > _MOST_LISTED
        listed: list[Page] = []
        for group, entries in grouped(listings).items():
            for start in range(0, len(entries), _MOST_LISTED):
                members = [self._previews[e.slug] for e in entries[start : start + _MOST_LISTED]]
                listed += members
                title = escape(group)
                if len(entries) > _MOST_LISTED:
                    # An entity, since a page that is all ASCII is quicker to join and to encode.
                    span = f"{members[0].title} &ndash; {members[-1].title}"
                    title = f"{title}: {span}" if title else span
                self._add_group(title or ("Other" if is_large else ""), members, is_large)
        return listed

    def _add_group(self, title: str, members: list[GalleryPage], as_link: bool) -> None:
        group = self._section
        if title:
            group = Section(title, [])
            group.parent = self._section
            if as_link:
                self._links[group] = Link(title, members[0].url)
            self._section.children.append(self._links.get(group, group))
        group.children += members
        for page in members:
            page.parent = group
