"""The `init` command."""

from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import gallery_option
lazy from fable_gallery.tooling.scaffold.project import WORKFLOW, start_project


@click.command()
@click.argument("folder", type=options.PATH, default=".", metavar="[DIR]")
def init(folder: Path) -> None:
    """Start a site, or add a gallery to the one that is here."""
    with terminal.running():
        done, gallery = start_project(folder.absolute())
    for file, what in done.items():
        click.echo(f"{what:8}{short_path(file)}")
    if done[folder.absolute() / WORKFLOW] == "added":
        click.echo("\nThe workflow installs requirements.txt, so list fable-gallery there.")
    new, add = (f"fable-gallery {name}{gallery_option(gallery)}" for name in ("new", "add"))
    click.echo(f"Next, run `{new} NAME` or `{add}`, then `mkdocs serve`.")
