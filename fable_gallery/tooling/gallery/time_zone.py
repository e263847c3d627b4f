"""Holds Python's local time zone at UTC while a gallery is imported or drawn."""

import os
import sys
import threading
import time
from contextlib import ContextDecorator


class _InUtc(ContextDecorator):
    """The zone belongs to the process, so it is put back when the last thread's block ends."""

    def __init__(self) -> None:
        self._lock, self._blocks = threading.Lock(), 0
        self._own: str | None = "UTC"

    def __enter__(self) -> None:
        with self._lock:
            self._blocks += 1
            # The app may have set a zone since the outer block began, as Django's settings do.
            if (zone := os.environ.get("TZ")) != "UTC":
                self._own = zone
                _set_zone("UTC")

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._blocks -= 1
            if not self._blocks:
                if os.environ.get("TZ") == "UTC" != self._own:
                    _set_zone(self._own)
                self._own = "UTC"


def _set_zone(zone: str | None) -> None:
    if sys.platform != "win32":  # Python on Windows cannot change its zone once it runs.
        if zone is None:
            del os.environ["TZ"]
        else:
            os.environ["TZ"] = zone
        time.tzset()


in_utc = _InUtc()
"""A decorator or a `with` block, which may nest."""
