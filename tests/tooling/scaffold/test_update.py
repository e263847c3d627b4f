"""`add --diff` and `add --update`, with a small catalogue that each test changes."""

import shutil
import subprocess
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

from fable_gallery.tooling.scaffold import catalogue, updates
from fable_gallery.tooling.scaffold.copies import copies_in
from tests.support import REPOSITORY, Project, commit, git

GREETING = "def greet(text):\n    return f'Hello, {text}'\n"


@pytest.fixture
def upstream(tmp_path_factory, monkeypatch, project):
    """`one` and `two` share Python and a stylesheet, `solo` shares nothing, and all are added."""
    made = Project(tmp_path_factory.mktemp("catalogue"))
    made.write("gallery/_shared/words.py", GREETING)
    made.write("gallery/_shared/frame/frame.css", ".frame { margin: 0 }\n")
    made.add("solo", files={"README.md": "Solo\nalone\n"})
    for name in ("one", "two"):
        style = {"style.css": '@import "../_shared/frame/frame.css";\n'}
        made.add(name, files=style, renderer="to_props=lambda note: {'text': greet(note.text)}")
        made.edit(
            f"gallery/{name}/component.py", "\n\nclass", "from .._shared.words import greet\nclass"
        )
    monkeypatch.setattr(catalogue, "FOLDER", made.gallery)
    assert project.command("add", "one", "two", "solo").returncode == 0
    return made


def append(project, name, text="\n"):
    with (project.gallery / name).open("a") as file:
        file.write(text)


def contents(project):
    files = (path for path in project.gallery.rglob("*") if path.is_file())
    return {
        path.relative_to(project.gallery).as_posix(): path.read_bytes()
        for path in files
        if path.suffix != ".pyc"
    }


def update(project, *names, code=0):
    """The label of each copy that was not simply present."""
    result = project.command("add", "--update", *names)
    assert result.returncode == code, result.stdout + result.stderr
    project.said = result.stdout
    rows = (line for line in result.stdout.splitlines() if line[8:].startswith("gallery/"))
    labels = {line[16:].partition(":")[0]: line[:8].strip() for line in rows}
    return {name: label for name, label in labels.items() if label != "present"}


def is_current(project):
    return project.command("add", "--diff").returncode == 0


def test_a_diff_tells_old_from_edited_and_writes_nothing(project, upstream):
    assert is_current(project)
    upstream.edit("gallery/solo/README.md", "alone", "by itself")
    append(project, "one/view.html.jinja", "\x1b[2J")
    before, result = contents(project), project.command("add", "--diff")
    assert result.returncode == 1
    assert "+++ catalogue/solo/README.md (newer)\n" in result.stdout
    assert "-alone\n+by itself\n" in result.stdout
    assert "--- gallery/one/view.html.jinja (edited)\n" in result.stdout
    assert "old     gallery/solo\n" in result.stdout
    assert "edited  gallery/one: you edited view.html.jinja" in result.stdout
    assert "\x1b" not in result.stdout
    assert contents(project) == before
    assert project.command("add", "--diff", "two").returncode == 0


def test_an_update_follows_added_and_removed_files_and_leaves_the_users(project, upstream):
    (upstream.gallery / "solo/README.md").unlink()
    shutil.move(upstream.gallery / "_shared/frame", upstream.gallery / "_shared/box")
    for name in ("one", "two"):
        upstream.edit(f"gallery/{name}/style.css", "frame/", "box/")
    upstream.write("gallery/solo/style.css", "p {}\n")
    mine = project.write("gallery/solo/notes.txt", "mine")
    assert update(project) == dict.fromkeys(("one", "two", "solo"), "updated") | {
        "_shared/box": "added",
        "_shared/frame": "removed",
    }
    assert not (project.gallery / "_shared/frame").exists()
    copied = {name: data for name, data in contents(project).items() if "_added" not in name}
    assert copied == contents(upstream) | {"solo/notes.txt": mine.read_bytes()}
    assert update(project) == {}


@pytest.mark.parametrize("edit", ["change", "delete", "namesake", "dropped", "link"])
def test_an_edited_card_is_left_whole(project, upstream, edit):
    append(upstream, "solo/view.html.jinja")
    readme = project.gallery / "solo/README.md"
    if edit == "namesake":
        upstream.write("gallery/solo/style.css", "p {}")
        project.write("gallery/solo/style.css", "mine {}")
    elif edit == "link":
        view = project.gallery / "solo/view.html.jinja"
        view.symlink_to(view.rename(project.root / "view.html.jinja"))
    elif edit == "delete":
        readme.unlink()
    else:
        readme.write_text("mine")
    if edit == "dropped":
        (upstream.gallery / "solo/README.md").unlink()
    before = contents(project)
    assert update(project) == {"solo": "kept"}
    assert contents(project) == before


def test_a_card_that_the_catalogue_dropped_stays(project, upstream):
    shutil.rmtree(upstream.gallery / "solo")
    before = contents(project)
    assert update(project) == {}
    assert contents(project) == before


def test_a_card_waits_for_a_shared_file_that_the_user_edited(project, upstream):
    for name in ("_shared/frame/frame.css", "one/style.css", "solo/README.md"):
        append(upstream, name)
    append(project, "_shared/frame/frame.css", "/* mine */")
    assert update(project, code=1) == {"one": "held", "solo": "updated", "_shared/frame": "kept"}
    assert "it needs gallery/_shared/frame, which you edited" in project.said
    shutil.rmtree(project.gallery / "_shared/frame")  # As the command advises.
    assert update(project) == {"one": "updated", "_shared/frame": "added"}


@pytest.mark.parametrize("mention", ["_shared/frame/frame.css", "frame/frame.css"])
def test_a_shared_stylesheet_waits_for_the_users_own_card(project, upstream, mention):
    project.add("mine", f"<style>{{% include '{mention}' %}}</style>")
    append(upstream, "_shared/frame/frame.css")
    append(upstream, "one/style.css")
    before = contents(project)
    assert update(project, code=1) == {"one": "held", "_shared/frame": "held"}
    assert "it could break gallery/mine, which is your own" in project.said
    assert contents(project) == before


def test_cards_that_share_a_stylesheet_are_updated_together(project, upstream):
    for name in ("_shared/frame/frame.css", "one/style.css", "two/style.css", "solo/README.md"):
        append(upstream, name)
    assert update(project, "one", code=1) == {"one": "held", "_shared/frame": "held"}
    assert update(project, "one", "two") == dict.fromkeys(
        ("one", "two", "_shared/frame"), "updated"
    )


@pytest.mark.parametrize(("word", "label", "code"), [("greet", "updated", 0), ("hail", "held", 1)])
def test_shared_python_is_updated_if_an_edited_card_still_draws(
    project, upstream, word, label, code
):
    append(project, "two/view.html.jinja", "mine")
    project.add("unrelated", "{% broken" if word == "greet" else "Fine")
    for name in ("_shared/words.py", "one/component.py", "two/component.py"):
        upstream.edit(f"gallery/{name}", "greet", word)
        append(upstream, name)
    assert update(project, code=code) == {"one": label, "two": "kept", "_shared/words.py": label}
    assert len(project.registry()) == 4
    assert {path.name for path in project.root.iterdir()} == {"docs", "gallery", "mkdocs.yml"}


def test_a_new_card_is_not_added_onto_a_shared_file_that_is_too_old(project, upstream):
    append(upstream, "_shared/frame/frame.css")
    upstream.add("three", files={"style.css": '@import "../_shared/frame/frame.css";'})
    before, result = contents(project), project.command("add", "three")
    assert (result.returncode, contents(project)) == (2, before)
    assert "Run `fable-gallery add --update`" in result.stderr
    assert update(project) == {"_shared/frame": "updated"}
    assert project.command("add", "three").returncode == 0


def test_line_ends_and_a_byte_order_mark_are_no_edit(project, upstream):
    for name, data in contents(project).items():
        project.write(f"gallery/{name}", b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    before = contents(project)
    assert (update(project), contents(project)) == ({}, before)
    append(upstream, "solo/README.md", "more\n")
    assert update(project) == {"solo": "updated"}
    assert contents(project)["solo/README.md"] == b"Solo\r\nalone\r\nmore\r\n"


@pytest.mark.parametrize("damage", [b"", b"\xff\0", b"<<<<<<< HEAD\n"])
def test_a_damaged_record_loses_nothing_and_is_mended_where_it_can_be(project, upstream, damage):
    whole = contents(project)
    for name in ("one", "solo"):
        project.write(f"gallery/_added/{name}.txt", damage)
    append(upstream, "solo/README.md")
    assert update(project) == {"solo": "kept"}
    assert "gallery/_added/solo.txt is damaged" in project.said
    assert contents(project) == whole | {"_added/solo.txt": damage}


def test_a_failed_write_puts_everything_back_and_a_killed_update_goes_on(
    project, upstream, monkeypatch
):
    for name in ("one/style.css", "one/view.html.jinja", "two/style.css"):
        append(upstream, name)
    upstream.write("gallery/one/README.md", "New")
    before, write = contents(project), updates.write_atomically

    def fail(path, data):
        if path.parent.name == "two":
            raise OSError(28, "No space left on device")
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(updates, "write_atomically", fail)
        assert project.command("add", "--update").returncode == 2
    assert contents(project) == before
    append(project, "one/style.css")
    assert update(project) == {"one": "updated", "two": "updated"}


def test_two_branches_that_add_cards_merge(project, upstream):
    upstream.write("gallery/_shared/extra.css", "p {}")
    commit(project.root)
    for name in ("new_a", "new_b"):
        upstream.add(name, files={"style.css": '@import "../_shared/extra.css";'})
        git(project.root, "switch", "--quiet", "--create", name, "main")
        assert project.command("add", name).returncode == 0
        commit(project.root)
    git(project.root, "merge", "--quiet", "--no-edit", "--no-gpg-sign", "new_a")
    append(upstream, "_shared/extra.css")
    assert update(project) == {"_shared/extra.css": "updated"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--update", "three"], "no copy of three"),
        (["--diff", "--gallery", "nowhere"], "no such folder"),
        (["--diff", "--update"], "either"),
    ],
)
def test_a_mistake_is_named(project, upstream, arguments, said):
    upstream.add("three")
    result = project.command("add", *arguments)
    assert (result.returncode, said in result.stderr) == (2, True)


def test_copies_that_the_first_release_made_are_updated(project):
    with tarfile.open(REPOSITORY / "tests/formats/format-1.tar.xz") as archive:
        archive.extractall(project.root, filter="data")
    labels = update(project)
    assert labels["collect_input"] == "updated"
    assert not {"kept", "held"} & set(labels.values())
    assert is_current(project)
    assert {c.name for c in project.registry()} == {"show_note", "show_table", "collect_input"}


def test_every_card_of_the_first_release_is_known_to_be_unedited(tmp_path):
    command = ["git", "archive", "d7ddbc4", "gallery"]
    released = subprocess.run(command, cwd=REPOSITORY, capture_output=True)
    if released.returncode:
        pytest.skip("this clone lacks the first release")
    with tarfile.open(fileobj=BytesIO(released.stdout)) as archive:
        archive.extractall(tmp_path, filter="data")
    copies = copies_in(Path(tmp_path, "gallery"), catalogue.FOLDER).values()
    assert {copy.state for copy in copies} <= {"old", "current", "absent"}
