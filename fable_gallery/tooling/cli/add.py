"""The `add` command."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
lazy from difflib import unified_diff

import click

from fable_gallery.errors import short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.cli.new import refuse_nesting
from fable_gallery.tooling.phrases import gallery_option, printable
lazy from fable_gallery.tooling.scaffold import catalogue
lazy from fable_gallery.tooling.scaffold.copies import Copy

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@options.names
@options.gallery
@click.option("--diff", is_flag=True, help="Show how the catalogue differs from your copies.")
@click.option("--update", is_flag=True, help="Replace the copies that you never edited.")
def add(names: tuple[str, ...], gallery: Path, diff: bool, update: bool) -> None:
    """Copy components from the catalogue, to own and edit.

    NAME is a tool's name. With none, the catalogue is listed, and the options take every copy.
    """
    if diff and update:
        raise click.UsageError("Give either --diff or --update.")
    if diff:
        with terminal.running():
            copies = [copy for copy in catalogue.compare(names, gallery) if copy.differing]
        _print_differences(copies, gallery)
        sys.exit(1 if copies else 0)
    if not names and not update:
        listing = click.HelpFormatter(max_width=120)
        listing.write_dl(sorted((c.name, c.tool.description) for c in catalogue.components()))
        click.echo(listing.getvalue())
        click.echo("Copy one into your gallery with `fable-gallery add NAME`.")
        return
    with terminal.running():
        refuse_nesting(gallery)
        outcome = (catalogue.update if update else catalogue.add)(names, gallery)
    _print_outcome(outcome, gallery, update)
    sys.exit(1 if update and outcome.held else 0)


def _print_outcome(outcome: catalogue.Outcome, gallery: Path, is_update: bool) -> None:
    option, kept = gallery_option(gallery), []
    for copy in outcome.copies:
        if copy in outcome.written:
            label = "updated" if is_update and copy.files else "added"
            _print_row(label if copy.latest else "removed", copy)
        elif copy in outcome.held:
            _print_row("held", copy, outcome.held[copy])
        elif copy.state == "current":
            _print_row("present", copy)
        else:
            kept.append(copy)
            _print_row("kept", copy, _standing(copy) if is_update else "")
    if not outcome.copies:
        click.echo("The gallery has no copies of the catalogue's cards.")
    if kept or outcome.held:
        click.echo(f"To see how the catalogue differs, run `fable-gallery add --diff{option}`.")
    if is_update and (outcome.held or any(copy.is_behind for copy in kept)):
        click.echo(
            "To update what you edited, move it out of the gallery, run this again, add any card "
            "that you moved, and repeat your edit.\nCards that share a file are updated together, "
            "so name all of them, or give a card of your own its own copy of the file."
        )
    if outcome.written and is_update:
        click.echo(f"Run `fable-gallery test{option}` to see what changed, then approve it.")
    elif outcome.written:
        click.echo(f"See it with `mkdocs serve`, then run `fable-gallery approve{option}`.")


def _print_row(label: str, copy: Copy, detail: str = "") -> None:
    click.echo(printable(f"{label:8}{short_path(copy.path)}{detail and f': {detail}'}"))


def _standing(copy: Copy) -> str:
    if copy.state != "edited":
        return ""
    if copy.record.exists() and not copy.recorded:
        return f"it may be edited, and {short_path(copy.record)} is damaged. Restore that file"
    edited = ", ".join(Path(file).name for file in filter(copy.is_edited, copy.differing))
    news = "a newer version" if copy.is_behind else "nothing newer"
    return f"you edited {edited}, and the catalogue has {news}"


def _print_differences(copies: Sequence[Copy], gallery: Path) -> None:
    for copy in copies:
        for line in (line for file in copy.differing for line in _file_difference(copy, file)):
            click.secho(printable(line.expandtabs(4)), fg=_COLOURS.get(line[0]))
    click.echo("" if copies else "Every copy is the same as the catalogue's.")
    for copy in copies:
        _print_row("new" if copy.state == "absent" else copy.state, copy, _standing(copy))
    if any(copy.state == "old" for copy in copies):
        command = f"fable-gallery add --update{gallery_option(gallery)}"
        click.echo(f"To replace the old copies, run `{command}`.")


def _file_difference(copy: Copy, file: str) -> Iterator[str]:
    sides = [files.get(file, b"") for files in (copy.files, copy.latest)]
    is_edited = copy.state == "edited" and copy.is_edited(file)
    yield f"--- {short_path(copy.gallery / file)}{' (edited)' * is_edited}"
    yield f"+++ catalogue/{file}{' (newer)' * copy.has_newer(file)}"
    if any(b"\0" in side for side in sides):
        yield "The files differ, and are not text."
    else:
        ours, theirs = (side.decode(errors="replace").splitlines(keepends=True) for side in sides)
        yield from (line.removesuffix("\n") for line in list(unified_diff(ours, theirs))[2:])
