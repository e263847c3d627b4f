"""Writes a report into a folder, where it replaces only the files of an earlier report."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from fable_gallery.errors import GalleryError, Problem, counted
from fable_gallery.report.review import review
from fable_gallery.visual.history import Earlier
from fable_gallery.visual.snapshots import Blob, Snapshot
from fable_gallery.visual.testing import Results
from fable_gallery.writing import lock, write_atomically

_HERE = Path(__file__).parent
_LIST = ".fable-gallery-report"
_TOP_LEVEL = ("index.html", "summary.md", "report.css", "report.js", "images", "pages")


class Report:
    """It is made in `scratch`, and then moved into place."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self._draft = folder, scratch / "report"
        self.images = self._draft / "images"
        self._roots: list[dict[str, object]] = []
        taken = [name for name in _TOP_LEVEL if (folder / name).exists()]
        if folder.is_file() or (taken and not (folder / _LIST).exists()):
            cause = "the report would replace this, which is not from an earlier report"
            file = folder / taken[0] if taken else folder
            raise GalleryError(Problem(cause, "Give `--report` a new folder.", file.absolute()))

    def write(self, results: Results, earlier: Earlier, approve: str) -> None:
        """`approve` is the command that the reviewer's ticks are added to."""
        templates = Environment(
            loader=FileSystemLoader(_HERE / "templates"),
            autoescape=select_autoescape(["html.jinja"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {"counted": counted, "live": self._write_page, "code": _as_code}
        names = {
            "review": review(results),
            "results": results,
            "earlier": earlier,
            "approve": approve,
        }
        for name in ("index.html", "summary.md"):
            text = templates.get_template(f"{name}.jinja").render(names)
            write_atomically(self._draft / name, text.encode(errors="replace"))
        shutil.copytree(_HERE / "static", self._draft, dirs_exist_ok=True)
        with lock(self.folder):
            self._move_into_place()

    def _write_page(self, snapshot: Snapshot) -> str:
        """Write a page with its files, and give its address. Pages share what they agree on."""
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

    def _move_into_place(self) -> None:
        files = filter(Path.is_file, self._draft.rglob("*"))
        names = {path.relative_to(self._draft).as_posix() for path in files}
        listing = self.folder / _LIST
        earlier = (
            set(listing.read_text(encoding="utf-8").splitlines()) if listing.exists() else set()
        )
        # Listed before they are written, so that a killed run leaves nothing that is not known.
        write_atomically(listing, "\n".join(sorted(earlier | names)).encode())
        for name in sorted(names, key=lambda name: name == "index.html"):
            write_atomically(self.folder / name, (self._draft / name).read_bytes())
        self._remove(earlier - names)
        write_atomically(listing, "\n".join(sorted(names)).encode())

    def _remove(self, names: Iterable[str]) -> None:
        for name in map(Path, names):
            if name.parts[:1] in (("images",), ("pages",)) and ".." not in name.parts:
                (self.folder / name).unlink(missing_ok=True)
                with suppress(OSError):
                    for parent in name.parents[:-1]:
                        (self.folder / parent).rmdir()


def _as_code(text: object) -> str:
    """Text that stays text in a Markdown table."""
    return "`" + " ".join(str(text).split())[:300].replace("`", "'").replace("|", "\\|") + "`"
