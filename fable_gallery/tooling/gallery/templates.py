"""The cards' Jinja environment, with what only previews need of it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment, Template, nodes

from fable_gallery.component import Component
from fable_gallery.render.environment import CardEnvironment, Words
from fable_gallery.render.functions import FunctionTemplate
from fable_gallery.tooling.gallery.reads import files_read


class PreviewEnvironment(CardEnvironment):
    def __init__(self, app: Environment | None, words: Words, stand_ins: Mapping[str, Any]) -> None:
        # A global such as Starlette's `url_for` reads the request from the template's context. In
        # the app it fails in a macro that has no context, and so its stand-in must in a preview.
        real = app.globals if app else {}
        marks = {name: getattr(real.get(name), "jinja_pass_arg", "") for name in stand_ins}
        self.names = {
            n: v for n, v in stand_ins.items() if getattr(marks[n], "name", "") == "context"
        }
        """The stand-ins that are passed to each card, where the others are globals."""
        super().__init__(app, words, {n: v for n, v in stand_ins.items() if n not in self.names})
        self._asked_of_app: set[str] = set()
        self._links: dict[str, list[str]] = {}
        # Compiling a template, finding its files and checking it all start from one syntax tree.
        self.parse = lru_cache(maxsize=128)(self.parse)  # type: ignore[method-assign]
        if self.app_templates:
            own = self.app_templates.environment
            own.parse = lru_cache(maxsize=128)(own.parse)  # type: ignore[method-assign]
            # Only a template that was compiled with a `finalize` can be asked what it prints.
            own.finalize = own.finalize or (lambda value: value)

    def of_component(self, component: Component) -> Template | FunctionTemplate:
        if callable(component.renderer.template):
            files_read.start()
        return super().of_component(component)

    def _linked(self, tree: nodes.Template, parent: str) -> Iterator[str]:
        """Each card that shares a template asks this, for its files and again for its source."""
        if parent not in self._links:
            self._links[parent] = list(super()._linked(tree, parent))
        return iter(self._links[parent])

    def find_in_app(self, name: str) -> str | None:
        self._asked_of_app.add(name)
        return super().find_in_app(name)

    def files_to_watch(self) -> set[str]:
        """The templates that were found, and any of the app's that has appeared since."""
        late = map(super().find_in_app, self._asked_of_app.copy())  # Another thread may be drawing.
        files = map(self.file_of, filter(None, late))
        return {*map(str, filter(None, files)), *self.found.copy()}
