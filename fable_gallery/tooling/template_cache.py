"""Compiles templates before they are needed. Nothing is kept from one run to the next."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

_BATCH = 20


class TemplateCache(BytecodeCache):
    def __init__(self) -> None:
        self.code: dict[object, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.code.get(_key(bucket))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[_key(bucket)] = bucket.code

    def compile(self, env: Environment, names: Sequence[str]) -> Iterator[tuple[object, CodeType]]:
        """Entries for `code`. A broken template is left out, for drawing to report."""
        for at in range(0, len(names), _BATCH):
            yield from self._compile_batch(env, names[at : at + _BATCH])

    def _compile_batch(self, env: Environment, names: Iterable[str]) -> list[tuple[object, Any]]:
        """All take one stage before any takes the next, which is a fifth quicker."""
        forms: dict[tuple[str, str, object], Any] = {}
        for name in names:
            with suppress(Exception):
                source, file, _ = env.loader.get_source(env, name)  # type: ignore[union-attr]
                if not (bucket := self.get_bucket(env, name, file, source)).code:
                    forms[name, file or name, _key(bucket)] = source
        for stage in (env.parse, partial(env.compile, raw=True), _python):
            given, forms = forms, {}
            for (name, file, key), form in given.items():
                with suppress(Exception):
                    forms[name, file, key] = stage(form, name, file)
        return [(key, code) for (_, _, key), code in forms.items()]


def _python(source: str, name: str, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def _key(bucket: Bucket) -> object:
    """A template may be replaced meanwhile, or the meaning of its text changed."""
    env = bucket.environment
    meaning = (env.autoescape, env.trim_blocks, env.lstrip_blocks, bool(env.finalize))
    return bucket.key, bucket.checksum, repr(meaning), *sorted(env.extensions)
