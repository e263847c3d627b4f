"""`test` and `approve`: what is compared, stored, skipped and refused."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from tests.support import CHANGED, OWN, Project

BOX = "<p class='box'>{{ text }}</p>"
STYLE = ".box { background: rgb(10 20 30); height: 40px }"


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("approved"))
    project.add(template=BOX, files={"style.css": STYLE, "manifest.md": "Use it.\n"})
    project.add("other")
    project.write("gallery/_shared/style.css", "p {\n  margin: 0;\n}\n")
    project.approve()
    return project


@pytest.fixture
def project(project, approved):
    shutil.copytree(approved.gallery, project.gallery, dirs_exist_ok=True)
    return project


def test_an_unchanged_gallery_needs_no_browser_even_in_another_folder(project):
    result = project.command("test", env={"FABLE_GALLERY_BROWSER": "none"})
    assert (result.returncode, result.stdout) == (0, "10 previews: 10 same. No browser needed.\n")
    run = project.test("--all")
    assert (run.code, run.json["shots"], run.found) == (0, 20, {})
    assert run.json["previews"][0] == {
        "id": "note.hello",
        "component": "note",
        "view": "ready",
        "status": "same",
    }


def test_one_level_of_one_colour_fails_and_leaves_images(project):
    before = project.stored()
    project.edit("gallery/note/style.css", "20 30", "20 31")
    result = project.command("test")
    assert result.returncode == 1
    assert "changed   note.hello     light-320\n" in result.stdout
    assert "changed   note.disabled  light-320 (as in note.hello)\n" in result.stdout
    assert result.stdout.count("rgb(10, 20, 31)") == 1
    assert "run `fable-gallery approve note`" in result.stdout
    assert "images are in .fable-gallery/gallery/" in result.stdout
    assert project.stored() == before

    def pixel(side, at):
        path = project.root / f".fable-gallery/gallery/note.hello.light-320.{side}.png"
        return Image.open(path).convert("RGB").getpixel(at)

    inside = [pixel(side, (200, 30)) for side in ("before", "after", "diff")]
    assert inside == [(10, 20, 30), (10, 20, 31), (255, 160, 210)]
    assert len(set(pixel("diff", (200, 300)))) == 1, "what did not change is grey"

    mine = project.write(".fable-gallery/gallery/mine.png", "")
    project.approve()
    assert project.test().code == 0
    assert list(mine.parent.glob("*.png")) == [mine]


def test_a_change_of_size_is_an_ordinary_change(project):
    project.edit("gallery/note/style.css", "40px", "900px")
    assert project.test(*OWN).found == CHANGED


def test_new_and_removed_previews(project):
    project.write("gallery/note/samples.yaml", "hi:\n  input: {text: Hello}\n")
    shutil.rmtree(project.gallery / "other")
    run = project.test()
    assert (run.code, run.found["note.hi"], run.found["note.hello"]) == (1, "new", "removed")
    assert list(run.found.values()).count("removed") == 6
    assert run.json["contracts"] == [{"component": "other", "breaking": True}]
    mine = project.write("gallery/_approved/notes.json", "{}")
    project.approve()
    assert project.test().code == 0
    assert not any(name.startswith("other") for name in project.stored())
    assert mine.exists()


@pytest.mark.parametrize(
    "matrix", ["themes: [light, dark]\nwidths: [320]", "widths: [320, 500]\nthemes: [light]"]
)
def test_a_cell_that_was_never_approved_is_new(project, matrix):
    project.write("gallery/gallery.yml", matrix)
    assert set(project.test("note").statuses.values()) == {"new"}
    project.approve("note")
    assert project.test("note").code == 0


def test_a_filtered_approve_keeps_other_baselines(project):
    before = project.stored()
    shutil.rmtree(project.gallery / "other")
    project.edit("gallery/note/style.css", "40px", "41px")
    project.approve("note", "--refresh")
    assert project.stored()["other.baseline.json"] == before["other.baseline.json"]
    assert set(project.test("other").statuses.values()) == {"removed"}


def test_a_gallery_that_does_not_load_changes_nothing(project):
    before = project.stored()
    project.write("gallery/other/component.py", "print('noise')\nimport nowhere")
    assert project.command("approve", "--refresh").returncode == 2
    run = project.test()
    assert (run.code, run.json["problems"][0]["line"]) == (2, 2)
    assert project.stored() == before


def test_a_run_that_matches_nothing_fails(project, tmp_path):
    for command in ("test", "approve"):
        result = project.command(command, "note", "noet")
        assert result.returncode == 2
        assert "no component is named `noet`. Did you mean `note`?" in result.stderr
    (tmp_path / "empty").mkdir()
    assert project.command("test", "--gallery", str(tmp_path / "empty")).returncode == 2


def test_approve_refuses_a_script_error_and_keeps_its_old_baseline(project):
    before = project.stored()
    project.write("gallery/note/script.js", "throw new Error('boom')")
    project.edit("gallery/other/view.html.jinja", "<p>", "<p>!")
    result = project.command("approve")
    assert result.returncode == 1
    assert "script error: boom" in result.stdout
    assert project.stored()["note.baseline.json"] == before["note.baseline.json"]
    run = project.test()
    assert (set(run.found.values()), len(run.found)) == ({"failed"}, 5)


def test_a_shared_edit_that_moves_no_pixel_rewrites_nothing_until_refresh(project):
    before = project.stored()
    project.edit("gallery/_shared/style.css", "p {", "/* Tidy. */ p {")
    run = project.test()
    assert (run.code, run.json["shots"]) == (0, 20)
    project.approve()
    assert project.stored() == before
    project.approve("--refresh")
    assert project.test().json["shots"] == 0
    assert len(before.keys() - project.stored().keys()) == 1


def test_only_refresh_prunes(project):
    before = project.stored()
    project.edit("gallery/_shared/style.css", "margin: 0", "margin: 9px")
    project.approve()
    assert before.keys() < project.stored().keys()


@pytest.mark.parametrize(
    ("old", "new"), [("Hello", "Howdy"), ("20 30", "20 99"), ("Show a", "Use a")]
)
def test_a_search_and_replace_on_both_sides_does_not_pass(project, old, new):
    for path in project.gallery.rglob("*.*"):
        if path.suffix != ".png":
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    run = project.test("note")
    assert (run.code, run.statuses["note.hello"]) == (1, "failed")
    assert "its baseline is damaged: gallery/_approved/" in run.reasons["note.hello"]
    project.approve("note")
    assert project.test("note").code == 0


def test_a_merge_conflict_in_a_baseline_fails_its_own_previews(project):
    project.edit("gallery/_approved/note.baseline.json", ' "tool"', '<<<<<<< HEAD\n "tool"')
    run = project.test()
    assert set(run.found.values()) == {"failed"}
    assert {id.partition(".")[0] for id in run.found} == {"note"}


def test_a_checkout_with_crlf_is_identical(project):
    for path in project.gallery.rglob("*.*"):
        if path.suffix != ".png":
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    run = project.test()
    assert (run.code, run.json["shots"]) == (0, 0)


def test_a_baseline_from_a_newer_release_is_left_alone(project):
    project.edit("gallery/_approved/note.baseline.json", '"format": 2', '"format": 3')
    result = project.command("approve")
    assert result.returncode == 2
    assert "Upgrade fable-gallery" in result.stderr
    assert json.loads(project.stored()["note.baseline.json"])["format"] == 3


def test_the_picture_shows_the_views_side_by_side_and_is_never_compared(project):
    picture = project.gallery / "_approved/note.png"
    assert Image.open(picture).width == 5 * 320
    picture.write_bytes(b"")
    assert project.test().code == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "breaking"),
    [
        ("manifest.md", "Use it.", "Use it less.", False),
        ("component.py", "Show a note.", "Show one note.", False),
        ("component.py", 'says.")', 'says.")\n    size: int = 1', False),
        ("component.py", 'says.")', 'says.", max_length=9)', True),
    ],
)
def test_a_changed_contract_fails_without_moving_a_pixel(project, file, old, new, breaking):
    project.edit(f"gallery/note/{file}", old, new)
    run = project.test()
    assert (run.code, run.found, run.json["shots"]) == (1, {}, 0)
    assert run.json["contracts"] == [{"component": "note", "breaking": breaking}]
    project.approve()
    assert project.test().code == 0


@pytest.mark.parametrize("variable", ["", "/nowhere/chrome"])
def test_with_no_browser_it_says_how_to_get_one(project, tmp_path, variable):
    env = {"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path), "FABLE_GALLERY_BROWSER": variable}
    result = project.command("test", "--all", env=env)
    assert result.returncode == 2
    assert "playwright install chromium" in result.stderr


def test_progress_is_shown_on_a_terminal_only(project):
    assert project.command("test", "--all", "note.hello").stderr == ""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "fable_gallery", "test", "--all", "--json", *OWN]
    env = os.environ | {"TERM": "xterm"}
    output = subprocess.check_output(command, cwd=project.root, stderr=terminal, env=env)
    assert json.loads(output)["shots"] == 4
    assert b"Photographing" in os.read(screen, 65536)


def test_sets_and_nan_do_not_differ_from_run_to_run(project):
    project.uses_processes = True
    fields = "tags: set[str] = set('abcdefgh'); ratio: float = float('nan')"
    project.add(template="{{ tags | join }}", fields=fields)
    project.approve(*OWN, "note:contract")
    assert project.test(*OWN, "note:contract").code == 0


def test_shards_cover_every_component_once_and_an_idle_one_passes(project):
    shutil.rmtree(project.gallery / "other")
    project.add("third")
    runs = [project.test("--shard", f"{number}/4") for number in (1, 2, 3, 4)]
    assert [{p["component"] for p in run.json["previews"]} for run in runs] == [
        {"note"},
        {"other"},
        {"third"},
        set(),
    ]
    assert [run.code for run in runs] == [0, 1, 1, 0]
    assert project.command("test", "--shard", "0/4").returncode == 2


def test_a_wrong_preview_id_is_refused(project):
    result = project.command("approve", "note.helo")
    assert result.returncode == 2
    assert "Did you mean `note.hello`?" in result.stderr
