"""Runs git, and asks it about the baselines of other commits."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

# Git gives these to a hook. They would be read from another folder here, so git finds them anew.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


def run_git(folder: Path, *arguments: str, **env: str) -> subprocess.CompletedProcess[bytes]:
    inherited = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    if {"GIT_DIR", "GIT_WORK_TREE"} <= os.environ.keys():  # Such a tree need not hold its `.git`.
        inherited |= {key: str(Path(os.environ[key]).resolve()) for key in _HOOK_VARIABLES[:2]}
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, env=inherited | env, capture_output=True)


def git_output(folder: Path, *arguments: str) -> str:
    """What a command prints, which is nothing if it fails or there is no git."""
    with suppress(FileNotFoundError):
        done = run_git(folder, *arguments)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()
    return ""


def committed_content(folder: Path, name: str) -> bytes | None:
    """The content that a file in `folder` was added with, if any commit has it."""
    added = ("--all", "--full-history", "--no-renames", "--diff-filter=A", "--format=%H", "-1")
    commit = _log(folder, *added, "--", name).decode().strip()
    if not commit:
        return None
    found = run_git(folder, "cat-file", "--filters", f"{commit}:./{name}")
    return None if found.returncode else found.stdout


def unmerged_text(folder: Path, pattern: str) -> str:
    """The text of the files that match `pattern`, as each commit outside HEAD changed them."""
    whole = ("--format=", "--patch", "--text", "--unified=100000000", "--no-color", "--no-textconv")
    return _log(folder, "--all", "^HEAD", *whole, "--", pattern).decode(errors="replace")


def _log(folder: Path, *arguments: str) -> bytes:
    """The output of `git log`, which is empty without git or outside a repository."""
    with suppress(FileNotFoundError):
        return run_git(folder, "log", "--no-show-signature", "--no-follow", *arguments).stdout
    return b""
