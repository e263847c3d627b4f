"""How a command says that it cannot run."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click

from fable_gallery.errors import GalleryError, Problem, printable, short_path
from fable_gallery.tooling.parallel import collect_rarely


@contextmanager
def running(as_json: bool = False) -> Iterator[None]:
    """Surround a command's work, so that a mistake is printed and the command exits with 2."""
    collect_rarely()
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
    click.echo(printable("\n".join(map(str, problems))), err=True)
    if as_json:
        click.echo(json.dumps({"problems": list(map(problem_as_json, problems))}))
    sys.exit(2)


def problem_as_json(problem: Problem) -> dict[str, Any]:
    file = problem.file and short_path(problem.file)
    return {"file": file, "line": problem.line, "message": problem.message}
