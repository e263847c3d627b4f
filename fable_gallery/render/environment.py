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
from fable_gallery.render.public_files import CODE, files_in, suffix
from fable_gallery.render.template_names import TemplateNames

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

    def __init__(self, found: Mapping[str, object]) -> None:
        self._found = found

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        if template not in self._found:
            raise TemplateNotFound(template)
        return read_text(Path(template)), template, None


class CardEnvironment(EscapingEnvironment):
    """Takes templates from the gallery, from the app's loader and from this package alone."""

    def __init__(self, app: Environment | None = None, words: Words | None = None) -> None:
        self.found: dict[str, Sequence[Path]] = {}
        """Each template's file, with the folders that it may include from. An app's has none."""
        super().__init__(_Loader(self.found), finalize=_as_printed)
        self.policies["json.dumps_kwargs"] = {"default": partial(to_jsonable_python, by_alias=True)}
        self.globals["fable_word"] = self.word
        self.shared_folders: list[Path] = []
        self._app, self._words = app, words or {}
        self._joined: dict[tuple[str, str], str] = {}
        self._paths: dict[Component, str] = {}
        self._loaded: dict[Component | str, Template] = {}
        if app:  # The app's templates are compiled here, where they escape, and `app` is only read.
            for extension in app.extensions.values():
                self.add_extension(type(extension))
            self.newstyle_gettext = getattr(app, "newstyle_gettext", False)
            self.filters.update(app.filters)
            self.tests.update(app.tests)
            self.globals.update(app.globals)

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
        """The file of a component's template. Its author named it, so it may be anywhere."""
        if component not in self._paths:
            self._paths[component] = self._find_own(component)
        return self._paths[component]

    def _find_own(self, component: Component) -> str:
        name, folder = str(component.renderer.template), component.folder
        for start in (component.file.parent, folder, *self._shared_roots()):
            if _is_file(file := os.path.normpath(start / name)):
                gallery = [folder.parent] if _is_file(folder / "component.py") else []
                self.found[file] = [Path(file).parent, folder, *gallery, *self._shared_roots()]
                return file
        return self.find_in_app(name) or name

    def of_component(self, component: Component) -> Template:
        if component not in self._loaded:
            self._loaded[component] = self.get_template(self.path_of(component))
        return self._loaded[component]

    def path_of_view(self, view: str) -> str | None:
        """The file of the gallery's replacement for a built-in card, if it has one."""
        return self._find(f"views/{view}.html.jinja", self.shared_folders, self._shared_roots())

    def of_view(self, view: str) -> Template:
        if view not in self._loaded:
            name = self.path_of_view(view) or f"{_BUILT_IN_PREFIX}views/{view}.html.jinja"
            self._loaded[view] = self.get_template(name, parent="")
        return self._loaded[view]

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
        with suppress(TemplateNotFound):
            loader = self._app and self._app.loader
            if self._app and loader and (file := loader.get_source(self._app, name)[1]):
                self.found[file := str(Path(file).absolute())] = ()
                return file
        return None

    def list_templates(self, *_: Any, **__: Any) -> list[str]:
        """The templates that any card can name."""
        names = [file.name for folder in self.shared_folders for file in folder.glob("*.jinja")]
        with suppress(TypeError):  # Not every loader can list.
            names += self._app.loader.list_templates() if self._app and self._app.loader else []
        return names

    def syntax_trees(self, files: Iterable[str]) -> dict[Path, nodes.Template]:
        """These templates, and all that they may include. Drawing reports one that is broken."""
        trees, unread = {}, list(files)
        for file in unread:
            with suppress(Exception):
                source = read_text(Path(file))
                is_plain = not MAY_HAVE_ADDRESS(source) and file.endswith(".jinja")
                tree = nodes.Template([]) if is_plain else self.parse(source, file, file)
                trees[Path(file)] = tree
                linked = (self.join_path(name, file) for name in self._linked(tree, file))
                unread += [other for other in linked if other in self.found and other not in unread]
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
        elif (roots := self.found.get(parent)) and self._may_link(name, parent):
            return self._find(name, self._starts(parent), roots) or self.find_in_app(name)
        return self.find_in_app(name)

    def _may_link(self, name: str, parent: str) -> bool:
        return bool(_TEMPLATE_NAME.fullmatch(name)) and (
            suffix(name) in _TEXT
            or name in TemplateNames(self.parse(read_text(Path(parent)))).linked()
        )

    def _starts(self, parent: str) -> list[Path]:
        return [*Path(parent).parents[:2], *self._shared_roots()]

    def _shared_roots(self) -> list[Path]:
        return [*self.shared_folders, *(folder.parent for folder in self.shared_folders)]

    def _find(self, name: str, starts: Sequence[Path], roots: Sequence[Path]) -> str | None:
        """The first file of this name that is under one of the roots, once links are followed."""
        for file in filter(_is_file, (Path(os.path.normpath(start / name)) for start in starts)):
            if any(file.resolve().is_relative_to(root.resolve()) for root in roots):
                self.found.setdefault(str(file), roots)
                return str(file)
        return None
