"""Compiles templates before they are needed. Nothing is kept from one run to the next."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from mmap import mmap
from types import CodeType
from typing import Any, TypeAlias

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from fable_gallery.tooling.parallel import BELOW_PARENT, free_cores

_Sent: TypeAlias = tuple[object, bytes]
_BATCH = 20
"""In the background. Its parent waits for the batch that it is at."""


class Precompiled(BytecodeCache):
    """A template that fails is left out: whoever needs it meets it again, and reports it."""

    def __init__(self) -> None:
        self._code: dict[object, CodeType | None] = {}
        self._pending: list[Callable[[], list[_Sent]]] = []

    def add(self, env: Environment, names: Iterable[str]) -> None:
        """All go through one stage of compiling before the next, which is a fifth quicker."""
        forms: dict[tuple[str, str, Bucket], Any] = {}
        for name in names:
            with suppress(Exception):
                source, file, _ = env.loader.get_source(env, name)  # type: ignore[union-attr]
                if not (bucket := self.get_bucket(env, name, file, source)).code:
                    forms[name, file or name, bucket] = source
        for stage in (env.parse, partial(env.compile, raw=True), _python):
            given, forms = forms, {}
            for (name, file, bucket), form in given.items():
                with suppress(Exception):
                    forms[name, file, bucket] = stage(form, name, file)
        self._code.update((_key(bucket), code) for (_, _, bucket), code in forms.items())

    def start(self, env: Environment, names: Iterable[str]) -> None:
        """Add them on a core that would be idle."""
        self._pending.append(_in_background(_batches(env, iter(names))))

    def collect(self) -> None:
        """Take what that core has ready. Any other template is compiled when it is needed."""
        while self._pending:
            self._code.update((key, marshal.loads(code)) for key, code in self._pending.pop()())

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(_key(bucket))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[_key(bucket)] = bucket.code


def _python(source: str, name: str, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def _batches(env: Environment, names: Iterator[str]) -> Iterator[list[_Sent]]:
    while some := list(islice(names, _BATCH)):
        batch = Precompiled()
        batch.add(env, some)
        yield [(key, marshal.dumps(code)) for key, code in batch._code.items()]


def _in_background(work: Iterator[list[_Sent]]) -> Callable[[], list[_Sent]]:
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
            for batch in work:
                done += batch
                if must_stop[0]:
                    break
            sending.send(done)

    context.Process(target=run, daemon=True).start()
    sending.close()

    def results() -> list[_Sent]:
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
