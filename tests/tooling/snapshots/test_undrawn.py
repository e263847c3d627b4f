"""A change to a template line that no preview draws is found, and a harmless edit is not."""

import json

import pytest

from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.components import component_snapshots
from fable_gallery.tooling.snapshots.undrawn import changed_lines
from tests.support import forget_imports

VIEW = "gallery/note/view.html.jinja"
SHARED = "gallery/_shared/parts.html.jinja"
LINK = """\
<a class="more wide" href="/notes/{{ text }}" title="{{ heading }}">
  Read the
  secret rest</a>
"""
TEMPLATE = f"""\
{{% set heading = "Note " ~ text %}}
<p>{{{{ text }}}}{{{{ "!" if text == "loud" }}}}</p>
{{% if text == "long" %}}
{LINK}\
{{% elif text == "gone" %}}
<s>Gone</s>
{{% else %}}
<hr>
{{% endif %}}
{{% if text %}}<br>{{% endif %}}
"""
MACRO = "{% macro link(slug, name) %}" + LINK + "{% endmacro %}"
MACRO = MACRO.replace("{{ text }}", "{{ slug }}").replace("heading", "name")


def recorded(project):
    forget_imports(project.root)
    (component,) = component_snapshots(Gallery(project.gallery))
    return json.loads(json.dumps(component.source.templates))


@pytest.fixture
def approved(project):
    project.add(template=TEMPLATE)
    return recorded(project)


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("secret", "other", [6]),
        ("/notes/", "/note/", [4]),
        ("/{{ text }}", "/{{ text | upper }}", [4]),
        ("more wide", "more narrow", [4]),
        ('"Note "', '"Memo "', [4]),
        ('"!"', '"?"', [2]),
        ('"loud"', '"quiet"', [2]),
        ("  Read the\n", "", [5]),
        ("<s>Gone</s>\n", "<s>Gone</s>\n<wbr>\n", [9]),
        ("<s>Gone</s>\n", "", [7]),
        ('"gone"', '"lost"', [8]),
        ('{% elif text == "gone" %}\n<s>Gone</s>\n', "", [7]),
        ("{% if text %}", "{% if true %}", [12]),
        ("<br>", "<br>{% else %}Nothing", [12]),
        ("<hr>", "<hr>{% for _ in [] %}x{% endfor %}", [10]),
    ],
)
def test_a_change_is_found_at_its_line(project, approved, old, new, lines):
    project.edit(VIEW, old, new)
    assert changed_lines(approved, recorded(project), {}) == [(VIEW, line) for line in lines]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<s>", "{# Why. #}<!-- And\nhow. -->\n    <s>"),
        ("Read the\n  secret", "Read\nthe secret"),
        ('class="more wide" href="/notes/{{ text }}"', "href='/notes/{{text}}'\nclass='wide more'"),
        ("{% set", "\n\n\n{% set"),
        ("<hr>", "<hr><i>Drawn, so its preview shows it.</i>"),
        ("heading", "caption"),
        (LINK, MACRO + "{{ link(text, name=heading) }}"),
        (LINK, '{% from "parts.html.jinja" import link %}{{ link(text, heading) }}'),
        (LINK, '{% import "parts.html.jinja" as parts %}{{ parts.link(text, heading) }}'),
        (LINK, '{% include "link.html.jinja" %}'),
    ],
)
def test_a_harmless_edit_is_no_change(project, approved, old, new):
    project.write(SHARED, MACRO + "{% macro for_another_card() %}Hello{% endmacro %}")
    project.write("gallery/note/link.html.jinja", LINK)
    project.write(VIEW, TEMPLATE.replace(old, new))
    assert old in TEMPLATE
    assert changed_lines(approved, recorded(project), {}) == []


def test_a_renamed_class_is_no_change_if_it_was_renamed_everywhere(project, approved):
    assert changed_lines(approved, approved, {"more": "zoom"}) == [(VIEW, 4)]
    project.edit(VIEW, "more", "zoom")
    assert changed_lines(approved, recorded(project), {"more": "zoom"}) == []


def test_a_change_in_a_shared_macro_is_found_there(project):
    project.write(SHARED, MACRO)
    call = '{% import "parts.html.jinja" as parts %}{{ parts.link(text, heading) }}'
    project.add(template=TEMPLATE.replace(LINK, call))
    approved = recorded(project)
    project.edit(SHARED, "secret", "other")
    assert changed_lines(approved, recorded(project), {}) == [(SHARED, 3)]


def test_a_change_that_a_sample_shows_is_left_to_its_preview(project, approved):
    project.edit(VIEW, '"gone" %}\n<s>Gone', '"lost" %}\n<s>Lost')
    project.write("gallery/note/samples.yaml", "a: {input: {text: a}}\nb: {input: {text: lost}}")
    assert changed_lines(approved, recorded(project), {}) == []


def test_a_record_holds_no_text_and_format_1_has_none(approved):
    assert not any(word in json.dumps(approved) for word in ("secret", "/notes/", "Gone", "loud"))
    assert changed_lines(None, approved, {}) == []
