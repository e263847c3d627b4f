"""The branch that GitHub Pages serves. It has one commit, so the repository does not grow."""

import shutil
import time
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.github.api import PERMISSIONS, RETRY, Repository
from fable_gallery.tooling.snapshots.repository import run_git

# Not `gh-pages`, which may hold another site, and which GitHub may serve without being asked.
BRANCH = "fable-gallery-pages"
_REF = f"refs/heads/{BRANCH}"
_ATTEMPTS = 5
_POLLS, _POLL_SECONDS = 60, 3


def edit_branch[T](repository: Repository, edit: Callable[[Path], T]) -> T:
    """Let `edit` change the branch's files. It is called again if another run pushes first."""
    for _ in range(_ATTEMPTS):
        with TemporaryDirectory() as scratch:
            clone = _Clone(repository, Path(scratch))
            result = edit(clone.folder)
            (clone.folder / ".nojekyll").touch()  # Jekyll drops names that start with `_`.
            if clone.push():
                return result
    raise GalleryError(Problem(f"other runs kept changing the branch {BRANCH}", RETRY))


def deploy(repository: Repository) -> str | None:
    """Have Pages serve the branch as it is now. Returns its address, if Pages is set to it."""
    site = repository.request("GET", "pages") or {}
    if site.get("build_type") == "workflow" or site.get("source") != {
        "branch": BRANCH,
        "path": "/",
    }:
        return None
    repository.request("POST", "pages/builds")  # A push with a workflow's token starts no build.
    for _ in range(_POLLS):
        build = repository.request("GET", "pages/builds/latest") or {}
        if build.get("status") not in ("queued", "building"):
            break
        time.sleep(_POLL_SECONDS)
    return str(site["html_url"]).rstrip("/")


def copy_pages(source: Path, target: Path) -> None:
    """Copy a folder, less git's own files, and links, which could lead to the runner's files."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [n for n in names if n.lower().startswith(".git") or Path(folder, n).is_symlink()]

    shutil.copytree(source, target, ignore=left_out, dirs_exist_ok=True)


class _Clone:
    def __init__(self, repository: Repository, folder: Path) -> None:
        self.folder, self._remote = folder, f"{repository.address}.git"
        login = b64encode(f"x-access-token:{repository.token}".encode()).decode()
        # The token goes in the environment, so that no file, command line or message has it.
        self._env = {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"http.{self._remote}.extraHeader",
            "GIT_CONFIG_VALUE_0": f"Authorization: Basic {login}",
            "GIT_TERMINAL_PROMPT": "0",
        }
        self._git("init")
        self._start = ""
        if self._tip():
            self._git("fetch", "--depth=1", self._remote, _REF)
            self._git("checkout", "--detach", "FETCH_HEAD")
            self._start = self._git("rev-parse", "HEAD")

    def push(self) -> bool:
        """Whether the files were pushed. They are not if the branch has moved meanwhile."""
        self._git("add", "--all", "--force")
        author = ("-c", "user.name=fable-gallery", "-c", "user.email=fable-gallery@invalid")
        commit = self._git(*author, "commit-tree", "-m", "Publish", self._git("write-tree"))
        lease = f"--force-with-lease={_REF}:{self._start}"
        pushed = run_git(self.folder, "push", lease, self._remote, f"{commit}:{_REF}", **self._env)
        if pushed.returncode and self._tip() == self._start:
            raise _failure(pushed)
        return not pushed.returncode

    def _tip(self) -> str:
        return self._git("ls-remote", self._remote, _REF).partition("\t")[0]

    def _git(self, *arguments: str) -> str:
        done = run_git(self.folder, *arguments, **self._env)
        if done.returncode:
            raise _failure(done)
        return done.stdout.decode().strip()


def _failure(done: CompletedProcess[bytes]) -> GalleryError:
    said = " ".join(done.stderr.decode(errors="replace").split())
    return GalleryError(Problem(f"git could not update the branch {BRANCH}: {said}", PERMISSIONS))
