"""An edit either changes nothing that a person could see, hear or do, or it fails `test`."""

import shutil

import pytest

from tests.support import Project

VIEW, STYLE, SCRIPT, APP = (
    *(f"gallery/note/{name}" for name in ("view.html.jinja", "style.css", "script.js")),
    "app.css",
)
FILES = {
    VIEW: """\
        <form class="note">
          <label for="who">Name</label> <input id="who" name="who" required placeholder="Who" value="A">
          <button type="button" class="go hook" {{ fable.on("onCancel", {"n": 1}) }}>Cancel</button>
          <a href="terms.pdf" aria-label="Read the terms">Terms</a>
          <details><summary>More</summary><p class="fine">Small print</p></details>
          <div class="rows"><p>{{ text if text | length > 1 }}</p></div>
          <x-chip></x-chip>
          <iframe sandbox height="20" srcdoc="<p hidden>Framed</p>"></iframe>
        </form>
    """,
    STYLE: """\
        .note { --lit: red; }
        .go { color: navy; transition: color 1s;
          &:hover { color: var(--lit); } }
        .go.busy { opacity: 0.5; }
        .note input:user-invalid { border-color: red; }
        .note input::placeholder { color: gray; }
        .rows { overflow: auto; }
        .fine { color: green; }
        @media (min-width: 900px) { .rows { padding: 20px; } }
        @media print { .go { display: none; } }
        @container (width > 5000px) { .rows { margin: 1px; } }
        .never {
          color: plum;
        }
    """,
    SCRIPT: """\
        customElements.define("x-chip", class extends HTMLElement {
          connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = "<i title='Shadowed'></i>"; }
        });
        document.querySelector(".hook")?.addEventListener("click", ({ target }) => {
          target.classList.add("busy");
        });
    """,
    APP: ".checkout a:hover { color: red }\na:focus-visible { outline-color: blue }\n",
    "gallery/note/terms.pdf": "One",
    "gallery/gallery.yml": "themes: [light]\nwidths: [400]\nstylesheets: [../app.css]\n",
}
IDS = ("note.hello", "note:source")


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("approved"))
    project.add(renderer="handlers=['onCancel', 'onConfirm']")
    for name, text in FILES.items():
        project.write(name, text)
    project.approve(*IDS, "note:contract")
    return project


@pytest.fixture
def project(project, approved):
    shutil.copytree(approved.root, project.root, dirs_exist_ok=True)
    return project


def differences(run):
    (preview,) = run.json["previews"]
    return {(each["kind"], each["message"]) for each in preview.get("differences", ())}


def test_what_no_picture_shows_is_said_in_a_line(project):
    for file, old, new in [
        (VIEW, '"onCancel"', '"onConfirm"'),
        (VIEW, '"n": 1', '"n": 2'),
        (VIEW, 'name="who" required', 'name="oops"'),
        (VIEW, 'for="who"', 'for="nobody"'),
        (VIEW, "go hook", "go"),
        (VIEW, "Read the terms", "Terms"),
        (VIEW, "Small print", "Large print"),
        (VIEW, "Framed", "Edged"),
        ("gallery/note/terms.pdf", "One", "Two"),
        (SCRIPT, "Shadowed", "Lit"),
    ]:
        project.edit(file, old, new)
    run = project.test(*IDS)
    assert (run.code, run.found) == (1, {"note.hello": "changed"})
    assert differences(run) == {
        ("behaviour", 'button "Cancel": fires onConfirm, was onCancel'),
        ("behaviour", 'button "Cancel": its handler\'s payload is {"n":2}, was {"n":1}'),
        ("behaviour", 'button "Cancel": has lost `hook`, which a script looks for'),
        ("behaviour", 'input "oops": name is "oops", was "who"'),
        ("behaviour", 'input "oops": loses required'),
        ("behaviour", 'label "Name": for is "nobody", was "<input "Name">"'),
        ("behaviour", 'a "Terms": the file at "terms.pdf" changed'),
        ("text", 'a "Terms": aria-label is "Terms", was "Read the terms"'),
        ("text", 'p.fine: says "Large print", was "Small print"'),
        ("text", 'p: says "Edged", was "Framed"'),
        ("text", 'i: title is "Lit", was "Shadowed"'),
    }
    assert run.json["unseen"] == [{"component": "note", "file": SCRIPT, "line": 2}]


def test_a_style_that_is_not_showing_is_said_and_pictured(project):
    for file, old, new in [
        (STYLE, "--lit: red", "--lit: lime"),
        (STYLE, "color 1s", "color 2s"),
        (STYLE, "opacity: 0.5", "opacity: 0.25"),
        (STYLE, "border-color: red", "border-color: lime"),
        (STYLE, "color: gray", "color: lime"),
        (STYLE, "overflow: auto", "overflow: hidden"),
        (STYLE, "color: green", "color: lime"),
        (STYLE, "padding: 20px", "padding: 30px"),
        (STYLE, "@media print { .go { display: none; } }", ""),
        (STYLE, "margin: 1px", "margin: 2px"),
        (APP, "outline-color: blue", "outline-color: lime"),
    ]:
        project.edit(file, old, new)
    run, lime = project.test(*IDS), "rgb(0, 255, 0)"
    assert {message for kind, message in differences(run) if kind == "style"} == {
        f'button "Cancel" (hover): color is {lime}, was rgb(255, 0, 0)',
        'button "Cancel": transition-duration is 2s, was 1s',
        'button "Cancel" (.busy): opacity is 0.25, was 0.5',
        f'input "Name" (user-invalid): border-top-color and 3 alike are {lime}, was rgb(255, 0, 0)',
        f'input::placeholder "Name": color is {lime}, was rgb(128, 128, 128)',
        'div "Hello": overflow-x and overflow-y are hidden, was auto',
        f'p "Small print": color is {lime}, was rgb(0, 128, 0)',
        'div "Hello" (min-width: 900px): padding-top and 3 alike are 30px, was 20px',
        'button "Cancel" (print): display is inline-block, was none',
        'div "Hello" (container width > 5000px): margin-top and 3 alike are 2px, was 1px',
        f'a "Read the terms" (focus-visible): outline-color is {lime}, was rgb(0, 0, 255)',
    }
    assert (run.code, run.json["unseen"]) == (1, [])
    pictured = {path.name for path in project.root.rglob("*.diff.png")}
    assert pictured == {
        f"note.hello.light-400-{state}.diff.png" for state in ("open", "hover", "busy")
    }


def test_a_harmless_edit_passes(project):
    for file in (VIEW, STYLE, SCRIPT):
        path = project.root / file
        text = path.read_text().replace("busy", "working").replace("hook", "handle")
        path.write_text(
            text.replace("never", "rare")
            .replace(".fine", ".small")
            .replace('"fine', '"small')
            .replace("\n", "\n\t\n  ")
        )
    for file, old, new in [
        (VIEW, 'for="who">Name</label> <input id="who" name="who"', 'for="a">Name</label> <input name="who" id="a"'),
        (VIEW, "<details>", "<!-- Why --><details>{# Why #}"),
        (VIEW, "Small print", "<span>Small</span> print"),
        (STYLE, ".rare", "/* Why */ .never"),
        (STYLE, "color: navy;", "color:#000080 ;"),
        (STYLE, ".rows { overflow: auto; }", ".rows { overflow-x: auto } .rows { overflow-y: auto }"),
        (SCRIPT, "document.", "// Why.\ndocument ."),
        (APP, ".checkout a:hover { color: red", ".checkout a:hover, input[type=date] { color: tan"),
    ]:  # fmt: skip
        project.edit(file, old, new)
    run = project.test(*IDS)
    assert (run.code, differences(run), run.json["unseen"]) == (0, set(), [])


@pytest.mark.parametrize(
    ("file", "old", "new", "line"),
    [
        (STYLE, "plum", "pink", 13),
        (STYLE, "  color: plum;\n", "", 13),
        (STYLE, ".never", ".nevr", 13),
        (SCRIPT, '"click"', '"dblclick"', 4),
    ],
)
def test_source_that_no_preview_exercises_fails_once(project, file, old, new, line):
    project.edit(file, old, new)
    run = project.test("note:source")
    assert (run.code, run.json["unseen"]) == (
        1,
        [{"component": "note", "file": file, "line": line}],
    )
    project.approve("note:source")
    assert project.test("note:source").code == 0


def test_a_condition_that_no_sample_tells_from_the_old_one_is_unseen(project):
    project.write(
        "gallery/note/samples.yaml", "hello: {input: {text: Hello}}\nnone: {input: {text: ''}}"
    )
    project.approve("note:source")
    project.edit(VIEW, "length > 1", "length > 2")
    assert project.test("note:source").json["unseen"] == [
        {"component": "note", "file": VIEW, "line": 6}
    ]


def test_a_handler_that_is_taken_away_breaks_the_contract(project):
    project.edit("gallery/note/component.py", ", 'onConfirm'", "")
    run = project.test("note:contract")
    assert (run.code, run.json["contracts"]) == (1, [{"component": "note", "breaking": True}])
