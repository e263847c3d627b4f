"""The `check` command."""

import json
import sys
from pathlib import Path

import click

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import counted, printable
lazy from fable_gallery.tooling.checks import findings as checks
lazy from fable_gallery.tooling.coverage.templates import line_list
lazy from fable_gallery.tooling.gallery.loader import Gallery

_MOST_FILES = 10


@click.command()
@options.names
@options.gallery
@click.option("--chats", "has_chats", is_flag=True, help="Also check saved chats, the files named.")
@options.as_json
def check(names: tuple[str, ...], gallery: Path, has_chats: bool, as_json: bool) -> None:
    """Find what disagrees in each component, and payloads that break its card.

    NAME is a tool's name, or with --chats a file. With no tool's name, all are checked.
    """
    tools, chats = ((), names) if has_chats else (names, ())
    if (has_chats and not chats) or any(Path(tool).is_file() for tool in tools):
        raise click.UsageError("Name saved chats as `--chats FILE...`.")
    with terminal.running(as_json):
        loaded = Gallery(gallery)
        findings = checks.check(loaded, tools, [Path(name).absolute() for name in chats])
        if not findings.components and not findings.problems:
            raise GalleryError(loaded.emptiness())
    if as_json:
        listed = [
            {"component": p.component, **terminal.problem_as_json(p)} for p in findings.problems
        ]
        undrawn = [u._asdict() | {"file": short_path(u.file)} for u in findings.undrawn]
        click.echo(json.dumps({"problems": listed, "undrawn": undrawn}))
    elif findings.problems:
        click.echo(printable("\n".join(map(str, findings.problems))))
        click.echo(f"\n{counted(len(findings.problems), 'problem')}.")
    else:
        totals = {"component": findings.components, "edge case": findings.edge_cases}
        totals |= {"saved call": findings.chats.checked} if has_chats else {}
        click.echo(f"No problems in {', '.join(counted(n, noun) for noun, n in totals.items())}.")
    if not as_json and (skipped := findings.chats.without_card.most_common(10)):
        named = printable(", ".join(f"{name} ({count:,})" for name, count in skipped))
        click.echo(f"Saved calls of tools that are not in the gallery were skipped: {named}.")
    if not as_json and findings.undrawn:
        click.echo(f"\nNo preview draws these lines:\n{line_list(findings.undrawn, _MOST_FILES)}")
        click.echo("`fable-gallery sample --cover` adds samples that draw them.")
    sys.exit(1 if findings.problems else 0)
