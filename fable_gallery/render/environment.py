"""The Jinja environment that cards are drawn in, and where it finds templates."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound
from pydantic_core import to_jsonable_python

from fable_gallery.component import Component
from fable_gallery.folder.text import read_text
from fable_gallery.folder.words import WORDS
from fable_gallery.render.markup import EscapingEnvironment

BUILT_IN = Path(__file__).parent / "templates"
_BUILT_IN_PREFIX = "fable/"
_MOST_MISSING = 100
Words: TypeAlias = Mapping[str, str] | Callable[[str], str]


class _PathLoader(BaseLoader):
    """A template's name is its absolute path, so namesakes in two folders never meet."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        path = Path(template)
        if not path.is_absolute() or not path.is_file():
            raise TemplateNotFound(template)
        return read_text(path), template, None


class CardEnvironment(EscapingEnvironment):
    def __init__(self, app: Environment | None = None, words: Words | None = None) -> None:
        super().__init__(_PathLoader())
        self.policies["json.dumps_kwargs"] = {"default": partial(to_jsonable_python, by_alias=True)}
        self.globals["fable_word"] = self.word
        self.shared_folders: list[Path] = []
        self._words = words or {}
        self._found: dict[tuple[str, ...], str] = {}
        self._missing: set[str] = set()
        self._of_component: dict[Component, Template] = {}
        self._of_view: dict[str, Template] = {}
        self._app, self._from_app = app, set[str]()
        if app:
            self._borrow(app)

    def share(self, gallery: Path) -> None:
        """Give cards the macros and views of this gallery."""
        if (folder := gallery / "_shared") not in self.shared_folders and folder.is_dir():
            self.shared_folders.append(folder)

    def stand_in(self, stand_ins: Mapping[str, Any]) -> dict[str, Any]:
        """Make them globals, except those that this gives back, to be passed as `names`.

        A global such as Starlette's `url_for` reads the request from the template's context. In the
        app it fails in a macro that has no context, and so it must in a preview.
        """
        marks = {name: getattr(self.globals.get(name), "jinja_pass_arg", "") for name in stand_ins}
        names = {n: v for n, v in stand_ins.items() if getattr(marks[n], "name", "") == "context"}
        self.globals.update({n: v for n, v in stand_ins.items() if n not in names})
        return names

    def word(self, text: str) -> str:
        if text not in WORDS:
            return text
        return self._words(text) if callable(self._words) else self._words.get(text, text)

    def _borrow(self, app: Environment) -> None:
        """The app's templates are compiled here, where they escape, and `app` is only read."""
        for extension in app.extensions.values():
            self.add_extension(type(extension))
        self.newstyle_gettext = getattr(app, "newstyle_gettext", False)
        self.filters.update(app.filters)
        self.tests.update(app.tests)
        self.globals.update(app.globals)

    def join_path(self, template: str, parent: str) -> str:
        """Resolve an `import`, `include` or `extends`, starting beside the file that has it."""
        if template.startswith(_BUILT_IN_PREFIX):
            return self._find(template.removeprefix(_BUILT_IN_PREFIX), BUILT_IN)
        if parent in self._from_app:
            return self._in_app(template)
        folder = Path(parent).parent
        return self._find(template, folder, folder.parent)

    def list_templates(self, *_: Any, **__: Any) -> list[str]:
        """Those that any card can name."""
        names = [file.name for folder in self.shared_folders for file in folder.glob("*.jinja")]
        with suppress(TypeError):  # Not every loader can list.
            names += self._app.loader.list_templates() if self._app and self._app.loader else []
        return names

    def found_files(self) -> set[str]:
        """With those of the app that were missing, and are there now."""
        # Copies, since another thread may be drawing.
        late = map(self._file_in_app, self._missing.copy())
        return {*self._found.copy().values(), *filter(None, late)}

    def path_of(self, component: Component) -> str:
        name = str(component.renderer.template)
        return self._find(name, component.file.parent, component.folder)

    def of_component(self, component: Component) -> Template:
        if component not in self._of_component:
            self._of_component[component] = self.get_template(self.path_of(component))
        return self._of_component[component]

    def of_view(self, view: str) -> Template:
        """The gallery's replacement for a built-in card, else ours."""
        if view not in self._of_view:
            path = self._find(f"views/{view}.html.jinja", *self.shared_folders, BUILT_IN)
            self._of_view[view] = self.get_template(path)
        return self._of_view[view]

    def packaged(self, view: str) -> Template:
        return self.get_template(str(BUILT_IN / "views" / f"{view}.html.jinja"))

    def _find(self, name: str, *folders: Path) -> str:
        key = (name, *map(str, folders))
        if key not in self._found:
            shared = self.shared_folders
            everywhere = (*folders, *shared, *(folder.parent for folder in shared))
            path = next((f / name for f in everywhere if (f / name).is_file()), None)
            if (found := os.path.normpath(path) if path else self._in_app(name)) == name:
                return name  # The loader refuses it, so `ignore missing` still works.
            self._found[key] = found
        return self._found[key]

    def _in_app(self, name: str) -> str:
        if (name,) not in self._found:
            if not (file := self._file_in_app(name)):
                if len(self._missing) < _MOST_MISSING:  # A payload may have named it.
                    self._missing.add(name)
                return name
            self._found[name,] = file
            self._from_app.add(file)
        return self._found[name,]

    def _file_in_app(self, name: str) -> str | None:
        with suppress(TemplateNotFound):
            if self._app and self._app.loader:
                file = self._app.loader.get_source(self._app, name)[1]
                return file and str(Path(file).absolute())
        return None
