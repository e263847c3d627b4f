"""A card that prints a method, a function or a bare object has a mistake at that line."""

import json

import pytest

PROPS = "to_props=lambda note: {**dict(note), 'note': note, 'thing': object(), 'size': len}"
KEY = 'Did you mean `box["items"]`?'
PRINTED = {
    "{{ box.items }}": KEY,
    '<p title="{{ box.items }}">': KEY,
    "{{ 'Count: ' ~ box.items }}": KEY,
    "{{ [text, box.items] | join(', ') | upper }}": KEY,
    "<p{{ {'title': box.items} | xmlattr }}>": KEY,
    "{{ '%s' % box.items }}": KEY,
    "{{ ui.header(box.items) }}": KEY,
    "{{ box['keys'] }}": 'Did you mean `box.get("keys")`?',
    "{{ text.upper }}": "Did you mean `text.upper()`?",
    "{{ note.model_dump }}": "Did you mean `note.model_dump()`?",
    "{{ ui.skeleton }}": "Did you mean `ui.skeleton()`?",
    "{{ size }}": "the function `len`",
    "{{ [thing] }}": "give its class a `__str__`",
    "{{ text | map('upper') }}": "Add `| join`",
    "{{ box.items if not text }}": KEY,
}


def add(project, name, line, **more):
    template = f'{{% import "fable/ui.html.jinja" as ui %}}\n{line}'
    project.add(name, template, fields='box: dict = {"items": "3"}', renderer=PROPS, **more)


def test_check_names_the_line_however_the_text_was_made(project):
    for number, line in enumerate(PRINTED):
        add(project, f"note{number}", line)
    result = project.command("check", "--json")
    assert result.returncode == 1
    found = {p["file"]: p for p in json.loads(result.stdout)["problems"]}
    for number, (line, fix) in enumerate(PRINTED.items()):
        problem = found[f"gallery/note{number}/view.html.jinja"]
        assert (problem["line"], fix in problem["message"]) == (2, True), (line, problem)


@pytest.mark.parametrize("command", ["approve", "test"])
def test_the_clock_is_not_blamed(project, command):
    add(project, "note", "{{ box.items }}")
    result = project.command(command)
    assert result.returncode == 2
    assert "view.html.jinja:2: this prints the method `items` of a dict" in result.stderr
    assert "fable.now" not in result.stdout + result.stderr


def test_a_payload_or_a_template_may_quote_a_repr(project):
    quoted = "<function f at 0x7f3a2c1d9e40> <Job object at 0x7f3a2c1d9e50> <bound method A.b of 1>"
    line = '{{ text }} {{ "~" ~ text | upper }} {{ box.get("items") }} &lt;Log object at 0x7f3a2c1d9e60&gt;'
    add(project, "note", line, files={"samples.yaml": f"log:\n  input: {{text: '{quoted}'}}\n"})
    result = project.command("check")
    assert result.returncode == 0, result.stdout
