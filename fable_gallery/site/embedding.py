"""Turns `<!-- fable: NAME WHAT -->` into a preview, a grid of states or a schema table."""

from __future__ import annotations

import re

from fable_gallery.errors import GalleryError, Problem, did_you_mean
from fable_gallery.registry import Registry
from fable_gallery.site.addresses import Addresses
from fable_gallery.site.pages import Listing, site_template
from fable_gallery.site.reference import Reference

# It is sought in a page's HTML, where an example in a code block has been escaped.
DIRECTIVE = re.compile(r"<!--\s*fable:\s*([^\s<>]*)[ \t]*([^<>]*?)\s*-->", re.IGNORECASE)


class Embedder:
    def __init__(self, registry: Registry, listings: list[Listing], addresses: Addresses) -> None:
        self._registry, self._addresses = registry, addresses
        self._listings = {listing.name: listing for listing in listings}

    def html(self, name: str, what: str, root: str) -> str:
        """`root` leads from the page to the site's root. Raises `GalleryError` for a wrong name."""
        if (listing := self._listings.get(name)) is None:
            fix = did_you_mean(name, self._listings, "Give a tool's name.")
            raise GalleryError(Problem(f"no component is named `{name}`", fix))
        standard = {preview["view"]: preview for preview in listing.previews[: listing.standard]}
        samples = {preview["sample"]: preview for preview in reversed(listing.previews)}
        offered = {key: {key: preview} for key, preview in (samples | standard).items()}
        offered |= {"": offered["ready"], "states": standard, "schema": {}}
        if what not in offered:
            fix = did_you_mean(
                what, offered, "Write a view, a sample's name, `states` or `schema`."
            )
            raise GalleryError(Problem(f"`{name}` has no `{what}` to show", fix))
        schema = self._registry[name].input
        return site_template("embed").render(
            listing=listing,
            previews=offered[what],
            fields=Reference("input", schema.json_schema).sections[0] if what == "schema" else None,
            root=root,
            addresses=self._addresses,
        )
