"""The MkDocs plugin. Nothing outside this package knows MkDocs."""

from fable_gallery.plugin.hooks import GalleryPlugin

__all__ = ["GalleryPlugin"]
