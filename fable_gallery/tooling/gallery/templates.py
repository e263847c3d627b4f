"""The cards' Jinja environment, with what only previews need of it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment

from fable_gallery.render.environment import CardEnvironment, Words


class PreviewEnvironment(CardEnvironment):
    def __init__(self, app: Environment | None, words: Words, stand_ins: Mapping[str, Any]) -> None:
        super().__init__(app, words)
        self._asked_of_app: set[str] = set()
        # Compiling a template, finding its files and checking it all start from one syntax tree.
        self.parse = lru_cache(maxsize=128)(self.parse)  # type: ignore[method-assign]
        # A global such as Starlette's `url_for` reads the request from the template's context. In
        # the app it fails in a macro that has no context, and so its stand-in must in a preview.
        marks = {name: getattr(self.globals.get(name), "jinja_pass_arg", "") for name in stand_ins}
        self.names = {
            n: v for n, v in stand_ins.items() if getattr(marks[n], "name", "") == "context"
        }
        """The stand-ins that are passed to each card, where the others are globals."""
        self.globals.update({n: v for n, v in stand_ins.items() if n not in self.names})

    def find_in_app(self, name: str) -> str | None:
        self._asked_of_app.add(name)
        return super().find_in_app(name)

    def files_to_watch(self) -> set[str]:
        """The templates that were found, and any of the app's that has appeared since."""
        late = map(super().find_in_app, self._asked_of_app.copy())  # Another thread may be drawing.
        return {*filter(None, late), *self.found.copy()}
