"""Every use of other cores. It forks only where that cannot change a result."""

import atexit
import gc
import marshal
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from signal import SIG_DFL, SIGINT, SIGTERM, signal
from tempfile import TemporaryFile
from typing import Any, cast
lazy from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process

from fable_gallery.errors import GalleryError, Problem

_FEWEST_EACH = 4
"""A fork is not worth its start for fewer items."""
_MOST_WORKERS = 8
_LARGEST_BATCH = 50
"""A larger batch is no quicker, and holds more in memory."""
_USUAL_THRESHOLDS = gc.get_threshold()
_work: Callable[[int], list[Any]]
"""In a worker, the function from a batch's number to its results."""


def parallel_map[Item, Result](
    function: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
) -> list[Result]:
    """Give the items to a function in batches, and return its results in order.

    Only the results need to pickle: the workers are forks, which already hold the rest.
    """
    first, rest = function(items[:1]), items[1:]  # The forks inherit what this compiles and caches.
    workers = min(len(rest) // _FEWEST_EACH, _MOST_WORKERS)
    workers = min(workers, _free_cores()) if workers > 1 else 1
    batches = list(_batches(rest, workers))
    done = _in_forks(function, batches, workers) if workers > 1 else map(function, batches)
    return first + [result for results in done for result in results]


def start_ahead[Result](work: Iterator[Result]) -> Callable[[], list[Result]]:
    """Start optional work on a free core. Call the result to stop it and get its values so far.

    Compiling templates in this way, while Python imports, saves a tenth of a small build.
    """
    if sys.platform != "linux" or _free_cores() < 2:
        return list
    file = TemporaryFile()  # noqa: SIM115
    if not (child := os.fork()):
        try:
            for value in work:
                marshal.dump(marshal.dumps(cast(Any, value)), file)  # Bytes load in one read.
                file.flush()
        finally:
            os._exit(0)

    def stop() -> list[Result]:
        with suppress(OSError):
            os.kill(child, 9)
            os.waitpid(child, 0)
        values: list[Result] = []
        with file, suppress(EOFError, ValueError):
            file.seek(0)
            while True:
                values.append(marshal.loads(marshal.load(file)))
        return values

    return stop


def _batches[Item](items: Sequence[Item], workers: int) -> Iterator[Sequence[Item]]:
    """Batches shrink towards the end, so that the workers finish together."""
    at = 0
    while at < len(items):
        size = min(_LARGEST_BATCH, (len(items) - at) // (2 * workers) + 1)
        yield items[at : at + size]
        at += size


def _free_cores() -> int:
    """A fork would lose every other thread, and share each open file and connection."""
    if sys.platform != "linux" or _entries("task") != [str(os.getpid())]:
        return 1
    return len(os.sched_getaffinity(0)) if _descriptors().keys() <= _INHERITED else 1


def _entries(kind: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(f"/proc/self/{kind}")  # noqa: PTH208
    return []


def _descriptors() -> dict[int, bool]:
    """Each open file descriptor, and whether it could have come from the parent process."""
    found = {}
    for descriptor in map(int, _entries("fd")):
        with suppress(OSError):  # The one that listed the others is closed by now.
            found[descriptor] = os.get_inheritable(descriptor)
    return found


_INHERITED = {descriptor for descriptor, is_inheritable in _descriptors().items() if is_inheritable}


def _in_forks[Item, Result](
    function: Callable[[Item], list[Result]], batches: list[Item], workers: int
) -> list[list[Result]]:
    work = (lambda number: function(batches[number]),)
    gc.freeze()  # A collection in a fork would touch, and so copy, all that it inherited.
    try:
        with ProcessPoolExecutor(workers, get_context("fork"), _start_worker, work) as pool:
            futures = [pool.submit(_run_batch, number) for number in range(len(batches))]
            return [future.result() for future in futures]
    except BrokenExecutor:
        fix = "Look for a component that ends the process, or for a lack of memory."
        raise GalleryError(Problem("a process that was drawing cards died", fix)) from None
    finally:
        gc.unfreeze()


def _start_worker(work: Callable[[int], list[Any]]) -> None:
    global _work
    _work = work
    signal(SIGTERM, SIG_DFL)  # The app's own handler would keep a broken pool from ending.
    signal(SIGINT, SIG_DFL)  # Ctrl-C ends a worker without a word, and is the parent's to report.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _run_batch(number: int) -> list[Any]:
    return _work(number)


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def collect_rarely() -> None:
    """Collect garbage less often, in a process that soon ends and keeps most of what it makes."""
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # Nor need Python collect it all in order to exit.


def collect_as_usual() -> None:
    gc.set_threshold(*_USUAL_THRESHOLDS)
