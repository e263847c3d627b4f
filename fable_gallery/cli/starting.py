"""`fable-gallery init` and `new`."""

from __future__ import annotations

from pathlib import Path

import click

from fable_gallery.cli.running import gallery_option, running
from fable_gallery.errors import short_path
from fable_gallery.starting.component import start_component
from fable_gallery.starting.project import WORKFLOW, start_project


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
def init(folder: Path) -> None:
    """Start a site, or add a gallery to the one that is here."""
    with running():
        done = start_project(folder.absolute())
    for file, what in done.items():
        click.echo(f"{what:8}{short_path(file)}")
    if done[folder.absolute() / WORKFLOW] == "added":
        click.echo("\nThe workflow installs requirements.txt, so list fable-gallery there.")
    click.echo("Next, run `fable-gallery new NAME` or `fable-gallery add`, then `mkdocs serve`.")


@click.command()
@click.argument("name")
@gallery_option
@click.option("--model", metavar="MODULE:CLASS", help="Use this model of yours as the schema.")
@click.option(
    "--payload", type=click.Path(path_type=Path), metavar="FILE", help="Start from this JSON input."
)
def new(name: str, gallery: Path, model: str | None, payload: Path | None) -> None:
    """Write a new component. NAME is its tool's name."""
    with running():
        folder = start_component(name, gallery, model, payload)
    click.echo(f"added   {short_path(folder)}")
    click.echo(
        "Say what it is for in component.py and manifest.md, and see it with `mkdocs serve`."
    )
