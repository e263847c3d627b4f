"""The gallery's place in a navigation that literate-nav or awesome-nav makes."""

import re

import pytest

GALLERY = "Overview, Routing, a, b"
CASES = [
    ("literate-nav", None, f"Home, Last, Components, {GALLERY}"),
    ("literate-nav", "- [Home](index.md)\n- */\n- *.md", f"Home, Components, {GALLERY}, Last"),
    ("literate-nav", "- [UI](components/)\n- *.md", f"UI, {GALLERY}, Home, Last"),
    ("literate-nav", "- components/*/index.md\n- *.md", f"Components, {GALLERY}, Home, Last"),
    (
        "literate-nav",
        "- [Best](components/b/index.md)\n- *",
        "Best, Home, Last, Components, Overview, Routing, a",
    ),
    ("awesome-nav", None, f"Home, Last, Components, {GALLERY}"),
    ("awesome-nav", "nav: [index.md, components, last.md]", f"Home, Components, {GALLERY}, Last"),
    ("awesome-nav", "nav: [UI: components, '*']", f"UI, {GALLERY}, Home, Last"),
    (
        "awesome-nav",
        "nav: [UI: components/index.md, Best: components/b/index.md, '*']",
        "UI, Overview, Routing, a, Best, Home, Last",
    ),
]


@pytest.mark.parametrize(("plugin", "written", "expected"), CASES)
def test_the_gallery_is_one_section_where_it_is_asked_for(project, plugin, written, expected):
    project.add("a")
    project.add("b")
    project.write("docs/last.md", "# Last")
    if written:
        project.write("docs/SUMMARY.md" if plugin == "literate-nav" else "docs/.nav.yml", written)
    project.configure(f"plugins: [fable-gallery, {plugin}]")
    project.build()
    for url in ("components/a", "components/b/schema", "last"):
        labels = re.findall(r'<span class="md-ellipsis">\s*(.*?)\s*<', project.page(url))
        assert ", ".join(labels[2:]) == expected
