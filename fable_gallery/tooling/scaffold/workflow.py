"""Writes the CI workflow of a site, at the root of the repository that the site is in."""

import json
import re
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path

import yaml
from jinja2 import Environment, StrictUndefined

from fable_gallery.folder.text import read_text
from fable_gallery.tooling.files import digest
from fable_gallery.tooling.phrases import gallery_option
from fable_gallery.tooling.scaffold.installation import own_requirement
from fable_gallery.tooling.snapshots.repository import git_output

_TEMPLATE = Path(__file__).parent / "files/workflow.yml.jinja"


class Workflow:
    def __init__(self, folder: Path) -> None:
        self._folder = folder = folder.resolve()
        self._root = next((f for f in (folder, *folder.parents) if (f / ".git").exists()), folder)
        self._inside = folder.relative_to(self._root).as_posix()
        self.file = self._root / ".github/workflows/fable-gallery.yml"
        self._name = ""
        if self.file.exists() and self._is_of_another_site(read_text(self.file)):
            plain = re.sub(r"[^\w-]+", "-", self._inside, flags=re.ASCII).strip("-")
            self._name = plain or digest(self._inside.encode())[:7]
            self.file = self.file.with_stem(f"fable-gallery-{self._name}")
        self.requirement = own_requirement(self._root)

    def text(self, host: str, gallery: Path) -> str:
        """`host` is the program that builds the site."""
        # GitHub's own expressions have Jinja's usual brackets.
        templates = Environment(
            "<%", "%>", "<<", ">>", trim_blocks=True, keep_trailing_newline=True
        )
        templates.undefined = StrictUndefined
        templates.filters |= {"scalar": _scalar, "quote": shlex.quote}
        folders = dict.fromkeys([self._root, self._folder])
        return templates.from_string(read_text(_TEMPLATE)).render(
            name=self._name,
            folder=self._inside,
            branches=self._main_branches(),
            requirement=self.requirement,
            lists=[self._from_root(folder / "requirements.txt") for folder in folders],
            projects=list(filter(None, map(self._project_arguments, folders))),
            host=host,
            gallery=gallery_option(gallery),
        )

    def _is_of_another_site(self, text: str) -> bool:
        with suppress(yaml.YAMLError, LookupError, TypeError):
            job = yaml.safe_load(text)["jobs"]["test"]
            folder = job["defaults"]["run"]["working-directory"] if "defaults" in job else "."
            # A workflow that was written by hand may name the folder in each step.
            is_named = self._inside != "." and f"working-directory: {self._inside}\n" in text
            return self._root / folder != self._folder and not is_named
        return False

    def _main_branches(self) -> list[str]:
        remote = git_output(self._root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
        local = git_output(self._root, "branch", "--format=%(refname:short)").split()
        only = git_output(self._root, "branch", "--show-current") if len(local) < 2 else ""
        known = remote.removeprefix("origin/") or only
        return list(dict.fromkeys(filter(None, ["main", "master", known])))

    def _project_arguments(self, folder: Path) -> list[str]:
        """What pip needs to install the project of a pyproject.toml, or else its dependencies."""
        if not (file := folder / "pyproject.toml").is_file():
            return []
        with suppress(tomllib.TOMLDecodeError):
            settings = tomllib.loads(read_text(file))
            if "build-system" in settings:
                return ["--editable", f"./{self._from_root(folder)}".removesuffix("/.")]
            listed = settings.get("project", {}).get("dependencies", [])
            # An address may hold a credential, and ours is installed already.
            return [each for each in listed if not re.match(r"fable[-_.]gallery|.*://[^/]*@", each)]
        return []

    def _from_root(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()


def _scalar(text: str) -> str:
    """The text as a YAML value, in quotes only if it needs them."""
    with suppress(yaml.YAMLError):
        if yaml.safe_load(text) == text:
            return text
    return json.dumps(text, ensure_ascii=False)
