"""The gallery as another commit would draw it."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.isolation import Checkout, draw_apart


@dataclass(frozen=True)
class Earlier:
    """What today's gallery is compared with."""

    baselines: Baselines
    label: str = "the approved baselines"
    notes: Sequence[str] = ()
    is_commit: bool = False


def at_commit(gallery: Path, ref: str, scratch: Path, borrowed: Sequence[Path]) -> Earlier:
    """Draw `ref` in `scratch`, with the `borrowed` files as they are today."""
    top = _git(gallery, "rev-parse", "--show-toplevel")
    if top.returncode:
        fix = "Run it in a git checkout, or leave `--against` out."
        raise GalleryError(Problem(f"git cannot read this folder: {_said(top)}", fix, gallery))
    checkout = Checkout(Path(top.stdout.strip()).resolve(), scratch.resolve() / "commit")
    commit = _find_commit(checkout.working_tree, ref)
    _write_out(commit, checkout)
    notes = [_borrow(path.resolve(), checkout, ref) for path in borrowed]
    drawn, label = (
        Baselines(scratch / "drawn"),
        ref if commit.startswith(ref) else f"{ref} ({commit[:7]})",
    )
    if not checkout.twin(gallery).is_dir():
        return Earlier(drawn, label, [*notes, f"{ref} has no {short_path(gallery)}/ folder."], True)

    def today(path: Path) -> Path:
        return checkout.working_tree / os.path.relpath(path, checkout.copy)

    try:
        drawn, missing_files = draw_apart(gallery, drawn.folder, checkout)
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
    return Earlier(drawn, label, notes, True)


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
    """Through an index of its own. `git archive` would drop what is marked `export-ignore`."""
    index = str(checkout.copy.with_name("index"))
    prefix = f"--prefix={checkout.copy.as_posix()}/"
    for command in (("read-tree", commit), ("checkout-index", "--all", prefix)):
        done = _git(
            checkout.working_tree, "-c", "core.splitIndex=false", *command, GIT_INDEX_FILE=index
        )
        if done.returncode:
            fix = "Run `git fetch`, and try again."
            raise GalleryError(Problem(f"git could not write out {commit[:7]}: {_said(done)}", fix))


def _borrow(path: Path, checkout: Checkout, ref: str) -> str:
    if not (path.is_file() and path.is_relative_to(checkout.working_tree)):
        fix = "Give `--borrow` a file in the repository."
        raise GalleryError(Problem("it cannot be borrowed", fix, path))
    twin = checkout.twin(path)
    # The commit may have a link here, and writing through it would leave the copy.
    if not twin.parent.resolve().is_relative_to(checkout.copy):
        raise GalleryError(Problem(f"its folder is a link at {ref}", "Do not borrow it.", path))
    twin.parent.mkdir(parents=True, exist_ok=True)
    twin.unlink(missing_ok=True)
    shutil.copyfile(path, twin)
    return (
        f"{ref} was drawn with today's {short_path(path)}, so a change to that file is not shown."
    )


def _git(folder: Path, *arguments: str, **env: str) -> subprocess.CompletedProcess[str]:
    if not shutil.which("git"):
        raise GalleryError(Problem("`--against` needs git", "Install it, and put it on PATH."))
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, env=os.environ | env, capture_output=True, encoding="utf-8")


def _said(result: subprocess.CompletedProcess[str]) -> str:
    return result.stderr.strip().partition("\n")[0]
