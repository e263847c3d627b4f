"""`test` and `approve`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fable_gallery.tooling.browser.head_start import HeadStart
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.cli import terminal
from fable_gallery.tooling.cli.errors import running
from fable_gallery.tooling.files import lock, work_folder
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.approval import approve as approve_pairs
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.git import Earlier, at_commit
from fable_gallery.tooling.snapshots.pairs import pair_gallery
from fable_gallery.tooling.snapshots.report.folder import Report
from fable_gallery.tooling.snapshots.results import run_tests


def test(
    head_start: HeadStart | None,
    names: tuple[str, ...],
    gallery: Path,
    everything: bool,
    against: str | None,
    borrow: tuple[Path, ...],
    audits: bool,
    shard: tuple[int, int],
    folder: Path | None,
    as_json: bool,
) -> None:
    if borrow and against is None:
        raise click.UsageError("--borrow goes with --against.")
    with running(as_json), TemporaryDirectory() as scratch, terminal.progress() as on_progress:
        report = Report(folder, Path(scratch)) if folder else None
        today = Gallery(gallery)
        earlier = Earlier(Baselines(today.folder / "_approved"))
        if against is not None:
            earlier = at_commit(today.folder, against, Path(scratch), borrow)
        with lock(earlier.baselines.folder):
            pairs = pair_gallery(today, earlier.baselines, names, shard)
        results = BrowserPool(on_progress, head_start=head_start).complete(
            lambda pool: run_tests(
                pairs,
                pool,
                work_folder(today.folder),
                everything=everything,
                audits=audits,
                also_in=report.images if report else None,
            )
        )
        if report:
            report.write(results, earlier, terminal.approve_command(gallery))
    if as_json:
        click.echo(json.dumps(terminal.results_as_json(results, earlier)))
    else:
        terminal.print_results(results, earlier, gallery, folder)
    sys.exit(0 if results.is_clean else 1)


def approve(names: tuple[str, ...], gallery: Path, refresh: bool) -> None:
    baselines = Baselines(gallery.resolve() / "_approved")
    with running(), lock(baselines.folder), terminal.progress() as on_progress:
        pairs = pair_gallery(Gallery(gallery), baselines, names)
        approval = BrowserPool(on_progress).complete(
            lambda pool: approve_pairs(pairs, pool, baselines, refresh=refresh)
        )
    terminal.print_approval(approval, baselines.folder, refresh)
    sys.exit(1 if approval.refused else 0)
