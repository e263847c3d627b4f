"""Compiles templates on a core that would be idle. Nothing is kept from one run to the next."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from mmap import mmap
from typing import TypeAlias

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from fable_gallery.loading.workers import BELOW_PARENT, free_cores

_Compiled: TypeAlias = tuple[object, bytes]


class Precompiled(BytecodeCache):
    def __init__(self, env: Environment, names: Iterable[str]) -> None:
        self._compiled: dict[object, bytes] = {}
        self._pending = [_in_background(self._compile(env, names))]

    def collect(self) -> None:
        """Take what is ready. Any other template is compiled when it is needed."""
        while self._pending:
            self._compiled.update(self._pending.pop()())

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._compiled.get(_key(bucket)):
            bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[_key(bucket)] = marshal.dumps(bucket.code)

    def _compile(self, env: Environment, names: Iterable[str]) -> Iterator[_Compiled]:
        """This runs in the fork, on its own copy of the cache."""
        env.bytecode_cache = self
        for name in names:
            with suppress(Exception):  # Whoever needs the template meets it again, and reports it.
                env.get_template(name)
            while self._compiled:
                yield self._compiled.popitem()


def _in_background(work: Iterator[_Compiled]) -> Callable[[], list[_Compiled]]:
    """Start optional work. The function that this gives stops it, and has the results so far."""
    if free_cores() < 2:
        return list
    from multiprocessing import get_context

    context = get_context("fork")
    receiving, sending = context.Pipe(duplex=False)
    must_stop = mmap(-1, 1)  # A byte that both processes see.

    def run() -> None:
        receiving.close()
        with suppress(Exception, KeyboardInterrupt):
            os.nice(BELOW_PARENT)
            done = []
            for result in work:
                done.append(result)
                if must_stop[0]:
                    break
            sending.send(done)

    context.Process(target=run, daemon=True).start()
    sending.close()

    def results() -> list[_Compiled]:
        must_stop[0] = True
        with receiving, suppress(EOFError):
            return list(receiving.recv())
        return []

    return results


def _key(bucket: Bucket) -> object:
    """A template may be replaced meanwhile, or the meaning of its text changed."""
    env = bucket.environment
    meaning = (env.autoescape, env.trim_blocks, env.lstrip_blocks, bool(env.finalize))
    return bucket.key, bucket.checksum, repr(meaning), *sorted(env.extensions)
