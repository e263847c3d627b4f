"""The one comment that a site keeps on a pull request: a line of links, then what changed."""

from typing import Any

from fable_gallery.tooling.github.api import Repository

_MOST_BYTES = 60_000  # GitHub refuses more than 65,536 characters.


class Comment:
    def __init__(self, repository: Repository, number: int, site: str) -> None:
        self._repository, self._list = repository, f"issues/{number}/comments"
        self._mark = f"<!-- {f'fable-gallery {site}'.strip()} -->"

    def write(self, links: str, summary: str) -> None:
        if len(data := summary.encode()) > _MOST_BYTES:
            # Half a line could end inside a code span, and let a payload's text out of it.
            whole_lines = data[:_MOST_BYTES].rpartition(b"\n")[0].decode()
            summary = f"{whole_lines}\n\nThe report lists more.\n"
        self._save(self._find(), links, summary)

    def replace_links(self, text: str) -> None:
        if found := self._find():
            self._save(found, text, found["body"].split("\n\n", 2)[-1])

    def _find(self) -> Any:
        # Anyone can write the mark, so the author counts too.
        bots = (c for c in self._repository.each(self._list) if c["user"]["type"] == "Bot")
        return next((comment for comment in bots if comment["body"].startswith(self._mark)), None)

    def _save(self, found: Any, links: str, summary: str) -> None:
        method, path = (
            ("PATCH", f"issues/comments/{found['id']}") if found else ("POST", self._list)
        )
        self._repository.request(method, path, {"body": f"{self._mark}\n\n{links}\n\n{summary}"})
