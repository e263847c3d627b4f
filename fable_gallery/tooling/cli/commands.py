"""The commands and their options. Each imports its work when it runs, so `--help` is quick.

Exit codes: 0 all is well, 1 it found something, 2 it could not run.
"""

import math
import re
from pathlib import Path
from typing import Any

import click

_PATH = click.Path(path_type=Path)
_names = click.argument("names", nargs=-1, metavar="[NAME]...")
_gallery = click.option(
    "--gallery",
    type=_PATH,
    default="gallery",
    show_default=True,
    metavar="DIR",
    help="The gallery folder.",
)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def _parse_shard(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as 2/4, counting from 1.")
    return int(found[1]), int(found[2])


def _parse_url(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    # An empty one too: an unset shell variable must not send the prompts to a paid provider.
    if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise click.BadParameter("write it as http://localhost:8080/v1.")
    return url


def _refuse_nan(context: click.Context, option: click.Parameter, number: float) -> float:
    if math.isnan(number):  # It is neither below nor above a range.
        raise click.BadParameter("it is not a number.")
    return number


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)  # Click's 1 would mean that something was found.


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fable-gallery")
def commands() -> None:
    """Start, check and test the cards of a gallery. `mkdocs build` builds its site."""


@commands.command()
@click.argument("folder", type=_PATH, default=".", metavar="[DIR]")
def init(**given: Any) -> None:
    """Start a site, or add a gallery to the one that is here."""
    from fable_gallery.tooling.cli import starting

    starting.init(**given)


@commands.command()
@click.argument("name")
@_gallery
@click.option("--model", metavar="MODULE:CLASS", help="Use this model of yours as the schema.")
@click.option("--payload", type=_PATH, metavar="FILE", help="Start from this JSON input.")
def new(**given: Any) -> None:
    """Write a new component. NAME is its tool's name."""
    from fable_gallery.tooling.cli import starting

    starting.new(**given)


@commands.command()
@_names
@_gallery
def add(**given: Any) -> None:
    """Copy components from the catalogue, to own and edit.

    NAME is a tool's name. With none, the catalogue is listed.
    """
    from fable_gallery.tooling.cli import starting

    starting.add(**given)


@commands.command()
@_names
@_gallery
@click.option("--chats", "has_chats", is_flag=True, help="Also check saved chats, the files named.")
@_as_json
def check(**given: Any) -> None:
    """Find what disagrees in each component, and payloads that break its card.

    NAME is a tool's name, or with --chats a file. With no tool's name, all are checked.
    """
    from fable_gallery.tooling.cli import check as command

    command.check(**given)


@commands.command()
@_names
@_gallery
@click.option("--all", "everything", is_flag=True, help="Also photograph unchanged previews.")
@click.option("--against", metavar="REF", help="Compare with a commit, not with the baselines.")
@click.option(
    "--borrow",
    type=_PATH,
    multiple=True,
    metavar="FILE",
    help="Draw that commit with today's copy of a file that git ignores.",
)
@click.option("--a11y", "audits", is_flag=True, help="Also check accessibility and overflow.")
@click.option(
    "--shard", default="1/1", callback=_parse_shard, metavar="I/N", help="Test one share."
)
@click.option("--report", "folder", type=_PATH, metavar="DIR", help="Write a report.")
@_as_json
def test(**given: Any) -> None:
    """Compare previews and contracts with the approved ones.

    NAME is a tool's name or a preview's id. With none, everything is tested.
    """
    from fable_gallery.tooling.browser.head_start import head_start

    with head_start(given["gallery"]) as started:
        from fable_gallery.tooling.cli import testing

        testing.test(started, **given)


@commands.command()
@_names
@_gallery
@click.option("--refresh", is_flag=True, help="Also rewrite what looks the same, and prune files.")
def approve(**given: Any) -> None:
    """Make the present look the baseline.

    NAME is a tool's name or a preview's id. With none, everything is approved.
    """
    from fable_gallery.tooling.cli import testing

    testing.approve(**given)


@commands.command("eval")
@_names
@_gallery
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
@_as_json
def evaluate(**given: Any) -> None:
    """Ask a model the manifests' prompts, and see which tools it chooses.

    NAME is a tool's name. With none, every tool's prompts are asked. No tool is executed.
    """
    from fable_gallery.tooling.cli import eval as command

    command.evaluate(**given)


@commands.command()
@_gallery
@click.option(
    "--format",
    "shape",
    type=click.Choice(["ai-sdk", "openai", "openai-chat", "anthropic", "mcp"]),
    default="ai-sdk",
    show_default=True,
)
@click.option("--prompt", is_flag=True, help="Print the manifests as one routing prompt instead.")
def tools(**given: Any) -> None:
    """Print the tool definitions for a model's API, as a JSON list."""
    from fable_gallery.tooling.cli import outputs

    outputs.tools(**given)


@commands.command()
@click.argument("file", type=_PATH)
@_gallery
@click.option("--output", "-o", type=_PATH, metavar="PAGE", help="Write it here.")
def render(**given: Any) -> None:
    """Draw a saved part, message, chat or SSE recording, and print the page."""
    from fable_gallery.tooling.cli import outputs

    outputs.render(**given)


@commands.command()
@click.argument("folder", type=_PATH, metavar="DIR")
@_gallery
def export(**given: Any) -> None:
    """Write Markdown pages and previews into DIR, for a host that runs no plugins."""
    from fable_gallery.tooling.cli import outputs

    outputs.export(**given)
