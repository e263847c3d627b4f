"""`check`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from fable_gallery.errors import GalleryError, counted, printable
from fable_gallery.tooling.checks import findings as checks
from fable_gallery.tooling.cli.errors import problem_as_json, running
from fable_gallery.tooling.gallery.loader import Gallery


def check(names: tuple[str, ...], gallery: Path, has_chats: bool, as_json: bool) -> None:
    tools, chats = ((), names) if has_chats else (names, ())
    if (has_chats and not chats) or any(Path(tool).is_file() for tool in tools):
        raise click.UsageError("Name saved chats as `--chats FILE...`.")
    with running(as_json):
        loaded = Gallery(gallery)
        findings = checks.check(loaded, tools, [Path(name).absolute() for name in chats])
        if not findings.components and not findings.problems:
            raise GalleryError(loaded.emptiness())
    if as_json:
        listed = [{"component": p.component, **problem_as_json(p)} for p in findings.problems]
        click.echo(json.dumps({"problems": listed}))
    else:
        for problem in findings.problems:
            click.echo(printable(str(problem)))
        click.echo(printable(_summary(findings, has_chats)))
    sys.exit(1 if findings.problems else 0)


def _summary(findings: checks.Findings, has_chats: bool) -> str:
    checked = [counted(findings.components, "component"), counted(findings.edge_cases, "edge case")]
    checked += [counted(findings.chats.checked, "saved call")] if has_chats else []
    summary = f"No problems in {', '.join(checked)}."
    if findings.problems:
        summary = f"\n{counted(len(findings.problems), 'problem')}."
    if skipped := findings.chats.without_card.most_common(10):
        named = ", ".join(f"{name} ({count:,})" for name, count in skipped)
        summary += f"\nSaved calls of tools that are not in the gallery were skipped: {named}."
    return summary
