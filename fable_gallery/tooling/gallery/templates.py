"""The cards' Jinja environment, with what only previews need of it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, Template

from fable_gallery.folder.text import read_text
from fable_gallery.render.environment import CardEnvironment, Words


class PreviewEnvironment(CardEnvironment):
    def __init__(self, app: Environment | None, words: Words, stand_ins: Mapping[str, Any]) -> None:
        super().__init__(app, words)
        self._asked_of_app: set[str] = set()
        self._compiled: dict[object, Template] = {}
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

    def compile_together(self, files: Iterable[str]) -> None:
        """All take one stage before any takes the next, which is a fifth quicker."""
        forms: dict[str, Any] = dict.fromkeys(file for file in files if file in self.found)
        for stage in (self._tree, partial(self.compile, raw=True), self._template):
            given, forms = forms, {}
            for file, form in given.items():
                with suppress(Exception):  # Drawing meets a broken template again, and reports it.
                    forms[file] = stage(form, file, file)
        self._compiled = dict(forms.items())

    def _tree(self, _: None, name: str, file: str) -> Any:
        return self.parse(read_text(Path(file)), name, file)

    def _template(self, python: str, name: str, file: str) -> Template:
        code = compile(python, file, "exec", dont_inherit=True)
        return self.template_class.from_code(self, code, self.globals)

    def get_template(self, name: Any, *given: Any, **options: Any) -> Template:
        return self._compiled.get(name) or super().get_template(name, *given, **options)

    def find_in_app(self, name: str) -> str | None:
        self._asked_of_app.add(name)
        return super().find_in_app(name)

    def files_to_watch(self) -> set[str]:
        """The templates that were found, and any of the app's that has appeared since."""
        late = map(super().find_in_app, self._asked_of_app.copy())  # Another thread may be drawing.
        return {*filter(None, late), *self.found.copy()}
