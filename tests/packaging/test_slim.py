"""The slim distribution is the runtime alone, and it needs only what it asks for."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import PathDistribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import REPOSITORY, commit


def metadata(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def needed_by(package):
    """The installed distributions that a package needs, directly or not, by name."""
    found = {}
    for requirement in map(Requirement, package.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            needed = distribution(requirement.name)
            found |= {canonicalize_name(needed.name): needed} | needed_by(needed)
    return found


def install(source, folder):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--quiet"]
    command = [sys.executable, "-m", "pip", "install", *offline, "--target", folder, source]
    subprocess.run(command, check=True)
    return PathDistribution(next(folder.glob("*.dist-info")))


def sources(package):
    files = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(package): path.read_bytes() for path in files if path.is_file()}


@pytest.fixture(scope="module")
def slim(tmp_path_factory):
    return install(REPOSITORY / "slim", tmp_path_factory.mktemp("slim"))


def test_the_two_distributions_agree():
    full, slim = metadata(REPOSITORY), metadata(REPOSITORY / "slim")
    for key in ("version", "requires-python", "license", "optional-dependencies"):
        assert slim[key] == full[key]
    assert set(slim["dependencies"]) < set(full["dependencies"])


def test_it_is_the_same_source_without_the_tooling(slim):
    whole = sources(REPOSITORY / "fable_gallery")
    runtime = {k: v for k, v in whole.items() if k.parts[0] not in ("tooling", "__main__.py")}
    assert sources(slim.locate_file("fable_gallery")) == runtime
    assert not slim.entry_points


def test_it_installs_from_a_git_address(slim, tmp_path):
    clone = tmp_path / "clone"
    for name in ("fable_gallery", "slim"):
        shutil.copytree(REPOSITORY / name, clone / name, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(REPOSITORY / "LICENSE", clone)
    commit(clone)
    from_git = install(f"git+{clone.as_uri()}#subdirectory=slim", tmp_path / "installed")
    assert from_git.name == "fable-gallery-slim"
    package = "fable_gallery"
    assert sources(from_git.locate_file(package)) == sources(slim.locate_file(package))


def test_it_is_at_most_16_packages_and_70_mb(slim):
    packages = [slim, *needed_by(slim).values()]
    files = [Path(file.locate()) for package in packages for file in package.files]
    assert len(packages) <= 16
    assert sum(file.stat().st_size for file in files if file.exists()) <= 70_000_000


def test_an_app_works_with_nothing_else_installed(slim, tmp_path):
    venv.create(tmp_path, symlinks=True)
    (packages,) = tmp_path.glob("lib/*/site-packages")
    for package in (slim, *needed_by(slim).values()):
        for top in {file.parts[0] for file in package.files} - {os.pardir, "__pycache__"}:
            (packages / top).symlink_to(package.locate_file(top))
    app = [Path(__file__).with_name("slim_app.py"), REPOSITORY / "gallery"]
    command = [tmp_path / "bin/python", "-I", "-B", "-W", "error", *app]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
