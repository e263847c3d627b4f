"""The `new` command."""

from pathlib import Path

import click

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.cli.new_mcp import new_from_server
lazy from fable_gallery.tooling.scaffold.component import start_component, start_from_tool


@click.command()
@click.argument("name", required=False)
@options.gallery
@click.option("--tool", metavar="MODULE:NAME", help="Draw the results of this tool of yours.")
@click.option("--model", metavar="MODULE:CLASS", help="Use this model of yours as the schema.")
@click.option(
    "--payload", type=options.PATH, metavar="FILE", help="Start from this JSON input or tool part."
)
@click.option("--mcp", metavar="SERVER", help="Copy the tools of this command line or address.")
@click.option("--call", metavar="TOOL", multiple=True, help="Record a call of this MCP tool.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    metavar="SECONDS",
    help="How long an MCP server has for each answer.",
)
def new(
    name: str | None,
    gallery: Path,
    tool: str | None,
    model: str | None,
    payload: Path | None,
    mcp: str | None,
    call: tuple[str, ...],
    timeout: float,
) -> None:
    """Write a new component. NAME is its tool's name."""
    if mcp is not None and not (name or tool or model):
        with terminal.running():
            refuse_nesting(gallery)
        new_from_server(mcp, gallery, call, payload, timeout)
        return
    if name is None or mcp is not None or call:
        raise click.UsageError("Give a NAME, or else --mcp with any --call.")
    if tool and model:
        raise click.UsageError("A tool has its own schema, so give --tool or --model.")
    with terminal.running():
        refuse_nesting(gallery)
        if tool:
            started = start_from_tool(name, gallery, tool, payload)
        else:
            started = start_component(name, gallery, model, payload)
    click.echo(f"added   {short_path(started.folder)}")
    if started.name != name:
        click.echo(f"The tool keeps its own name, {started.name!r}, by which its calls are known.")
    if not started.has_result:
        click.echo("No result that was made up fits its schema, so `check` fails until it has one.")
    step = "Say what it is for in component.py and manifest.md"
    if tool:
        step = "Add real calls with `fable-gallery sample CHATS`"
    click.echo(f"{step}, and see it with `mkdocs serve`.")


def refuse_nesting(gallery: Path) -> None:
    """Stop a command that was run inside a gallery, or inside one of its components."""
    if not gallery.exists():
        for outer in gallery.resolve().parents[:2]:
            if (outer / "gallery.yml").is_file():
                fix = "Run it from the project's folder."
                raise GalleryError(Problem(f"this would start a gallery inside {outer.name}/", fix))
