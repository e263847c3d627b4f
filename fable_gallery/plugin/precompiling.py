"""Compiles the theme on a core that would be idle while MkDocs and the gallery start."""

from __future__ import annotations

import marshal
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


class PrecompiledTheme(BytecodeCache):
    def __init__(self, theme: Theme) -> None:
        self._result = in_background(lambda: _compile(theme.get_env()))
        self._compiled: dict[object, bytes] | None = None

    def load_bytecode(self, bucket: Bucket) -> None:
        if self._compiled is None:
            self._compiled = self._result() or {}
        if code := self._compiled.get(_key(bucket.environment, bucket)):
            bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        pass


class _Collector(BytecodeCache):
    def __init__(self) -> None:
        self.compiled: dict[object, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        pass

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.compiled[_key(bucket.environment, bucket)] = marshal.dumps(bucket.code)


def _compile(env: Environment) -> dict[object, bytes]:
    env.bytecode_cache, env.optimized = (collector := _Collector()), False
    for name in _TEMPLATES:
        with suppress(TemplateError):
            env.get_template(name)
    return collector.compiled


def _key(env: Environment, bucket: Bucket) -> object:
    """Another plugin may replace a template, or change what its text means."""
    meaning = (env.autoescape, env.trim_blocks, env.lstrip_blocks, bool(env.finalize))
    return bucket.key, bucket.checksum, repr(meaning), *sorted(env.extensions)
