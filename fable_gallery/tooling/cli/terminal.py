"""What commands print: their problems, their progress, and the results of a comparison."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import click
lazy from rich import console
lazy from rich import progress as bars

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.parallel import collect_rarely
from fable_gallery.tooling.phrases import counted, printable
lazy from fable_gallery.tooling.snapshots.advice import (
    capped,
    headline,
    names_to_approve,
    unpictured,
    unseen_line,
    upgrade_command,
    upgrade_note,
)
lazy from fable_gallery.tooling.snapshots.approval import Approval
lazy from fable_gallery.tooling.snapshots.git import ComparisonBase
lazy from fable_gallery.tooling.snapshots.results import PreviewResult, Results

_COLOURS = {"new": "cyan"} | dict.fromkeys(("changed", "removed", "contract", "unseen"), "yellow")
_MOST_MESSAGES = 5


class _Row(NamedTuple):
    status: str
    name: str
    detail: str = ""
    messages: Sequence[str] = ()


@contextmanager
def running(as_json: bool = False) -> Iterator[None]:
    """Surround a command's work, so that a mistake is printed and the command exits with 2."""
    collect_rarely()
    try:
        with redirect_stdout(sys.stderr):  # A component's own `print` is not our output.
            yield
        return
    except GalleryError as error:
        problems = error.problems
    except OSError as error:
        file = Path(error.filename) if error.filename else None
        cause = error.strerror or str(error)
        problems = (Problem(cause, "Put that right and run it again.", file),)
    click.echo(printable("\n".join(map(str, problems))), err=True)
    if as_json:
        click.echo(json.dumps({"problems": list(map(problem_as_json, problems))}))
    sys.exit(2)


def problem_as_json(problem: Problem) -> dict[str, Any]:
    file = problem.file and short_path(problem.file)
    return {"file": file, "line": problem.line, "message": problem.message}


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    columns = (bars.TextColumn(label), bars.BarColumn(), bars.MofNCompleteColumn())
    bar = bars.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # The bar starts late, as its thread would keep the gallery from forking.

    try:
        yield show
    finally:
        bar.stop()


def results_as_json(results: Results, base: ComparisonBase) -> dict[str, Any]:
    return {
        "shots": results.shots,
        "previews": list(map(_preview_as_json, results.previews)),
        "contracts": [
            {"component": change.component, "breaking": bool(change.breaks)}
            for change in results.contracts
        ],
        "unseen": [
            {"component": unseen.component, "file": short_path(unseen.file), "line": unseen.line}
            for unseen in results.unseen
        ],
        "images": results.images and str(results.images),
        "notes": [*base.notes, *filter(None, [upgrade_note(results)])],
    }


def _preview_as_json(preview: PreviewResult) -> dict[str, Any]:
    always = {key: getattr(preview, key) for key in ("id", "component", "view", "status")}
    findings = [
        {"rule": f.rule, "element": f.element, "help": f.help, "certain": f.is_certain}
        for f in preview.findings
    ]
    extras = {
        "reason": preview.worst.reason,
        "a11y": findings,
        "blocked": preview.blocked,
        "upgrade": preview.is_upgrade,
    }
    if preview.status == "changed":
        always["differences"] = [difference._asdict() for difference in preview.differences]
    return always | {key: value for key, value in extras.items() if value}


def print_results(
    results: Results, base: ComparisonBase, approve: str, report: Path | None
) -> None:
    rows = [_preview_row(preview) for preview in results.previews if preview.status != "same"]
    rows += [_Row("contract", change.component, change.detail) for change in results.contracts]
    rows += [
        _Row("unseen", component.pair.source_id, messages=list(map(unseen_line, component.unseen)))
        for component in results.components
        if component.unseen
    ]
    _print_rows(rows)
    _print_blocked(results)
    for note in filter(None, [*base.notes, upgrade_note(results)]):
        click.secho(note, fg="yellow")
    doubts = Counter(f.rule for p in results.previews for f in p.findings if not f.is_certain)
    for rule, number in doubts.items():
        click.echo(f"axe could not decide {rule} for {counted(number, 'element')}.")
    tally = Counter(preview.status for preview in results.previews)
    counts = [f"{number:,} {status}" for status, number in tally.most_common()]
    summary = counted(len(results.previews), "preview")
    summary += f": {', '.join(counts)}." if counts else "."
    if results.contracts:
        summary += f" {counted(len(results.contracts), 'contract')} changed."
    if unseen := set(map(unseen_line, results.unseen)):
        summary += f" {counted(len(unseen), 'change')} that no preview shows."
    taken = counted(results.shots, "screenshot")
    summary += f" {taken} taken." if results.shots else " No browser needed."
    click.secho(summary, fg="green" if results.is_clean else "red", bold=True)

    if results.images:
        click.echo(f"Before, after and difference images are in {short_path(results.images)}/")
    if report:
        click.echo(f"The report is {short_path(report.absolute() / 'index.html')}")
    names = [name for component in results.components for name in names_to_approve(component)]
    if names and not base.is_commit:
        command, upgrade = " ".join([approve, *names]), upgrade_command(results, approve)
        if upgrade:
            click.echo(f"To approve what the upgrade changed, run `{upgrade}`.")
        if command != upgrade:
            click.echo(f"If this is what you meant, run `{command}`.")


def print_approval(approval: Approval, pruned: int, folder: Path) -> None:
    results = approval.results
    _print_rows(list(map(_preview_row, results.refused)))
    _print_blocked(results)
    accepted = [preview for preview in results.previews if preview.worst.is_approvable]
    stored = [preview for preview in accepted if preview.id in approval.ids]
    left = [preview for preview in accepted if preview.id not in approval.ids]
    removed = sum(preview.new is None for preview in stored)
    contracts = sum(c.pair.contract_id in approval.ids for c in results.components if c.contract)
    unseen = {
        (unseen.file, unseen.line, unseen.reason)
        for component in results.components
        if component.pair.source_id in approval.ids
        for unseen in component.unseen
    }
    done = {
        "Approved {}.": (len(stored) - removed, "preview"),
        "Approved {} that changed.": (contracts, "contract"),
        "Approved {} that no preview shows.": (len(unseen), "change"),
        "Removed {}.": (removed, "preview"),
        "Left {} unchanged.": (len(left), "preview"),
        "Put back {}.": (approval.restored, "missing file"),
        "Deleted {}.": (pruned, "unused file"),
        "Refused {}.": (len(results.refused), "preview"),
    }
    summary = " ".join(text.format(counted(*what)) for text, what in done.items() if what[0])
    otherwise = "Approved." if approval.ids else "There was nothing to approve."
    click.secho(summary or otherwise, fg="red" if results.refused else "green", bold=True)
    if stored:
        click.echo(f"Look at the pictures in {short_path(folder)}/, then commit that folder.")
    elif approval.ids or approval.restored:
        click.echo(f"Commit {short_path(folder)}/.")
    elif any(preview.is_outdated for preview in left):
        click.echo("To store a preview that differs only on another machine, give its name.")


def _preview_row(preview: PreviewResult) -> _Row:
    messages = [difference.message for difference in unpictured(preview)]
    detail = f"{headline(preview)} (upgrade)" if preview.is_upgrade else headline(preview)
    return _Row(preview.status, preview.id, detail, messages)


def _print_rows(rows: Sequence[_Row]) -> None:
    """A message is printed under the first row that has it, and later rows name that row."""
    width = max((len(row.name) for row in rows), default=0)
    first: dict[str, str] = {}
    for status, name, detail, messages in rows:
        earlier = list(dict.fromkeys(first[message] for message in messages if message in first))
        fresh = {message: name for message in messages if message not in first}
        first |= fresh
        if earlier:
            detail += f" (as in {', '.join(earlier[:2])}{' and others' if earlier[2:] else ''})"
        label = click.style(status.ljust(8), fg=_COLOURS.get(status, "red"))
        text = printable(detail.replace("\n", " ").strip())
        click.echo(f"{label}  {name.ljust(width)}  {text}".rstrip())
        for line in capped(list(fresh), _MOST_MESSAGES):
            click.echo(f"{'':12}{line}")
    if rows:
        click.echo()


def _print_blocked(results: Results) -> None:
    if hosts := sorted({host for preview in results.previews for host in preview.blocked}):
        click.echo(f"Requests to other hosts were blocked: {', '.join(hosts)}.")
