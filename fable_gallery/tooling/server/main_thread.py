"""Runs the server's work on the main thread, one job at a time.

The user's code was imported there. Only there can a signal end an endless card, and a database
connection such as SQLite's refuses any other thread.
"""

from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any


class MainThread:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    def call[T](self, job: Callable[[], T]) -> T:
        """From any other thread, have a job run, and wait for its result."""
        result: Future[T] = Future()
        self._jobs.put((job, result))
        return result.result()

    def work_beside(self, serve: Callable[[], None], when_idle: Callable[[], bool]) -> None:
        """Run jobs until `serve` ends. `when_idle` says whether it has more to do."""
        served: Future[None] = Future()
        Thread(target=_run, args=(serve, served), daemon=True).start()
        has_more = False
        while not served.done():
            try:
                job = self._jobs.get(timeout=0.001 if has_more else 0.05)
            except Empty:
                has_more = when_idle()
            else:
                _run(*job)
        served.result()


def _run[T](job: Callable[[], T], result: Future[T]) -> None:
    try:
        result.set_result(job())
    except (Exception, SystemExit) as error:
        result.set_exception(error)
