"""Guards the look of the site's own pages, on the engine that guards cards.

After a change that you mean, run `pytest tests/tooling/site/test_look.py --approve-look`.
"""

import re
import shutil
from dataclasses import replace
from functools import partial

import pytest

from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.site.layout import FILES
from fable_gallery.tooling.snapshot import Blob, Snapshot
from fable_gallery.tooling.snapshots.approval import approve_pairs
from fable_gallery.tooling.snapshots.baselines import Baselines, ComponentSnapshot
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.pairs import read_pairs
from tests.in_process import shared_browser
from tests.support import REPOSITORY, Project

LOOK = REPOSITORY / "tests/tooling/site/look"
PAGES = {
    "index": "components",
    "component": "components/refund",
    "manifest": "components/refund/manifest",
    "schema": "components/refund/schema",
}


def unversioned(text):
    """Material's file names hold a hash, which must not tie a baseline to one release of it."""
    return re.sub(r"\.[0-9a-f]{8}(?=\.min\.)", "", text)


@pytest.fixture(autouse=True)
def _one_browser():
    with shared_browser.lent():
        yield


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The pages with our files, and the theme's files, which both sides borrow."""
    project = Project(tmp_path_factory.mktemp("look"))
    (project.gallery / "gallery.yml").unlink()
    shutil.copytree(LOOK / "project", project.root, dirs_exist_ok=True)
    project.build()
    files = {
        p.relative_to(project.site).as_posix(): p for p in project.site.rglob("*") if p.is_file()
    }
    ours = {
        address: Blob.read(path) for address, path in files.items() if address.startswith(FILES)
    }
    theme = {unversioned(address): path for address, path in files.items() if address not in ours}
    subjects = []
    for name, folder in PAGES.items():
        html, address = unversioned(project.page(folder)), f"{folder}/index.html"
        snapshot = Snapshot(
            f"site.{name}", name, address, html, ours, ["light", "dark"], [1280, 360]
        )
        subjects.append(ComponentSnapshot(name, name, {}, [snapshot]))
    return subjects, theme


def statuses(subjects, theme, images):
    pairs = read_pairs(subjects, Baselines(LOOK / "_approved"))
    results = BrowserPool(borrowed=theme).complete(
        partial(compare, pairs, options=CompareOptions(everything=True, image_folders=[images]))
    )
    return {preview.id: (preview.status, preview.worst.reason) for preview in results.previews}


def test_the_site_looks_as_approved(built, request):
    subjects, theme = built
    if request.config.getoption("--approve-look"):
        baselines = Baselines(LOOK / "_approved")
        pairs = read_pairs(subjects, baselines)
        BrowserPool(borrowed=theme).complete(
            partial(approve_pairs, pairs, baselines=baselines, refresh=True)
        )
    found = statuses(subjects, theme, REPOSITORY / ".fable-gallery/look")
    assert found == {f"site.{name}": ("same", "") for name in PAGES}, "see .fable-gallery/look/"


def test_a_change_to_the_sites_stylesheet_is_caught(built, tmp_path):
    (index, *_), theme = built
    (snapshot,) = index.snapshots
    address = f"{FILES}/_site/site.css"
    edited = Blob("edited.css", snapshot.files[address].data + b".fg-tile { opacity: 0.98 }")
    snapshot = replace(snapshot, files={**snapshot.files, address: edited}, widths=[360])
    found = statuses([replace(index, snapshots=[snapshot])], theme, tmp_path)
    assert found["site.index"] == ("changed", "")


def test_none_of_the_themes_files_are_stored(built):
    stored = {path.name for path in (LOOK / "_approved/files").iterdir()}
    assert stored
    assert stored.isdisjoint(Blob.read(path).name for path in built[1].values())
