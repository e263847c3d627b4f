"""Imports what a user names in their app, as `package.module:name`."""

import pkgutil
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import Environment

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.documents import Document
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.imports import make_importable
from fable_gallery.folder.settings import read_settings

_HOLDING = ("env", "jinja_env")
"""Where Starlette's templates and a Flask app keep their environment."""


def import_named(name: str, gallery: Path) -> Any:
    """Import `package.module:name`. A mistake has a file only if it is inside the app."""
    if not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", name):
        fix = "Write it as `package.module:name`."
        raise GalleryError(Problem(f"`{name}` cannot be imported", fix))
    try:
        make_importable(gallery.resolve())
        return pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise GalleryError(_explained(error, name)) from None


def import_setting[T](key: str, kind: type[T], settings: Document, problems: Problems) -> T | None:
    """Import the object that a setting names, or call the function that makes it."""
    name = settings.value.get(key) if isinstance(settings.value, dict) else None
    if not isinstance(name, str):
        return None
    try:
        found = import_named(name, settings.file.parent)
        inner = next((a for a in _HOLDING if isinstance(getattr(found, a, None), kind)), None)
        found = found() if callable(found) and not inner else found
        if isinstance(found, kind):
            return found
        fix = f"Name the `{kind.__name__}` itself, or a function that returns it."
        fix = f"Write `{name}.{inner}`." if inner else fix
        problem = Problem(f"`{name}` is a `{type(found).__name__}`", fix)
    except (Exception, SystemExit) as error:
        problem = _explained(error, name)
    problems.add(problem if problem.file else settings.problem([key], problem.cause, problem.fix))
    return None


def set_up_app(gallery: Path) -> None:
    """Import what the settings name, which is what sets up a framework such as Django."""
    settings = read_settings(gallery, ignored := Problems())[1]
    import_setting("environment", Environment, settings, ignored)
    import_setting("stand_ins", dict, settings, ignored)


def _explained(error: BaseException, name: str) -> Problem:
    problem = explain_failure(error, Path(), 0, f"loading `{name}`")[0]
    return problem if problem.line else replace(problem, file=None, line=None)
