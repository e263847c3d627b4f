"""Spreads the components over the cores, in forks."""

from __future__ import annotations

import atexit
import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from signal import SIG_DFL, SIGINT, SIGTERM, signal
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from fable_gallery.errors import GalleryError, Problem

if TYPE_CHECKING:
    from multiprocessing.synchronize import Barrier

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_EACH = 16
"""A fork is not worth its start for fewer components."""
_MOST_WORKERS = 8
_LARGEST_BATCH = 50
"""A larger one is no quicker, and holds more in memory."""
_USUAL_THRESHOLDS = gc.get_threshold()
_LONGEST_BACKLOG = 300
"""Each piece of work keeps a component's previews in memory."""
BELOW_PARENT = 5
"""How much nicer a fork is while its parent has work of its own."""


class Backlog(ExitStack):
    """What workers do after handing in their results. It is all done once this is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.is_in_worker = False
        self.work: list[Callable[[], object]] = []

    def add(self, work: Callable[[], object]) -> None:
        if self.is_in_worker and len(self.work) < _LONGEST_BACKLOG:
            self.work.append(work)
        else:
            work()


class _Job(NamedTuple):
    function: Callable[[Any], list[Any]]
    batches: list[Any]
    backlog: Backlog
    all_workers: Barrier


_job: _Job
"""In a worker."""


def spread(
    function: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    backlog: Backlog,
    *,
    is_slow: bool,
) -> list[Result]:
    """The function is given batches or, if it is slow, one item at a time.

    Only the results need to pickle: the workers are forks, which already hold the rest. They live
    until the backlog is closed.
    """
    wanted = len(items) // (2 if is_slow else _FEWEST_EACH)
    workers = min(free_cores(), wanted, _MOST_WORKERS)
    batches = list(_batches(items, 1 if is_slow else _LARGEST_BATCH, max(workers, 1)))
    if workers < 2:
        return [result for batch in batches for result in function(batch)]
    return backlog.enter_context(_forks(workers, function, batches, backlog))


def _batches(items: Sequence[Item], largest: int, workers: int) -> Iterator[Sequence[Item]]:
    """They shrink towards the end, so that the workers finish together."""
    at = 0
    while at < len(items):
        size = min(largest, (len(items) - at) // (2 * workers) + 1)
        yield items[at : at + size]
        at += size


@contextmanager
def _forks(
    workers: int, function: Callable[[Item], list[Result]], batches: list[Item], backlog: Backlog
) -> Iterator[list[Result]]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("fork")
    job = _Job(function, batches, backlog, context.Barrier(workers))
    gc.freeze()  # A collection in a fork would touch, and so copy, all that it inherited.
    try:
        with ProcessPoolExecutor(workers, context, _begin, (job,)) as pool:
            # Not `pool.map`: on Ctrl-C, the way that it cancels ends in a traceback on Python 3.11.
            turns = [pool.submit(_work, number) for number in range(len(batches))]
            afterwards = [pool.submit(_work_off_backlog) for _ in range(workers)]
            yield [result for turn in turns for result in turn.result()]
            for each in afterwards:
                each.result()
    except BrokenExecutor:
        fix = "Look for a component that ends the process, or for a lack of memory."
        raise GalleryError(Problem("a process that was drawing cards died", fix)) from None
    finally:
        gc.unfreeze()


def _begin(job: _Job) -> None:
    global _job
    _job, job.backlog.is_in_worker = job, True
    signal(SIGTERM, SIG_DFL)  # The app's own handler would keep a broken pool from ending.
    signal(SIGINT, SIG_DFL)  # Ctrl-C ends a worker without a word, and is the parent's to report.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(number: int) -> list[Any]:
    return _job.function(_job.batches[number])


def _work_off_backlog() -> None:
    os.nice(BELOW_PARENT)
    try:
        while _job.backlog.work:
            _job.backlog.work.pop()()
    finally:
        _job.all_workers.wait()  # So that none takes the turn of another.


def collect_rarely() -> None:
    """For a process that is ours and soon ends. Most of what it makes lives that long."""
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # Nor need Python collect it all in order to exit.


def collect_as_usual() -> None:
    gc.set_threshold(*_USUAL_THRESHOLDS)


def is_worth_forks(components: int) -> bool:
    return components >= 2 * _FEWEST_EACH


def free_cores() -> int:
    # Forking is safe on Linux alone, and only while no other thread could be holding a lock.
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1
