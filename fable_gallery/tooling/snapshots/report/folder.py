"""Writes a report into a folder, where it replaces only the files of an earlier report."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.tooling.files import digest, write_atomically
from fable_gallery.tooling.mirror import Mirror
from fable_gallery.tooling.phrases import counted, printable
from fable_gallery.tooling.snapshot import Blob, Snapshot
from fable_gallery.tooling.snapshots.advice import (
    unpictured,
    unseen_line,
    upgrade_command,
    upgrade_note,
    whole_name,
)
from fable_gallery.tooling.snapshots.git import ComparisonBase
from fable_gallery.tooling.snapshots.report.review import review
from fable_gallery.tooling.snapshots.results import Results

_HERE = Path(__file__).parent
_TOP_LEVEL = ("index.html", "summary.md", "report.css", "report.js")


class Report:
    """A report that is made in `scratch`, and then copied into `folder`."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self._draft, self._notice = folder, scratch / "report", scratch / "notice"
        self.summary = ""
        """What the folder's `summary.md` says."""
        self._time = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        self.images = self._draft / "images"
        self._roots: list[dict[str, object]] = []
        self._mirror = Mirror(folder, ".fable-gallery-report", "Give `--report` a new folder.")
        self._mirror.refuse_taken(*_TOP_LEVEL)

    @contextmanager
    def pending(self) -> Iterator[None]:
        """Take the earlier report away, so that a run that fails or is killed cannot leave it."""
        pages = ("unfinished.html", "unfinished.md")
        self._fill(self._notice, pages, problems=[])
        try:
            yield
        except Exception as error:
            problems = error.problems if isinstance(error, GalleryError) else [error]
            with suppress(GalleryError, OSError):
                self._fill(self._notice, pages, problems=list(map(str, problems)))
            raise

    def write(self, results: Results, base: ComparisonBase, approve: str) -> None:
        """`approve` is the command that the reviewer's ticks are added to."""
        self._fill(
            self._draft,
            ("index.html", "summary.md"),
            review=review(results),
            results=results,
            base=base,
            approve=approve,
            upgrade=upgrade_note(results),
            accept=upgrade_command(results, approve),
        )

    def _fill(self, draft: Path, pages: tuple[str, str], **names: object) -> None:
        """`pages` names the templates of `index.html` and `summary.md`."""
        templates = Environment(
            loader=FileSystemLoader(_HERE / "templates"),
            autoescape=select_autoescape(["html.jinja"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {"live": self._write_page, "code": _as_code, "version": _version}
        helpers = (counted, printable, short_path, unpictured, unseen_line, whole_name)
        templates.filters |= {helper.__name__: helper for helper in helpers}
        index, self.summary = (
            templates.get_template(f"{page}.jinja").render(names, time=self._time) for page in pages
        )
        write_atomically(draft / "index.html", index.encode(errors="replace"))
        write_atomically(draft / "summary.md", self.summary.encode(errors="replace"))
        shutil.copytree(_HERE / "static", draft, dirs_exist_ok=True)
        self._mirror.fill_from(draft)

    def _write_page(self, snapshot: Snapshot) -> str:
        """Write a page with its files, and return its address. Pages share identical files."""
        needed: dict[str, Blob | str] = {**snapshot.files, snapshot.address: snapshot.html}
        agrees = (all(root.get(a, c) == c for a, c in needed.items()) for root in self._roots)
        number = next((number for number, fits in enumerate(agrees) if fits), len(self._roots))
        if number == len(self._roots):
            self._roots.append({})
        pages = self._draft / "pages" / str(number)
        for address in needed.keys() - self._roots[number].keys():
            content = self._roots[number][address] = needed[address]
            if ".." not in Path(address).parts and not Path(address).anchor:
                path = pages / address
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.data if isinstance(content, Blob) else content.encode())
        return f"pages/{number}/{quote(snapshot.address)}"


def _version(change: object) -> str:
    """A hash of all that a tick is for, so that a tick never outlives what was seen."""

    def content(value: object) -> object:
        if isinstance(value, Snapshot):
            return value.html, value.files, value.steps, value.cells
        return repr(value)

    return digest(json.dumps(change, default=content).encode())


def _as_code(text: object, in_table: bool = False) -> str:
    """The text as a code span, in which Markdown sees no link, mention or tag."""
    line = printable(" ".join(str(text).split())[:300]).replace("`", "'") or " "
    return "`" + (line.replace("|", "\\|") if in_table else line) + "`"
