"""The `init` command."""

from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import gallery_option
lazy from fable_gallery.tooling.github.pages import BRANCH
lazy from fable_gallery.tooling.scaffold.project import start_project
lazy from fable_gallery.tooling.scaffold.workflow import Workflow


@click.command()
@click.argument("folder", type=options.PATH, default=".", metavar="[DIR]")
def init(folder: Path) -> None:
    """Start a site, or add a gallery to the one that is here."""
    with terminal.running():
        workflow = Workflow(folder)
        done, gallery = start_project(folder.absolute(), workflow)
    for file, what in done.items():
        click.echo(f"{what:8}{short_path(file)}")
    if done[workflow.file] == "added":
        click.echo(f"\nThe workflow installs `{workflow.requirement.text}`.")
        if workflow.requirement.caveat:
            click.secho(workflow.requirement.caveat, fg="yellow")
        click.echo(f"After its first run, choose the branch {BRANCH} under Settings → Pages.\n")
    new, add = (f"fable-gallery {name}{gallery_option(gallery)}" for name in ("new", "add"))
    click.echo(f"Next, run `{new} NAME` or `{add}`, then `mkdocs serve`.")
