"""Compiles templates on a core that would be idle. Nothing is kept from one run to the next."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator
from contextlib import suppress

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from fable_gallery.loading.workers import in_background


class Precompiled(BytecodeCache):
    def __init__(self, env: Environment, names: Iterable[str]) -> None:
        self._compiled: dict[object, bytes] = {}
        self._pending = [in_background(self._compile(env, names))]

    def collect(self) -> None:
        """Take what is ready. Any other template is compiled when it is needed."""
        while self._pending:
            self._compiled.update(self._pending.pop()())

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._compiled.get(_key(bucket)):
            bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[_key(bucket)] = marshal.dumps(bucket.code)

    def _compile(self, env: Environment, names: Iterable[str]) -> Iterator[tuple[object, bytes]]:
        env.bytecode_cache = self
        for name in names:
            with suppress(Exception):  # Whoever needs the template meets it again, and reports it.
                env.get_template(name)
            while self._compiled:
                yield self._compiled.popitem()


def _key(bucket: Bucket) -> object:
    """A template may be replaced meanwhile, or the meaning of its text changed."""
    env = bucket.environment
    meaning = (env.autoescape, env.trim_blocks, env.lstrip_blocks, bool(env.finalize))
    return bucket.key, bucket.checksum, repr(meaning), *sorted(env.extensions)
