"""The `add` command."""

from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.cli.new import refuse_nesting
lazy from fable_gallery.tooling.scaffold import catalogue


@click.command()
@options.names
@options.gallery
def add(names: tuple[str, ...], gallery: Path) -> None:
    """Copy components from the catalogue, to own and edit.

    NAME is a tool's name. With none, the catalogue is listed.
    """
    if not names:
        listing = click.HelpFormatter(max_width=120)
        listing.write_dl(sorted((c.name, c.tool.description) for c in catalogue.components()))
        click.echo(listing.getvalue())
        click.echo("Copy one into your gallery with `fable-gallery add NAME`.")
        return
    with terminal.running():
        refuse_nesting(gallery)
        added = catalogue.add(names, gallery)
    groups = {"added": added.copied, "present": added.unchanged, "kept": added.kept}
    for label, paths in groups.items():
        for path in paths:
            click.echo(f"{label:8}{short_path(path)}")
    if added.kept:
        click.echo(
            "What was kept differs from the catalogue, and was not touched. "
            "To get the catalogue's, move yours away and run this again."
        )
    if added.copied:
        click.echo("See it with `mkdocs serve`, then run `fable-gallery approve`.")
