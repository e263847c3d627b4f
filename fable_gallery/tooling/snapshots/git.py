"""Takes snapshots of the gallery as it is at another commit."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.isolation import Checkout, snapshot_in_subprocess
from fable_gallery.tooling.snapshots.repository import run_git


@dataclass(frozen=True)
class ComparisonBase:
    """The baselines or the commit that today's gallery is compared with."""

    baselines: Baselines
    label: str = "the approved baselines"
    notes: Sequence[str] = ()
    is_commit: bool = False


def base_at_commit(
    gallery: Path, ref: str, scratch: Path, borrowed: Sequence[Path]
) -> ComparisonBase:
    """Draw the gallery of `ref` in `scratch`, with the `borrowed` files as they are today."""
    top = _git(gallery, "rev-parse", "--show-toplevel")
    if top.returncode:
        fix = "Run it in a git checkout, or leave `--against` out."
        raise GalleryError(
            Problem(f"git cannot read this folder: {_first_error_line(top)}", fix, gallery)
        )
    checkout = Checkout(Path(top.stdout.strip()).resolve(), scratch.resolve() / "commit")
    commit = _find_commit(checkout.working_tree, ref)
    _write_out(commit, checkout)
    notes = [_borrow(path.resolve(), checkout, ref) for path in borrowed]
    baselines = Baselines(scratch / "baselines")
    label = ref if commit.startswith(ref) else f"{ref} ({commit[:7]})"
    if not checkout.in_copy(gallery).is_dir():
        notes.append(f"{ref} has no {short_path(gallery)}/ folder.")
        return ComparisonBase(baselines, label, notes, is_commit=True)

    def today(path: Path) -> Path:
        return checkout.working_tree / os.path.relpath(path, checkout.copy)

    try:
        baselines, missing_files = snapshot_in_subprocess(gallery, baselines.folder, checkout)
    except GalleryError as error:
        problems = (
            replace(p, cause=f"at {ref}: {p.cause}", file=p.file and today(p.file))
            for p in error.problems
        )
        raise GalleryError(*problems) from None
    notes += [
        f"{ref} lacks {short_path(today(path))}, so it was drawn without it. "
        "To draw it with today's, pass that file to --borrow."
        for path in missing_files
    ]
    return ComparisonBase(baselines, label, notes, is_commit=True)


def merge_base(gallery: Path, ref: str) -> str:
    """The commit at which HEAD left `ref`."""
    found = _git(gallery, "merge-base", _find_commit(gallery, ref), "HEAD")
    if found.returncode:
        fix = "Fetch the whole history, as actions/checkout does with `fetch-depth: 0`."
        raise GalleryError(Problem(f"this branch shares no commit with `{ref}`", fix))
    return found.stdout[:10]


def _find_commit(tree: Path, ref: str) -> str:
    found = _git(tree, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not found.returncode:
        return found.stdout.strip()
    if _git(tree, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        fix = (
            "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
            "or give actions/checkout `fetch-depth: 0`."
        )
        raise GalleryError(Problem(f"this clone is shallow, and does not have `{ref}`", fix))
    fix = "Check the name. Another machine's branch needs `git fetch`, and starts with `origin/`."
    raise GalleryError(Problem(f"git knows no commit `{ref}`", fix))


def _write_out(commit: str, checkout: Checkout) -> None:
    """Copy the commit through a separate index, as `git archive` drops `export-ignore` files."""
    index = str(checkout.copy.with_name("index"))
    prefix = f"--prefix={checkout.copy.as_posix()}/"
    for command in (("read-tree", commit), ("checkout-index", "--all", prefix)):
        done = _git(
            checkout.working_tree, "-c", "core.splitIndex=false", *command, GIT_INDEX_FILE=index
        )
        if done.returncode:
            fix = "Run `git fetch`, and try again."
            raise GalleryError(
                Problem(f"git could not write out {commit[:7]}: {_first_error_line(done)}", fix)
            )


def _borrow(path: Path, checkout: Checkout, ref: str) -> str:
    if not (path.is_file() and path.is_relative_to(checkout.working_tree)):
        fix = "Give `--borrow` a file in the repository."
        raise GalleryError(Problem("it cannot be borrowed", fix, path))
    copy = checkout.in_copy(path)
    # The commit may have a link here, and writing through it would leave the copy.
    if not copy.parent.resolve().is_relative_to(checkout.copy):
        raise GalleryError(Problem(f"its folder is a link at {ref}", "Do not borrow it.", path))
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.unlink(missing_ok=True)
    shutil.copyfile(path, copy)
    return (
        f"{ref} was drawn with today's {short_path(path)}, so a change to that file is not shown."
    )


def _git(folder: Path, *arguments: str, **env: str) -> subprocess.CompletedProcess[str]:
    if not shutil.which("git"):
        raise GalleryError(Problem("`--against` needs git", "Install it, and put it on PATH."))
    done = run_git(folder, *arguments, **env)
    stdout, stderr = os.fsdecode(done.stdout), done.stderr.decode(errors="replace")
    return subprocess.CompletedProcess(done.args, done.returncode, stdout, stderr)


def _first_error_line(result: subprocess.CompletedProcess[str]) -> str:
    return result.stderr.strip().partition("\n")[0]
