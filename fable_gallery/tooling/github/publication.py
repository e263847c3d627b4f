"""What a run publishes: the main branch's site, or a pull request's report and gallery."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.github.api import Repository, variable
from fable_gallery.tooling.github.comments import Comment
from fable_gallery.tooling.github.pages import BRANCH, copy_pages, deploy, edit_branch

_REVIEWS, _SITES = "_reviews", "_sites"
_KEPT = (".git", "CNAME", _REVIEWS, _SITES)
_SWITCH_ON = (
    f"For links that open in a browser, choose the branch `{BRANCH}` under Settings → Pages, "
    "and run this job again."
)


class Publication:
    """`name` tells a repository's further sites from its first, which has none."""

    def __init__(self, site: Path, report: Path, name: str) -> None:
        self._repository = Repository()
        self._site, self._report, self._name = site, report, name
        self._home = f"{_SITES}/{name}/" if name else ""

    def publish(self) -> str:
        """Do what the workflow's event calls for, and say what was done."""
        event = json.loads(Path(variable("GITHUB_EVENT_PATH")).read_bytes())
        if "pull_request" in event:
            return self._review(event["pull_request"]["number"], event["pull_request"]["head"])
        main = event["repository"]["default_branch"]
        # Another event, such as `workflow_run`, can bring a fork's files to the main branch.
        is_own = variable("GITHUB_EVENT_NAME") in ("push", "workflow_dispatch")
        if not is_own or variable("GITHUB_REF") != f"refs/heads/{main}":
            return f"Only a pull request or a push to {main} is published."
        tip = self._repository.request("GET", f"git/ref/heads/{quote(main)}")
        if not tip or tip["object"]["sha"] != variable("GITHUB_SHA"):
            return f"Nothing was published, because {main} has a newer commit."
        if not _has_pages(self._site):
            fix = "Put right the step that builds it."
            raise GalleryError(Problem("there is no site to publish", fix, self._site))
        address = self._update(self._replace_site)
        return f"The gallery is at {address}" if address else _SWITCH_ON

    def _review(self, number: int, head: Any) -> str:
        if (head["repo"] or {}).get("full_name") != self._repository.name:
            return "A fork's pages are not published. Its report is among the run's artifacts."
        now = self._repository.request("GET", f"pulls/{number}")
        if not now or (now["state"], now["head"]["sha"]) != ("open", head["sha"]):
            return "Nothing was published, because the pull request is closed or has moved on."
        folders = {"report": self._report, "gallery": self._site}
        made = {name: folder for name, folder in folders.items() if _has_pages(folder)}
        # Each commit has an address of its own, so no cache can show an earlier report.
        place = f"{_REVIEWS}/{number}/{head['sha'][:7]}"

        def replace_review(home: Path) -> None:
            _remove((home / place).parent)
            for name, folder in made.items():
                copy_pages(folder, home / place / name)

        def comment(*pages: str, note: str = "") -> str:
            run = f"{self._repository.address}/actions/runs/{variable('GITHUB_RUN_ID')}"
            links = " · ".join([*pages, f"[The run for {head['sha'][:7]}]({run})"])
            links += f". {note}" if note else ""
            Comment(self._repository, number, self._name).write(links, self._summary())
            return links

        try:
            address = self._update(replace_review)
        except GalleryError:
            with suppress(GalleryError):
                comment(note="The pages could not be published, and the run says why.")
            raise
        if not address:
            return comment(note=_SWITCH_ON)
        return comment(*(f"**[Open the {name}]({address}{place}/{name}/)**" for name in made))

    def _summary(self) -> str:
        summary = self._report / "summary.md"
        if summary.is_file() and not summary.is_symlink():
            return summary.read_text(encoding="utf-8", errors="replace")
        return "## The cards were not compared\n\nThe run stopped before it made a report.\n"

    def _replace_site(self, home: Path) -> None:
        for path in home.glob("*"):
            if path.name not in _KEPT:
                _remove(path)
        copy_pages(self._site, home)

    def _update(self, change: Callable[[Path], None]) -> str | None:
        """Make a change, drop the reviews that are over, and return the site's address."""

        def edit(root: Path) -> set[str]:
            reviews = root / self._home / _REVIEWS
            closed = {path.name for path in reviews.glob("*") if path.name.isdecimal()}
            closed -= {str(pull["number"]) for pull in self._repository.each("pulls")}
            for number in closed:
                _remove(reviews / number)
            change(root / self._home)
            return closed

        for number in edit_branch(self._repository, edit):
            with suppress(GalleryError):  # A closed pull request may be locked.
                comment = Comment(self._repository, int(number), self._name)
                comment.replace_links("The pages were removed when this pull request closed.")
        address = deploy(self._repository)
        return address and f"{address}/{self._home}"


def _has_pages(folder: Path) -> bool:
    return any(folder.rglob("*.html"))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
