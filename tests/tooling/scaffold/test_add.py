import posixpath
import re

import pytest

from fable_gallery.tooling.gallery.loader import Gallery
from tests.support import REPOSITORY

FOLDERS = sorted(path.parent.name for path in REPOSITORY.glob("gallery/*/component.py"))


def pages(gallery, only=None):
    loaded = Gallery(gallery)
    return loaded.map(lambda entry: [loaded.pages.of(entry, p).text for p in entry.previews], only)


def test_with_no_name_it_lists_the_catalogue(project, catalogue):
    result = project.command("add")
    assert all(component.name in result.stdout for component in catalogue)
    assert [path.name for path in project.gallery.iterdir()] == ["gallery.yml"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_component_stands_alone_and_is_drawn_as_it_is_here(project, catalogue, folder):
    (name,) = (component.name for component in catalogue if component.folder.name == folder)
    assert project.command("add", name).returncode == 0
    assert pages(project.gallery) == pages(REPOSITORY / "gallery", [name])
    served = project.registry().assets().files
    for address, path in served.items():
        for linked in re.findall(r'(?:import|from) "(\.[^"]+)"', path.read_text(encoding="utf-8")):
            assert posixpath.normpath(f"{address}/../{linked}") in served


def test_a_name_may_have_any_case_and_separators(project):
    names = ["issueRefund", "ISSUE-REFUND", "lookup_order", "Show metric"]
    assert project.command("add", *names).returncode == 0
    assert {c.name for c in project.registry()} == {"issue_refund", "lookupOrder", "show_metric"}


def test_it_copies_only_what_is_needed(project):
    project.command("add", "show_metric", "--gallery", "ui/cards")
    copied = {path.name for path in (project.root / "ui/cards/_shared").iterdir()}
    assert "wire.py" in copied
    assert not copied & {"table", "form", "content"}


def test_it_never_overwrites_an_edit(project):
    project.command("add", "show_table")
    edited = [
        project.write(f"gallery/{name}", "mine")
        for name in ("show_table/style.css", "_shared/table/card.css")
    ]
    (project.gallery / "show_table/README.md").unlink()
    result = project.command("add", "show_table", "show_data_browser")
    assert result.returncode == 0
    assert "kept    gallery/_shared/table\n" in result.stdout
    assert [path.read_text() for path in edited] == ["mine", "mine"]
    assert not (project.gallery / "show_table/README.md").exists()
    assert "show_data_browser" in project.registry()


def test_a_wrong_or_taken_name_copies_nothing(project):
    project.add("show_chart", folder="mine")
    result = project.command("add", "show_metric", "show_tabel", "show_chart")
    assert result.returncode == 2
    assert "no `show_tabel`. Did you mean `show_table`?" in result.stderr
    assert "`show_chart` is already in gallery/mine" in result.stderr
    assert not (project.gallery / "show_metric").exists()
