"""A card that Mako draws."""

import json

import pytest

DRAW = """from pathlib import Path
from mako.lookup import TemplateLookup

lookup = TemplateLookup([Path(__file__).parent], default_filters=["h"])

def draw(names):
    return lookup.get_template("note.mako").render(**names)

"""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("${txt.upper()}", "has no attribute 'upper'"),
        ("% if text:", "Unterminated control keyword: 'if' (while"),
        ("${text +}", "invalid syntax"),
        ("${text | n}", "reaches the page as markup"),
    ],
)
def test_a_mistake_is_named_by_the_templates_line(project, line, cause):
    project.add(template=None, files={"note.mako": f"<p>Note</p>\n{line}\n"})
    project.edit("gallery/note/component.py", '"view.html.jinja"', "draw")
    project.edit("gallery/note/component.py", "class Note", f"{DRAW}class Note")
    [found] = json.loads(project.command("check", "--json").stdout)["problems"]
    assert (found["file"], found["line"]) == ("gallery/note/note.mako", 2)
    assert cause in found["message"]
