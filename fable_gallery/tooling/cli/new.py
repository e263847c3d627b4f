"""The `new` command."""

from pathlib import Path

import click

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.cli import options, terminal
lazy from fable_gallery.tooling.scaffold.component import start_component


@click.command()
@click.argument("name")
@options.gallery
@click.option("--model", metavar="MODULE:CLASS", help="Use this model of yours as the schema.")
@click.option("--payload", type=options.PATH, metavar="FILE", help="Start from this JSON input.")
def new(name: str, gallery: Path, model: str | None, payload: Path | None) -> None:
    """Write a new component. NAME is its tool's name."""
    with terminal.running():
        refuse_nesting(gallery)
        folder = start_component(name, gallery, model, payload)
    click.echo(f"added   {short_path(folder)}")
    click.echo(
        "Say what it is for in component.py and manifest.md, and see it with `mkdocs serve`."
    )


def refuse_nesting(gallery: Path) -> None:
    """Stop a command that was run inside a gallery, or inside one of its components."""
    if not gallery.exists():
        for outer in gallery.resolve().parents[:2]:
            if (outer / "gallery.yml").is_file():
                fix = "Run it from the project's folder."
                raise GalleryError(Problem(f"this would start a gallery inside {outer.name}/", fix))
