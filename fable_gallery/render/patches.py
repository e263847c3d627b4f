"""Says how to make a part's new HTML from its old, so that a stream sends little twice."""

from bisect import bisect
from collections.abc import Iterator

_ANCHOR = 48


def patch(old: str, new: str) -> tuple[str, list[list[int]]]:
    """The text that is new, and for each piece of `old` its place in that text, start and end."""
    added, keep, done = "", [], 0
    for at, start, length in _matches(old, new, 0, 0):
        if length:
            added += new[done:at]
            keep.append([len(added), start, start + length])
            done = at + length
    return added + new[done:], keep


def _matches(old: str, new: str, in_old: int, in_new: int) -> Iterator[tuple[int, int, int]]:
    """Shared pieces, as their place in `new`, their place in `old` and their length."""
    head = _shared_length(old, new)
    yield in_new, in_old, head
    old, new, in_old, in_new = old[head:], new[head:], in_old + head, in_new + head
    tail = _shared_length(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    # A card can grow in several places. The old middle has then moved on, and divides the rest.
    middle = len(old) // 2
    if middle >= _ANCHOR and (found := new.find(old[middle : middle + _ANCHOR], middle)) >= 0:
        yield from _matches(old[:middle], new[:found], in_old, in_new)
        yield from _matches(old[middle:], new[found:], in_old + middle, in_new + found)
    yield in_new + len(new), in_old + len(old), tail


def _shared_length(old: str, new: str) -> int:
    lengths = range(1, len(old) + 1)
    return bisect(lengths, False, key=lambda length: not new.startswith(old[:length]))
