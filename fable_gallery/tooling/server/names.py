"""Keeps each tool's name with the folder that had it first, so that a copy cannot take its page."""

from fable_gallery.component import Component
from fable_gallery.errors import Problem
from fable_gallery.folder.discovery import Discovered, RepeatedNameError, claim_name


class Names:
    def __init__(self) -> None:
        self._owners: dict[str, Component] = {}
        self.repeats: dict[str, list[Problem]] = {}
        """For each name, the mistakes of the other folders that have it."""

    def settle(self, found: Discovered) -> Discovered | None:
        """The components with each name given to its owner, or None if they already are so."""
        settled: Discovered = {
            folder: each.component if isinstance(each, RepeatedNameError) else each
            for folder, each in found.items()
        }
        earlier, self._owners, self.repeats = self._owners, {}, {}
        for name, owner in earlier.items():
            now = settled.get(owner.folder)
            if isinstance(now, Component) and now.name == name:
                self._owners[name] = now
            elif isinstance(now, Exception) and owner.file.exists():  # It is being edited.
                self._owners[name] = owner
        for folder, each in settled.items():
            if isinstance(each, Component):
                try:
                    claim_name(each, self._owners)
                except RepeatedNameError as error:
                    settled[folder] = error
                    self.repeats.setdefault(each.name, []).extend(error.problems)
        return settled if any(type(settled[f]) is not type(found[f]) for f in found) else None
