"""What `test` and `approve` print."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fable_gallery.errors import counted, gallery_option, printable, short_path
from fable_gallery.tooling.browser.pool import Progress
from fable_gallery.tooling.snapshots.contracts import ContractChange
from fable_gallery.tooling.snapshots.git import ComparisonBase
from fable_gallery.tooling.snapshots.results import PreviewResult, Results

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


def approve_command(gallery: Path) -> str:
    return f"fable-gallery approve{gallery_option(gallery)}"


def print_results(
    results: Results, base: ComparisonBase, gallery: Path, report: Path | None
) -> None:
    _print_rows([p for p in results.previews if p.status != "same"], results.contracts)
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
    shots = (
        f"{counted(results.shots, 'screenshot')} taken" if results.shots else "No browser needed"
    )
    click.secho(f"{summary} {shots}.", fg="green" if results.is_clean else "red", bold=True)

    if results.images:
        click.echo(f"Before, after and difference images are in {short_path(results.images)}/")
    if report:
        click.echo(f"The report is {short_path(report.absolute() / 'index.html')}")
    if base.is_commit:
        return
    approve = approve_command(gallery)
    if results.contracts or any(
        p.status != "same" and p.worst.is_approvable for p in results.previews
    ):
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
    click.secho(
        summary or "There was nothing to approve.",
        fg="red" if results.refused else "green",
        bold=True,
    )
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
