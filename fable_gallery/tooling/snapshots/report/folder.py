"""Writes a report into a folder, where it replaces only the files of an earlier report."""

import shutil
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from fable_gallery.errors import short_path
from fable_gallery.tooling.files import write_atomically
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
        self.folder, self._draft = folder, scratch / "report"
        self.images = self._draft / "images"
        self._roots: list[dict[str, object]] = []
        self._mirror = Mirror(folder, ".fable-gallery-report", "Give `--report` a new folder.")
        self._mirror.refuse_taken(*_TOP_LEVEL)

    def write(self, results: Results, base: ComparisonBase, approve: str) -> None:
        """`approve` is the command that the reviewer's ticks are added to."""
        templates = Environment(
            loader=FileSystemLoader(_HERE / "templates"),
            autoescape=select_autoescape(["html.jinja"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {"counted": counted, "live": self._write_page, "code": _as_code}
        templates.filters |= {
            f.__name__: f for f in (printable, short_path, unpictured, unseen_line, whole_name)
        }
        names = {"review": review(results), "results": results, "base": base, "approve": approve}
        names |= {"upgrade": upgrade_note(results), "accept": upgrade_command(results, approve)}
        for name in ("index.html", "summary.md"):
            text = templates.get_template(f"{name}.jinja").render(names)
            write_atomically(self._draft / name, text.encode(errors="replace"))
        shutil.copytree(_HERE / "static", self._draft, dirs_exist_ok=True)
        self._mirror.fill_from(self._draft)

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


def _as_code(text: object) -> str:
    """The text as a code span, so that it stays text in a Markdown table."""
    line = printable(" ".join(str(text).split())[:300])
    return "`" + line.replace("`", "'").replace("|", "\\|") + "`"
