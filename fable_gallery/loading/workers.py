"""Runs work on the other cores, in forks."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from signal import SIG_DFL, SIGINT, signal
from typing import Any, TypeVar, cast

from fable_gallery.errors import GalleryError, Problem

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_inherited: list[Callable[[int], Any]] = []


def spread(
    function: Callable[[Item], Result], items: Sequence[Item], fewest_each: int
) -> list[Result]:
    """Only the results need to pickle: the workers are forks, which already hold the rest."""
    workers = min(_free_cores(), len(items) // fewest_each, _MOST_WORKERS)
    if workers < 2:
        return list(map(function, items))
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    first = function(items[0])  # What it compiles and caches, the forks need not.
    _inherited.append(lambda index: function(items[index]))
    gc.freeze()  # A collection in a fork would touch, and so copy, all that it inherited.
    try:
        # Ctrl-C ends a worker without a word, and is this process's to report.
        with ProcessPoolExecutor(workers, get_context("fork"), signal, (SIGINT, SIG_DFL)) as pool:
            return [first, *pool.map(_work, range(1, len(items)), chunksize=fewest_each // 2)]
    except BrokenExecutor:
        fix = "Look for a component that ends the process, or for a lack of memory."
        raise GalleryError(Problem("a process that was drawing cards died", fix)) from None
    finally:
        gc.unfreeze()
        _inherited.pop()


def in_background(function: Callable[[], Result]) -> Callable[[], Result | None]:
    """Start optional work, and give a function that waits for it. With no core free, it is None."""
    if _free_cores() < 2:
        return lambda: None
    from multiprocessing import get_context

    context = get_context("fork")
    receiving, sending = context.Pipe(duplex=False)

    def work() -> None:
        receiving.close()
        with suppress(Exception, KeyboardInterrupt):  # The caller meets it again, and reports it.
            sending.send(function())

    context.Process(target=work, daemon=True).start()
    sending.close()

    def result() -> Result | None:
        with receiving, suppress(EOFError):
            return cast(Result, receiving.recv())
        return None

    return result


def _free_cores() -> int:
    # Forking is safe on Linux alone, and only while no other thread could be holding a lock.
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _work(index: int) -> Any:
    return _inherited[-1](index)
