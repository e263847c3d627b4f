"""Finds the address that this package was installed from, in the form that CI can install."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from fable_gallery.tooling.snapshots.repository import git_output

_NAME = "fable-gallery"
_EDIT = "Put an address that CI can reach in the workflow's two `pip install` steps."


class Requirement(NamedTuple):
    text: str
    """What pip is given. It is never the name alone, which on PyPI could be anyone's."""
    caveat: str = ""
    is_in_repository: bool = False


def own_requirement(repository: Path) -> Requirement:
    record = json.loads(metadata.distribution(_NAME).read_text("direct_url.json") or "{}")
    if "url" not in record:
        caveat = f"pip did not record where {_NAME} came from. {_EDIT}"
        return Requirement(f"{_NAME} @ git+https://address.invalid", caveat)
    url, inner = record["url"], record.get("subdirectory", "")
    vcs = record.get("vcs_info", {})
    if not url.startswith("file:"):
        return _remote(url, vcs.get("vcs"), vcs.get("commit_id"), inner)

    path = Path.from_uri(url).resolve()
    if path.is_relative_to(repository) and not vcs and _is_committable(path, repository):
        relative = (path / inner).relative_to(repository).as_posix()
        return Requirement(f"./{relative}", is_in_repository=True)
    # A clone on this machine stands for the repository that it was cloned from.
    origin = git_output(path, "config", "remote.origin.url")
    origin = re.sub(r"^([^/:]{2,}):(?!//)/?", r"ssh://\1/", origin)
    if urlsplit(origin).hostname and git_output(path / inner, "ls-files", "pyproject.toml"):
        commit = vcs.get("commit_id") or git_output(path, "rev-parse", "HEAD")
        prefix = git_output(path / inner, "rev-parse", "--show-prefix").rstrip("/")
        found = _remote(origin, "git", commit, prefix)
        if git_output(path, "branch", "--remotes", "--contains", commit):
            return found
        return found._replace(caveat=f"Push {commit[:7]} from {path}. {found.caveat}".strip())
    caveat = f"{_NAME} came from {path}, which is only on this machine. {_EDIT}"
    return Requirement(_written(url, vcs.get("vcs"), vcs.get("commit_id"), inner), caveat)


def _is_committable(path: Path, repository: Path) -> bool:
    return not (path / ".git").exists() and not git_output(repository, "check-ignore", str(path))


def _remote(url: str, vcs: str | None, commit: str | None, inner: str) -> Requirement:
    """The address without its login and its query, either of which may be a credential."""
    parts = urlsplit(url)
    scheme, host = parts.scheme, parts.netloc.rpartition("@")[2]
    if scheme == "ssh":  # CI has no key.
        scheme, host = "https", re.sub(r":\d*$", "", host)
    public = f"{scheme}://{host}{parts.path}"
    caveat = f"If {public} is private, give the workflow's `pip install` steps access to it."
    return Requirement(_written(public, vcs, commit, inner), caveat if public != url else "")


def _written(url: str, vcs: str | None, commit: str | None, inner: str) -> str:
    address = f"{vcs}+{url}@{commit}" if vcs else url
    return f"{_NAME} @ {address}" + (f"#subdirectory={inner}" if inner else "")
