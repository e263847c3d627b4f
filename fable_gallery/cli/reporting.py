"""What the commands print."""

from __future__ import annotations

import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fable_gallery.catalogue import Added
from fable_gallery.errors import Problem, counted, short_path
from fable_gallery.registry import Registry
from fable_gallery.visual.approving import Approval
from fable_gallery.visual.contracts import ContractChange
from fable_gallery.visual.judging import Verdict
from fable_gallery.visual.studio import Progress
from fable_gallery.visual.testing import Results

_COLOURS = {"new": "cyan", "changed": "yellow", "removed": "yellow", "contract": "yellow"}


@contextmanager
def progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import console
    from rich import progress as bars

    columns = (bars.TextColumn("Photographing"), bars.BarColumn(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def print_catalogue(components: Registry) -> None:
    listing = click.HelpFormatter(max_width=120)
    listing.write_dl(sorted((c.name, c.tool.description) for c in components))
    click.echo(f"{listing.getvalue()}\nCopy one into your gallery with `fable-gallery add NAME`.")


def print_added(added: Added) -> None:
    for label, paths in (
        ("added", added.copied),
        ("present", added.unchanged),
        ("kept", added.kept),
    ):
        for path in paths:
            click.echo(f"{label:8}{short_path(path)}")
    if added.kept:
        click.echo(
            "What was kept differs from the catalogue, and was not touched. "
            "To get the catalogue's, move yours away and run this again."
        )
    if added.copied:
        click.echo("See it with `mkdocs serve`, then run `fable-gallery approve`.")


def results_as_json(results: Results) -> dict[str, Any]:
    previews = []
    for verdict in results.verdicts:
        preview = {key: getattr(verdict, key) for key in ("id", "component", "view", "status")}
        previews.append(preview | ({"reason": verdict.reason} if verdict.reason else {}))
    return {
        "shots": results.shots,
        "previews": previews,
        "contracts": [
            {"component": change.component, "breaking": bool(change.breaks)}
            for change in results.contracts
        ],
        "images": results.images and str(results.images),
    }


def problem_as_json(problem: Problem) -> dict[str, Any]:
    file = problem.file and short_path(problem.file)
    return {"file": file, "line": problem.line, "message": f"{problem.cause}. {problem.fix}"}


def print_results(results: Results, gallery: Path) -> None:
    _print_findings([v for v in results.verdicts if v.status != "same"], results.contracts)
    _print_blocked(results.verdicts)
    tally = Counter(verdict.status for verdict in results.verdicts)
    counts = [f"{number:,} {status}" for status, number in tally.most_common()]
    summary = f"{counted(len(results.verdicts), 'preview')}: {', '.join(counts)}."
    if results.contracts:
        summary += f" {counted(len(results.contracts), 'contract')} changed."
    shots = (
        f"{counted(results.shots, 'screenshot')} taken" if results.shots else "No browser needed"
    )
    click.secho(f"{summary} {shots}.", fg="green" if results.is_clean else "red", bold=True)

    where = "" if gallery == Path("gallery") else f" --gallery {shlex.quote(str(gallery))}"
    if results.images:
        click.echo(f"Before, after and difference images are in {short_path(results.images)}/")
    if results.contracts or any(v.status != "same" and v.is_approvable for v in results.verdicts):
        click.echo(f"If this is what you meant, run `fable-gallery approve{where}`.")
    elif results.is_clean and any(verdict.is_outdated for verdict in results.verdicts):
        click.echo(f"To skip the browser next time, run `fable-gallery approve --refresh{where}`.")


def print_approval(approval: Approval, folder: Path, refresh: bool) -> None:
    _print_findings(approval.refused, [])
    _print_blocked(approval.verdicts)
    accepted = [verdict for verdict in approval.verdicts if verdict.is_approvable]
    tally = Counter(verdict.status for verdict in accepted)
    kept = 0 if refresh else tally["same"]
    done = {
        "Approved {}.": (len(accepted) - tally["removed"] - kept, "preview"),
        "Approved {} that changed.": (len(approval.contracts), "contract"),
        "Removed {}.": (tally["removed"], "preview"),
        "Left {} unchanged.": (kept, "preview"),
        "Deleted {}.": (approval.pruned, "unused file"),
        "Refused {}.": (len(approval.refused), "preview"),
    }
    summary = " ".join(text.format(counted(*what)) for text, what in done.items() if what[0])
    click.secho(summary, fg="red" if approval.refused else "green", bold=True)
    if len(accepted) > kept or approval.contracts:
        click.echo(f"Look at the pictures in {short_path(folder)}/, then commit that folder.")


def _print_findings(verdicts: list[Verdict], contracts: list[ContractChange]) -> None:
    rows: list[tuple[str, str, str]] = []
    for verdict in verdicts:
        cells = ", ".join(map(str, verdict.cells))
        detail = (
            f"{cells}: {verdict.reason}" if cells and verdict.reason else cells or verdict.reason
        )
        rows.append((verdict.status, verdict.id, detail))
    for change in contracts:
        effect = f"Breaking: {'; '.join(change.breaks)}" if change.breaks else "Not breaking"
        rows.append(("contract", change.component, f"{', '.join(change.changed)}. {effect}."))
    width = max((len(name) for _, name, _ in rows), default=0)
    for status, name, detail in rows:
        label = click.style(status.ljust(8), fg=_COLOURS.get(status, "red"))
        # A script's error can quote a payload, which must not drive the terminal.
        text = "".join(c if c.isprintable() else " " for c in detail)
        click.echo(f"{label}  {name.ljust(width)}  {text}".rstrip())
    if rows:
        click.echo()


def _print_blocked(verdicts: list[Verdict]) -> None:
    if hosts := sorted({host for verdict in verdicts for host in verdict.blocked}):
        click.echo(f"Requests to other hosts were blocked: {', '.join(hosts)}.")
