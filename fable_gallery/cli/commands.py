"""The commands and their exit codes: 0 all is well, 1 it found something, 2 it could not run."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import click

from fable_gallery import catalogue
from fable_gallery.adapters.definitions import Format, routing_prompt, tool_definitions
from fable_gallery.chat.page import chat_page
from fable_gallery.chat.saved import read_chat
from fable_gallery.cli import reporting
from fable_gallery.cli.checking import check
from fable_gallery.cli.evaluating import evaluate
from fable_gallery.cli.running import gallery_option, running
from fable_gallery.cli.starting import init, new
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.loading.gallery import Gallery
from fable_gallery.registry import Registry
from fable_gallery.report.folder import Report
from fable_gallery.visual import approving, testing
from fable_gallery.visual.baselines import Baselines
from fable_gallery.visual.history import Earlier, at_commit
from fable_gallery.visual.pairing import pair_gallery
from fable_gallery.visual.studio import Studio
from fable_gallery.writing import lock, write_atomically

_names = click.argument("names", nargs=-1, metavar="[NAME]...")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fable-gallery")
def commands() -> None:
    """Add, test and draw the cards of a gallery. `mkdocs build` builds its site."""


for command in (init, new, check, evaluate):
    commands.add_command(command)


@commands.command()
@_names
@gallery_option
def add(names: tuple[str, ...], gallery: Path) -> None:
    """Copy components from the catalogue, to own and edit.

    NAME is a tool's name. With none, the catalogue is listed.
    """
    if not names:
        reporting.print_catalogue(catalogue.components())
        return
    with running():
        added = catalogue.add(names, gallery)
    reporting.print_added(added)


@commands.command()
@gallery_option
@click.option(
    "--format", "shape", type=click.Choice(get_args(Format)), default="ai-sdk", show_default=True
)
@click.option("--prompt", is_flag=True, help="Print the manifests as one routing prompt instead.")
def tools(gallery: Path, shape: Format, prompt: bool) -> None:
    """Print the tool definitions for a model's API, as a JSON list."""
    with running():
        registry = Registry.from_folder(gallery)
        text = (
            routing_prompt(registry)
            if prompt
            else json.dumps(tool_definitions(registry, shape), indent=2)
        )
    click.echo(text)


@commands.command()
@click.argument("file", type=click.Path(path_type=Path))
@gallery_option
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="PAGE", help="Write it here."
)
def render(file: Path, gallery: Path, output: Path | None) -> None:
    """Draw a saved part, message, chat or SSE recording, and print the page."""
    problems = Problems()
    with running():
        if output and output.resolve() == file.resolve():
            raise GalleryError(Problem("the page would replace the chat", "Name another output."))
        loaded = Gallery(gallery)
        loaded.map(lambda entry: None, only=())
        messages = read_chat(file.absolute(), problems)
        if not messages:
            problems.raise_any()
        page = chat_page(loaded, messages, file.name).encode(errors="replace")
        if output:
            write_atomically(output, page)
    if not output:
        click.echo(page)
    try:
        problems.raise_any()
    except GalleryError as error:
        click.echo(f"{error}\nThe page shows what could be read.", err=True)
        sys.exit(1)


def _parse_shard(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/4, counting from 1.")
    return int(found[1]), int(found[2])


@commands.command()
@_names
@gallery_option
@click.option("--all", "everything", is_flag=True, help="Also photograph unchanged previews.")
@click.option("--against", metavar="REF", help="Compare with a commit, not with the baselines.")
@click.option(
    "--borrow",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE",
    help="Draw that commit with today's copy of a file that git ignores.",
)
@click.option("--a11y", "audits", is_flag=True, help="Also check accessibility and overflow.")
@click.option(
    "--shard", default="1/1", callback=_parse_shard, metavar="I/N", help="Test one share."
)
@click.option(
    "--report", "folder", type=click.Path(path_type=Path), metavar="DIR", help="Write a report."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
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
    with running(as_json), TemporaryDirectory() as scratch, reporting.progress() as on_progress:
        report = Report(folder, Path(scratch)) if folder else None
        today = Gallery(gallery)
        earlier = Earlier(Baselines(today.folder / "_approved"))
        if against is not None:
            earlier = at_commit(today.folder, against, Path(scratch), borrow)
        with lock(earlier.baselines.folder):
            pairs = pair_gallery(today, earlier.baselines, names, shard)
        results = Studio(on_progress).complete(
            lambda studio: testing.run_tests(
                pairs,
                studio,
                testing.images_folder(today.folder),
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


@commands.command()
@_names
@gallery_option
@click.option("--refresh", is_flag=True, help="Also rewrite what looks the same, and prune files.")
def approve(names: tuple[str, ...], gallery: Path, refresh: bool) -> None:
    """Make the present look the baseline.

    NAME is a tool's name or a preview's id. With none, everything is approved.
    """
    baselines = Baselines(gallery.resolve() / "_approved")
    with running(), lock(baselines.folder), reporting.progress() as on_progress:
        pairs = pair_gallery(Gallery(gallery), baselines, names)
        approval = Studio(on_progress).complete(
            lambda studio: approving.approve(pairs, studio, baselines, refresh=refresh)
        )
    reporting.print_approval(approval, baselines.folder, refresh)
    sys.exit(1 if approval.refused else 0)
