"""The `test` command."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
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
lazy from fable_gallery.tooling.snapshots.results import Results


class Comparison:
    """One run of `test` or `review`, with its report if it has a `folder`."""

    def __init__(self, gallery: Path, folder: Path | None) -> None:
        self._gallery, self._folder = gallery, folder
        self.approve = f"fable-gallery approve{gallery_option(gallery)}"
        self.report: Report | None = None

    @contextmanager
    def running(self, as_json: bool = False) -> Iterator[None]:
        """Surround all that can go wrong, so that the report says what did."""
        with terminal.running(as_json), TemporaryDirectory() as scratch:
            self._scratch = Path(scratch)
            self.report = Report(self._folder, self._scratch) if self._folder else None
            with self.report.pending() if self.report else nullcontext():
                yield

    def run(
        self,
        names: Sequence[str] = (),
        shard: tuple[int, int] = (1, 1),
        *,
        against: str | None,
        borrow: Sequence[Path],
        everything: bool = False,
        audits: bool = False,
    ) -> tuple[Results, ComparisonBase]:
        today, report = Gallery(self._gallery), self.report
        base = ComparisonBase(Baselines.of(today.folder))
        if against is not None:
            base = base_at_commit(today.folder, against, self._scratch, borrow)
        selection = select(today, base.baselines.slugs(), names, shard)
        with lock(base.baselines.folder):
            pairs = selection.pairs(base.baselines)
        images = [work_folder(today.folder), *([report.images] if report else [])]
        how = CompareOptions(everything, audits, images, today.folder.parent, bool(report))
        with terminal.progress("Photographing") as on_progress:
            pool = BrowserPool(on_progress, remote=RemoteFiles.of(self._gallery))
            results = pool.complete(partial(compare, pairs, options=how))
        if report:
            report.write(results, base, self.approve)
        return results, base


def _parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/4, counting from 1.", param_hint="'--shard'")
    return int(found[1]), int(found[2])


@click.command()
@options.names
@options.gallery
@click.option("--all", "everything", is_flag=True, help="Also photograph unchanged previews.")
@click.option("--against", metavar="REF", help="Compare with a commit, not with the baselines.")
@options.borrow
@click.option("--a11y", "audits", is_flag=True, help="Also check accessibility and overflow.")
@click.option("--shard", default="1/1", metavar="I/N", help="Test one share.")
@click.option("--report", "folder", type=options.PATH, metavar="DIR", help="Write a report.")
@options.as_json
def test(
    names: tuple[str, ...],
    gallery: Path,
    everything: bool,
    against: str | None,
    borrow: tuple[Path, ...],
    audits: bool,
    shard: str,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Compare previews and contracts with the approved ones.

    NAME is a tool's name or a preview's id. With none, everything is tested.
    """
    comparison = Comparison(gallery, folder)
    with comparison.running(as_json):
        if borrow and against is None:
            raise click.UsageError("--borrow goes with --against.")
        share = _parse_shard(shard)
        results, base = comparison.run(
            names, share, against=against, borrow=borrow, everything=everything, audits=audits
        )
    if as_json:
        click.echo(json.dumps(terminal.results_as_json(results, base)))
    else:
        terminal.print_results(results, base, comparison.approve, folder)
    sys.exit(0 if results.is_clean else 1)
