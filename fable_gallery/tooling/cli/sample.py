"""The `sample` command."""

from pathlib import Path

import click

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import counted, printable
lazy from fable_gallery.tooling.checks.spelling import require_tools
lazy from fable_gallery.tooling.coverage.search import SampleSearch
lazy from fable_gallery.tooling.coverage.templates import Coverage, line_list, undrawn_lines
lazy from fable_gallery.tooling.gallery.loader import Gallery
lazy from fable_gallery.tooling.gallery.sample_files import append_samples


@click.command()
@options.names
@options.gallery
@click.option("--cover", is_flag=True, help="Add samples that draw the undrawn template lines.")
def sample(names: tuple[str, ...], gallery: Path, cover: bool) -> None:
    """Add samples, made from the schema, that draw what no preview draws.

    NAME is a tool's name. With none, every component gets the samples that it needs.
    """
    if not cover:
        raise click.UsageError("Say which samples to add: `sample --cover [NAME]...`.")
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
    if left := undrawn_lines(each._replace(taken=taken) for each in measured):
        click.echo(f"No sample was found that draws these lines:\n{line_list(left)}")
    else:
        click.echo("Every line of the templates is drawn.")
