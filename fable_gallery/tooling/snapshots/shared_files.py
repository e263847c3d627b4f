"""Lets one approval of a file in `_shared/` count for every component.

Each baseline holds its own copy of such a file. Rewriting all of them for one edit would make any
two branches conflict everywhere, so the copy with the highest revision stands for the others.
"""

from collections.abc import Iterable
from dataclasses import replace

from fable_gallery.tooling.snapshots.baselines import Source


def edited_shared_files(approved: Source, today: Source) -> list[str]:
    shared = (address for address in today.files if "/_shared/" in address)
    return [address for address in shared if approved.files.get(address) != today.files[address]]


def with_latest_copies(approved: Source, today: Source, others: Iterable[Source]) -> Source:
    """The approved source, with any later approval of a shared file that differs today."""
    files, revisions = dict(approved.files), dict(approved.revisions)
    edited = edited_shared_files(approved, today)
    for other in others:
        for address in edited:
            if other.revisions.get(address, 0) > revisions.get(address, 0):
                files[address], revisions[address] = other.files[address], other.revisions[address]
    return replace(approved, files=files, revisions=revisions)


def revised(approved: Source, today: Source) -> Source:
    """Today's source, as the approval that follows `approved`."""
    revisions = {at: number for at, number in approved.revisions.items() if at in today.files}
    for address in edited_shared_files(approved, today):
        revisions[address] = revisions.get(address, 0) + 1
    return replace(today, revisions=revisions)
