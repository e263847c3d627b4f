"""The commands and their exit codes: 0 all is well, 1 it found something, 2 it could not run."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from fable_gallery import catalogue
from fable_gallery.cli import reporting
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.visual import approving, testing
from fable_gallery.visual.pairing import pair_gallery
from fable_gallery.visual.studio import Studio

_names = click.argument("names", nargs=-1, metavar="[NAME]...")
_gallery = click.option(
    "--gallery",
    type=click.Path(path_type=Path),
    default="gallery",
    show_default=True,
    metavar="DIR",
    help="The gallery folder.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fable-gallery")
def commands() -> None:
    """Add cards to a gallery, and test how they look. `mkdocs build` builds its site."""


@commands.command()
@_names
@_gallery
def add(names: tuple[str, ...], gallery: Path) -> None:
    """Copy components from the catalogue, to own and edit.

    NAME is a tool's name. With none, the catalogue is listed.
    """
    if not names:
        reporting.print_catalogue(catalogue.components())
        return
    with _running():
        added = catalogue.add(names, gallery)
    reporting.print_added(added)


@commands.command()
@_names
@_gallery
@click.option("--all", "everything", is_flag=True, help="Also photograph unchanged previews.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def test(names: tuple[str, ...], gallery: Path, everything: bool, as_json: bool) -> None:
    """Compare previews and contracts with the approved ones.

    NAME is a tool's name. With none, every component is tested.
    """
    with _running(as_json), reporting.progress() as on_progress:
        pairs, baselines = pair_gallery(gallery, names)
        folder = baselines.folder.parent
        images = folder.parent / ".fable-gallery" / folder.name
        run = testing.run_tests(pairs, Studio(on_progress), images, everything=everything)
        results = asyncio.run(run)
    if as_json:
        click.echo(json.dumps(reporting.results_as_json(results)))
    else:
        reporting.print_results(results, gallery)
    sys.exit(0 if results.is_clean else 1)


@commands.command()
@_names
@_gallery
@click.option("--refresh", is_flag=True, help="Also rewrite what looks the same, and prune files.")
def approve(names: tuple[str, ...], gallery: Path, refresh: bool) -> None:
    """Make the present look the baseline.

    NAME is a tool's name. With none, every component is approved.
    """
    with _running(), reporting.progress() as on_progress:
        pairs, baselines = pair_gallery(gallery, names)
        run = approving.approve(pairs, Studio(on_progress), baselines, refresh=refresh)
        approval = asyncio.run(run)
    reporting.print_approval(approval, baselines.folder, refresh)
    sys.exit(1 if approval.refused else 0)


@contextmanager
def _running(as_json: bool = False) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # A component's own `print` is not our output.
            yield
        return
    except GalleryError as error:
        problems = error.problems
    except OSError as error:
        file = Path(error.filename) if error.filename else None
        problems = (
            Problem(error.strerror or str(error), "Put that right and run it again.", file),
        )
    except KeyboardInterrupt:
        sys.exit(130)
    click.echo("\n".join(map(str, problems)), err=True)
    if as_json:
        click.echo(json.dumps({"problems": list(map(reporting.problem_as_json, problems))}))
    sys.exit(2)
