"""`check` names a rule of one card's that reaches another card."""

import json

OTHER = """\
<section class="fable-card both md:wide"><p>{{ text }}</p><button>Go</button>
<details><summary>More</summary></details><table><td>1</td></table><svg><linearGradient/></svg></section>
"""
REACHING = [
    ".fable-card { border-color: teal }",
    "p { margin: 0 }",
    "* { margin: 0 }",
    ":root { --fable-accent: teal }",
    ":root { --gap: 2px }",
    "body { margin: 1px }",
    ".mine, .both { color: red }",
    "@media (width > 2000px) { @supports (color: red) { .both { color: red } } }",
    "@layer cards { .both { .mine, & > p { color: red } } }",
    ".both { @media print { color: blue } }",
    "p { .both & { color: red } }",
    "button:hover { color: red }",
    "button:not(:enabled):focus-visible::after { content: '' }",
    "::selection { color: red }",
    "details[open] > summary { color: red }",
    "[data-theme='dark'] .both { color: red }",
    "html.night p { color: red }",
    ".fable-card:not(.mine):has(> button:active) { color: red }",
    ":where(.mine, .both) p:first-child { color: red }",
    "@scope (.both) { p { color: red } }",
    "table > tbody > tr { color: red }",
    "linearGradient { color: red }",
    r".md\:wide { color: red }",
    "[class^=fable-c] { color: red }",
    "[data-fable-view=error] { color: red }",
    ".copied, .both { color: blue }",
    "@keyframes spin { to { rotate: 1turn } }",
]
HARMLESS = [
    "[data-fable-tool=note] p, [data-fable-tool='note'] .fable-card:hover { color: red }",
    ".mine { p, .both & { color: red } > * { color: red } @media print { color: red } }",
    ".mine:not(:hover) ::marker { color: red }",
    "p:not(p), p:last-child:nth-child(9), section > summary { color: red }",
    "@scope (.mine) { p { color: red } :scope { color: red } }",
    ":root { --only-mine: 1px }",
    "p {}",
    "p >> {{ a: b }} p[ ] { color: red } p:is() . { color: red } p:nth-child(x) { color: red }",
    ".copied,.both{/* A copy. */color:red;}",
    "@keyframes fade { to { opacity: 0; } }",
    "@keyframes mine { from { opacity: 0 } }",
    "@font-face { font-family: Mine; src: local(Arial) }",
]
OTHERS_STYLE = """\
.copied, .both { color: red }
[data-fable-tool=other] { gap: var(--gap) }
@keyframes spin { to { rotate: 2turn } }
@keyframes fade { to { opacity: 0 } }
"""


def problems(project, *names):
    result = project.command("check", "--json", *names)
    found = json.loads(result.stdout)["problems"]
    assert result.returncode == bool(found)
    return found


def test_each_rule_that_reaches_another_card_is_named_and_no_other(project):
    project.write("gallery/gallery.yml", "dark_mode: html.night\n")
    project.add(
        "note",
        '<p class="mine">{{ text }}</p>',
        files={"style.css": "\n".join(REACHING + HARMLESS)},
    )
    project.add("other", OTHER, files={"style.css": OTHERS_STYLE})
    found = problems(project)
    mine = [p for p in found if p["component"] == "note"]
    assert {p["file"] for p in mine} == {"gallery/note/style.css"}
    assert [(REACHING + HARMLESS)[p["line"] - 1] for p in mine] == REACHING
    assert "`.fable-card` also reaches `section.fable-card.both`" in mine[0]["message"]
    assert "`other.hello`" in mine[0]["message"]
    assert '`[data-fable-tool="note"] …`' in mine[0]["message"]
    [clash] = [p for p in found if p not in mine]
    assert (clash["file"], clash["line"]) == ("gallery/other/style.css", 3)
    assert "`note` has another `@keyframes spin`" in clash["message"]


def test_an_imported_rule_is_named_until_every_card_that_it_reaches_loads_it(project):
    imports = {"style.css": '@import url("../_shared/a.css");'}
    project.write("gallery/_shared/a.css", '@import "deep/b.css" screen;')
    project.write("gallery/_shared/deep/b.css", '@import "../a.css";\nmark { color: red }')
    for name in ("first", "second"):
        project.add(name, "<mark>{{ text }}</mark>", files=imports)
    project.add("apart")
    assert problems(project) == []
    project.add("reached", "<mark>{{ text }}</mark>")
    for names in ((), ("first",), ("reached",)):
        [found] = problems(project, *names)
        assert (found["file"], found["line"]) == ("gallery/_shared/deep/b.css", 2)
        assert "reached.hello" in found["message"]
    project.add("broken", "{{ text")
    assert problems(project, "apart") == []
    project.write("gallery/_shared/style.css", '@import "a.css";')
    assert problems(project, "reached") == []


def test_copies_of_a_rule_differ_if_the_files_that_they_name_do(project):
    for name in ("first", "second"):
        project.add(name, files={"style.css": "p { background: url(a.svg) }", "a.svg": "<svg/>"})
    assert problems(project) == []
    project.write("gallery/second/a.svg", "<svg><g/></svg>")
    assert [found["component"] for found in problems(project)] == ["first", "second"]


def test_a_renderers_stylesheets_are_one_problem_until_the_other_card_loads_them(project):
    project.write("vendor/kit.css", '@import "reset.css";\n.kit { color: red }')
    project.write("vendor/reset.css", "mark { color: red }\n* { margin: 0 }\nbody { margin: 0 }")
    kit = 'stylesheets=["../../vendor/kit.css"]'
    project.add("first", '<p class="kit">{{ text }}</p>', renderer=kit)
    project.add("second", renderer=kit)
    assert problems(project) == []
    project.add("reached", "<mark>{{ text }}</mark>")
    for names in ((), ("first",), ("reached",)):
        [found] = problems(project, *names)
        assert found["file"] == f"gallery/{found['component']}/component.py"
        assert "3 rules: `mark` at vendor/reset.css:1 reaches `mark`" in found["message"]
    project.write("gallery/gallery.yml", "stylesheets: [../vendor/kit.css]\n")
    assert problems(project) == []
