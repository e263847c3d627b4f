"""`fable-gallery check`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fable_gallery.cli.reporting import problem_as_json
from fable_gallery.cli.running import gallery_option, running
from fable_gallery.errors import GalleryError, counted
from fable_gallery.loading.gallery import Gallery

if TYPE_CHECKING:
    from fable_gallery.checks.agreement import Findings


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE]...")
@gallery_option
@click.option("--chats", "has_chats", is_flag=True, help="Also check the saved chats in FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print the problems as JSON.")
def check(files: tuple[Path, ...], gallery: Path, has_chats: bool, as_json: bool) -> None:
    """Find what disagrees in each component, and payloads that break its card."""
    from fable_gallery.checks import agreement  # The other commands need not wait for it.

    if has_chats != bool(files):
        raise click.UsageError("Name saved chats as `--chats FILE...`.")
    with running(as_json):
        loaded = Gallery(gallery)
        findings = agreement.check(loaded, [file.absolute() for file in files])
        if not findings.components and not findings.problems:
            raise GalleryError(loaded.emptiness())
    if as_json:
        listed = [{"component": p.component, **problem_as_json(p)} for p in findings.problems]
        click.echo(json.dumps({"problems": listed}))
    else:
        for problem in findings.problems:
            click.echo(_printable(str(problem)))
        click.echo(_printable(_summary(findings, has_chats)))
    sys.exit(1 if findings.problems else 0)


def _summary(findings: Findings, has_chats: bool) -> str:
    checked = [counted(findings.components, "component"), counted(findings.edge_cases, "edge case")]
    checked += [counted(findings.chats.checked, "saved call")] if has_chats else []
    summary = f"No problems in {', '.join(checked)}."
    if findings.problems:
        summary = f"\n{counted(len(findings.problems), 'problem')}."
    if skipped := findings.chats.without_card.most_common(10):
        named = ", ".join(f"{name} ({count:,})" for name, count in skipped)
        summary += f"\nSaved calls of tools that are not in the gallery were skipped: {named}."
    return summary


def _printable(text: str) -> str:
    """A saved chat holds a model's text, which must not steer the terminal."""
    return "".join(c if c.isprintable() or c in "\n\u200d" else ascii(c)[1:-1] for c in text)
