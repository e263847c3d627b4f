"""Stops a card that counts up to a huge number."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class EndlessError(Exception):
    pass


@contextmanager
def at_most(lines: int) -> Iterator[None]:
    """Lines run are counted, not seconds, so that every machine gives the same result."""

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        # Raised as a template yields, the error would not name the template's line.
        if (lines := lines - 1) < 0 and event == "line":
            raise EndlessError("the card's work grows with a number that has no upper limit")
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)
