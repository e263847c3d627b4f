"""The `test` command."""

import json
import re
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import gallery_option
lazy from fable_gallery.tooling.browser.pool import BrowserPool
lazy from fable_gallery.tooling.browser.remote import RemoteFiles
lazy from fable_gallery.tooling.files import lock, work_folder
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.snapshots.baselines import Baselines
lazy from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
lazy from fable_gallery.tooling.snapshots.git import ComparisonBase, base_at_commit
lazy from fable_gallery.tooling.snapshots.pairs import select
lazy from fable_gallery.tooling.snapshots.report.folder import Report


def _parse_shard(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/4, counting from 1.")
    return int(found[1]), int(found[2])


@click.command()
@options.names
@options.gallery
@click.option("--all", "everything", is_flag=True, help="Also photograph unchanged previews.")
@click.option("--against", metavar="REF", help="Compare with a commit, not with the baselines.")
@click.option(
    "--borrow",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="Draw that commit with today's copy of a file that git ignores.",
)
@click.option("--a11y", "audits", is_flag=True, help="Also check accessibility and overflow.")
@click.option(
    "--shard", default="1/1", callback=_parse_shard, metavar="I/N", help="Test one share."
)
@click.option("--report", "folder", type=options.PATH, metavar="DIR", help="Write a report.")
@options.as_json
def test(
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
    """Compare previews and contracts with the approved ones.

    NAME is a tool's name or a preview's id. With none, everything is tested.
    """
    if borrow and against is None:
        raise click.UsageError("--borrow goes with --against.")
    approve = f"fable-gallery approve{gallery_option(gallery)}"
    with terminal.running(as_json), TemporaryDirectory() as scratch:
        report = Report(folder, Path(scratch)) if folder else None
        today = Gallery(gallery)
        base = ComparisonBase(Baselines.of(today.folder))
        if against is not None:
            base = base_at_commit(today.folder, against, Path(scratch), borrow)
        selection = select(today, base.baselines.slugs(), names, shard)
        with lock(base.baselines.folder):
            pairs = selection.pairs(base.baselines)
        images = [work_folder(today.folder), *([report.images] if report else [])]
        work = partial(
            compare, pairs, options=CompareOptions(everything, audits, images, today.folder.parent)
        )
        with terminal.progress("Photographing") as on_progress:
            results = BrowserPool(on_progress, remote=RemoteFiles.of(gallery)).complete(work)
        if report:
            report.write(results, base, approve)
    if as_json:
        click.echo(json.dumps(terminal.results_as_json(results, base)))
    else:
        terminal.print_results(results, base, approve, folder)
    sys.exit(0 if results.is_clean else 1)
