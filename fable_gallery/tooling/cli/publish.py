"""The `publish` command."""

import re
from pathlib import Path

import click

from fable_gallery.tooling.cli import options, terminal
lazy from fable_gallery.tooling.github.publication import Publication


@click.command()
@click.option("--site", type=options.PATH, default="site", metavar="DIR", help="The built site.")
@click.option("--report", type=options.PATH, default="report", metavar="DIR", help="The report.")
@click.option("--name", default="", help="Tell this site from the repository's first one.")
def publish(site: Path, report: Path, name: str) -> None:
    """In GitHub Actions, put the site or a review on Pages, and comment on the pull request.

    It runs none of the project's code.
    """
    if not re.fullmatch(r"[\w-]*", name, re.ASCII):
        raise click.BadParameter("use letters, digits, `-` and `_`.", param_hint="--name")
    with terminal.running():
        done = Publication(site, report, name).publish()
    click.echo(done)
