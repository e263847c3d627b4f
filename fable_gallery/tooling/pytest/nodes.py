"""A gallery as pytest's collector, and its previews and contracts as items."""

from __future__ import annotations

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
from fable_gallery.tooling.files import lock, work_folder
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.comparison import Pair
from fable_gallery.tooling.snapshots.isolation import draw_apart
from fable_gallery.tooling.snapshots.pairs import pair_up
from fable_gallery.tooling.snapshots.results import Results, run_tests


class GalleryFolder(pytest.Directory):
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        gallery = self.path.resolve()
        baselines = Baselines(gallery / "_approved")
        try:
            with TemporaryDirectory() as scratch:
                drawn, _ = draw_apart(gallery, Path(scratch))
                subjects = list(filter(None, map(drawn.read, drawn.slugs())))
            with lock(baselines.folder):
                pairs = pair_up(subjects, baselines)
        except GalleryError as error:
            raise self.CollectError(str(error)) from None
        if not pairs:
            raise self.CollectError(f"{short_path(gallery)} has no components.")
        for pair in pairs:
            for id in pair.ids:
                yield PreviewItem.from_parent(
                    self, name=id, pair=replace(pair, only=frozenset([id]))
                )
        # Tests of the user's own, beside their components.
        yield from pytest.Dir.from_parent(self, path=self.path).collect()

    def setup(self) -> None:
        # A thread of its own, since another plugin may keep a loop running on the main one.
        self._thread, self._runner, self._pool = (
            ThreadPoolExecutor(1),
            asyncio.Runner(),
            BrowserPool(),
        )

    def teardown(self) -> None:
        with self._thread:
            self._thread.submit(self._runner.run, self._pool.aclose()).result()
            self._thread.submit(self._runner.close).result()

    def test(self, pair: Pair) -> Results:
        work = run_tests(
            [replace(pair, verdicts=[])],
            self._pool,
            work_folder(self.path.resolve()),
            everything=self.config.getoption("--gallery-all"),
            audits=self.config.getoption("--gallery-a11y"),
        )
        return self._thread.submit(self._runner.run, work).result()


class PreviewItem(pytest.Item):
    def __init__(self, *, pair: Pair, **node: Any) -> None:
        super().__init__(**node)
        self._pair = pair
        self.extra_keyword_matches.add(pair.subject.name)

    def runtest(self) -> None:
        assert isinstance(self.parent, GalleryFolder)
        try:
            results = self.parent.test(self._pair)
        except GalleryError as error:
            message = str(error)
        else:
            if results.is_clean:
                return
            lines = [f"{verdict.status}: {verdict.detail}" for verdict in results.verdicts]
            lines += [f"changed: {change.detail}" for change in results.contracts]
            if results.images:
                lines.append(f"Its images are in {short_path(results.images)}/")
            if all(verdict.is_approvable for verdict in results.verdicts):
                lines.append(f"If you meant this, run `fable-gallery approve {self.name}`.")
            message = "\n".join(lines)
        pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
