"""Runs each page's examples as a reader would, with the built wheel and outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support import ONE_CELL, REPOSITORY, Project, commit, git, serving

BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```', re.MULTILINE)
# These reach the network or never return. The wheel's fixture and test_live_editing.py stand for them.
NOT_RUN = ("pip ", "playwright ", "mkdocs serve")
HOSTS = ("mkdocs", "properdocs", "zensical")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    return next(home.glob("*.whl"))


@pytest.fixture(scope="module")
def run(wheel):
    return installed(wheel.parent, wheel)


@pytest.fixture
def run_from_git(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in ("fable_gallery", "gallery"):
        shutil.copytree(REPOSITORY / name, clone / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, clone)
    commit(clone)
    return installed(tmp_path_factory.mktemp("from-git"), f"git+{clone.as_uri()}")


def installed(home, source):
    """Run a command in an environment that has this source, and this one's dependencies."""
    venv.create(home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--quiet"]
    subprocess.run([home / "bin/python", "-m", "pip", "install", *offline, source], check=True)
    env = os.environ | {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def run_in(folder, *command):
        command = ("python", "-m", *command) if command[0] in HOSTS else command
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    found = run_in(home, "python", "-c", "import fable_gallery as f; print(f.__file__)").stdout
    assert found.startswith(str(packages))
    return run_in


def follow(page, folder, run):
    script = ""
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(text, encoding="utf-8")
        elif language == "python":
            script += text
        elif language == "console":
            for session in text.split("$ ")[1:]:
                command, *printed = session.splitlines()
                if not command.startswith(NOT_RUN):
                    result = run(folder, *shlex.split(command))
                    assert result.returncode == ("changed" in session), (
                        result.stdout + result.stderr
                    )
                    for line in printed:
                        assert line.split() in map(str.split, result.stdout.splitlines())
    if script:
        result = run(folder, "python", "-c", script)
        assert result.returncode == 0, result.stderr


def keep_to_one_cell(folder):
    """The tutorial photographs the default themes and widths, so other tests need not."""
    (folder / "gallery/gallery.yml").write_text(ONE_CELL)


def test_the_tutorial_works_in_an_empty_folder(run, tmp_path):
    follow(REPOSITORY / "docs/tutorial.md", tmp_path, run)
    assert run(tmp_path, "fable-gallery", "test").returncode == 0


@pytest.mark.parametrize(
    "page",
    [
        "defining",
        "samples",
        "rendering",
        "resources",
        "site",
        "testing",
        "reviewing",
        "checking",
        "lifecycle",
        "streams",
        "tools",
        "mcp-server",
        "apps",
        "settings",
        "hosts",
        "upgrading",
    ],
)
def test_a_page_of_the_manual_works_beside_this_gallery(run, tmp_path, page):
    project = Project(tmp_path)
    project.copy("gallery", *(("docs", "mkdocs.yml") if page in ("site", "hosts") else ()))
    commit(tmp_path)

    def run_quickly(folder, name, *arguments):
        # The last test of this file shows that the wheel has the files that run here.
        quick = {"fable-gallery": project.command, "mkdocs": project.mkdocs}.get(name)
        return quick(*arguments) if quick else run(folder, name, *arguments)

    follow(REPOSITORY / f"docs/{page}.md", tmp_path, run_quickly)
    # A page that changes no source leaves the site that test_site.py builds.
    if git(tmp_path, "status", "--porcelain", "gallery", "docs", "mkdocs.yml"):
        project.build()


@pytest.mark.parametrize("installed_from", ["run", "run_from_git"])
def test_a_team_starts_in_an_empty_folder(request, installed_from, tmp_path):
    run = request.getfixturevalue(installed_from)
    folder = tmp_path / "our café"
    folder.mkdir()
    follow(REPOSITORY / "docs/starting.md", folder, run)
    keep_to_one_cell(folder)
    for command in ("add show_metric", "check", "approve", "test"):
        result = run(folder, "fable-gallery", *command.split())
        assert result.returncode == 0, result.stdout + result.stderr
    assert run(folder, "mkdocs", "build", "--strict").returncode == 0
    assert (folder / "site/components/show_order/index.html").exists()


@pytest.mark.parametrize("framework", ["flask", "fastapi", "django"])
def test_a_recipe_gives_previews_with_the_apps_own_look(run, tmp_path, page, framework):
    follow(REPOSITORY / f"docs/{framework}.md", tmp_path, run)
    with (tmp_path / "gallery/show_order/samples.yaml").open("a") as samples:
        samples.write("markup:\n  input: {number: <b>7, cents: 1}\n")
    for command in (
        "mkdocs build --strict",
        "fable-gallery approve show_order.paid",
        "fable-gallery test show_order.paid --all",
    ):
        result = run(tmp_path, *command.split())
        assert result.returncode == 0, result.stdout + result.stderr
    with serving(tmp_path) as server:
        previews = f"{server.url}site/assets/fable-gallery/gallery/show_order"
        page.goto(f"{previews}/paid.preview.html?theme=dark")
        expect(page.locator(".order")).to_have_text("ORD-7 €12.50")
        expect(page.locator(".order")).to_have_css("background-color", "rgb(30, 41, 59)")
        expect(page.locator("img")).to_have_js_property("naturalWidth", 20)
        page.goto(f"{previews}/markup.preview.html")
        expect(page.get_by_role("link")).to_have_text("<b>7")


def test_the_readme_gets_a_new_user_running(run, tmp_path):
    block = BLOCK.search((REPOSITORY / "README.md").read_text(encoding="utf-8"))[3]
    commands = [line for line in block.splitlines() if line and not line.startswith(NOT_RUN)]
    for command in commands:
        if command.startswith("fable-gallery approve"):
            keep_to_one_cell(tmp_path)
        result = run(tmp_path, *shlex.split(command, comments=True))
        assert result.returncode == 0, result.stdout + result.stderr
    assert "same" in result.stdout


def test_the_wheel_carries_the_catalogue(run, tmp_path):
    follow(REPOSITORY / "docs/catalogue.md", tmp_path, run)
    assert (tmp_path / "gallery/show_table/manifest.md").exists()


def test_the_wheel_carries_every_file_of_the_package(wheel):
    files = (path for path in (REPOSITORY / "fable_gallery").rglob("*") if path.is_file())
    names = {path.relative_to(REPOSITORY).as_posix() for path in files if path.suffix != ".pyc"}
    with ZipFile(wheel) as archive:
        assert names - set(archive.namelist()) == set()
