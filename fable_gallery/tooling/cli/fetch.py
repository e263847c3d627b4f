"""The `fetch` command."""

import sys
from functools import partial
from pathlib import Path

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import counted, printable
lazy from fable_gallery.tooling.browser.downloads import fetch_for
lazy from fable_gallery.tooling.browser.pool import BrowserPool
lazy from fable_gallery.tooling.browser.remote import RemoteFiles
lazy from fable_gallery.tooling.files import lock
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.snapshots.baselines import Baselines
lazy from fable_gallery.tooling.snapshots.pairs import select


@click.command()
@options.names
@options.gallery
def fetch(names: tuple[str, ...], gallery: Path) -> None:
    """Store the stylesheets, scripts and fonts that previews load from other hosts.

    NAME is a tool's name or a preview's id. With none, every preview is opened.
    """
    baselines, remote = Baselines.of(gallery), RemoteFiles.of(gallery)
    with terminal.running(), terminal.progress("Opening") as on_progress:
        selection = select(Gallery(gallery), baselines.slugs(), names)
        with lock(baselines.folder):
            pairs = [(pair, pair.today) for pair in selection.pairs(baselines) if pair.today]
            pages = [s for pair, today in pairs for s in today.snapshots if pair.includes(s.id)]
            had = set(remote.files)
            failures = BrowserPool(on_progress, remote=remote).complete(partial(fetch_for, pages))
    stored = sorted(remote.files.keys() - had)
    for url in stored:
        click.echo(printable(f"stored  {url}"))
    for url, reason in failures.items():
        click.secho(printable(f"failed  {url}: {reason}"), fg="red")
    if stored:
        click.echo(
            f"Stored {counted(len(stored), 'file')}. Commit {short_path(baselines.folder)}/."
        )
    elif not failures:
        click.echo("There was nothing to fetch.")
    sys.exit(1 if failures else 0)
