"""The arguments and options that several commands take."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
names = click.argument("names", nargs=-1, metavar="[NAME]...")
gallery = click.option(
    "--gallery", type=PATH, default="gallery", metavar="DIR", help="The gallery folder."
)
borrow = click.option(
    "--borrow",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Draw that commit with today's copy of a file that git ignores.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
