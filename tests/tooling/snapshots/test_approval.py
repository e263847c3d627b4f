"""`approve` stores exactly what was asked, and what it stores can be read back."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fable_gallery.tooling.snapshot import Blob, Snapshot
from fable_gallery.tooling.snapshots.baselines import Baselines, ComponentSnapshot, Source
from tests.support import Project, commit, git

VIEW, STYLE, CODE = (f"gallery/note/{n}" for n in ("view.html.jinja", "style.css", "component.py"))
SHARED, LOGO = "gallery/_shared/style.css", "gallery/note/logo.svg"
BASELINE = "gallery/_approved/note.baseline.json"
NARROWER = 'says.")', 'says.", max_length=9)'
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 44\n"
BREAKING = [{"component": "note", "breaking": True}]


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    """A repository in which only `note.hello` is approved, as each preview costs pictures."""
    project = Project(tmp_path_factory.mktemp("approved"))
    project.add(
        template="<p>{{ text }}</p><img src='logo.svg' alt=''><a href='#one'>Link</a>",
        files={"style.css": "p { color: navy }\n.never { color: plum }\n"},
    )
    project.write(LOGO, "<svg xmlns='http://www.w3.org/2000/svg'/>")
    project.write(SHARED, "/* One. */\n")
    project.write(".gitignore", "report/\n")
    project.approve("note.hello")
    commit(project.root)
    return project


@pytest.fixture
def project(project, approved):
    shutil.copytree(approved.root, project.root, dirs_exist_ok=True)
    return project


def advised(output):
    return shlex.split(re.search(r"run `fable-gallery approve (.*)`", output)[1])


def ticked(project, page):
    page.goto((project.root / "report/index.html").as_uri())
    page.get_by_text("Tick all").click()
    return shlex.split(page.locator("#command").input_value())[2:]


def stored_logo(project):
    return project.gallery / "_approved/files" / Blob.read(project.root / LOGO).name


def test_every_output_says_each_difference_and_unseen_change(project, page):
    project.edit(VIEW, "#one", "#<b>\x1b")
    project.edit(STYLE, "plum }", "teal } a:hover { color: green }")
    result = project.command("test", "note.hello", "note:source", "--report", "report")
    summary = (project.root / "report/summary.md").read_text(encoding="utf-8")
    assert ticked(project, page) == ["note:source", "note.hello"]
    for output in (result.stdout, summary, page.locator("main").inner_text()):
        assert r'a "Link": href is "#<b>\x1b"' in output
        assert "gallery/note/style.css:2" in output
        assert "Nothing changed" not in output
    assert advised(result.stdout) == ["note.hello", "note:source"]
    (shown,) = page.locator("button[data-cell][aria-pressed=true]").all_inner_texts()
    assert re.fullmatch(r"Light 320, .*hover.*", shown)


def test_an_unseen_change_fails_until_its_own_id_is_approved(project):
    project.edit(STYLE, "plum", "teal")
    project.edit(CODE, *NARROWER)
    project.approve("note.hello", "note:contract")
    run = project.test("note:source", "--report", "report")
    assert run.code == 1
    assert run.json["unseen"] == [{"component": "note", "file": STYLE, "line": 2}]
    assert "Nothing changed" not in (project.root / "report/index.html").read_text(encoding="utf-8")
    project.approve("note:source")
    assert project.test("note.hello", "note:contract", "note:source").code == 0


def test_one_approval_of_a_shared_rule_counts_for_every_component(project):
    project.add("other")
    project.approve("other:contract")
    before = project.stored()["other.baseline.json"]
    project.write(SHARED, ".gone { color: red }")
    project.approve("note:source")
    assert project.test("note:source", "other:source").code == 0
    assert project.stored()["other.baseline.json"] == before

    # Neither an older copy nor a new component's first baseline approves an edit.
    project.write(SHARED, "/* One. */\n")
    project.add("third")
    project.approve("third:contract")
    assert project.test("note:source").json["unseen"][0]["file"] == SHARED


def test_the_command_of_a_partial_run_leaves_the_contract_that_it_never_showed(project, page):
    project.edit(CODE, *NARROWER)
    project.edit(STYLE, "navy", "red")
    result = project.command("test", "note.hello", "--report", "report")
    assert ticked(project, page) == advised(result.stdout) == ["note.hello"]
    project.approve("note.hello")
    run = project.test("note.hello", "note:contract")
    assert (run.found, run.json["contracts"]) == ({}, BREAKING)


def test_a_tick_on_a_removal_that_the_author_approved_stores_nothing(project, page):
    project.edit("gallery/note/samples.yaml", "hello:", "hi:")
    project.test("note.hello", "--against", "main", "--report", "report")
    project.approve("note.hello")
    before = project.stored()
    project.approve(*ticked(project, page))
    assert project.stored() == before
    assert "already approved stays as it is" in page.locator("main").inner_text()


@pytest.mark.parametrize(
    "order", [("note:contract", "note.hello"), ("note.hello", "note:contract")]
)
def test_a_deleted_component_is_approved_in_parts(project, order):
    (project.gallery / "note").rename(project.root / "note")
    project.approve(order[0])
    run = project.test()
    left = ({"note.hello": "removed"}, []) if order[1] == "note.hello" else ({}, BREAKING)
    assert (run.code, run.found, run.json["contracts"]) == (1, *left)
    project.approve(order[1])
    assert all(name.startswith("files/") for name in project.stored())


def test_a_component_that_returns_after_its_removal_has_a_changed_contract(project):
    (project.gallery / "note").rename(project.root / "note")
    project.approve("note:contract")
    (project.root / "note").rename(project.gallery / "note")
    run = project.test("note:contract", "--report", "report")
    assert run.json["contracts"] == [{"component": "note", "breaking": False}]


def test_a_named_preview_is_stored_although_it_is_the_same_here(project):
    project.write("gallery/gallery.yml", "themes: [light]\nwidths: [320]\nstylesheets: [../a.css]")
    project.write("a.css", "")
    project.approve("note.hello")  # An app's first stylesheet takes our background away.
    project.write("a.css", "@font-face { font-family: Brand; src: local(OnlyInCI) }")
    run = project.test("note.hello")
    assert (run.code, run.json["shots"]) == (0, 2)
    project.approve("note.hello")
    assert project.test("note.hello").json["shots"] == 0


def test_a_format_1_baseline_gains_only_what_is_asked_for(project):
    baselines = Baselines.of(project.gallery)
    old = baselines.read("note")
    contract = {key: value for key, value in old.contract.items() if key != "handlers"}
    baselines.write(ComponentSnapshot("note", "note", contract, old.snapshots))
    project.edit(BASELINE, '"format": 2', '"format": 1')
    project.edit(VIEW, "#one", "#two")
    project.approve("note.hello")
    now = Baselines.of(project.gallery).read("note")
    assert (now.contract, now.source, "#two" in now.snapshots[0].html) == (contract, None, True)
    project.approve("note:contract", "note:source")
    now = Baselines.of(project.gallery).read("note")
    assert (now.contract, now.source) == (old.contract, old.source)


@pytest.mark.parametrize("damage", ["missing file", "edited record", "no record"])
def test_a_damaged_source_fails_and_does_not_cost_the_contract(project, damage):
    project.edit(STYLE, "navy", "navy /* Dark. */")
    project.approve("note:source")  # Now the source alone uses this file.
    stored = json.loads((project.root / BASELINE).read_text(encoding="utf-8"))
    if damage == "missing file":
        (project.gallery / "_approved/files" / stored["source"]["files"][STYLE]).unlink()
    elif damage == "edited record":
        del stored["source"]["files"][STYLE]
    else:
        del stored["source"]
    project.write(BASELINE, json.dumps(stored))
    project.edit(CODE, *NARROWER)
    baseline = Baselines.of(project.gallery).read("note")
    assert "its baseline is damaged" in baseline.snapshots[0].fault
    assert project.test("note:contract").json["contracts"] == BREAKING


def test_approving_one_part_keeps_a_damaged_record_for_its_repair(project):
    logo = stored_logo(project)
    logo.write_text("Edited")
    project.edit(CODE, *NARROWER)
    project.approve("note:contract")
    git(project.root, "checkout", "--quiet", logo)
    assert project.test("note.hello", "note:contract").code == 0


@pytest.mark.parametrize("is_branch_known", [True, False])
def test_a_refresh_does_not_break_a_branch_that_merges_cleanly(project, tmp_path, is_branch_known):
    git(tmp_path, "clone", "--quiet", project.root, "branch")
    branch = Project(tmp_path / "branch")
    branch.add("other")
    branch.approve("other.hello")
    commit(branch.root)
    fetch = ("fetch", "--quiet", branch.root, "main:card")
    if is_branch_known:
        git(project.root, *fetch)
    project.edit(SHARED, "One", "Two")
    project.approve("note.hello", "note:source", "--refresh")
    commit(project.root)
    git(project.root, *fetch)
    git(project.root, "merge", "--quiet", "--no-gpg-sign", "--no-edit", "card")

    def has_file():
        return b"/* One. */\n" in project.stored().values()

    assert has_file() == is_branch_known
    assert project.test("other.hello").code == 0
    project.approve("other:contract")
    assert has_file()


@pytest.mark.parametrize("side", ["today", "approved", "baseline"])
def test_an_lfs_pointer_is_named_and_never_approved(project, side):
    files = {"today": LOGO, "approved": stored_logo(project), "baseline": BASELINE}
    path = project.write(files[side], POINTER)
    before = project.stored()
    for command in ("test", "approve"):
        result = project.command(command)
        assert result.returncode == 2
        assert f"{path.name}: this is a Git LFS pointer" in result.stderr
    assert project.stored() == before


def test_a_pointer_that_an_earlier_release_approved_is_damage(tmp_path):
    page = Snapshot("a.b", "ready", "", "", {"a.png": Blob.of("a.png", POINTER.encode())}, [], [])
    Baselines(tmp_path).write(ComponentSnapshot("a", "a", {}, [page]))
    assert "Git LFS pointer for a.png" in Baselines(tmp_path).read("a").snapshots[0].fault


def test_against_works_from_a_hook_in_a_linked_worktree(project, tmp_path):
    git(project.root, "worktree", "add", "--quiet", tmp_path / "linked")
    linked = Project(tmp_path / "linked")
    hook = project.write(".git/hooks/pre-commit", "#!/bin/sh\nenv | grep ^GIT_ >../env\nexit 1\n")
    hook.chmod(0o755)
    with pytest.raises(subprocess.CalledProcessError):
        git(linked.root, "commit", "--allow-empty", "--message", "Change")
    env = dict(line.split("=", 1) for line in (tmp_path / "env").read_text().splitlines())
    assert "GIT_DIR" in env
    linked.edit(CODE, *NARROWER)
    run = linked.test("note:contract", "--against", "HEAD", env=env)
    assert (run.code, run.json.get("contracts"), run.json.get("notes")) == (1, BREAKING, [])


TEXT = st.text(st.sampled_from('a.~İ /\r\n\0\ud800\u2028\\"é') | st.characters(), max_size=8)
CONTENT = st.lists(st.sampled_from([b"\r", b"\n", b"\0", b"a", b"\xff"])).map(b"".join)
PAYLOAD = st.dictionaries(st.integers() | TEXT, st.floats() | TEXT, max_size=3)


@settings(max_examples=60)
@given(st.dictionaries(TEXT.map("ok.{}".format), CONTENT, max_size=3), TEXT, PAYLOAD)
@example({"ok.svg~": b"a", "a.css": b"a\r\r\n", f"a.{'b' * 250}": b""}, "\ud800", {2: "", 10: ""})
def test_whatever_is_written_reads_back(tmp_path_factory, contents, html, payload):
    folder = tmp_path_factory.mktemp("baselines")
    files = {address: Blob.of(address, data) for address, data in contents.items()}
    page = Snapshot("a.b", "ready", "a.html", html, files, ["light"], [320], [{"expect": payload}])
    Baselines(folder).write(ComponentSnapshot("a", "a", {"b": html}, [page], source=Source(files)))
    read = Baselines(folder).read("a")
    assert (read.fault, read.snapshots[0].fault, read.source) == (None, None, Source(files))
    assert (json.dumps(read.snapshots[0].html), read.snapshots[0].files) == (
        json.dumps(html),
        files,
    )
