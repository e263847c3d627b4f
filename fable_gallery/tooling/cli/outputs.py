"""`tools`, `render` and `export`: a gallery in the forms that other programs take."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from fable_gallery.adapters.definitions import Format, routing_prompt, tool_definitions
from fable_gallery.errors import GalleryError, Problem, Problems, counted, printable, short_path
from fable_gallery.registry import Registry
from fable_gallery.tooling.chats.page import chat_page
from fable_gallery.tooling.chats.saved import read_chat
from fable_gallery.tooling.cli.errors import running
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.site.export import export as export_site


def tools(gallery: Path, shape: Format, prompt: bool) -> None:
    with running():
        registry = Registry.from_folder(gallery)
        text = (
            routing_prompt(registry)
            if prompt
            else json.dumps(tool_definitions(registry, shape), indent=2)
        )
    click.echo(text)


def render(file: Path, gallery: Path, output: Path | None) -> None:
    problems = Problems()
    with running():
        if output and output.resolve() == file.resolve():
            raise GalleryError(Problem("the page would replace the chat", "Name another output."))
        loaded = Gallery(gallery)
        loaded.require_loaded()
        messages = read_chat(file.absolute(), problems)
        if not messages:
            problems.raise_any()
        page = chat_page(loaded, messages, file.name).encode(errors="replace")
        if output:
            write_atomically(output, page)
    if not output:
        click.echo(page)
    try:
        problems.raise_any()
    except GalleryError as error:
        click.echo(f"{printable(str(error))}\nThe page shows what could be read.", err=True)
        sys.exit(1)


def export(folder: Path, gallery: Path) -> None:
    with running():
        written, removed = export_site(Gallery(gallery), folder)
    done = f"Wrote {counted(written, 'file')}" if written else "Nothing had to be written"
    stale = f", and removed {counted(removed, 'stale file')}" if removed else ""
    click.echo(f"{done} in {short_path(folder.absolute())}/{stale}.")
