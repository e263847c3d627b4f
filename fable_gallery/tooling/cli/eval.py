"""`eval`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from fable_gallery.tooling.cli.errors import running
from fable_gallery.tooling.evals import summary
from fable_gallery.tooling.evals.evaluation import EvalOptions, evaluate_routing


def evaluate(
    names: tuple[str, ...],
    gallery: Path,
    model: str,
    base_url: str | None,
    threshold: float,
    jobs: int,
    timeout: float,
    no_cache: bool,
    as_json: bool,
) -> None:
    with running(as_json):
        options = EvalOptions(model, base_url, jobs, timeout, uses_cache=not no_cache)
        evaluation = evaluate_routing(gallery, names, options, _show_progress)
    score = evaluation.score
    is_well = score.reaches(threshold)
    if as_json:
        click.echo(json.dumps(summary.as_json(evaluation, threshold)))
    else:
        click.echo(summary.as_text(evaluation))
        click.secho(summary.verdict(score, threshold), fg="green" if is_well else "red", bold=True)
    sys.exit(2 if score.errors else 0 if is_well else 1)


def _show_progress(done: int, total: int) -> None:
    """A local model can take minutes. The last call wipes the line."""
    if sys.stderr.isatty():
        line = f"Answered {done:,} of {total:,}"
        click.echo(f"{line if done < total else ' ' * len(line)}\r", nl=False, err=True)
