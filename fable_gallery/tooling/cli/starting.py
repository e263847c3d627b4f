"""`init`, `new` and `add`."""

from __future__ import annotations

from pathlib import Path

import click

from fable_gallery.errors import GalleryError, Problem, gallery_option, short_path
from fable_gallery.registry import Registry
from fable_gallery.tooling.cli.errors import running
from fable_gallery.tooling.scaffold import catalogue
from fable_gallery.tooling.scaffold.component import start_component
from fable_gallery.tooling.scaffold.project import WORKFLOW, start_project


def init(folder: Path) -> None:
    with running():
        done, gallery = start_project(folder.absolute())
    for file, what in done.items():
        click.echo(f"{what:8}{short_path(file)}")
    if done[folder.absolute() / WORKFLOW] == "added":
        click.echo("\nThe workflow installs requirements.txt, so list fable-gallery there.")
    new, add = (f"fable-gallery {name}{gallery_option(gallery)}" for name in ("new", "add"))
    click.echo(f"Next, run `{new} NAME` or `{add}`, then `mkdocs serve`.")


def new(name: str, gallery: Path, model: str | None, payload: Path | None) -> None:
    with running():
        _refuse_nesting(gallery)
        folder = start_component(name, gallery, model, payload)
    click.echo(f"added   {short_path(folder)}")
    click.echo(
        "Say what it is for in component.py and manifest.md, and see it with `mkdocs serve`."
    )


def add(names: tuple[str, ...], gallery: Path) -> None:
    if not names:
        _print_catalogue(catalogue.components())
        return
    with running():
        _refuse_nesting(gallery)
        added = catalogue.add(names, gallery)
    _print_added(added)


def _refuse_nesting(gallery: Path) -> None:
    """The command was run in the gallery, or in one of its components."""
    if not gallery.exists():
        for outer in gallery.resolve().parents[:2]:
            if (outer / "gallery.yml").is_file():
                fix = "Run it from the project's folder."
                raise GalleryError(Problem(f"this would start a gallery inside {outer.name}/", fix))


def _print_catalogue(components: Registry) -> None:
    listing = click.HelpFormatter(max_width=120)
    listing.write_dl(sorted((c.name, c.tool.description) for c in components))
    click.echo(f"{listing.getvalue()}\nCopy one into your gallery with `fable-gallery add NAME`.")


def _print_added(added: catalogue.Added) -> None:
    for label, paths in (
        ("added", added.copied),
        ("present", added.unchanged),
        ("kept", added.kept),
    ):
        for path in paths:
            click.echo(f"{label:8}{short_path(path)}")
    if added.kept:
        click.echo(
            "What was kept differs from the catalogue, and was not touched. "
            "To get the catalogue's, move yours away and run this again."
        )
    if added.copied:
        click.echo("See it with `mkdocs serve`, then run `fable-gallery approve`.")
