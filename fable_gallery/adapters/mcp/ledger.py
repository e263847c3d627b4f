"""The calls that cards are showing. A card names its call by a secret, and never sends one back."""

import asyncio
import secrets
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from fable_gallery.component import Component
from fable_gallery.limits import encoded

_LIFETIME_SECONDS = 24 * 60 * 60
_MOST_BYTES = 50_000_000
_LEAST_BYTES = 2_000  # This is about what an empty call takes, so their number is bounded too.


@dataclass
class OpenCall:
    """A tool call as the server knows it.

    Attributes:
        owner: Who was signed in when the call was made, on a server that has authentication.
        key: The secret that only the call's card is given.
        decision: The one run that follows an approval or a denial.
        undelivered: The part with a person's answer, until the host has passed the answer on.
    """

    component: Component
    part: dict[str, Any]
    owner: str | None
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    started: float = field(default_factory=lambda: time.time())
    decision: asyncio.Task[None] | None = None
    undelivered: dict[str, Any] | None = None


class Ledger:
    """The latest calls, in memory. A call that is forgotten can no longer be approved."""

    def __init__(self) -> None:
        self._calls: OrderedDict[str, tuple[OpenCall, int]] = OrderedDict()
        self._bytes = 0

    def keep(self, call: OpenCall) -> None:
        """Add a call, or weigh it again after a change."""
        size = _LEAST_BYTES + len(encoded([call.part, call.undelivered]))
        self._bytes += size - self._calls.pop(call.key, (call, 0))[1]
        self._calls[call.key] = (call, size)
        while self._bytes > _MOST_BYTES:
            self._bytes -= self._calls.popitem(last=False)[1][1]

    def find(self, key: str | None, owner: str | None) -> OpenCall | None:
        call, _ = self._calls.get(key or "", (None, 0))
        is_open = call and call.owner == owner and time.time() - call.started < _LIFETIME_SECONDS
        return call if is_open else None
