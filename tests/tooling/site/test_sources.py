"""Which of a project's Python the Source tab shows."""

import pytest

TYPES = """\
from enum import Enum

from pydantic import BaseModel

KEY = "SECRET"
SETTINGS = {"key": "SECRET", "schema": {"type": "object", "properties": {"text": {}}}}
WIRE = {"type": "object", "properties": {"text": {"type": "string"}}}


class Tone(Enum):
    calm = "calm"


class Note(BaseModel):
    text: str
    tone: "Tone" = Tone.calm


def jot(text: str, tone: Tone = Tone.calm) -> Note:
    \"""Jot it down.\"""
    return Note(text=KEY)
"""
COMPONENT = 'Component(name="note", schema={}, tool=Tool("Show."), renderer=view)'


@pytest.mark.parametrize(
    ("imports", "card", "shown"),
    [
        ("from shop.kinds import Note as Jot", COMPONENT.format("Jot"), "class Tone(Enum)"),
        ("import shop.kinds", COMPONENT.format("shop.kinds.Note"), "class Note(BaseModel)"),
        ("from shop.kinds import *", COMPONENT.format("WIRE"), "WIRE = {"),
        ("from shop.kinds import SETTINGS", COMPONENT.format("SETTINGS['schema']"), "SETTINGS["),
        ("from shop.kinds import jot", "Component.from_tool(jot, renderer=view)", "class Tone("),
    ],
)
def test_a_schemas_types_are_shown_and_their_neighbours_are_not(project, imports, card, shown):
    project.write("shop/__init__.py", "")
    project.write("shop/kinds.py", TYPES)
    source = f"""\
        from fable_gallery import Component, Renderer, Tool
        {imports}
        view = Renderer("view.html.jinja")
        card = {card}
    """
    samples = "hello: {input: {text: Hello}, output: {text: Hello}}"
    project.add(files={"component.py": source, "samples.yaml": samples})
    (built,) = project.build().values()
    page = project.page(built["page"])
    assert shown in page
    assert "SECRET" not in page
