"""Reports the edge cases that break a card, each with the smallest sample that shows it."""

import re
from pathlib import Path

from pydantic.alias_generators import to_snake

from fable_gallery.component import Component
from fable_gallery.errors import Problem
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.text import read_text
from fable_gallery.registry import Card
from fable_gallery.tooling.checks.templates import ComponentTemplates
from fable_gallery.tooling.edge_cases.cases import EdgeCase, EdgeCases
from fable_gallery.tooling.edge_cases.edits import Payloads, shrink
from fable_gallery.tooling.edge_cases.leaks import leak_in
from fable_gallery.tooling.edge_cases.search import EdgeCaseSearch
from fable_gallery.tooling.gallery.samples import sample_as_yaml

_LEAKS = {
    "markup": (
        "as markup",
        "Escape it, with no `|safe` or `Markup`, and put quotes around attributes.",
    ),
    "script": ("inside a script", "Put it in a `data-` attribute, or use `|tojson`."),
    "address": ("as a `javascript:` address", "Make the field an `HttpUrl`, or check its scheme."),
}
_UNESCAPED = re.compile(r"\|\s*safe\b|autoescape\s+(false|off)|\b(Markup|mark_safe)\(")
_UNQUOTED = re.compile(r"""=\s*\{\{|\b(href|action|src|srcdoc|on\w+)=["']""")


def check_edge_cases(
    component: Component, edges: EdgeCases, templates: ComponentTemplates
) -> tuple[list[Card], list[Problem]]:
    """The cards of the edge cases that were tried, and one problem for each leak or failure."""

    def explain(case: EdgeCase) -> Problem:
        error, doing = case.card.failure or ValueError(), f"drawing the edge case `{case.name}`"
        return explain_failure(error, component.file, component.line, doing)[0]

    def fault_of(case: EdgeCase | None) -> tuple[Path | None, int | None, type] | None:
        if case is None or case.card.failure is None:
            return None
        problem = explain(case)
        return problem.file, problem.line, type(case.card.failure)

    def failure(case: EdgeCase, sample: Payloads) -> Problem:
        fault = fault_of(case)
        small = shrink(case.written, sample, lambda w: fault_of(edges.redraw(case, w)) == fault)
        found = explain(edges.redraw(case, small) or case)
        fix = "Handle this value, or refuse it in the schema."
        fix = found.fix if found.fix.startswith("Did you mean") else fix
        return Problem(found.cause, _with_sample(fix, case.name, small), found.file, found.line)

    def leaks(written: Payloads) -> bool:
        case = edges.draw("", written)
        return bool(case and leak_in(case.card.html))

    cards, problems, reported = [], [], set()
    for case, sample, field in EdgeCaseSearch(component, edges, templates.branches).trials():
        if field and (leak := leak_in(case.card.html)):
            how, fix = _LEAKS[leak]
            fix = _with_sample(fix, "markup", shrink(case.written, sample, leaks))
            place = _likeliest_line(field, [*templates.files, component.file])
            problems.append(Problem(f"the text of `{field}` reaches the page {how}", fix, *place))
            continue
        cards.append(case.card)
        if (fault := fault_of(case)) and fault not in reported:
            reported.add(fault)
            problems.append(failure(case, sample))
    return cards, problems


def _with_sample(fix: str, name: str, written: Payloads) -> str:
    return f"{fix} This sample shows it:\n{sample_as_yaml(name, written).rstrip()}"


def _likeliest_line(field: str, files: list[Path]) -> tuple[Path, int]:
    """The line whose text suggests a leak most. Nothing records which line printed a value."""
    name = field.replace("[]", "").rpartition(".")[2]
    # A field's declaration prints nothing.
    mention = re.compile(rf"\b({re.escape(name)}|{re.escape(to_snake(name))})\b(?!: )")

    def score(text: str) -> int:
        is_risky = bool(_UNQUOTED.search(text))
        return 2 * bool(_UNESCAPED.search(text)) + (1 + is_risky) * bool(mention.search(text))

    lines = {(f, n): text for f in files for n, text in enumerate(read_text(f).split("\n"), 1)}
    return max(lines, key=lambda place: score(lines[place]))
