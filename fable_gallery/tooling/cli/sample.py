"""The `sample` command."""

from __future__ import annotations

import sys
from pathlib import Path
from textwrap import indent

import click

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import counted, gallery_option, printable
lazy from fable_gallery.tooling.checks.spelling import require_tools
lazy from fable_gallery.tooling.coverage.search import SampleSearch
lazy from fable_gallery.tooling.coverage.templates import Coverage, line_list, undrawn_lines
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.gallery.sample_files import append_samples
lazy from fable_gallery.tooling.gallery.samples import sample_as_yaml
lazy from fable_gallery.tooling.sampling.run import Sampling


@click.command()
@click.argument("names", nargs=-1, metavar="FILE...")
@options.gallery
@click.option("--cover", is_flag=True, help="Add samples that draw the undrawn template lines.")
def sample(names: tuple[str, ...], gallery: Path, cover: bool) -> None:
    """Add the calls in saved chats that show something new to their components' samples.

    With --cover, the samples are made from the schema, and the arguments are tools' names. With no
    name, every component gets the samples that it needs.
    """
    if cover:
        _cover(names, gallery)
    elif names:
        _add_calls([Path(name).absolute() for name in names], gallery)
    else:
        raise click.UsageError("Say which samples to add: `sample FILE...` or `sample --cover`.")


def _add_calls(files: list[Path], gallery: Path) -> None:
    with terminal.running():
        loaded = Gallery(gallery)
        loaded.require_loaded()
        sampling = Sampling(loaded)
        sampling.read(files)
        if not sampling.calls:
            sampling.problems.raise_any()
    added = 0
    for picker in sampling.pickers.values():
        with terminal.running():
            if samples := picker.samples():
                append_samples(picker.file, samples)
        added += len(samples)
        for name, written in samples.items():
            click.echo(printable(f"added   {short_path(picker.file)}: {name}"))
            click.echo(printable(indent(sample_as_yaml(name, written).partition("\n")[2], " " * 6)))
    calls = counted(sampling.calls, "call")
    if added:
        click.echo(f"Added {counted(added, 'sample')} from {calls}.")
        click.echo("Read them before you commit: names and street addresses are not replaced.")
    else:
        click.echo(f"Added no sample from {calls}.")
    _print_left_out(sampling, gallery_option(gallery))
    if sampling.problems:
        click.echo(printable("\n".join(map(str, sampling.problems))), err=True)
        sys.exit(1)


def _print_left_out(sampling: Sampling, option: str) -> None:
    for name, picker in sampling.pickers.items():
        if picker.misfits:
            click.echo(
                f"Skipped {counted(picker.misfits, 'call')} of {name} that its schema refuses."
                f" `fable-gallery check{option} --chats FILE...` says why."
            )
        if picker.has_lost:
            click.echo(
                f"Skipped calls of {name} that show something new only with their private values."
                " Write such a sample yourself."
            )
    if rows := list(sampling.new_commands()):
        click.echo("\nThese tools have no card yet:")
    width = max((len(name) for name, *_ in rows), default=0)
    for name, count, arguments in rows:
        command = f"fable-gallery new {arguments}{option}" if arguments else ""
        click.echo(f"  {name:{width}}  {counted(count, 'call'):>13}  {command}".rstrip())


def _cover(names: tuple[str, ...], gallery: Path) -> None:
    with terminal.running():
        loaded = Gallery(gallery)
        require_tools(names, loaded)
        measured = loaded.map(lambda entry: Coverage(loaded, entry).measure(), names or None)
        if not measured:
            raise GalleryError(loaded.emptiness())
    taken, added = {branch for each in measured for branch in each.taken}, 0
    for each in measured:
        if wanted := each.untaken.keys() - taken:
            with terminal.running():
                entry = loaded.entry(loaded.registry[each.component].folder)
                search, file = SampleSearch(loaded, entry), entry.previews[0].sample.document.file
                if samples := search.samples(wanted):
                    append_samples(file, samples)
            taken, added = taken | search.taken, added + len(samples)
            for name in samples:
                click.echo(printable(f"added   {short_path(file)}: {name}"))
    if added:
        click.echo(f"Added {counted(added, 'sample')}. Check the values before you approve.")
    partial = ", ".join(each.component for each in measured if not each.is_whole)
    if left := undrawn_lines(each._replace(taken=taken) for each in measured):
        click.echo(f"No sample was found that draws these lines:\n{line_list(left)}")
    else:
        click.echo(
            f"Every line {'that can be measured' if partial else 'of the templates'} is drawn."
        )
    if partial:
        click.echo(
            "Templates that a function or JinjaX draws cannot be measured,"
            f" so write the samples for their branches yourself: {partial}."
        )
