"""Turns `<!-- fable: NAME WHAT -->` into a preview, a grid of states or a schema table."""

import re
from typing import Any

from fable_gallery.errors import GalleryError, Problem, did_you_mean
from fable_gallery.registry import Registry
from fable_gallery.tooling.site.layout import Layout
from fable_gallery.tooling.site.pages import IndexEntry, site_template
from fable_gallery.tooling.site.reference import Reference, TypeTable

# It is sought in a page's HTML, where an example in a code block has been escaped.
DIRECTIVE = re.compile(r"<!--\s*fable:\s*([^\s<>]*)[ \t]*([^<>]*?)\s*-->", re.IGNORECASE)


class Embedder:
    def __init__(self, registry: Registry, listings: list[IndexEntry], layout: Layout) -> None:
        self._registry, self._layout = registry, layout
        self._listings = {listing.name: listing for listing in listings}

    def html(self, name: str, what: str, root: str) -> str:
        """`root` leads from the page to the site's root. Raises `GalleryError` for a wrong name."""
        if (listing := self._listings.get(name)) is None:
            fix = did_you_mean(name, self._listings, "Give a tool's name.")
            raise GalleryError(Problem(f"no component is named `{name}`", fix))
        why_broken = {"error": listing.previews[0]}  # Only a served site has such a component.
        if not listing.standard:
            return self._draw(listing, root, why_broken)
        standard = {preview["view"]: preview for preview in listing.previews[: listing.standard]}
        samples = {preview["sample"]: preview for preview in reversed(listing.previews)}
        offered = {key: {key: preview} for key, preview in (samples | standard).items()}
        offered |= {"": offered["ready"], "states": standard, "schema": {}}
        if what not in offered:
            fix = did_you_mean(
                what, offered, "Write a view, a sample's name, `states` or `schema`."
            )
            raise GalleryError(Problem(f"`{name}` has no `{what}` to show", fix))
        if what != "schema":
            return self._draw(listing, root, offered[what])
        try:
            schemas = self._registry[name].json_schemas()
        except KeyError, GalleryError:
            return self._draw(listing, root, why_broken)
        return self._draw(listing, root, {}, Reference("input", schemas["input"]).sections[0])

    def _draw(
        self,
        listing: IndexEntry,
        root: str,
        previews: dict[str, Any],
        fields: TypeTable | None = None,
    ) -> str:
        return site_template("embed").render(
            listing=listing, previews=previews, fields=fields, root=root, layout=self._layout
        )
