"""Where each page and file of the gallery goes in a site."""

from dataclasses import dataclass
from urllib.parse import quote

FILES = "assets/fable-gallery"
"""Previews and what they load."""


@dataclass(frozen=True)
class Layout:
    """Every page is the index of a folder, which all hosts and both URL styles agree on."""

    base: str
    index: str
    """The folder of the gallery's index: `base`, or "" in a site with no home page."""
    directory_urls: bool

    def folder(self, slug: str, kind: str = "component") -> str:
        return f"{self.base}/{slug}" if kind == "component" else f"{self.base}/{slug}/{kind}"

    def url(self, folder: str) -> str:
        """A page's address from the site's root."""
        return f"{quote(folder)}/".lstrip("/") + ("" if self.directory_urls else "index.html")

    def page(self, slug: str, kind: str = "component") -> str:
        return self.url(self.folder(slug, kind))

    def preview(self, address: str) -> str:
        return f"{FILES}/{quote(address)}"


def to_root(folder: str) -> str:
    return "../" * (folder.count("/") + 1) if folder else "./"
