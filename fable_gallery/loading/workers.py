"""Maps a function over items on every core."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_inherited: list[Callable[[int], Any]] = []


def spread(
    function: Callable[[Item], Result], items: Sequence[Item], fewest_each: int
) -> list[Result]:
    """Only the results need to pickle: the workers are forks, which already hold the rest."""
    # Forking is safe on Linux alone, and only while no other thread could be holding a lock.
    cores = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        cores = len(os.sched_getaffinity(0))
    workers = min(cores, len(items) // fewest_each, _MOST_WORKERS)
    if workers < 2:
        return list(map(function, items))
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    first = function(items[0])  # What it compiles and caches, the forks need not.
    _inherited.append(lambda index: function(items[index]))
    gc.freeze()  # A collection in a fork would touch, and so copy, all that it inherited.
    try:
        with ProcessPoolExecutor(workers, get_context("fork")) as pool:
            return [first, *pool.map(_work, range(1, len(items)), chunksize=fewest_each // 2)]
    finally:
        gc.unfreeze()
        _inherited.pop()


def _work(index: int) -> Any:
    return _inherited[-1](index)
