"""The `eval` command."""

from __future__ import annotations

import json
import math
import re
import sys
from pathlib import Path

import click

from fable_gallery.checks.routing import summary
from fable_gallery.checks.routing.evaluation import Options, evaluate_routing
from fable_gallery.cli.running import gallery_option, running


def _parse_url(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    # An empty one too: an unset shell variable must not send the prompts to a paid provider.
    if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise click.BadParameter("write it as http://localhost:8080/v1.")
    return url


def _refuse_nan(context: click.Context, option: click.Parameter, number: float) -> float:
    if math.isnan(number):  # It is neither below nor above a range.
        raise click.BadParameter("it is not a number.")
    return number


def _show_progress(done: int, total: int) -> None:
    """A local model can take minutes. The last call wipes the line."""
    if sys.stderr.isatty():
        line = f"Answered {done:,} of {total:,}"
        click.echo(f"{line if done < total else ' ' * len(line)}\r", nl=False, err=True)


@click.command("eval")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@gallery_option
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
    show_default=True,
    metavar="PERCENT",
    help="The share of prompts that must get a right choice and valid payloads.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    metavar="N",
    help="How many requests run at once.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    callback=_refuse_nan,
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long one request may take.",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor keep answers.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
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
    """Ask a model the manifests' prompts, and see which tools it chooses.

    NAME is a tool's name. With none, every tool's prompts are asked. No tool is executed.
    """
    with running(as_json):
        options = Options(model, base_url, jobs, timeout, uses_cache=not no_cache)
        evaluation = evaluate_routing(gallery, names, options, _show_progress)
    score = evaluation.score
    is_well = score.reaches(threshold)
    if as_json:
        click.echo(json.dumps(summary.as_json(evaluation, threshold)))
    else:
        click.echo(summary.as_text(evaluation))
        click.secho(summary.verdict(score, threshold), fg="green" if is_well else "red", bold=True)
    sys.exit(2 if score.errors else 0 if is_well else 1)
