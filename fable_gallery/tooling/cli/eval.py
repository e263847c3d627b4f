"""The `eval` command."""

import json
import math
import re
import sys
from pathlib import Path
from typing import Any

import click

from fable_gallery.tooling.cli import options, terminal
lazy from fable_gallery.tooling.evals import summary
lazy from fable_gallery.tooling.evals.evaluation import EvalOptions, evaluate_routing


def _parse_url(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    # An empty address is refused, so that an unset shell variable cannot choose a paid provider.
    if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise click.BadParameter("write it as http://localhost:8080/v1.")
    return url


def _refuse_nan(context: click.Context, option: click.Parameter, number: float) -> float:
    if math.isnan(number):  # NaN is neither below nor above a range.
        raise click.BadParameter("it is not a number.")
    return number


@click.command("eval")
@options.names
@options.gallery
@click.option(
    "--model", required=True, metavar="MODEL", help="PROVIDER:MODEL, as pydantic-ai names it."
)
@click.option(
    "--base-url",
    callback=_parse_url,
    metavar="URL",
    help="Ask this OpenAI-compatible server. MODEL is then its own name for the model.",
)
@click.option(
    "--fail-under",
    "threshold",
    type=click.FloatRange(0, 100),
    callback=_refuse_nan,
    default=100,
    metavar="PERCENT",
    help="The share of prompts that must get a right choice and valid payloads.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=4,
    metavar="N",
    help="How many requests run at once.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    callback=_refuse_nan,
    default=120,
    metavar="SECONDS",
    help="How long one request may take.",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor keep answers.")
@options.as_json
def evaluate(
    names: tuple[str, ...], gallery: Path, threshold: float, as_json: bool, **given: Any
) -> None:
    """Ask a model the manifests' prompts, and see which tools it chooses.

    NAME is a tool's name. With none, every tool's prompts are asked. No tool is executed.
    """
    with terminal.running(as_json), terminal.progress("Asking") as on_progress:
        evaluation = evaluate_routing(gallery, names, EvalOptions(**given), on_progress)
    score = evaluation.score
    passes = score.reaches(threshold)
    if as_json:
        click.echo(json.dumps(summary.as_json(evaluation, threshold)))
    else:
        click.echo(summary.as_text(evaluation))
        click.secho(summary.last_line(score, threshold), fg="green" if passes else "red", bold=True)
    sys.exit(2 if score.errors else 0 if passes else 1)
