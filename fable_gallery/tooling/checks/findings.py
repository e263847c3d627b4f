"""Runs every check that needs no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jinja2 import TemplateSyntaxError

from fable_gallery.adapters import tool_definitions
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.failures import explain_failure
from fable_gallery.registry import Card, Registry
from fable_gallery.tooling.checks.chats import CallCounts, check_chats
from fable_gallery.tooling.checks.components import (
    dropped_keys,
    misnamed_files,
    uncallable_execute,
    unknown_handlers,
    unreadable_output,
)
from fable_gallery.tooling.checks.edge_cases import check_edge_cases
from fable_gallery.tooling.checks.manifests import check_manifest
from fable_gallery.tooling.checks.reach import reaching_rules
from fable_gallery.tooling.checks.spelling import require_tools
from fable_gallery.tooling.checks.templates import ComponentTemplates
from fable_gallery.tooling.coverage.templates import (
    Coverage,
    Measurement,
    UndrawnLine,
    undrawn_lines,
)
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.previews import Preview


@dataclass(frozen=True)
class Findings:
    problems: list[Problem]
    components: int
    edge_cases: int
    chats: CallCounts
    undrawn: list[UndrawnLine]


@dataclass(frozen=True)
class _Checked:
    problems: list[Problem]
    edge_cases: int
    measurement: Measurement


def check(gallery: Gallery, names: Sequence[str], chats: Sequence[Path]) -> Findings:
    """Check the named tools, or all. What would stop a build is among the problems."""
    require_tools(names, gallery)

    def check_one(entry: Entry) -> _Checked:
        problems, count = Problems(), 0
        with problems.collect():
            tool_definitions(Registry([entry.component]), "anthropic")  # It refuses the most.
        problems.add(*uncallable_execute(entry.component), *misnamed_files(entry))
        problems.add(*dropped_keys(entry), *unknown_handlers(entry), *unreadable_output(entry))
        problems.add(*check_manifest(entry, gallery.registry))
        with problems.collect():
            count = _check_card(entry, gallery, problems)
        owned = [replace(p, component=entry.component.name) for p in problems]
        return _Checked(owned, count, Coverage(gallery, entry).measure())

    skipped = {c.folder for c in gallery.registry if names and c.name not in names}
    results = gallery.attempt([d for d in gallery.found if d not in skipped], check_one)
    checked = [result for result in results if isinstance(result, _Checked)]
    problems = Problems()
    problems.add(*gallery.problems, *(p for result in results for p in result.problems))
    problems.add(*reaching_rules(gallery, names))
    calls = check_chats(chats, gallery.registry, problems)
    edge_cases = sum(each.edge_cases for each in checked)
    undrawn = undrawn_lines(each.measurement for each in checked)
    return Findings(list(_owned(problems, gallery)), len(checked), edge_cases, calls, undrawn)


def _check_card(entry: Entry, gallery: Gallery, problems: Problems) -> int:
    component = entry.component
    try:
        templates = ComponentTemplates(component, gallery.templates)
    except TemplateSyntaxError as error:
        found = explain_failure(error, component.file, component.line, "reading the template")
        raise GalleryError(*found) from None
    edges = gallery.previewer.edge_cases(component, entry.previews)
    drawn, broken = check_edge_cases(component, edges, templates)
    cards: list[Preview | Card] = [*entry.previews, *drawn]
    supplied = {name for card in cards for name in card.props}
    unsupplied = [*templates.unsupplied_names(supplied), *templates.missing]
    # An edge case that reaches such a line has nothing to add.
    said = {(problem.file, problem.line) for problem in unsupplied}
    problems.add(*unsupplied, *(p for p in broken if (p.file, p.line) not in said))
    problems.add(*templates.undeclared_handlers(card.html for card in cards))
    return len(drawn)


def _owned(problems: Problems, gallery: Gallery) -> Iterator[Problem]:
    """A mistake found while loading belongs to the component in whose folder it is."""
    names = {component.folder: component.name for component in gallery.registry}
    for problem in problems:
        folders = problem.file.parents if problem.file else ()
        folder = next((folder for folder in folders if folder.parent == gallery.folder), None)
        owner = names.get(folder, folder.name) if folder and folder.name != "_shared" else None
        yield replace(problem, component=problem.component or owner)
