"""Stops a user's code that would never end."""

import signal
import threading
from functools import cache
lazy import ctypes


class Overrun(SystemExit):
    """It is no `Exception`, so a loop that catches those cannot swallow it."""

    def __str__(self) -> str:
        return "this does not end in time. A loop is endless, or a number has no upper limit"


class time_limit:  # noqa: N801 (It is used as a function. A generator would cost 2% of a build.)
    """Raise `Overrun` in the block each time that it has run for this long. Limits do not nest."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._ended: threading.Event | None = None

    def __enter__(self) -> None:
        if _is_timer_free():
            _listen()  # Only a signal reaches into a sleep, a regular expression or `10 ** n`.
            signal.setitimer(signal.ITIMER_REAL, self._seconds, self._seconds)
        else:
            self._ended = threading.Event()
            watched = (threading.get_ident(), self._seconds, self._ended)
            threading.Thread(target=_interrupt, args=watched, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        if self._ended:
            self._ended.set()
        else:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _is_timer_free() -> bool:
    """A process has one timer, and a plugin such as pytest-timeout may be using it."""
    is_main = threading.get_ident() == threading.main_thread().ident
    return is_main and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]


@cache  # Setting the handler costs as much as drawing a small card.
def _listen() -> None:
    def overrun(*_: object) -> None:
        raise Overrun

    signal.signal(signal.SIGALRM, overrun)


def _interrupt(thread: int, seconds: float, ended: threading.Event) -> None:
    while not ended.wait(seconds):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(Overrun)
        )
