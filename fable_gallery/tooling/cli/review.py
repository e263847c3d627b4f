"""The `review` command."""

import os
from pathlib import Path

import click

from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.cli.test import Comparison
lazy from fable_gallery.tooling.snapshots.git import merge_base


@click.command()
@click.argument("base")
@options.gallery
@options.borrow
@click.option(
    "--report", "folder", type=options.PATH, default="report", metavar="DIR", help="Its folder."
)
def review(base: str, gallery: Path, borrow: tuple[Path, ...], folder: Path) -> None:
    """Report what this branch has changed since it left BASE. A change is no failure.

    In GitHub Actions, the summary also goes on the job's page.
    """
    comparison = Comparison(gallery, folder)
    try:
        with comparison.running():
            results, start = comparison.run(against=merge_base(gallery, base), borrow=borrow)
    finally:
        job_page = os.environ.get("GITHUB_STEP_SUMMARY")
        if job_page and comparison.report:
            with Path(job_page).open("a", encoding="utf-8") as page:
                page.write(comparison.report.summary)
    terminal.print_results(results, start, comparison.approve, folder)
