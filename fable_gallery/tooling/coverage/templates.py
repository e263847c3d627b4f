"""A component's templates in the gallery folder, and the branches of them that are drawn."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import TemplateSyntaxError, nodes

from fable_gallery.errors import GalleryError, short_path
from fable_gallery.folder.text import read_text
from fable_gallery.registry import Card
from fable_gallery.render.functions import templates_in
from fable_gallery.render.mcp_app import McpApp
from fable_gallery.tooling.branches import BranchId, branches_of
from fable_gallery.tooling.coverage.functions import Statements
from fable_gallery.tooling.coverage.opaque import record_opaque
from fable_gallery.tooling.coverage.outline import Outline
from fable_gallery.tooling.coverage.record import record
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.function_sources import FunctionSources
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.phrases import counted, printable


class UndrawnLine(NamedTuple):
    component: str
    file: Path
    line: int


class Measurement(NamedTuple):
    """What one component's previews draw, as data that can leave its process."""

    component: str
    taken: set[BranchId]
    untaken: dict[BranchId, set[int]]
    """The lines of each branch that has any."""
    is_whole: bool
    """False if a function or JinjaX may draw templates, whose branches cannot be seen."""


def undrawn_lines(measurements: Iterable[Measurement]) -> list[UndrawnLine]:
    """The lines of each component's templates that none of the components draws."""
    measurements = list(measurements)
    taken = {branch for each in measurements for branch in each.taken}
    return sorted(
        {
            UndrawnLine(each.component, Path(branch[0]), line)
            for each in measurements
            for branch in each.untaken.keys() - taken
            for line in each.untaken[branch]
        }
    )


def line_list(undrawn: Iterable[UndrawnLine], most_files: int | None = None) -> str:
    """A row for each file, such as `gallery/note/view.html.jinja: 3, 7-9`."""
    by_file: dict[Path, set[int]] = {}
    for _, file, line in undrawn:
        by_file.setdefault(file, set()).add(line)
    rows = []
    for file, lines in sorted(by_file.items())[:most_files]:
        runs = groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0])
        spans = ([line for _, line in run] for _, run in runs)
        listed = ", ".join(f"{s[0]}-{s[-1]}" if s[1:] else str(s[0]) for s in spans)
        rows.append(printable(f"  {short_path(file)}: {listed}"))
    if more := len(by_file) - len(rows):
        rows.append(f"  and lines of {counted(more, 'more file')}, which `--json` lists")
    return "\n".join(rows)


class Coverage:
    """Notes the branches that one component's parts take. The gallery must be measured."""

    def __init__(self, gallery: Gallery, entry: Entry) -> None:
        self._gallery, self._entry = gallery, entry
        self.taken: set[BranchId] = set()
        self.trees: dict[str, nodes.Template] = {}
        """The gallery's templates that `outline` has read."""
        self._key = gallery.templates.path_of(entry.component)
        self.function = None if self._key else FunctionSources(entry.component)
        code = self.function.code if self.function else {}
        self._code = {file: nodes for file, nodes in code.items() if self._is_inside(file)}
        self._statements = Statements(self._code)

    @contextmanager
    def watching(self) -> Iterator[set[BranchId]]:
        """The branches that the block takes. They are not added to `taken`."""
        taken = vars(self._gallery.templates)["taken"] = set[BranchId]()
        with self._statements.noting(taken):
            yield taken

    def draw(self, part: dict[str, Any]) -> Card:
        with self.watching() as taken:
            card = self._gallery.previewer.draw(part)
        self.taken |= taken
        return card

    def measure(self) -> Measurement:
        """Draw every preview again, and list the branches that none takes."""
        for preview in self._entry.previews:
            self.draw(preview.part)
        self.outline()
        untaken = {
            (file, number): lines
            for file, tree in self.trees.items()
            for number, lines in enumerate(branches_of(tree).lines)
            if lines and (file, number) not in self.taken
        }
        untaken |= self._statements.untaken(self.taken)
        is_whole = not (self.function or self._opaque_templates())
        return Measurement(self._entry.component.name, self.taken, untaken, is_whole)

    def outline(self) -> Outline:
        environment, folder = self._gallery.templates, self._entry.component.folder
        outline = Outline(
            self._tree, environment.join_path, self.taken, self._gallery.folder.parent
        )
        views = filter(None, map(environment.path_of_view, self._views()))
        outline.add_templates([self._key, *views])
        # A template whose name is computed is known by being drawn, or by being in the folder.
        own = sorted(map(str, folder.rglob("*.jinja"))) if outline.has_computed_name else []
        outline.add_templates([*own, *sorted({file for file, _ in self.taken})])
        outline.add_unused_macros(folder)
        return outline

    def record(self) -> list[Any]:
        """What a baseline stores, to notice a change to source that no preview shows."""
        arms, root = record(self.outline()), self._gallery.folder.parent
        return arms + record_opaque(self._code, self._opaque_templates(), root)

    def _opaque_templates(self) -> set[Path]:
        """The gallery's templates that something other than the cards' environment may draw."""
        environment, app = self._gallery.templates, self._gallery.templates.app_templates
        files: set[Path | None] = set()
        if self.function or (app and app.has_jinjax):
            shared = (
                file for folder in environment.shared_folders for file in templates_in(folder)
            )
            files = {*templates_in(self._entry.component.folder), *shared}
            files -= _drawn_by_jinja_cards(self._gallery)
        if app and self._key:  # The app's loader may reach into the gallery.
            keys = environment.reached([self._key])
            files |= {app.found[key].file for key in keys if key in app.found}
        inside = {file for file in files if file and self._is_inside(file)}
        if isinstance(built := self._entry.component.renderer.template, McpApp):
            inside.add(built.file(self._entry.component))  # It is the card's, wherever it is built.
        return inside

    def _is_inside(self, file: Path) -> bool:
        return file.is_relative_to(self._gallery.folder)

    def _views(self) -> Iterator[str]:
        """The views that a built-in card, and so the gallery's replacement, draws for the tool."""
        component = self._entry.component
        renderer = component.renderer
        yield from ("stopped", "unknown")
        yield from ("approval", "denied") if component.tool.needs_approval else ()
        own = (renderer.loading_props, renderer.empty_props, renderer.error_props)
        yield from (v for v, p in zip(("loading", "empty", "error"), own, strict=True) if p is None)

    def _tree(self, file: str) -> nodes.Template | None:
        """A template's syntax tree, if it is the gallery's. `check` reports one that is broken."""
        is_template = not file.endswith(".py")
        if file not in self.trees and is_template and self._is_inside(Path(file)):
            with suppress(GalleryError, TemplateSyntaxError):
                self.trees[file] = self._gallery.templates.parse(read_text(Path(file)), file, file)
        return self.trees.get(file)


@lru_cache(maxsize=1)
def _drawn_by_jinja_cards(gallery: Gallery) -> set[Path]:
    """These have outlines, which tell more exactly what no preview draws."""
    environment = gallery.templates
    views = (file for folder in environment.shared_folders for file in folder.glob("views/*.jinja"))
    keys = [
        *(environment.path_of_view(file.name.partition(".")[0]) for file in views),
        *map(environment.path_of, gallery.registry),
    ]
    return set(map(Path, environment.reached(filter(None, keys))))
