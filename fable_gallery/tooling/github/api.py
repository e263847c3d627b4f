"""The repository that a workflow runs in, through GitHub's REST API."""

import json
import os
from collections.abc import Iterator
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from fable_gallery.errors import GalleryError, Problem

PERMISSIONS = "Give the job `contents: write`, `pages: write` and `pull-requests: write`."
RETRY = "Run the job again."
_PER_PAGE = 100


def variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        fix = "Run it in GitHub Actions, with `GITHUB_TOKEN: ${{ github.token }}` in its `env`."
        raise GalleryError(Problem(f"this command needs the variable {name}", fix))
    return value


class Repository:
    def __init__(self) -> None:
        self.name, self.token = variable("GITHUB_REPOSITORY"), variable("GITHUB_TOKEN")
        self.address = f"{variable('GITHUB_SERVER_URL')}/{self.name}"
        self._api = f"{variable('GITHUB_API_URL')}/repos/{self.name}"

    def request(self, method: str, path: str, body: object = None) -> Any:
        """The answer's JSON. Reading what does not exist gives None."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = Request(f"{self._api}/{path}", data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            error.close()
            if (method, error.code) == ("GET", 404):
                return None
            cause = f"GitHub answered {method} {path} with {error.code} {error.reason}"
            fix = PERMISSIONS if error.code in (401, 403, 404) else RETRY
            raise GalleryError(Problem(cause, fix)) from None
        except (OSError, HTTPException, ValueError) as error:
            cause = f"GitHub did not answer {method} {path}: {error}"
            raise GalleryError(Problem(cause, RETRY)) from None

    def each(self, path: str) -> Iterator[Any]:
        """The items of a list, from all of its pages."""
        for page in count(1):
            items = self.request("GET", f"{path}?per_page={_PER_PAGE}&page={page}") or []
            yield from items
            if len(items) < _PER_PAGE:
                return
