"""The workflow that `init` writes, run step by step."""

import re
import shutil
import subprocess
from importlib import metadata
from urllib.request import urlopen

import pytest
import yaml
from playwright.sync_api import expect

from tests.support import REPOSITORY, Project, commit, git
from tests.tooling.github.stand_in import Run

WORKFLOW = ".github/workflows/fable-gallery.yml"


def test_a_pull_request_gets_a_comment_whose_links_open_and_a_fork_gets_no_access(
    github, tmp_path, page
):
    root = tmp_path / "clone"
    project = Project(root / "our ui")
    project.add()
    commit(root)
    assert project.command("init").returncode == 0
    commit(root)
    git(root, "push", "--quiet", github.remote, "main")
    project.write("gallery/note/view.html.jinja", "<p>{{ text }} @team</p>")
    commit(root)
    git(root, "push", "--quiet", github.remote, "main:wording")

    run = Run(github, github.pull_event(7, "wording"))
    # Nothing was approved, so `test` fails, and the reviewer still gets the report.
    assert run.results == {"test": "failure", "publish": "success"}, run.log
    assert run.permissions["test"] == {"contents": "read"}
    (comment,) = github.comments
    assert 'says "Hello @team", was "Hello"`' in comment["body"]
    assert comment["body"].endswith(run.job_page.read_text(encoding="utf-8"))
    links = dict(re.findall(r"\[Open the (\w+)\]\((.*?)\)", comment["body"]))
    page.goto(links["report"])
    expect(page.locator("img").first).to_have_js_property("naturalWidth", 320)
    with urlopen(f"{links['gallery']}assets/fable-gallery/gallery/note/hello.preview.html") as card:
        assert b"Hello @team" in card.read()

    published = github.files()
    project.write("gallery/note/component.py", "import nothing")
    commit(root)
    git(root, "push", "--quiet", github.remote, "main:theirs")
    run = Run(github, github.pull_event(8, "theirs", "stranger/cards"))
    assert run.permissions == {"test": {"contents": "read"}}
    assert (github.comments, github.files()) == ([comment], published)
    assert "No module named 'nothing'" in run.job_page.read_text(encoding="utf-8")
    assert (run.artifacts / "report/index.html").exists()


def test_the_main_branch_publishes_its_gallery(github, project):
    project.add()
    project.command("init")
    project.approve()
    commit(project.root)
    git(project.root, "push", "--quiet", github.remote, "main")
    run = Run(github, github.push_event())
    assert run.results == {"test": "success", "publish": "success"}, run.log
    with urlopen(f"{github.url}/pages/components/note/") as page:
        assert b"Show a note." in page.read()


@pytest.fixture
def installed_from(monkeypatch, tmp_path):
    """Put pip's record of another installation first on the path."""

    def record(text):
        folder = tmp_path / "packages/fable_gallery-1.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text("Name: fable-gallery\nVersion: 1\n")
        if text:
            (folder / "direct_url.json").write_text(text)
        monkeypatch.syspath_prepend(folder.parent)
        assert metadata.version("fable-gallery") == "1"

    return record


def installs(root, job="test"):
    steps = yaml.safe_load((root / WORKFLOW).read_text(encoding="utf-8"))["jobs"][job]["steps"]
    commands = (step.get("run", "") for step in steps)
    return [c.removeprefix("pip install ") for c in commands if c.startswith("pip install")]


GIT = '"vcs_info": {"vcs": "git", "commit_id": "abc123"}'


@pytest.mark.parametrize(
    ("record", "address", "said"),
    [
        (f'{{"url": "https://git.example/a.git", {GIT}}}', "git+https://git.example/a.git@abc123", ""),
        (f'{{"url": "https://me:SECRET@git.example/a", {GIT}, "subdirectory": "b"}}', "git+https://git.example/a@abc123#subdirectory=b", "is private"),
        (f'{{"url": "ssh://git@git.example:22/a.git", {GIT}}}', "git+https://git.example/a.git@abc123", "is private"),
        ('{"url": "https://SECRET@files.example/a.whl?key=SECRET"}', "https://files.example/a.whl", "is private"),
        ('{"url": "file:///nowhere/a.whl"}', "file:///nowhere/a.whl", "only on this machine"),
        ("", "git+https://address.invalid", "did not record"),
    ],
)  # fmt: skip
def test_it_installs_from_where_the_package_came_without_a_credential(
    project, installed_from, record, address, said
):
    installed_from(record)
    printed = project.command("init").stdout
    for job in ("test", "publish"):
        assert installs(project.root, job)[0] == f"'fable-gallery @ {address}'"
    assert said in printed
    assert "SECRET" not in printed + (project.root / WORKFLOW).read_text(encoding="utf-8")


@pytest.mark.parametrize("origin", ["https://me:SECRET@git.example/a.git", "git@git.example:a.git"])
def test_a_local_clone_stands_for_its_origin(project, installed_from, origin):
    clone = project.write("../clone/pyproject.toml", "").parent.resolve()
    commit(clone)
    git(clone, "remote", "add", "origin", origin)
    installed_from(f'{{"url": "{clone.as_uri()}"}}')
    head = git(clone, "rev-parse", "HEAD").strip()
    assert f"Push {head[:7]}" in project.command("init").stdout
    assert installs(project.root)[0] == f"'fable-gallery @ git+https://git.example/a.git@{head}'"


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ("[build-system]", "--editable ."),
        ("[project]\ndependencies = ['flask>=3', 'fable_gallery']", "'flask>=3'"),
    ],
)
def test_it_installs_a_copy_in_the_repository_and_then_the_project(
    project, installed_from, settings, arguments
):
    wheel = project.write("vendor/a.whl", "")
    project.write("pyproject.toml", settings)
    installed_from(f'{{"url": "{wheel.as_uri()}"}}')
    project.command("init")
    assert installs(project.root) == ["./vendor/a.whl", "-r requirements.txt", arguments]


def test_each_site_of_a_repository_gets_a_workflow_at_its_root(project):
    git(project.root, "init", "--quiet", "--initial-branch", "trunk")
    for folder in ("shop", "apps/it's: #1", "shop", "apps/it's: #1"):
        assert project.command("init", folder).returncode == 0
    second, first = sorted(project.root.rglob("fable-gallery*.yml"))
    assert (first, second.name) == (project.root / WORKFLOW, "fable-gallery-apps-it-s-1.yml")
    workflow = yaml.safe_load(second.read_text(encoding="utf-8"))
    assert workflow[True]["push"]["branches"] == ["main", "master", "trunk"]
    assert workflow["jobs"]["test"]["defaults"]["run"]["working-directory"] == "apps/it's: #1"
    assert workflow["jobs"]["publish"]["steps"][-1]["run"].endswith("--name apps-it-s-1")


def test_nothing_tells_people_to_install_by_name_alone():
    by_name = r"""(pip install|uv add|Install)( -\S+)* ["'`]?fable-gallery(-slim)?(\[.*?\])?(?![\w[-]| @)"""
    command = re.compile(by_name)
    files = [*REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("fable_gallery/**/*.py")]
    files.append(REPOSITORY / "README.md")
    assert [file for file in files if command.search(file.read_text(encoding="utf-8"))] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("folder", [".", "apps/it's: #1"])
def test_actionlint_finds_nothing(project, folder):
    commit(project.root)
    project.command("init", folder)
    subprocess.run(["actionlint"], cwd=project.root, check=True)
