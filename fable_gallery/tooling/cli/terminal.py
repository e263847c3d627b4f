"""What commands print: their problems, their progress, and the results of a comparison."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fable_gallery.errors import GalleryError, Problem, counted, printable, short_path
from fable_gallery.tooling.parallel import collect_rarely

if TYPE_CHECKING:
    from fable_gallery.tooling.snapshots.contracts import ContractChange
    from fable_gallery.tooling.snapshots.git import ComparisonBase
    from fable_gallery.tooling.snapshots.results import PreviewResult, Results

_COLOURS = {"new": "cyan", "changed": "yellow", "removed": "yellow", "contract": "yellow"}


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
    from rich import console
    from rich import progress as bars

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
        "images": results.images and str(results.images),
        "notes": base.notes,
    }


def _preview_as_json(preview: PreviewResult) -> dict[str, Any]:
    always = {key: getattr(preview, key) for key in ("id", "component", "view", "status")}
    findings = [
        {"rule": f.rule, "element": f.element, "help": f.help, "certain": f.is_certain}
        for f in preview.findings
    ]
    extras = {"reason": preview.worst.reason, "a11y": findings}
    return always | {key: value for key, value in extras.items() if value}


def print_results(
    results: Results, base: ComparisonBase, approve: str, report: Path | None
) -> None:
    found = [preview for preview in results.previews if preview.status != "same"]
    _print_rows(found, results.contracts)
    _print_blocked(results)
    for note in base.notes:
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
    taken = counted(results.shots, "screenshot")
    summary += f" {taken} taken." if results.shots else " No browser needed."
    click.secho(summary, fg="green" if results.is_clean else "red", bold=True)

    if results.images:
        click.echo(f"Before, after and difference images are in {short_path(results.images)}/")
    if report:
        click.echo(f"The report is {short_path(report.absolute() / 'index.html')}")
    if base.is_commit:
        return
    if results.contracts or any(preview.worst.is_approvable for preview in found):
        click.echo(f"If this is what you meant, run `{approve}`.")
    elif results.is_clean and any(preview.is_outdated for preview in results.previews):
        click.echo(f"To skip the browser next time, run `{approve} --refresh`.")


def print_approval(results: Results, pruned: int, folder: Path, refresh: bool) -> None:
    _print_rows(results.refused, [])
    _print_blocked(results)
    accepted = [preview for preview in results.previews if preview.worst.is_approvable]
    tally = Counter(preview.status for preview in accepted)
    kept = 0 if refresh else tally["same"]
    done = {
        "Approved {}.": (len(accepted) - tally["removed"] - kept, "preview"),
        "Approved {} that changed.": (len(results.contracts), "contract"),
        "Removed {}.": (tally["removed"], "preview"),
        "Left {} unchanged.": (kept, "preview"),
        "Deleted {}.": (pruned, "unused file"),
        "Refused {}.": (len(results.refused), "preview"),
    }
    summary = " ".join(text.format(counted(*what)) for text, what in done.items() if what[0])
    colour = "red" if results.refused else "green"
    click.secho(summary or "There was nothing to approve.", fg=colour, bold=True)
    if len(accepted) > kept or results.contracts:
        click.echo(f"Look at the pictures in {short_path(folder)}/, then commit that folder.")


def _print_rows(previews: list[PreviewResult], contracts: list[ContractChange]) -> None:
    rows: list[tuple[str, str, str]] = [(p.status, p.id, p.detail) for p in previews]
    rows += [("contract", change.component, change.detail) for change in contracts]
    width = max((len(name) for _, name, _ in rows), default=0)
    for status, name, detail in rows:
        label = click.style(status.ljust(8), fg=_COLOURS.get(status, "red"))
        text = printable(detail.replace("\n", " "))
        click.echo(f"{label}  {name.ljust(width)}  {text}".rstrip())
    if rows:
        click.echo()


def _print_blocked(results: Results) -> None:
    observations = (seen for preview in results.previews for seen in preview.observations)
    if hosts := sorted({host for seen in observations for host in seen.blocked}):
        click.echo(f"Requests to other hosts were blocked: {', '.join(hosts)}.")
