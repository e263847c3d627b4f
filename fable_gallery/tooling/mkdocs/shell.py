"""Draws Material's page once for each group of pages, then fills in what differs.

The theme's templates cost several times more per page than all of the gallery's own work.
"""

import re
from copy import copy
from html import escape

from jinja2 import pass_context
from jinja2.runtime import Context
from mkdocs.structure.nav import Link
from mkdocs.structure.pages import Page
from mkdocs.utils import normalize_url

from fable_gallery.tooling.mkdocs.navigation import GalleryNavigation
from fable_gallery.tooling.mkdocs.pages import GalleryPage

# A slot is digits, which survive whatever filter an overriding template applies.
_NAMES = "slug kind title description content previous next previous_url next_url"
_SLOTS = {name: f"80417356290{number}" for number, name in enumerate(_NAMES.split())}
_SLOTS["previous_url"] = f"/{_SLOTS['previous_url']}"  # The `url` filter leaves these alone.
_SLOTS["next_url"] = f"/{_SLOTS['next_url']}"
_ANY_SLOT = re.compile(f"({'|'.join(_SLOTS.values())})")


class Shells:
    def __init__(self, navigation: GalleryNavigation) -> None:
        self._navigation = navigation
        self._drawn: dict[object, tuple[Page, list[str]]] = {}

    @pass_context
    def stamp(self, context: Context) -> str:
        page: GalleryPage = context["page"]
        listed = self._navigation.listed_page(page)
        if (key := self._key(page)) not in self._drawn:
            stand_in = _stand_in(page, listed)
            page.active = False
            with self._navigation.opened_at(listed.parent):
                self._drawn[key] = stand_in, _ANY_SLOT.split(_draw(context, stand_in))
        return self.fill(page)

    def fill(self, page: GalleryPage) -> str:
        """The HTML of a page whose shell has been drawn."""
        listed = self._navigation.listed_page(page)
        stand_in, pieces = self._drawn[self._key(page)]
        values = {_SLOTS[name]: value for name, value in _values(page).items()}
        html = "".join(values[piece] if at % 2 else piece for at, piece in enumerate(pieces))
        link = f'<a href="{normalize_url(listed.url, stand_in)}" class="md-nav__link'
        return html.replace(f'{link}"', f'{link} md-nav__link--active"', 1)

    def _key(self, page: GalleryPage) -> object:
        listed = self._navigation.listed_page(page)
        kind = page.source.kind if page is listed else "reference"
        return kind, listed.parent, not page.previous_page, not page.next_page


def _stand_in(page: GalleryPage, listed: GalleryPage) -> Page:
    """A page at the same depth, with a slot for everything that differs between pages."""
    stand_in = copy(page)
    stand_in.parent = listed.parent
    stand_in.title = _SLOTS["title"]
    # Material adds a heading of its own unless it finds one.
    stand_in.content = f"<h1{_SLOTS['content']}"
    stand_in.meta = {**page.meta, "title": _SLOTS["title"], "description": _SLOTS["description"]}
    if page.source.slug:
        steps = page.file.url.split("/")
        slots = [_SLOTS["slug"]] if page is listed else [_SLOTS["slug"], _SLOTS["kind"]]
        steps[-1 - len(slots) : -1] = slots
        stand_in.file = copy(page.file)
        stand_in.file.url = "/".join(steps)
        if page.canonical_url:
            stand_in.canonical_url = page.canonical_url.removesuffix(page.url) + stand_in.url
    for side in ("previous", "next"):
        if getattr(page, f"{side}_page"):
            setattr(stand_in, f"{side}_page", Link(_SLOTS[side], _SLOTS[f"{side}_url"]))
    return stand_in


def _draw(context: Context, stand_in: Page) -> str:
    html = context.environment.get_template("main.html").render(context.get_all(), page=stand_in)
    html = html.replace(f"<h1{_SLOTS['content']}", _SLOTS["content"])
    # Without this mark, Material does not ask GitHub for the repository's stars.
    html = html.replace(' data-md-component="source"', "")
    return re.sub(r"\n\s+", "\n", html)


def _values(page: GalleryPage) -> dict[str, str]:
    values = {
        "slug": page.source.slug or "",
        "kind": page.source.kind,
        "title": escape(page.source.title),
        "description": page.meta["description"],
        "content": page.content or "",
    }
    for side, neighbour in (("previous", page.previous_page), ("next", page.next_page)):
        if neighbour:
            values[side] = str(neighbour.title).replace('"', "&quot;")
            values[f"{side}_url"] = normalize_url(neighbour.url, page)
    return values
