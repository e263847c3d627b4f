"""A flaky shot cannot be had on demand from a browser, so these script the camera."""

import asyncio
from io import BytesIO

import pytest
from PIL import Image

from fable_gallery.tooling.browser.camera import Shot
from fable_gallery.tooling.browser.remote import RemoteFiles
from fable_gallery.tooling.snapshot import Snapshot
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.pairs import Pair


class ScriptedPool:
    """Each side's HTML is the grey level of each of its shots, in order."""

    def __init__(self):
        self.levels, self.shots, self.remote = {}, 0, RemoteFiles()

    async def run(self, jobs):
        return [await job(self) for job in jobs]

    async def shoot(self, snapshot, cell, afresh, probe=None):
        level = next(self.levels.setdefault(id(snapshot), iter(snapshot.html)))
        buffer = BytesIO()
        Image.frombytes("L", (2, 1), bytes([int(level), 255])).save(buffer, "PNG")  # Not blank.
        return Shot(buffer.getvalue(), probed=[])


@pytest.mark.parametrize(
    ("old", "new", "status", "is_approvable"),
    [
        ("11", "22", "changed", True),
        ("11", "21", "same", True),
        ("21", "11", "same", True),
        ("11", "234567", "unstable", False),
        ("11", "233332", "unstable", False),
        ("232323", "11", "unstable", True),
        ("11", "233333", "changed", True),
        ("131111", "211111", "same", True),
    ],
)
def test_both_sides_are_shot_again_before_saying_changed(old, new, status, is_approvable):
    def component(html):
        return ComponentSnapshot(
            "a", "a", {}, [Snapshot("a.b", "ready", "", html, {}, ["light"], [320])]
        )

    pair = Pair(component(new), component(old))
    (preview,) = asyncio.run(compare([pair], ScriptedPool(), CompareOptions())).previews
    assert (preview.status, preview.worst.is_approvable) == (status, is_approvable)
