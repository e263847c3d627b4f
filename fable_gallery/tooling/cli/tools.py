"""The `tools` command."""

import json
from pathlib import Path
from typing import Any

import click

from fable_gallery.tooling.cli import options, terminal
lazy from fable_gallery.adapters.definitions import routing_prompt, tool_definitions
lazy from fable_gallery.registry import Registry

_FORMATS = click.Choice(["ai-sdk", "openai", "openai-chat", "anthropic", "mcp"])


@click.command()
@options.gallery
@click.option("--format", "shape", type=_FORMATS, default="ai-sdk")
@click.option("--prompt", is_flag=True, help="Print the manifests as one routing prompt instead.")
def tools(gallery: Path, shape: Any, prompt: bool) -> None:
    """Print the tool definitions for a model's API, as a JSON list."""
    with terminal.running():
        registry = Registry.from_folder(gallery)
        if prompt:
            text = routing_prompt(registry)
        else:
            text = json.dumps(tool_definitions(registry, shape), indent=2)
    click.echo(text)
