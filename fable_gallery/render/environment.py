"""The Jinja environment that cards are drawn in, and where it finds templates."""

import logging
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, Template, TemplateNotFound, nodes
from markupsafe import Markup
from pydantic_core import to_jsonable_python

from fable_gallery.component import Component
from fable_gallery.folder.text import read_text
from fable_gallery.folder.words import WORDS
from fable_gallery.render.addresses import COMPUTED, MAY_HAVE_ADDRESS
from fable_gallery.render.app_templates import AppTemplates
from fable_gallery.render.data import DataLayout
from fable_gallery.render.functions import FunctionTemplate, asset_names, code_of, templates_in
from fable_gallery.render.public_files import CODE, files_in, suffix
from fable_gallery.render.template_names import TemplateNames, asset_calls

log = logging.getLogger("fable_gallery")
type Words = Mapping[str, str] | Callable[[str], str]
BUILT_IN = Path(__file__).parent / "templates"
_BUILT_IN_PREFIX = "fable/"
# A payload may write a name. Only its start may go up, and it cannot be hidden, rooted or Python.
_TEMPLATE_NAME = re.compile(r"(\.\.?/)*+((\./)*+[^./\\:][^/\\:]*(/|$))+(?<!\.py)", re.IGNORECASE)
_MARKUP = {".jinja", ".jinja2", ".j2", ".html", ".htm", ".svg"}
_TEXT = {*_MARKUP, *CODE, ".txt", ".md"}
"""Any other file may be private data, so a template must spell out its name to include it."""
_is_file = os.path.isfile  # `Path.is_file` raises for a name that is too long.


def as_markup(html: str) -> Markup:
    """Half of a surrogate pair in a payload would otherwise break the host's response."""
    return Markup(html if html.isascii() else html.encode(errors="replace").decode())


def _as_printed(value: object) -> object:
    return "" if value is None else value.value if isinstance(value, Enum) else value


class EscapingEnvironment(Environment):
    """Escapes what it prints, and refuses an undefined name."""

    def __init__(self, loader: BaseLoader, **options: Any) -> None:
        super().__init__(
            loader=loader,
            autoescape=True,
            undefined=StrictUndefined,
            optimized=False,
            cache_size=-1,
            auto_reload=False,
            **options,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of maps is slow to copy, which it does for each render."""
        return {**self.globals, **d} if d else self.globals


class _Loader(BaseLoader):
    """A template's name is its absolute path, so namesakes in two folders never meet."""

    def __init__(self, cards: CardEnvironment) -> None:
        self._cards = cards

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        if template not in self._cards.found:
            raise TemplateNotFound(template)
        return read_text(Path(template)), template, None

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        # A helper of the app's may ask its `environment` for a template by the app's name.
        key = name if self._cards.has(name) else self._cards.find_in_app(name) or name
        app = self._cards.owner_of(key)
        return app.compile(key) if app else super().load(environment, key, globals)


class CardEnvironment(EscapingEnvironment):
    """Takes templates from the gallery, from the app's loader and from this package alone.

    A template is known by a key: its file, or a key of `app_templates`.
    """

    def __init__(
        self,
        app: Environment | None = None,
        words: Words | None = None,
        overrides: Mapping[str, Any] = {},
    ) -> None:
        self.found: dict[str, Sequence[Path]] = {}
        """The file of each template that is not the app's, with the folders it may include from."""
        super().__init__(_Loader(self), finalize=_as_printed)
        self.policies["json.dumps_kwargs"] = {"default": partial(to_jsonable_python, by_alias=True)}
        self.globals.update(overrides, fable_word=self.word, fable_data=DataLayout(self.word))
        self.shared_folders: list[Path] = []
        self._words, self._overrides = words or {}, overrides
        self._joined: dict[tuple[str, str], str] = {}
        self._paths: dict[Component, str] = {}
        self._own: dict[Component, Template | FunctionTemplate] = {}
        self._views: dict[str, Template] = {}
        link = partial(self.get_template, parent="")
        self.app_templates = AppTemplates(app, self, overrides, link) if app else None

    def share(self, gallery: Path) -> None:
        """Give cards the macros and views of a gallery's `_shared` folder."""
        if (folder := gallery / "_shared") not in self.shared_folders and folder.is_dir():
            self.shared_folders.append(folder)

    def word(self, text: str) -> str:
        """A built-in card's word in the app's language. It stays English if translating fails."""
        if text not in WORDS:
            return text
        try:
            word = self._words(text) if callable(self._words) else self._words.get(text)
            return str(word or text)
        except Exception:
            log.exception("Could not translate %r", text)
            return text

    def path_of(self, component: Component) -> str:
        """The key of a component's template, which may be anywhere. A function's is empty."""
        if component not in self._paths:
            self._paths[component] = self._find_own(component)
        return self._paths[component]

    def _find_own(self, component: Component) -> str:
        if callable(component.renderer.template):
            return ""
        name, folder = str(component.renderer.template), component.folder
        for start in (component.file.parent, folder, *self._shared_roots()):
            if _is_file(file := os.path.normpath(start / name)):
                gallery = [folder.parent] if _is_file(folder / "component.py") else []
                self.found[file] = [Path(file).parent, folder, *gallery, *self._shared_roots()]
                return file
        return self.find_in_app(name) or name

    def of_component(self, component: Component) -> Template | FunctionTemplate:
        if component not in self._own:
            if callable(function := component.renderer.template):
                self._own[component] = FunctionTemplate(function, self._overrides)
            else:
                self._own[component] = self.get_template(self.path_of(component))
        return self._own[component]

    def path_of_view(self, view: str) -> str | None:
        """The file of the gallery's replacement for a built-in card, if it has one."""
        return self._find(f"views/{view}.html.jinja", self.shared_folders, self._shared_roots())

    def of_view(self, view: str) -> Template:
        if view not in self._views:
            name = self.path_of_view(view) or f"{_BUILT_IN_PREFIX}views/{view}.html.jinja"
            self._views[view] = self.get_template(name, parent="")
        return self._views[view]

    def built_in(self, name: str) -> Template:
        return self.get_template(_BUILT_IN_PREFIX + name, parent="")

    def join_path(self, template: str, parent: str) -> str:
        """Resolve an `import`, `include` or `extends`. A payload may have written the name."""
        if (key := (template, parent)) not in self._joined:
            if not (file := self._resolve(template, parent)):
                return template  # The loader refuses it, so `ignore missing` still works.
            if posixpath.normpath(template) != template:
                return file  # Remembering every spelling of a name would fill memory.
            self._joined[key] = file
        return self._joined[key]

    def find_in_app(self, name: str) -> str | None:
        return self.app_templates.find(name) if self.app_templates else None

    def owner_of(self, key: str) -> AppTemplates | None:
        """The app's templates, if this is one of them."""
        app = self.app_templates
        return app if app and key in app.found else None

    def has(self, key: str) -> bool:
        return key in self.found or self.owner_of(key) is not None

    def file_of(self, key: str) -> Path | None:
        app = self.owner_of(key)
        return app.found[key].file if app else Path(key) if key in self.found else None

    def text_of(self, key: str) -> str:
        app = self.owner_of(key)
        return app.text_of(key) if app else read_text(Path(key))

    def tree_of(self, key: str) -> nodes.Template:
        if app := self.owner_of(key):
            name, file = app.found[key]
            return app.environment.parse(app.text_of(key), name, str(file or f"<{name}>"))
        return self.parse(read_text(Path(key)), key, key)

    def list_templates(self, *_: Any, **__: Any) -> list[str]:
        """The templates that any card can name."""
        names = [file.name for folder in self.shared_folders for file in folder.glob("*.jinja")]
        return names + (self.app_templates.list_templates() if self.app_templates else [])

    def reached(self, keys: Iterable[str]) -> dict[str, nodes.Template]:
        """These templates, and all that they may include. Drawing reports one that is broken."""
        trees, unread = {}, list(keys)
        for key in unread:
            with suppress(Exception):
                is_plain = key.endswith(".jinja") and not MAY_HAVE_ADDRESS(self.text_of(key))
                trees[key] = tree = nodes.Template([]) if is_plain else self.tree_of(key)
                linked = dict.fromkeys(self.join_path(n, key) for n in self._linked(tree, key))
                unread += [other for other in linked if self.has(other) and other not in unread]
        return trees

    def syntax_trees(self, component: Component, keys: Iterable[str]) -> dict[Path, nodes.Template]:
        """By file, all that may name a public file when these templates or a function draw."""
        trees: dict[Path, nodes.Template] = {}
        if callable(component.renderer.template):
            names = [name for code in code_of(component).values() for name in asset_names(code)]
            trees[component.file] = asset_calls(names)
            if _is_file(component.folder / "component.py"):
                public = {component.folder / name for name in names}
                keys = [*keys, *(str(f) for f in templates_in(component.folder) if f not in public)]
        for key, tree in self.reached(keys).items():
            # A template with no file counts as part of the component's definition.
            file = self.file_of(key) or (component.file if self.has(key) else Path(key))
            trees[file] = nodes.Template(trees[file].body + tree.body) if file in trees else tree
        return trees

    def _linked(self, tree: nodes.Template, parent: str) -> Iterator[str]:
        """The names that a template links to. A computed one means each match in its subfolder."""
        for name in TemplateNames(tree).linked():
            if COMPUTED not in name:
                yield name
            elif subfolder := posixpath.dirname(name.partition(COMPUTED)[0]):
                pattern = re.compile(".*".join(map(re.escape, name.split(COMPUTED))))
                for start in self._starts(parent):
                    names = (f"{subfolder}/{file}" for file in files_in(start / subfolder))
                    yield from (n for n in names if suffix(n) in _MARKUP and pattern.fullmatch(n))

    def _resolve(self, name: str, parent: str) -> str | None:
        if name.startswith(_BUILT_IN_PREFIX):
            file = BUILT_IN / name.removeprefix(_BUILT_IN_PREFIX)
            if _TEMPLATE_NAME.fullmatch(name) and _is_file(file):
                self.found[str(file)] = [BUILT_IN]
                return str(file)
        elif app := self.owner_of(parent):
            return self.find_in_app(app.environment.join_path(name, app.found[parent].name))
        elif (roots := self.found.get(parent)) and self._may_link(name, parent):
            return self._find(name, self._starts(parent), roots) or self.find_in_app(name)
        return self.find_in_app(name)

    def _may_link(self, name: str, parent: str) -> bool:
        return bool(_TEMPLATE_NAME.fullmatch(name)) and (
            suffix(name) in _TEXT or name in TemplateNames(self.tree_of(parent)).linked()
        )

    def _starts(self, parent: str) -> list[Path]:
        return [*(self.file_of(parent) or Path()).parents[:2], *self._shared_roots()]

    def _shared_roots(self) -> list[Path]:
        return [*self.shared_folders, *(folder.parent for folder in self.shared_folders)]

    def _find(self, name: str, starts: Sequence[Path], roots: Sequence[Path]) -> str | None:
        """The first file of this name that is under one of the roots, once links are followed."""
        for file in filter(_is_file, (Path(os.path.normpath(start / name)) for start in starts)):
            if any(file.resolve().is_relative_to(root.resolve()) for root in roots):
                self.found.setdefault(str(file), roots)
                return str(file)
        return None
