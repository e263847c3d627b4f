"""The `fable-gallery` command."""

from fable_gallery.cli.commands import main

__all__ = ["main"]
