"""What `test` and `approve` print."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fable_gallery.errors import counted, gallery_option, printable, short_path
from fable_gallery.tooling.browser.axe import Finding
from fable_gallery.tooling.browser.pool import Progress
from fable_gallery.tooling.snapshots.approval import Approval
from fable_gallery.tooling.snapshots.comparison import PreviewResult
from fable_gallery.tooling.snapshots.contracts import ContractChange
from fable_gallery.tooling.snapshots.git import Earlier
from fable_gallery.tooling.snapshots.results import Results

_COLOURS = {"new": "cyan", "changed": "yellow", "removed": "yellow", "contract": "yellow"}


@contextmanager
def progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import console
    from rich import progress as bars

    columns = (bars.TextColumn("Photographing"), bars.BarColumn(), bars.MofNCompleteColumn())
    bar = bars.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # Not sooner: its thread would keep the gallery from being drawn on every core.

    try:
        yield show
    finally:
        bar.stop()


def results_as_json(results: Results, earlier: Earlier) -> dict[str, Any]:
    previews = []
    for verdict in results.verdicts:
        preview = {key: getattr(verdict, key) for key in ("id", "component", "view", "status")}
        extras = {"reason": verdict.reason, "a11y": [_finding_as_json(f) for f in verdict.findings]}
        previews.append(preview | {key: value for key, value in extras.items() if value})
    return {
        "shots": results.shots,
        "previews": previews,
        "contracts": [
            {"component": change.component, "breaking": bool(change.breaks)}
            for change in results.contracts
        ],
        "images": results.images and str(results.images),
        "notes": earlier.notes,
    }


def _finding_as_json(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "element": finding.element,
        "help": finding.help,
        "certain": finding.is_certain,
    }


def approve_command(gallery: Path) -> str:
    return f"fable-gallery approve{gallery_option(gallery)}"


def print_results(results: Results, earlier: Earlier, gallery: Path, report: Path | None) -> None:
    _print_findings([v for v in results.verdicts if v.status != "same"], results.contracts)
    _print_blocked(results.verdicts)
    for note in earlier.notes:
        click.secho(note, fg="yellow")
    doubts = Counter(f.rule for v in results.verdicts for f in v.findings if not f.is_certain)
    for rule, number in doubts.items():
        click.echo(f"axe could not decide {rule} for {counted(number, 'element')}.")
    tally = Counter(verdict.status for verdict in results.verdicts)
    counts = [f"{number:,} {status}" for status, number in tally.most_common()]
    summary = counted(len(results.verdicts), "preview")
    summary += f": {', '.join(counts)}." if counts else "."
    if results.contracts:
        summary += f" {counted(len(results.contracts), 'contract')} changed."
    shots = (
        f"{counted(results.shots, 'screenshot')} taken" if results.shots else "No browser needed"
    )
    click.secho(f"{summary} {shots}.", fg="green" if results.is_clean else "red", bold=True)

    if results.images:
        click.echo(f"Before, after and difference images are in {short_path(results.images)}/")
    if report:
        click.echo(f"The report is {short_path(report.absolute() / 'index.html')}")
    if earlier.is_commit:
        return
    approve = approve_command(gallery)
    if results.contracts or any(v.status != "same" and v.is_approvable for v in results.verdicts):
        click.echo(f"If this is what you meant, run `{approve}`.")
    elif results.is_clean and any(verdict.is_outdated for verdict in results.verdicts):
        click.echo(f"To skip the browser next time, run `{approve} --refresh`.")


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
    click.secho(
        summary or "There was nothing to approve.",
        fg="red" if approval.refused else "green",
        bold=True,
    )
    if len(accepted) > kept or approval.contracts:
        click.echo(f"Look at the pictures in {short_path(folder)}/, then commit that folder.")


def _print_findings(verdicts: list[PreviewResult], contracts: list[ContractChange]) -> None:
    rows: list[tuple[str, str, str]] = [(v.status, v.id, v.detail) for v in verdicts]
    rows += [("contract", change.component, change.detail) for change in contracts]
    width = max((len(name) for _, name, _ in rows), default=0)
    for status, name, detail in rows:
        label = click.style(status.ljust(8), fg=_COLOURS.get(status, "red"))
        text = printable(detail.replace("\n", " "))
        click.echo(f"{label}  {name.ljust(width)}  {text}".rstrip())
    if rows:
        click.echo()


def _print_blocked(verdicts: list[PreviewResult]) -> None:
    if hosts := sorted({host for verdict in verdicts for host in verdict.blocked}):
        click.echo(f"Requests to other hosts were blocked: {', '.join(hosts)}.")
