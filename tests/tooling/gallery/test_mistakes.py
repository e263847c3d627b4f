"""Each mistake is named with its file, line, cause and a suggestion."""

import pytest

from fable_gallery import GalleryError
from fable_gallery.tooling.gallery.loader import Gallery

GOOD = "good: {input: {text: Hi}}\n"
BOMB = "a0: &a0 [xxxxxxxxxx]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)
CASES = {
    "component.py": [
        ("\nimport nowhere_at_all", 2, "No module named 'nowhere_at_all'", "Install it"),
        ("from fable_gallery import Componnet", 1, "cannot import", "Did you mean `Component`?"),
        ("import near", 1, "no module named `near`", "as `.near`"),
        ("from .naer import x", 1, "No module named 'note.naer'", "Did you mean `near`?"),
        ("x = 1\ndef f(:\n", 2, "invalid Python", "Correct the syntax"),
        ("import sys\nsys.exit(3)", 2, "SystemExit: 3", "Correct this line"),
        ("from fable_gallery import Tool\nTool('', need_approval=True)", 2, "`Tool` takes no `need_approval`", "`needs_approval`?"),
        ("x = 1", 1, "holds no Component", "Component(…)"),
    ],
    "view.html.jinja": [
        ("<p>\n{{ txet }}", 2, "'txet' is undefined", "Did you mean `text`?"),
        ("\n\n{{ fable.input.txt }}", 3, "`Note` has no attribute 'txt'", "Did you mean `text`?"),
        ("{{ fable.veiw }}", 1, "`fable` has no attribute 'veiw'", "Did you mean `view`?"),
        ("{% import 'fable/ui.html.jinja' as ui %}{{ ui.bagde() }}", 1, "the imported template has no", "`badge`?"),
        ("\n{% if text %}", 2, "Unexpected end of template", "close each tag"),
        ("{{ text | uper }}", 1, "No filter named 'uper'", "Did you mean `upper`?"),
        ("\n{% include 'gone.jinja' %}", 2, "no template `gone.jinja`", "_shared/"),
        ("\n{{ 1 // (text | length - 5) }}", 2, "ZeroDivisionError", "Correct this line"),
        ("<a {{ fable.on('x', {'a': txet}) }}>", 1, "'txet' is undefined", "Did you mean `text`?"),
        (b"<p>\n\xe9", 2, "not UTF-8", "Save it as UTF-8"),
    ],
    "samples.yaml": [
        (GOOD + "b:\n  input:\n    text: 12", 4, "input.text: expected text, got 12", "in quotes"),
        (GOOD + "b:\n  input: {txet: x}", 3, "input.text: this is required", "Rename `txet`"),
        (GOOD + "b:\n  input:\n    text: x\n    n:\n    - 1\n    - 12k", 7, "n[1]", "in digits"),
        (GOOD + "b:\n  input: {text:12}", 3, "this is required", "Put a space after `text:`"),
        (GOOD + "b:\n  inptu: {}", 3, "inptu: unknown key", "Did you mean `input`?"),
        (GOOD + "b: {}", 2, "has no `input`", "Add `input:`"),
        (GOOD + "b: hello", 2, "expected a mapping", "Write a name"),
        (GOOD + GOOD, 2, "`good` is repeated: it is also on line 1", "Rename or remove"),
        (GOOD + "b: {state: output-availble}", 2, "unknown state", "`output-available`"),
        (GOOD + "b: {toolMetadata: {fableState: emtpy}}", 2, "fableState", "Did you mean `empty`?"),
        (GOOD + "b: {type: tool-other}", 2, "not a part of `note`", "Remove `type`"),
        (GOOD + "b: {invalid: true, input: {text: x}}", 2, "fits the schema", "Remove `invalid"),
        (GOOD + "b: {steps: [{clik: a}]}", 2, "steps[0].clik: unknown key", "`click`"),
        ("\nb: {errorText: No}", 2, "no sample is drawn in the ready view", "Add a successful"),
        ("# nothing\n", 1, "expected samples", "Write a name"),
        (GOOD + "b:\n\tinput: x", 3, "not valid YAML", "Indent with spaces"),
        (GOOD + "b: !!python/object:os.system x", 2, "is not JSON data", "Remove it"),
        (GOOD + "b: &b [*b]", 2, "names nothing", "Define `&b`"),
        (GOOD + "b: 1e999", 2, "too large", "in quotes"),
        (BOMB, 7, "larger than 10 MB", "Use fewer"),
        (GOOD + "b: " + "[" * 100_000, 2, "deeper than 100", "Flatten"),
        ("#" * 10_000_001, 1, "larger than 10 MB", "Make it smaller"),
    ],
    "samples.json": [
        ('{"a": {"input":\n{"text": "x",\n"text": "y"}}}', 3, "`text` is repeated", "Rename"),
        ('{"a": {"input":\n{"text": "x",}}}', 2, "not valid JSON", "no comma after"),
        ('{"a":\n{"input": NaN}}', 2, "JSON has no `NaN`", "Write null"),
        ("[" * 100_000, 1, "deeper than 100", "Flatten"),
    ],
    "manifest.md": [
        ("---\ntool: note\n", 1, "never closed", "End it"),
        ("---\ntool: a\ntool: b\n---\n", 3, "`tool` is repeated", "Rename"),
    ],
    "../gallery.yml": [
        ("\nwidhts: [1]", 2, "unknown key", "Did you mean `widths`?"),
        ("themes:\n- light\n- drak", 3, "themes[1]", "Did you mean `dark`?"),
        ("widths: 360", 1, "expected a list", "square brackets"),
        ("stylesheets:\n- ../app.css", 2, "no file `../app.css`", "Build it first"),
        ("scripts: [https://cdn.example/x.js]", 1, "nothing from other hosts", "Save the file"),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("file", "content", "line", "cause", "fix"),
    [pytest.param(file, *case, id=case[2]) for file, cases in CASES.items() for case in cases],
)
def test_a_mistake_is_named_once(project, file, content, line, cause, fix):
    files = {"near.py": "", file: content} | ({"samples.yaml": None} if "json" in file else {})
    project.add(fields="n: list[int] = []", files=files)
    with pytest.raises(GalleryError) as raised:
        Gallery(project.gallery).map(lambda entry: None)
    (problem,) = raised.value.problems
    assert (problem.file, problem.line) == ((project.gallery / "note" / file).resolve(), line)
    assert cause in problem.cause
    assert fix in problem.fix


@pytest.mark.parametrize("padding", [0, 40], ids=["small", "spread over cores"])
def test_one_build_names_them_all(project, padding):
    project.uses_processes = padding > 0
    for number in range(padding):
        project.add(f"card{number}")
    project.add("a", files={"component.py": "import nowhere", "samples.yaml": GOOD + GOOD})
    project.add("b", "{% if %}", files={"samples.yaml": GOOD + "bad: {input: {text: 1}}"})
    project.add("c", renderer="to_props=lambda note: {'text': note.txet}")
    project.add("c", folder="d")
    project.add("e", files={"samples.yaml": None})
    project.add("f", template=None)
    project.add("g", renderer="loading_props=lambda: {}")
    project.write("gallery/h/view.html.jinja", "")
    places = [
        *("a/component.py:1", "a/samples.yaml:2", "b/samples.yaml:2", "b/view.html.jinja:1"),
        *("c/component.py:15", "d/component.py:11", "e/samples.yaml", "f/component.py:11"),
        *("g/component.py:11", "h"),
    ]
    command = project.command("test")
    assert command.returncode == 2
    for report in (project.mistakes(), command.stderr):
        named = [line.split(": ")[0] for line in report.splitlines() if line.startswith("gallery/")]
        assert named == [f"gallery/{place}" for place in places]
