"""Compiles the theme on a core that would be idle while MkDocs and the gallery start."""

from __future__ import annotations

import marshal
from collections.abc import Callable
from contextlib import suppress

from jinja2 import BytecodeCache, Environment, TemplateError
from jinja2.bccache import Bucket
from mkdocs.theme import Theme

from fable_gallery.loading.workers import in_background

# Those that most sites use. Any other is compiled when it is needed.
_PARTIALS = (
    "nav-item nav header footer content search actions language icons logo copyright toc"
    " source-file feedback tags integrations/analytics javascripts/base javascripts/content"
)
_TEMPLATES = ["base.html", "main.html", "404.html", "sitemap.xml", "partials/languages/en.html"]
_TEMPLATES += [f"partials/{name}.html" for name in _PARTIALS.split()]


class CompiledTheme(BytecodeCache):
    """A server keeps it for its later builds."""

    def __init__(self, theme: Theme) -> None:
        self._compiled: dict[object, bytes] = {}
        self._awaited: list[Callable[[], dict[object, bytes] | None]] = []
        self._awaited.append(in_background(lambda: self._compile(theme.get_env())))

    def load_bytecode(self, bucket: Bucket) -> None:
        while self._awaited:
            self._compiled = self._awaited.pop()() or {}
        if code := self._compiled.get(_key(bucket)):
            bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[_key(bucket)] = marshal.dumps(bucket.code)

    def _compile(self, env: Environment) -> dict[object, bytes]:
        env.bytecode_cache, env.optimized = self, False
        for name in _TEMPLATES:
            with suppress(TemplateError):
                env.get_template(name)
        return self._compiled


def _key(bucket: Bucket) -> object:
    """Another plugin may replace a template, or change what its text means."""
    env = bucket.environment
    meaning = (env.autoescape, env.trim_blocks, env.lstrip_blocks, bool(env.finalize))
    return bucket.key, bucket.checksum, repr(meaning), *sorted(env.extensions)
