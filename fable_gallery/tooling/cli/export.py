"""The `export` command."""

from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import counted
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.site.export import export as export_site


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@options.gallery
def export(folder: Path, gallery: Path) -> None:
    """Write Markdown pages and previews into DIR, for a host that runs no plugins."""
    with terminal.running():
        written, removed = export_site(Gallery(gallery, is_measured=False), folder)
    done = f"Wrote {counted(written, 'file')}" if written else "Nothing had to be written"
    stale = f", and removed {counted(removed, 'stale file')}" if removed else ""
    click.echo(f"{done} in {short_path(folder.absolute())}/{stale}.")
