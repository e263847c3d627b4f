"""The `render` command."""

import sys
from pathlib import Path

import click

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.tooling.cli import options, terminal
from fable_gallery.tooling.phrases import printable
lazy from fable_gallery.tooling.chats.page import chat_page
lazy from fable_gallery.tooling.chats.saved import read_chat
lazy from fable_gallery.tooling.files import write_atomically
lazy from fable_gallery.tooling.gallery.loader import Gallery


@click.command()
@click.argument("file", type=options.PATH)
@options.gallery
@click.option("--output", "-o", type=options.PATH, metavar="PAGE", help="Write it here.")
def render(file: Path, gallery: Path, output: Path | None) -> None:
    """Draw a saved part, message, chat or SSE recording, and print the page.

    The chat may be the AI SDK's, pydantic-ai's, LangChain's, OpenAI's or Anthropic's.
    """
    problems = Problems()
    with terminal.running():
        if output and output.resolve() == file.resolve():
            raise GalleryError(Problem("the page would replace the chat", "Name another output."))
        loaded = Gallery(gallery)
        loaded.require_loaded()
        messages = read_chat(file.absolute(), problems, loaded.registry)
        if not any(message["parts"] for message in messages):
            problems.raise_any()
        page = chat_page(loaded, messages, file.name).encode(errors="replace")
        if output:
            write_atomically(output, page)
    if not output:
        click.echo(page)
    if problems:
        lines = [*map(str, problems), "The page shows what could be read."]
        click.echo(printable("\n".join(lines)), err=True)
        sys.exit(1)
