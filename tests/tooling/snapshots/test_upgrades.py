"""`test` says when only fable-gallery's own files differ, and never when the user's do too."""

import shutil
import tarfile

import pytest

from fable_gallery.render import environment
from fable_gallery.tooling.gallery import preview_pages
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots import upgrades
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.components import component_snapshots
from tests.support import REPOSITORY, forget_imports, violations

NOTE = "An upgrade of fable-gallery changed 1 preview, in which nothing of yours differs."
EVERY = {"hello", "loading", "empty", "error", "disabled"}


@pytest.fixture
def upgrade(tmp_path_factory, monkeypatch):
    """A function that changes our stylesheet, the page's frame and, if asked, a built-in view."""

    def install(view=None):
        ours = tmp_path_factory.mktemp("ours")
        monkeypatch.setattr(
            preview_pages, "_STATIC", shutil.copytree(preview_pages._STATIC, ours / "a")
        )
        with (ours / "a/preview.css").open("a") as sheet:
            sheet.write(".fable { border: 3px solid red }")
        (name,) = (name for name, value in vars(preview_pages).items() if value == upgrades._FRAME)
        frame = upgrades._FRAME.replace("noindex", "none").replace("</body>", "<hr></body>")
        monkeypatch.setattr(preview_pages, name, frame)
        monkeypatch.setattr(upgrades, "_FRAME", frame)
        monkeypatch.setattr(
            environment, "BUILT_IN", shutil.copytree(environment.BUILT_IN, ours / "b")
        )
        if view:
            with (ours / f"b/views/{view}.html.jinja").open("a") as template:
                template.write("<p>One moment</p>")

    return install


def snapshots(project):
    forget_imports(project.root)
    found = component_snapshots(Gallery(project.gallery))
    return {snapshot.id: snapshot for component in found for snapshot in component.snapshots}


def only_ours(old, new):
    return {id.split(".")[1] for id in old if upgrades.differs_only_in_ours(old[id], new[id])}


@pytest.mark.parametrize(
    ("file", "old", "new", "involved"),
    [
        ("note/README.md", None, "Words", set()),
        ("note/view.html.jinja", "<p>", '<p class="fable-card">', {"hello", "disabled"}),
        ("note/samples.yaml", "Hello", "Hi", {"hello", "disabled"}),
        ("note/samples.yaml", "  input", "  steps: [{click: p}]\n  input", {"hello"}),
        ("note/component.py", "schema=", "title='Memo', schema=", {"loading", "empty", "error"}),
        ("note/style.css", "red", "blue", EVERY),
        ("note/style.css", None, None, EVERY),
        ("note/script.js", None, "1", EVERY),
        ("_shared/views/loading.html.jinja", None, "Wait", {"loading"}),
        ("_shared/views/empty.html.jinja", None, None, {"empty"}),
        ("gallery.yml", "widths", "words: {Preparing: Soon}\nwidths", {"loading", "error"}),
        ("gallery.yml", "widths", "language: de\nwidths", EVERY),
        ("gallery.yml", "widths", "dark_mode: .dark\nwidths", EVERY),
        ("gallery.yml", "widths", "responses: {GET /a: {html: b}}\nwidths", EVERY),
        ("gallery.yml", "320", "320, 480", EVERY),
    ],
)
def test_an_edit_of_the_users_is_never_put_down_to_an_upgrade(
    project, upgrade, file, old, new, involved
):
    project.add(files={"style.css": "p { color: red }"})
    project.write("gallery/_shared/views/empty.html.jinja", "<p>No {{ title }}</p>")
    before = snapshots(project)
    upgrade("loading")
    if old:
        project.edit(f"gallery/{file}", old, new)
    elif new:
        project.write(f"gallery/{file}", new)
    else:
        (project.gallery / file).unlink()
    assert only_ours(before, snapshots(project)) == EVERY - involved


def test_the_approval_view_is_ours_but_what_it_asks_is_the_users(project, upgrade):
    project.add(tool="needs_approval=True")
    before = snapshots(project)
    upgrade("approval")
    assert {"approval", "denied"} <= only_ours(before, snapshots(project))
    project.edit("gallery/note/samples.yaml", "Hello", "Hi")
    assert {"approval", "denied"} & only_ours(before, snapshots(project)) == {"denied"}


def test_the_first_releases_baselines_differ_only_in_ours_until_the_user_edits(project, upgrade):
    with tarfile.open(REPOSITORY / "tests/formats/format-1.tar.xz") as archive:
        archive.extractall(project.root, filter="data")
    old = {s.id: s for s in Baselines.of(project.gallery).read("show_note").snapshots}
    upgrade()
    assert len(only_ours(old, snapshots(project))) == len(old)
    project.edit("gallery/gallery.yml", "plan: pro", "plan: free")
    assert only_ours(old, snapshots(project)) == {"loading", "empty", "error"}
    project.write("app/app.css", "p { color: red }")
    assert only_ours(old, snapshots(project)) == set()


def test_the_terminal_the_json_and_the_report_say_so(project, upgrade, page):
    project.add()
    names = ("note.hello", "note.loading")
    project.approve(*names)
    upgrade("loading")
    project.edit("gallery/note/view.html.jinja", "<p>", "<p>!")
    said = project.command("test", *names, "--report", "report").stdout
    marked = [line.split()[1] for line in said.splitlines() if "(upgrade)" in line]
    assert (marked, NOTE in said) == (["note.loading"], True)
    assert "the upgrade changed, run `fable-gallery approve note.loading`." in said
    assert NOTE in (project.root / "report/summary.md").read_text()
    page.goto((project.root / "report/index.html").as_uri())
    assert NOTE in page.locator("#upgrade").inner_text()
    assert page.locator(".entry:has(.badge:text('upgrade'))").get_attribute("id") == "note.loading"
    assert violations(page, "#upgrade") == []
    run = project.test("note.loading")
    assert (run.code, run.json["previews"][0]["upgrade"]) == (1, True)
    assert run.json["notes"][0].startswith(NOTE)
