"""The group that holds the commands."""

from typing import Any

import click

from fable_gallery.tooling.cli.add import add
from fable_gallery.tooling.cli.approve import approve
from fable_gallery.tooling.cli.check import check
from fable_gallery.tooling.cli.eval import evaluate
from fable_gallery.tooling.cli.export import export
from fable_gallery.tooling.cli.fetch import fetch
from fable_gallery.tooling.cli.init import init
from fable_gallery.tooling.cli.mcp import mcp
from fable_gallery.tooling.cli.new import new
from fable_gallery.tooling.cli.publish import publish
from fable_gallery.tooling.cli.render import render
from fable_gallery.tooling.cli.review import review
from fable_gallery.tooling.cli.sample import sample
from fable_gallery.tooling.cli.test import test
from fable_gallery.tooling.cli.tools import tools


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)  # Click's 1 would mean that something was found.


@click.group(
    cls=_Commands,
    commands=[
        *(init, new, add, sample, check, test, approve, review, publish, fetch),
        *(evaluate, tools, mcp, render, export),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="fable-gallery")
def commands() -> None:
    """Start, check and test the cards of a gallery. `mkdocs build` builds its site."""
