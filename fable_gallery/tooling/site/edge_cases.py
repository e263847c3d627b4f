"""The file that a component's page loads, once somebody asks for its edge cases."""

from __future__ import annotations

from urllib.parse import quote

from fable_gallery.folder.failures import brief_failure
from fable_gallery.limits import encoded
from fable_gallery.tooling.edge_cases.cases import EdgeCases
from fable_gallery.tooling.gallery.entries import Entry

NAME = "fable-edges.json"


def edge_case_file(entry: Entry) -> bytes:
    component, previewer, static = entry.component, entry.previewer, entry.pages.static
    cases = [
        {
            "name": case.name,
            "sample": case.written,
            "view": case.card.view,
            "html": static.in_html(case.card.html),
            "problem": case.card.failure and brief_failure(case.card.failure, component),
        }
        for case in EdgeCases(component, entry.previews, previewer).shown()
    ]
    data = {"page": quote(entry.previews[0].file_name), "cases": cases}
    return encoded(data)
