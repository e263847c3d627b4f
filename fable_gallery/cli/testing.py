"""`test` and `approve`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fable_gallery.cli import reporting
from fable_gallery.cli.running import running
from fable_gallery.loading.gallery import Gallery
from fable_gallery.report.folder import Report
from fable_gallery.visual import approving, testing
from fable_gallery.visual.baselines import Baselines
from fable_gallery.visual.head_start import HeadStart
from fable_gallery.visual.history import Earlier, at_commit
from fable_gallery.visual.pairing import pair_gallery
from fable_gallery.visual.studio import Studio
from fable_gallery.writing import lock, work_folder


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
    with running(as_json), TemporaryDirectory() as scratch, reporting.progress() as on_progress:
        report = Report(folder, Path(scratch)) if folder else None
        today = Gallery(gallery)
        earlier = Earlier(Baselines(today.folder / "_approved"))
        if against is not None:
            earlier = at_commit(today.folder, against, Path(scratch), borrow)
        with lock(earlier.baselines.folder):
            pairs = pair_gallery(today, earlier.baselines, names, shard)
        results = Studio(on_progress, head_start=head_start).complete(
            lambda studio: testing.run_tests(
                pairs,
                studio,
                work_folder(today.folder),
                everything=everything,
                audits=audits,
                also_in=report.images if report else None,
            )
        )
        if report:
            report.write(results, earlier, reporting.approve_command(gallery))
    if as_json:
        click.echo(json.dumps(reporting.results_as_json(results, earlier)))
    else:
        reporting.print_results(results, earlier, gallery, folder)
    sys.exit(0 if results.is_clean else 1)


def approve(names: tuple[str, ...], gallery: Path, refresh: bool) -> None:
    baselines = Baselines(gallery.resolve() / "_approved")
    with running(), lock(baselines.folder), reporting.progress() as on_progress:
        pairs = pair_gallery(Gallery(gallery), baselines, names)
        approval = Studio(on_progress).complete(
            lambda studio: approving.approve(pairs, studio, baselines, refresh=refresh)
        )
    reporting.print_approval(approval, baselines.folder, refresh)
    sys.exit(1 if approval.refused else 0)
