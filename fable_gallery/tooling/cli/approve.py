"""The `approve` command."""

import sys
from functools import partial
from pathlib import Path

import click

from fable_gallery.tooling.cli import options, terminal
lazy from fable_gallery.tooling.browser.pool import BrowserPool
lazy from fable_gallery.tooling.browser.remote import RemoteFiles
lazy from fable_gallery.tooling.files import lock
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.snapshots.approval import approve_pairs
lazy from fable_gallery.tooling.snapshots.baselines import Baselines
lazy from fable_gallery.tooling.snapshots.pairs import select


@click.command()
@options.names
@options.gallery
@click.option("--refresh", is_flag=True, help="Also rewrite what looks the same, and prune files.")
@click.option("--ignore-missing", is_flag=True, help="Pass over a NAME that no longer exists.")
def approve(names: tuple[str, ...], gallery: Path, refresh: bool, ignore_missing: bool) -> None:
    """Make the present look the baseline.

    NAME is a tool's name or a preview's id. With none, all that differs is approved.
    """
    baselines = Baselines.of(gallery)
    with terminal.running(), terminal.progress("Photographing") as on_progress:
        selection = select(
            Gallery(gallery), baselines.slugs(), names, ignores_missing=ignore_missing
        )
        with lock(baselines.folder):
            pairs = selection.pairs(baselines)
            work = partial(
                approve_pairs, pairs, baselines=baselines, refresh=refresh, are_named=bool(names)
            )
            approval = BrowserPool(on_progress, remote=RemoteFiles.of(gallery)).complete(work)
            pruned = baselines.prune() if refresh else 0
    terminal.print_approval(approval, pruned, baselines.folder)
    sys.exit(1 if approval.results.refused else 0)
