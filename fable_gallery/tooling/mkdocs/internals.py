"""Every use of a part of MkDocs or Material that is not documented. Tests run each for real."""

import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
lazy from mkdocs.livereload import LiveReloadServer
lazy from watchdog.events import FileModifiedEvent

from fable_gallery.tooling.parallel import start_ahead
from fable_gallery.tooling.server.watcher import Watched, Watcher
from fable_gallery.tooling.template_cache import TemplateCache

# Most sites use these of Material's templates.
_PARTIALS = (
    "nav-item nav header footer content search actions language icons logo copyright toc"
    " source-file feedback tags integrations/analytics javascripts/base javascripts/content"
)
_TEMPLATES = ["base.html", "404.html", *(f"partials/{name}.html" for name in _PARTIALS.split())]


class _ThemeLoader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """MkDocs copies nothing from a hidden folder, and Material keeps 14,000 icons in one."""
        found = set()
        for root in self.searchpath:
            for folder, inner, names in os.walk(root):
                inner[:] = [name for name in inner if not name.startswith(".")]
                found |= {Path(folder, name).relative_to(root).as_posix() for name in names}
        return sorted(found)


def wrap_theme(theme: Theme, cache: TemplateCache) -> Callable[[], Iterable[tuple[object, Any]]]:
    """Make the theme quicker to list and compile until `unwrap_theme`, and start compiling it."""
    get_env = theme.get_env

    def environment() -> Environment:
        env = get_env()
        env.optimized, env.bytecode_cache = False, env.bytecode_cache or cache
        if type(env.loader) is FileSystemLoader:
            env.loader = _ThemeLoader(env.loader.searchpath)
        return env

    theme.get_env = environment  # type: ignore[method-assign]
    env = environment()
    return start_ahead(entry for name in _TEMPLATES for entry in cache.compile(env, [name]))


def unwrap_theme(theme: Theme) -> None:
    vars(theme).pop("get_env", None)


def keep_from_search(config: MkDocsConfig, kind: type[Page]) -> None:
    """Material's search scans the HTML even of a page that it excludes."""
    hooks = config.plugins.events["page_context"]
    scan: Any = getattr(config.plugins.get("material/search"), "on_page_context", None)

    def scan_others(context: Any, *, page: Page, **given: Any) -> Any:
        return None if isinstance(page, kind) else scan(context, page=page, **given)

    hooks[:] = [scan_others if hook == scan else hook for hook in hooks]


def add_to_search(config: MkDocsConfig, entries: list[dict[str, object]]) -> None:
    if index := getattr(config.plugins.get("material/search"), "search_index", None):
        index.entries += entries


def rank_phrases(files: Files) -> None:
    """Put our ranking in front of Material's search worker, whose messages it reads."""
    ours = (Path(__file__).parent / "templates/phrases.js").read_bytes()
    for file in files.javascript_files():
        if file.src_uri.startswith("assets/javascripts/workers/search."):
            file.content_bytes = ours + file.content_bytes


class Observer(Watcher):
    """Stands in for the observer of MkDocs' server, which would not say what was edited."""

    def __init__(self, of_gallery: Callable[[], Iterable[Watched]], started: int) -> None:
        super().__init__(lambda: [*map(Watched, list(self._handlers)), *of_gallery()], self.report)
        self.read_at = started
        self._handlers: dict[Path, Any] = {}
        self._edits: list[set[Path]] = []

    def schedule(self, handler: object, path: str, recursive: bool) -> Path:
        self._handlers[Path(path)] = handler
        return Path(path)

    def unschedule(self, path: Path) -> None:
        del self._handlers[path]

    def is_of_mkdocs(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._handlers))

    def report(self, edited: set[Path]) -> None:
        """Have the server call its builder. Any of its handlers does that."""
        self._edits.append(edited)
        next(iter(self._handlers.values())).on_any_event(FileModifiedEvent("the gallery"))

    def take_edits(self) -> set[Path]:
        """The files that were edited since the last call. The caller is about to read them."""
        edited: set[Path] = set()
        while self._edits:
            edited |= self._edits.pop()
        self.read_at = time.time_ns()
        return edited


def take_over(
    server: LiveReloadServer,
    observer: Observer,
    builder: Callable[[], None],
    around_serving: Callable[[Callable[[], None]], None],
) -> None:
    """Replace the server's observer and builder, and wrap its loop."""
    watched = [path for path, count in server._watched_paths.items() for _ in range(count)]
    for path in watched:
        server.unwatch(path)
    server.observer = observer  # type: ignore[assignment]
    for path in watched:
        server.watch(path)
    server.builder, server.build_delay, serve = builder, 0, server.serve
    server.serve = lambda **given: around_serving(partial(serve, **given))  # type: ignore[method-assign]
