"""The MkDocs plugin. Nothing outside this package knows MkDocs."""

from fable_gallery.tooling.mkdocs.plugin import GalleryPlugin

__all__ = ["GalleryPlugin"]
