"""The places of a message's parts, kept up as parts are appended."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from fable_gallery.render.messages import placed_parts


class Places:
    """Make a new one after any other change to the list of parts."""

    def __init__(self, message: dict[str, Any]) -> None:
        self._message, self._walk = message, placed_parts(message)
        self._parts_read = 0
        self._positions: dict[int, list[int]] = {}
        self.all: list[tuple[str, Any]] = []
        self.catch_up()

    def catch_up(self) -> None:
        parts = self._message.get("parts")
        count = len(parts) if isinstance(parts, list) else 0
        # The walk is asked for no more than there is: once it has ended, it cannot go on.
        for place, part in islice(self._walk, count - self._parts_read):
            if place:
                self._positions.setdefault(id(part), []).append(len(self.all))
                self.all.append((place, part))
        self._parts_read = count

    def of(self, ids: Iterable[int]) -> list[tuple[str, Any]]:
        """Those of the parts with these `id`s, in the message's order."""
        positions = (at for each in ids for at in self._positions.get(each, ()))
        return [self.all[at] for at in sorted(positions)]
