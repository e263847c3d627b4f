"""Stops a user's code that would never end."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


class Overrun(SystemExit):
    """It is no `Exception`, so a loop that catches those cannot swallow it."""

    def __str__(self) -> str:
        return "this does not end in time. A loop is endless, or a number has no upper limit"


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `Overrun` in the block each time that it has run for this long. Limits do not nest."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        # Only a signal reaches into a sleep, a regular expression or a power such as `10 ** n`.
        _listen()
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    else:
        ended = threading.Event()
        watched = (threading.get_ident(), seconds, ended)
        threading.Thread(target=_interrupt, args=watched, daemon=True).start()
        try:
            yield
        finally:
            ended.set()


@cache  # Setting the handler costs as much as drawing a small card.
def _listen() -> None:
    def overrun(*_: object) -> None:
        raise Overrun

    signal.signal(signal.SIGALRM, overrun)


def _interrupt(thread: int, seconds: float, ended: threading.Event) -> None:
    while not ended.wait(seconds):
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(Overrun)
        )
