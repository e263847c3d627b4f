"""A gallery as pytest's collector, and its previews, contracts and sources as items."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.browser.remote import RemoteFiles
from fable_gallery.tooling.files import lock, work_folder
from fable_gallery.tooling.phrases import gallery_option, printable
from fable_gallery.tooling.snapshots.advice import (
    capped,
    headline,
    unpictured,
    unseen_line,
    upgrade_note,
)
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.isolation import snapshot_in_subprocess
from fable_gallery.tooling.snapshots.pairs import Pair, read_pairs
from fable_gallery.tooling.snapshots.results import Results

_MOST_MESSAGES = 20


class GalleryFolder(pytest.Directory):
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        gallery = self.path.resolve()
        baselines = Baselines.of(gallery)
        try:
            with TemporaryDirectory() as scratch:
                written, _ = snapshot_in_subprocess(gallery, Path(scratch))
                today = list(filter(None, map(written.read, written.slugs())))
            with lock(baselines.folder):
                pairs = read_pairs(today, baselines)
        except GalleryError as error:
            raise self.CollectError(str(error)) from None
        if not pairs:
            raise self.CollectError(f"{short_path(gallery)} has no components.")
        for pair in pairs:
            for id in pair.ids:
                yield PreviewItem.from_parent(
                    self, name=id, pair=replace(pair, only=frozenset([id]))
                )
        # The user may keep tests of their own beside their components.
        yield from pytest.Dir.from_parent(self, path=self.path).collect()

    def setup(self) -> None:
        # The browser gets its own thread, since another plugin may keep a loop on the main one.
        self._thread, self._runner = ThreadPoolExecutor(1), asyncio.Runner()
        self._pool = BrowserPool(remote=RemoteFiles.of(self.path))

    def teardown(self) -> None:
        with self._thread:
            self._thread.submit(self._runner.run, self._pool.aclose()).result()
            self._thread.submit(self._runner.close).result()

    def test(self, pair: Pair) -> Results:
        options = CompareOptions(
            everything=self.config.getoption("--gallery-all"),
            audits=self.config.getoption("--gallery-a11y"),
            image_folders=[work_folder(self.path.resolve())],
            project=self.path.resolve().parent,
        )
        return self._thread.submit(self._runner.run, compare([pair], self._pool, options)).result()


class PreviewItem(pytest.Item):
    def __init__(self, *, pair: Pair, **node: Any) -> None:
        super().__init__(**node)
        self._pair = pair
        self.extra_keyword_matches.add(pair.component.name)

    def runtest(self) -> None:
        assert isinstance(self.parent, GalleryFolder)
        try:
            results = self.parent.test(self._pair)
        except GalleryError as error:
            message = str(error)
        else:
            if results.is_clean:
                return
            lines = [": ".join(filter(None, (p.status, headline(p)))) for p in results.previews]
            lines += [f"changed: {change.detail}" for change in results.contracts]
            messages = [each.message for p in results.previews for each in unpictured(p)]
            messages += [f"unseen: {unseen_line(unseen)}" for unseen in results.unseen]
            lines += capped(messages, _MOST_MESSAGES)
            lines += filter(None, [upgrade_note(results)])
            if results.images:
                lines.append(f"Its images are in {short_path(results.images)}/")
            if not results.refused:
                option = gallery_option(Path(short_path(self.path)))
                lines.append(f"If you meant this, run `fable-gallery approve{option} {self.name}`.")
            message = printable("\n".join(lines))
        pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
