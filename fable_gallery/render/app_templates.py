"""An app's own Jinja templates, compiled with the app's syntax and policies but always escaping."""

import copy
import os
import posixpath
import sys
from collections.abc import Callable, Mapping, MutableMapping
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound

from fable_gallery.errors import GalleryError, Problem


class AppTemplate(NamedTuple):
    name: str
    """What the app's loader calls it."""
    file: Path | None
    """A template from a `DictLoader` or a database has none."""


class AppTemplates(BaseLoader):
    """Finds and compiles an app's templates. The app's environment is only read.

    Args:
        app: The app's environment.
        cards: The cards' environment, which is given the app's filters, globals and extensions.
        overrides: Globals that replace the app's.
        link: Gives the template for a name that one of the app's templates includes.
    """

    def __init__(
        self,
        app: Environment,
        cards: Environment,
        overrides: Mapping[str, Any],
        link: Callable[[str], Template],
    ) -> None:
        self._app, self._link = app, link
        self.found: dict[str, AppTemplate] = {}
        """Each template by its key, which is never the path of a card's template."""
        cards.extensions = {name: each.bind(cards) for name, each in app.extensions.items()}
        cards.extend(**vars(app))  # Extensions keep their settings on the environment.
        cards.policies |= {k: v for k, v in app.policies.items() if k.startswith("ext.")}
        cards.filters.update(app.filters)
        cards.tests.update(app.tests)
        cards.globals.update(app.globals, **overrides)
        self.has_jinjax = _adopt_jinjax(cards, overrides)
        self.environment = own = _escaping(app, loader=self, auto_reload=False, cache_size=400)
        own.filters, own.tests, own.globals = cards.filters, cards.tests, cards.globals
        own.make_globals = cards.make_globals  # type: ignore[method-assign]
        if not own.policies["json.dumps_function"]:  # Props hold models, which `json` refuses.
            key = "json.dumps_kwargs"
            own.policies = own.policies | {key: cards.policies[key] | own.policies[key]}

    def find(self, name: str) -> str | None:
        """The key of a template. Every spelling of a name has one key, to keep memory bounded."""
        try:
            file = self._source(name)[1]
        except TemplateNotFound:
            return None
        key = f"app:{posixpath.normpath(f'./{name}')}"
        is_file = file and os.path.isfile(file)  # noqa: PTH113 (`Path` raises for a long name.)
        self.found[key] = AppTemplate(name, Path(file).absolute() if file and is_file else None)
        return key

    def text_of(self, key: str) -> str:
        return self._source(self.found[key].name)[0] or ""

    def compile(self, key: str) -> Template:
        own, (name, file) = self.environment, self.found[key]
        if (source := self._source(name)[0]) is not None:
            code = own.compile(source, name, str(file or f"<{name}>"))
            return own.template_class.from_code(own, code, own.globals)
        escapes = self._app.autoescape
        if not (escapes(name) if callable(escapes) else escapes):
            cause = f"`{name}` was compiled in advance without escaping"
            raise GalleryError(Problem(cause, "Turn `autoescape` on, and compile it again."))
        return self._loader().load(own, name, own.globals)

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        return self._link(name)

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str | None, Callable[[], bool] | None]:
        return self._loader().get_source(self._app, template)

    def list_templates(self) -> list[str]:
        try:
            return self._loader().list_templates()
        except TypeError:  # Not every loader can list.
            return []

    def _loader(self) -> BaseLoader:
        return self._app.loader or BaseLoader()

    def _source(self, name: str) -> tuple[str | None, str | None]:
        """A template's text and file. One from a `ModuleLoader` has neither."""
        try:
            return self.get_source(self._app, name)[:2]
        except RuntimeError:
            self._loader().load(self.environment, name)
            return None, None


def _escaping(environment: Environment, **options: Any) -> Environment:
    # The app's cache of bytecode holds what it compiled without escaping.
    return environment.overlay(autoescape=True, bytecode_cache=None, enable_async=False, **options)


def _adopt_jinjax(cards: Environment, overrides: Mapping[str, Any]) -> bool:
    """JinjaX draws its tags in an environment of its own, which seldom escapes. A copy does."""
    catalog: Any = cards.globals.get("catalog")
    if not ((jinjax := sys.modules.get("jinjax")) and isinstance(catalog, jinjax.Catalog)):
        return False
    twin = copy.copy(catalog)
    kept = {name: getattr(catalog, name) for name in ("root_url", "file_ext", "fingerprint")}
    jinjax.Catalog.__init__(twin, **kept)
    twin.prefixes, twin.jinja_env = catalog.prefixes, _escaping(catalog.jinja_env)
    twin.jinja_env.globals = {**catalog.jinja_env.globals, **overrides, "catalog": twin}
    # Each tag passes on `__prefix`, which only a component defines.
    cards.globals.update({"catalog": twin, "__prefix": ""})
    return True
