"""`check` lists the template lines that no preview draws, and `sample --cover` draws them."""

import json

import pytest

from fable_gallery.tooling.coverage.templates import Coverage, undrawn_lines
from fable_gallery.tooling.gallery.loader import Gallery
from tests.support import REPOSITORY

VIEW = "gallery/note/view.html.jinja"
SHARED = "gallery/_shared/parts.html.jinja"
FIELDS = "tags: list[str] = []; by: str | None = None; stars: int = 1"
BRANCHES = """\
{% import "fable/ui.html.jinja" as ui %}
<p>{{ text }}{{ "!" if text == "loud" else "." }}</p>
{% for tag in tags %}
  <i>{{ tag }}</i>

  {% if tags | length > 3 %}of many{% endif %}
{% else %}
  No tags
{% endfor %}
{% if by and stars > 4 %}<b>{{ by }}</b>{% elif text %}Anonymous
{% endif %}
{% macro unused() %}
  {% call ui.header("Never") %}
    Never{% endcall %}
{% endmacro %}
{{ by or "Nobody" }}
"""


def undrawn(project, *names):
    result = project.command("check", "--json", *names)
    assert result.returncode == 0, result.stdout
    return [tuple(each.values()) for each in json.loads(result.stdout)["undrawn"]]


def test_each_kind_of_undrawn_line_is_listed_and_then_covered(project):
    run = "execute=lambda input, context: open('ran', 'w'),"
    project.add(template=BRANCHES, fields=FIELDS, tool=run)
    assert undrawn(project) == [("note", VIEW, line) for line in (2, 4, 6, 10, 13, 14)]
    assert f"{VIEW}: 2, 4, 6, 10, 13-14\n" in project.command("check").stdout

    result = project.command("sample", "--cover")
    assert result.returncode == 0
    assert "Added 1 sample." in result.stdout
    assert f"No sample was found that draws these lines:\n  {VIEW}: 13-14\n" in result.stdout
    assert undrawn(project) == [("note", VIEW, 13), ("note", VIEW, 14)]
    assert not (project.root / "ran").exists()

    samples = project.gallery / "note/samples.yaml"
    before = samples.read_bytes()
    assert "Added" not in project.command("sample", "--cover").stdout
    assert samples.read_bytes() == before


def test_the_rest_of_the_template_language_is_measured(project):
    view = """\
{% extends "base.html.jinja" %}
{% block body %}{% set seen = namespace(count=0) %}
{% macro down(n) %}{{ down(n - 1) if n }}{{ varargs }}{% endmacro %}{{ down(2, 3) }}
{% for item in [[[]]] if (item is sequence) recursive %}{% endfor %}
{% with word = text %}{% filter upper %}{% if not word %}blank{% endif %}{% endfilter %}{% endwith %}
{% set block | trim %}{% if text %}{% set seen.count = 1 %}{% endif %}{% endset %}
{% macro each() %}{{ caller(1) }}{% endmacro %}{% call(n) each() %}{{ n }}{% endcall %}
{% include "kinds/" ~ ("a" if text else "b") ~ ".html.jinja" %}
{% endblock %}"""
    files = {
        "base.html.jinja": "{% block body %}\nReplaced{% endblock %}",
        "kinds/a.html.jinja": "A",
        "kinds/b.html.jinja": "B",
    }
    project.add(template=view, files=files)
    found = [(file.removeprefix("gallery/note/"), line) for _, file, line in undrawn(project)]
    assert found == [
        ("base.html.jinja", 2),
        ("kinds/b.html.jinja", 1),
        ("view.html.jinja", 5),
        ("view.html.jinja", 8),
    ]


def test_a_shared_line_is_drawn_if_any_checked_component_draws_it(project):
    macros = '{% set on = "x" if range(1) else "y" %}\n{% macro a() %}A{% endmacro %}\n'
    project.write(SHARED, macros + "{% macro b() %}B{% endmacro %}")
    project.write("gallery/_shared/views/stopped.html.jinja", "Stopped")
    for name in "ab":
        project.add(name, f'{{% import "parts.html.jinja" as parts %}}{{{{ parts.{name}() }}}}')
    stopped = "gallery/_shared/views/stopped.html.jinja"
    assert undrawn(project) == [(n, file, 1) for n in "ab" for file in (SHARED, stopped)]
    assert undrawn(project, "b") == [("b", SHARED, 1), ("b", SHARED, 2), ("b", stopped, 1)]


def test_an_imported_template_is_measured_alike_for_each_component(project):
    project.write(SHARED, '{% set word = "x" if range(1) %}')
    for name in "ab":
        project.add(name, '{% import "parts.html.jinja" as parts %}{{ parts.word }}')
    gallery = Gallery(project.gallery)
    assert gallery.map(lambda entry: Coverage(gallery, entry).measure().untaken) == [{}, {}]


@pytest.mark.parametrize(
    ("name", "start", "added", "end"),
    [
        (
            "samples.yaml",
            "\ufeff# Mine.\r\na:  {input: {text: a}} # Kept.\r\n",
            "\r\ntext is loud:\r\n  input:\r\n    text: loud\r\n",
            "",
        ),
        (
            "samples.yaml",
            "---\n  a: {input: {text: a}}\n",
            "\n  text is loud:\n    input:\n      text: loud\n",
            "...\n",
        ),
        (
            "samples.yaml",
            "text is loud: {input: {text: a}}",
            "\n\ntext is loud 2:\n  input:\n    text: loud\n",
            "",
        ),
        (
            "samples.json",
            '{\n\t"a": {"input": {"text": "a"}}',
            ',\n\t"text is loud": {\n\t\t"input": {\n\t\t\t"text": "loud"\n\t\t}\n\t}',
            "\n}\n",
        ),
    ],
)
def test_a_samples_file_stays_as_it_was_typed(project, name, start, added, end):
    project.add(template='{{ "!" if text == "loud" }}')
    (project.gallery / "note/samples.yaml").unlink()
    file = project.write(f"gallery/note/{name}", (start + end).encode())
    assert "Every line" in project.command("sample", "--cover", "note").stdout
    assert file.read_bytes().decode() == start + added + end


def test_a_number_that_was_typed_as_text_is_varied_too(project):
    project.add(template='{{ "!" if stars == 7 }}', fields=FIELDS)
    project.write("gallery/note/samples.yaml", 'a: {input: {text: a, stars: "2"}}\n')
    assert "samples.yaml: stars is 7\n" in project.command("sample", "--cover").stdout


def test_a_file_whose_last_sample_would_change_is_left_alone(project):
    project.add(template='{{ "!" if text == "loud" }}')
    file = project.write("gallery/note/samples.yaml", b"a:\n  input:\n    text: |\n      a")
    result = project.command("sample", "--cover")
    assert result.returncode == 2
    assert "samples.yaml:4: a sample cannot be added" in result.stderr
    assert file.read_bytes().endswith(b"  a")


@pytest.mark.parametrize(
    ("arguments", "said"), [((), "sample --cover"), (("--cover", "nots"), "no tool is named")]
)
def test_a_wrong_command_is_explained(project, arguments, said):
    project.add()
    result = project.command("sample", *arguments)
    assert result.returncode == 2
    assert said in result.stderr


def test_the_catalogue_has_no_undrawn_line():
    gallery = Gallery(REPOSITORY / "gallery")
    assert undrawn_lines(gallery.map(lambda entry: Coverage(gallery, entry).measure())) == []
