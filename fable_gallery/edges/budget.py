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

    def count(*event: Any) -> Any:
        nonlocal lines
        if (lines := lines - 1) < 0:
            raise EndlessError("the card's work grows with a number that has no upper limit")
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)
