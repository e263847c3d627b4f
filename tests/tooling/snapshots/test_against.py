"""`test --against REF`."""

import pytest

from tests.support import CHANGED, Project, commit, git


def with_app(project, folder):
    project.write(f"{folder}/shop/__init__.py", "")
    project.write(f"{folder}/shop/words.py", "WORD = 'old'")
    project.add(renderer="to_props=lambda note: {'text': WORD}")
    project.edit(
        "gallery/note/component.py", "class Note", "from shop.words import WORD\nclass Note"
    )


def test_it_needs_no_baselines_and_leaves_the_working_tree_alone(project):
    with_app(project, ".")
    project.write(".gitattributes", "shop export-ignore")
    commit(project.root)
    run = project.test("--against", "HEAD")
    assert (run.code, run.json["shots"]) == (0, 0)
    project.edit("shop/words.py", "old", "new")
    git(project.root, "add", "shop")
    before = git(project.root, "status", "--porcelain"), git(project.root, "diff", "--cached")
    assert project.test("--against", "HEAD").found == CHANGED
    assert (
        git(project.root, "status", "--porcelain"),
        git(project.root, "diff", "--cached"),
    ) == before


FINDER = """\
import sys
from importlib.machinery import PathFinder
class Editable:
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, [{src!r}]) if name == "shop" else None
sys.meta_path.append(Editable)
"""


@pytest.mark.parametrize("install", ["path", "finder"])
def test_an_installed_app_is_imported_from_the_commit(project, tmp_path, install):
    with_app(project, "src")
    src = str(project.root / "src")
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook/sitecustomize.py").write_text(FINDER.format(src=src), encoding="utf-8")
    env = {"PYTHONPATH": src if install == "path" else str(tmp_path / "hook")}
    commit(project.root)
    project.edit("src/shop/words.py", "old", "new")
    assert project.test("--against", "main", env=env).found == CHANGED


def test_a_module_that_the_commit_lacks_is_never_taken_from_today(project):
    with_app(project, "src")
    project.write(".gitignore", "src/")
    commit(project.root)
    result = project.command(
        "test", "--against", "main", env={"PYTHONPATH": str(project.root / "src")}
    )
    assert result.returncode == 2
    assert "gallery/note/component.py:6: at main: No module named 'shop'" in result.stderr


def test_a_file_that_the_commit_lacks_is_named(project):
    project.add(template="<p>{{ text }}</p><img src='built.svg'>")
    project.write(".gitignore", "built.*")
    project.write("built.css", "p { color: red }")
    project.write("gallery/note/built.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    project.write(
        "gallery/gallery.yml", "stylesheets: [../built.css]\nthemes: [light]\nwidths: [320]"
    )
    commit(project.root)
    assert project.test("--against", "main", "--report", "report").code == 1
    report = (project.root / "report/index.html").read_text(encoding="utf-8")
    assert "main lacks built.css" in report
    assert "missing file: gallery/note/built.svg" in report
    run = project.test(
        "--against", "main", "--borrow", "built.css", "--borrow", "gallery/note/built.svg"
    )
    assert run.code == 0
    assert "drawn with today's built.css" in run.json["notes"][0]


def test_a_commit_from_before_the_gallery_makes_everything_new(project):
    (project.gallery / "gallery.yml").rename(project.root / "settings")
    commit(project.root)
    (project.root / "settings").rename(project.gallery / "gallery.yml")
    project.add()
    assert set(project.test("--against", "main").statuses.values()) == {"new"}


def test_a_commit_that_cannot_be_had_says_what_to_do(project, tmp_path):
    project.add()
    assert "git checkout" in project.command("test", "--against", "main").stderr
    commit(project.root)
    assert "git knows no commit `--help`" in project.command("test", "--against=--help").stderr
    project.write("more", "")
    commit(project.root)
    git(tmp_path, "clone", "--quiet", "--depth", "1", project.root.as_uri(), "shallow")
    result = Project(tmp_path / "shallow").command("test", "--against", "HEAD~1")
    assert result.returncode == 2
    assert "git fetch --unshallow" in result.stderr
