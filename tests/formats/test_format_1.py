"""Today's code opens the project that the release of format 1 wrote. See README.md."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support import Project


@pytest.fixture
def stored(tmp_path):
    project = Project(tmp_path / "shop")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            project.write(member.name, archive.extractfile(member).read())
    return project


def listing(project):
    return json.loads((project.site / "gallery.json").read_text(encoding="utf-8"))


def files_in(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_every_baseline_is_the_same(stored):
    run = stored.test()
    assert (run.code, run.found, len(run.statuses)) == (0, {}, 23), run.json


def test_a_baseline_opens_with_its_stylesheet_image_and_steps(stored):
    run = stored.test("show_note", "--all")
    assert (run.code, run.found) == (0, {}), run.json
    # Only the sample with steps opens the details, which hold this paragraph.
    stored.write("app/app.css", (stored.root / "app/app.css").read_text() + "p { color: red }")
    run = stored.test("show_note")
    (opened,) = (id for id in run.statuses if id.startswith("show_note.opened"))
    assert run.statuses[opened] == "changed"


def test_the_samples_settings_and_copied_cards_pass_the_check(stored):
    result = stored.command("check")
    assert result.returncode == 0, result.stdout
    assert "3 components" in result.stdout


def test_a_build_lists_all_that_the_release_listed(stored):
    def like(new, old):
        """`new` without the keys that a later release added."""
        if isinstance(old, dict):
            return {key: like(new[key], value) for key, value in old.items()}
        return [like(*pair) for pair in zip(new, old, strict=True)] if type(old) is list else new

    old = listing(stored)
    stored.build()
    assert like(listing(stored), old) == old
    for component in old["components"]:
        assert all((stored.site / preview["url"]).is_file() for preview in component["previews"])


def test_an_export_replaces_the_files_of_the_releases_export(stored):
    shutil.rmtree(stored.gallery / "collect_input")
    stored.edit("gallery/show_note/component.py", "Show the note card.", "Show a remark.")
    stored.write("manual/mine.md", "# Mine\n")
    assert any("collect_input" in name for name in files_in(stored.root / "manual"))
    for folder in ("manual", "fresh"):
        result = stored.command("export", folder)
        assert result.returncode == 0, result.stdout + result.stderr
    fresh = files_in(stored.root / "fresh")
    assert files_in(stored.root / "manual") == fresh | {"mine.md": b"# Mine\n"}
