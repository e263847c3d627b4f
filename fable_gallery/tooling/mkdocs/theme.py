"""Takes the wait out of Material's templates, which a small site spends a fifth of its time on."""

from __future__ import annotations

import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from mkdocs.theme import Theme

from fable_gallery.tooling.template_cache import Precompiled

# Those that most sites use.
_PARTIALS = (
    "nav-item nav header footer content search actions language icons logo copyright toc"
    " source-file feedback tags integrations/analytics javascripts/base javascripts/content"
)
_TEMPLATES = ["base.html", "main.html", "404.html", "sitemap.xml"]
_TEMPLATES += [f"partials/{name}.html" for name in _PARTIALS.split()]


class _Loader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """MkDocs copies nothing from a hidden folder, and Material keeps 14,000 icons in one."""
        found = set()
        for root in self.searchpath:
            for folder, inner, names in os.walk(root):
                inner[:] = [name for name in inner if not name.startswith(".")]
                found |= {Path(folder, name).relative_to(root).as_posix() for name in names}
        return sorted(found)


def speed_up(theme: Theme, earlier: Precompiled | None) -> Precompiled:
    """A server gives what its last build compiled."""
    get_env = theme.get_env

    def environment() -> Environment:
        env = get_env()
        env.optimized = False  # The theme compiles faster, and draws the same.
        if type(env.loader) is FileSystemLoader:
            env.loader = _Loader(env.loader.searchpath)
        return env

    def caching() -> Environment:
        env = environment()
        env.bytecode_cache = env.bytecode_cache or compiled
        return env

    compiled = earlier or Precompiled()
    if not earlier:
        compiled.start(environment(), _TEMPLATES)
    theme.get_env = caching  # type: ignore[method-assign]
    return compiled


def release(theme: Theme) -> None:
    """MkDocs has its environment, and other plugins get the theme as it was."""
    vars(theme).pop("get_env", None)
