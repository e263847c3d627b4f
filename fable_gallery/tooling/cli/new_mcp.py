"""What `new --mcp` prints."""

import sys
from collections.abc import Collection
from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import terminal
from fable_gallery.tooling.phrases import printable
lazy from fable_gallery.tooling.scaffold.mcp_components import copy_server


def new_from_server(
    server: str, gallery: Path, calls: Collection[str], payload: Path | None, seconds: float
) -> None:
    if payload and len(calls) != 1:
        raise click.UsageError("With --mcp, --payload is the input of one --call.")
    with terminal.running():
        changes = copy_server(server, gallery, calls, payload, seconds)
    for status, folder, note in changes:
        click.echo(printable(f"{status:<8}{short_path(folder.absolute())}  {note}".rstrip()))
    if any(change.status in ("added", "updated") for change in changes):
        click.echo("See them with `mkdocs serve`, and keep them with `fable-gallery approve`.")
    if any(change.status in ("skipped", "gone") for change in changes):
        sys.exit(1)
