"""Runs work on the other cores, in forks."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from mmap import mmap
from signal import SIG_DFL, SIGINT, signal
from typing import Any, TypeVar

from fable_gallery.errors import GalleryError, Problem

Item = TypeVar("Item")
Result = TypeVar("Result")

FEWEST_EACH = 16
"""A fork is not worth its start for fewer components."""
_MOST_WORKERS = 8
# With fewer, the last batch leaves cores idle. With more, handing them out takes too long.
_TURNS = 24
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

    _inherited.append(lambda index: function(items[index]))
    gc.freeze()  # A collection in a fork would touch, and so copy, all that it inherited.
    try:
        # Ctrl-C ends a worker without a word, and is this process's to report.
        with ProcessPoolExecutor(workers, get_context("fork"), signal, (SIGINT, SIG_DFL)) as pool:
            size = max(len(items) // (workers * _TURNS), 1)
            return list(pool.map(_work, range(len(items)), chunksize=size))
    except BrokenExecutor:
        fix = "Look for a component that ends the process, or for a lack of memory."
        raise GalleryError(Problem("a process that was drawing cards died", fix)) from None
    finally:
        gc.unfreeze()
        _inherited.pop()


def collect_rarely() -> None:
    """For a process that is ours and soon ends. Most of what it makes lives that long."""
    gc.set_threshold(50_000, 20, 100)


def is_worth_forks(components: int) -> bool:
    return components >= 2 * FEWEST_EACH


def in_background(work: Iterator[Result]) -> Callable[[], list[Result]]:
    """Start optional work. The function that this gives stops it, and has the results so far."""
    if _free_cores() < 2:
        return list
    from multiprocessing import get_context

    context = get_context("fork")
    receiving, sending = context.Pipe(duplex=False)
    is_wanted = mmap(-1, 1)  # A byte that both processes see.

    def run() -> None:
        receiving.close()
        with suppress(Exception, KeyboardInterrupt):
            os.nice(5)
            done = []
            for result in work:
                done.append(result)
                if is_wanted[0]:
                    break
            sending.send(done)

    context.Process(target=run, daemon=True).start()
    sending.close()

    def results() -> list[Result]:
        is_wanted[0] = True
        with receiving, suppress(EOFError):
            return list(receiving.recv())
        return []

    return results


def _free_cores() -> int:
    # Forking is safe on Linux alone, and only while no other thread could be holding a lock.
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _work(index: int) -> Any:
    return _inherited[-1](index)
