"""What every command shares: `--gallery`, and exit status 2 when it cannot run."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from fable_gallery.cli import reporting
from fable_gallery.errors import GalleryError, Problem

gallery_option = click.option(
    "--gallery",
    type=click.Path(path_type=Path),
    default="gallery",
    show_default=True,
    metavar="DIR",
    help="The gallery folder.",
)


@contextmanager
def running(as_json: bool = False) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # A component's own `print` is not our output.
            yield
        return
    except GalleryError as error:
        problems = error.problems
    except OSError as error:
        file = Path(error.filename) if error.filename else None
        problems = (
            Problem(error.strerror or str(error), "Put that right and run it again.", file),
        )
    except KeyboardInterrupt:
        sys.exit(130)
    click.echo("\n".join(map(str, problems)), err=True)
    if as_json:
        click.echo(json.dumps({"problems": list(map(reporting.problem_as_json, problems))}))
    sys.exit(2)
