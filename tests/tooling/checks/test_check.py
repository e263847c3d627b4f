"""`check`: each kind of problem as a planted case that is found, and a near miss that is not."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY, as_sse, part, serving, violations

SCHEMAS = """\
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, Field, HttpUrl

from fable_gallery import CardError, Component, Renderer, Tool


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    trick: str
    nick: str | None = None
    friend: "Cat | Dog | None" = None


class Note(BaseModel):
    text: str
    order_id: str = Field("A1", alias="orderId", pattern="^A[0-9]$")
    count: int = Field(1, validation_alias=AliasChoices("count", "total"))
    share: float = Field(1, gt=0, le=1)
    tags: list[Annotated[str, Field(max_length=8)]] = Field(["new"], max_length=12)
    by: str | None = None
    price: Decimal = Decimal(1)
    notes: dict[str, str] = {}
    link: HttpUrl = "https://example.com/"
    day: date = date(2027, 1, 1)
    tone: Literal["plain", "rich"] = "plain"
    pet: Cat | Dog = Cat(kind="cat", lives=9)


card = Component(
    name="NAME", schema=Note, tool=Tool("Show a note."), renderer=Renderer("view.html.jinja", MORE)
)
"""
SAMPLE = "hello:\n  input:\n    text: Hello\n    count: 2\n    tags: [a]\n    by: Shop\n"


def card(template="{{ text }}", renderer="", sample=SAMPLE, manifest=None, **files):
    return {
        "component.py": SCHEMAS.replace("MORE", renderer),
        "view.html.jinja": f"<p>First</p>\n{template}",
        "samples.yaml": sample,
        "manifest.md": manifest,
        **{name.replace("_", "."): text for name, text in files.items()},
    }


def unreached(template):
    return "{% if text == 'never' %}" + template + "{% endif %}"


def example(value, lead="Call it so:"):
    return f"{lead}\n\n```json\n{value}\n```\n"


VIEW, MANIFEST = "view.html.jinja:2", "manifest.md"
# Each has the planted case, where it is reported, what is said, and the near miss.
CASES = {
    "zero": (card("{{ 1 / count }}"), VIEW, "ZeroDivisionError", card("{{ 1 / share }}")),
    "empty": (card("{{ tags[0] }}"), VIEW, "tags: []", card("{{ tags | join }}")),
    "absent": (card("{{ by.upper() }}"), VIEW, "optionals absent", card("{{ by and by.upper() }}")),
    "long": (card("{{ 'abcdefghijkl'[tags | length] }}"), VIEW, "longest lists", card("{{ 'abcdefghijklm'[tags | length] }}")),
    "enum": (card("{{ {'plain': 1}[tone] }}"), VIEW, "tone: rich", card("{{ tone }}")),
    "member": (card("{{ pet.lives }}"), VIEW, "pet is Dog", card("{{ pet.kind }}")),
    "endless": (card("{% for i in range(count) %}*{% endfor %}"), VIEW, "no upper limit", card("{% for i in range([count, 5] | min) %}*{% endfor %}")),
    "opened": (card("{{ 1 / count if tone == 'rich' }}"), VIEW, "count: 0", card("{{ 1 / count if tone == 'rich' and count }}")),
    "listed": (card("{{ 1 / count if tone in ['rich'] }}"), VIEW, "count: 0", card("{{ 1 / count if tone in ['rich'] and count }}")),
    "keyed": (card("{{ 1 / count if {'rich': 1}.get(tone) }}"), VIEW, "count: 0", card("{{ count if {'rich': 1}.get(tone) }}")),
    "decimal": (card("{{ 1 / price }}", sample=SAMPLE + "    price: '1.5'\n"), VIEW, "price: 0", card("{{ price }}")),
    "mapping": (card("{{ notes.values() | join | safe }}"), VIEW, "input.notes", card("{{ notes }}")),
    "deep": (card("{{ (pet.nick or '') | safe if pet.kind == 'dog' }}"), VIEW, "input.pet.nick", card("{{ pet }}")),
    "cut": (
        card("{{ text }}", "streaming_props=lambda p: {'text': p.get('text', '?')[0]}"),
        "component.py:38",
        "state: input-streaming",
        card("{{ text }}", "streaming_props=lambda p: {'text': p.get('text', '?')[:1]}"),
    ),
    "inline": (card("<script>go({{ text }})</script>"), VIEW, "inside a script", card("<script>go({{ text | tojson }})</script>")),
    "macro": (
        card("{% import 'a.jinja' as a %}", a_jinja="{% macro b(c) %}{{ d }}{% endmacro %}"),
        "a.jinja:1",
        "no props supply `d`",
        card("{% import 'a.jinja' as a %}", a_jinja="{% macro b(c) %}{{ c }}{% endmacro %}", script_js="// fable.fire(a, 'old')"),
    ),
    "slip": (
        card(manifest=example('{"text": "a", "cuont": 2}', "If they do not say, send:")),
        f"{MANIFEST}:4",
        "Did you mean `count`?",
        card(manifest="Each `note` is short.\n\n" + example('{"count": 2}', "For more, add:") + example('{"text": 1}', "## Bad\n\nIt is a number.")),
    ),
    "safe": (card("{{ text }}{{ by | safe }}"), VIEW, "`input.by` reaches", card("{{ order_id | safe }}")),
    "short": (card("{{ tags | join | safe }}"), VIEW, "<fgx>", card("{{ text | e | safe }}")),
    "branch": (card("{{ text | safe if tone == 'rich' }}"), VIEW, "tone: rich", card("<textarea>{{ text }}</textarea>")),
    "inner": (card("{{ pet.trick | safe if pet.kind == 'dog' }}"), VIEW, "input.pet.trick", card("{{ pet }}")),
    "hidden": (card("{{ by | safe if text == 'Hello' }}"), VIEW, "input.by", card("{{ by if text == 'Hello' }}")),
    "unquoted": (card("<i title={{ text }}></i>"), VIEW, "as markup", card('<i title="{{ text }}"></i>')),
    "script": (card("""<a onclick="go('{{ text }}')">"""), VIEW, "inside a script", card("<a onclick='go({{ text | tojson }})'>")),
    "address": (card('<a href="{{ text }}">'), VIEW, "javascript:", card('<a href="{{ link }}">')),
    "failure": (
        card("{{ text | safe if fable.view == 'error' }}", "error_props=lambda t: {'text': t}"),
        VIEW,
        "`errorText` reaches",
        card("{{ text }}", "error_props=lambda t: {'text': t}"),
    ),
    "name": (
        card(unreached("{{ txet }}")),
        VIEW,
        "no props supply `txet`. Did you mean `text`?",
        card(unreached("{% set a = 1 %}{{ a }}{{ b | default(1) }}{{ c if c is defined }}{{ range(2) }}")),
    ),
    "included": (
        card(unreached("{% include 'a.jinja' %}"), a_jinja="{{ note }}"),
        "a.jinja:1",
        "no props supply `note`",
        card(unreached("{% include 'a.jinja' %}"), "loading_props={'text': '', 'note': 1}", a_jinja="{{ note }}"),
    ),
    "dropped": (
        card(sample=SAMPLE + "    order_id: A2\n"),
        "samples.yaml:7",
        "Did you mean `orderId`?",
        card(sample="hello:\n  input: {text: Hello, total: 3}\n"),
    ),
    "handler": (
        card(unreached("<a {{ fable.on('onOpen') }}>")),
        VIEW,
        "`onOpen` is used but not declared",
        card("<a {{ fable.on('onOpen') }}>", "handlers=['onOpen']"),
    ),
    "expected": (
        card(renderer="handlers=['onOpen']", sample=SAMPLE + "  steps:\n  - expect: {handler: onOpne}\n"),
        "samples.yaml:8",
        "no handler `onOpne`. Did you mean `onOpen`?",
        card(renderer="handlers=['onOpen']", sample=SAMPLE + "  steps:\n  - expect: {handler: onOpen}\n"),
    ),
    "misnamed": (
        card(styles_css="p { color: red }"),
        "styles.css:1",
        "Rename it to `style.css`",
        card("<link rel=stylesheet href=\"{{ fable.asset('styles.css') }}\">", styles_css="", style_scss="", input_css=""),
    ),
    "other": (card(manifest="---\ntool: memo\n---\nUse it."), f"{MANIFEST}:2", "is for `memo`", card(manifest="Use it.")),
    "example": (
        card(manifest=example('{\n"text": "a",\n"tone": "loud"\n}')),
        f"{MANIFEST}:6",
        "example.tone",
        card(manifest=example('{"text": 1}', "Never send this:") + example('{"text": ...}') + example('{"kind": "cat"}')),
    ),
    "field": (
        card(manifest="---\na: b\n---\n\nPut the number in `order_id`."),
        f"{MANIFEST}:5",
        "no field `order_id`. Did you mean `orderId`?",
        card(manifest="Set `orderId`, `pet.kind` and `tone: rich`. `Text`, `next`, `null` and `EUR` are words."),
    ),
    "tool": (card(manifest="Or use `plantedzreo`."), f"{MANIFEST}:1", "no tool `plantedzreo`", card(manifest="Or use `web_search` or `planted_zero`.")),
}  # fmt: skip


def check(project, *arguments):
    result = project.command("check", "--json", *arguments)
    problems = json.loads(result.stdout)["problems"]
    assert result.returncode == bool(problems)
    return problems


def write(project, name, files):
    files = files | {"component.py": files["component.py"].replace("NAME", name)}
    project.add(name, files=files)


def test_each_planted_problem_is_found_once_and_no_near_miss_is(project):
    for name, (planted, _, _, near_miss) in CASES.items():
        write(project, f"planted_{name}", planted)
        write(project, f"fine_{name}", near_miss)
    found = {}
    for problem in check(project):
        assert found.setdefault(problem["component"], problem) is problem
    assert found.keys() == {f"planted_{name}" for name in CASES}
    for name, (_, place, said, _) in CASES.items():
        problem = found[f"planted_{name}"]
        assert f"{problem['file']}:{problem['line']}" == f"gallery/planted_{name}/{place}"
        assert said in problem["message"]


def test_the_smallest_payload_can_be_pasted_as_a_sample(project):
    write(project, "note", card("{{ 1 / count }}"))
    (problem,) = check(project)
    sample = problem["message"].partition("\n")[2]
    assert sample == "zero:\n  input:\n    text: Hello\n    count: 0"
    project.write("gallery/note/samples.yaml", f"{SAMPLE}{sample}")
    assert "ZeroDivisionError" in project.mistakes()


def test_what_providers_refuse_and_what_stops_a_build_are_problems(project):
    project.add("a note", folder="spaced")
    project.add("list", "{{ value }}", files={"samples.yaml": "a:\n  input: [1]\n"})
    project.edit("gallery/list/component.py", "schema=Note", "schema=list[int]")
    project.add("wrong", files={"samples.yaml": "a:\n  input: {}\n"})
    project.add("fine-2")
    found = {problem["component"]: problem["message"] for problem in check(project)}
    assert found.keys() == {"a note", "list", "wrong"}
    assert "refuses the name" in found["a note"]
    assert "only an object" in found["list"]


def test_a_tool_that_could_never_be_called_is_a_problem(project):
    for name, parameters in {
        "none": "",
        "three": "note, context, db",
        "two": "note, session",
        "optional": "note, db=None, *, context",
    }.items():
        project.add(name, tool=f"execute=lambda {parameters}: 1")
    found = {problem["component"]: problem["message"] for problem in check(project)}
    assert found.keys() == {"none", "three"}
    assert "missing a required argument: 'db'" in found["three"]


def test_only_the_named_tools_are_checked(project):
    project.add("fine")
    project.add("broken", "{{ 1 // (text | length) }}")
    assert check(project, "fine") == []
    assert {problem["component"] for problem in check(project, "broken", "fine")} == {"broken"}
    result = project.command("check", "fien")
    assert (result.returncode, "Did you mean `fine`?" in result.stderr) == (2, True)
    assert "`--chats FILE...`" in project.command("check", "mkdocs.yml").stderr


def test_stored_chats_name_the_line_the_call_and_the_field(project):
    project.add()
    parts = [
        part(input={"text": "Fine"}),
        part(state="input-streaming", input={}),
        part(state="output-error", input={}),
        part("web_search", input={}),
        part(input={"body": "Old"}, output={"body": "Old"}, toolCallId="old"),
    ]
    lines = [json.dumps({"role": "assistant", "parts": [each]}) for each in parts]
    project.write("a.jsonl", ("\ufeff" + "\r\n".join([*lines[:4], "", "{cut", lines[4]])).encode())
    project.write("b.json", json.dumps({"messages": [{"parts": parts[::4]}]}, indent=1))
    cut, old, pretty = check(project, "--chats", "a.jsonl", "b.json")
    assert (cut["line"], old["line"], old["component"], pretty["line"]) == (6, 7, "note", 15)
    assert old["message"].startswith('the call "old" of `note`: input.text: this is required')
    project.write("c.jsonl", "\n".join(lines[:4]))
    result = project.command("check", "--chats", "c.jsonl")
    assert (result.returncode, "3 saved calls" in result.stdout) == (0, True)
    assert "web_search (1)" in result.stdout
    assert project.command("check", "--chats", "missing.jsonl").returncode == 2


def test_a_recording_names_the_line_of_each_call(project):
    project.add()
    call = {"type": "tool-input-available", "toolName": "note", "toolCallId": "call-1"}
    step, error = {"type": "start-step"}, {"type": "error", "errorText": "Overloaded"}
    chunks = [call | {"input": {"text": "Fine"}}, step, call | {"input": {}}, error]
    project.write("chat.sse", as_sse([*chunks, step, call | {"input": {}}]).rstrip())
    found = check(project, "--chats", "chat.sse")
    assert {p["line"]: p["component"] for p in found} == {5: "note", 7: None, 11: "note"}


def test_a_call_id_that_repeats_is_named_at_each_line_where_it_is_wrong(project):
    project.add()
    parts = [part(input={"text": "call-1"}), part(input={}), part(input={})]
    text = json.dumps({"id": "call-1", "parts": parts}, indent=1)
    project.write("chat.json", text)
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "toolCallId" in line]
    assert [problem["line"] for problem in check(project, "--chats", "chat.json")] == lines[1:]


def test_a_validator_that_fails_on_a_manifests_example_is_a_problem(project):
    fields = 'by: __import__("typing").Annotated[str, __import__("pydantic").BeforeValidator(lambda by: by.strip())] = ""'
    manifest = example('{"text": "a", "by": 1}')
    project.add(fields=fields, files={"manifest.md": manifest})
    project.add("memo", files={"manifest.md": f"Unlike `note`. {manifest}"})
    (problem,) = (found for found in check(project) if "example" in found["message"])
    assert (problem["file"], problem["line"]) == ("gallery/note/component.py", 8)
    assert (
        "no attribute 'strip' (while validating an example in the manifest)" in problem["message"]
    )


def test_the_catalogue_is_clean(project):
    assert check(project, "--gallery", str(REPOSITORY / "gallery")) == []


def test_the_page_shows_valid_edge_cases_on_demand(project, page):
    write(project, "note", card("<b>{{ text }}</b>{{ 1 / count }}"))
    built = project.build()["note"]
    file = "assets/fable-gallery/gallery/note/fable-edges.json"
    first = project.page(file)
    cases = {case["name"]: case["sample"]["input"] for case in json.loads(first)["cases"]}
    for payload in cases.values():
        project.registry()["note"].input.validate(payload)
    assert cases["optionals absent"] == {"text": "Hello"}
    assert len(cases["longest lists"]["tags"]) == 12
    assert cases["pet is Dog"]["pet"]["kind"] == "dog"
    assert {"emoji", "right to left", "huge numbers", "tone is rich", "nulls"} <= cases.keys()
    project.build()
    assert project.page(file) == first

    with serving(project.site) as server:
        page.goto(server.url + built["page"])
        assert f"/{file}" not in server.requests
        page.get_by_role("button", name="Show the edge cases").click()
        cells = page.locator("[data-fg-edges] > .fg-cell")
        expect(cells).to_have_count(len(cases))
        expect(cells.locator(".fg-problem:visible")).to_have_text(
            re.compile("^view.html.jinja:2: Zero")
        )
        emoji = cells.filter(has_text="emoji")
        emoji.scroll_into_view_if_needed()
        expect(emoji.frame_locator("iframe").locator("b")).to_contain_text("🫖")
        assert violations(page, ".fg") == []


def test_a_setting_adds_edge_cases_to_the_screenshot_tests(project):
    project.add(template="<p>Note: {{ text }}</p>")  # An empty text must not leave it blank.
    project.approve()
    project.edit("gallery/gallery.yml", "themes", "test_edge_cases: true\nthemes")
    found = project.test().found
    assert set(found.values()) == {"new"}
    assert "note.edge.right-to-left" in found
    project.approve()
    assert project.test().code == 0
    assert "right to left" not in project.page(project.build()["note"]["page"])


@pytest.mark.parametrize(
    ("name", "overview"), [("note", "routing"), ("routing", "routing--overview")]
)
def test_the_site_shows_routing_and_has_an_llms_txt(project, name, overview):
    manifest = "---\nshould_choose: [Jot <this> down]\nshould_not_choose: Sing\n---\nUse it."
    project.add(name, files={"manifest.md": manifest})
    built = project.build()[name]
    assert "<li>Jot &lt;this&gt; down</li>" in project.page(built["manifest"])
    assert "<td>Show a note.</td>" in project.page(f"components/{overview}")
    assert f"- [{name}]({built['manifest']}): Show a note.\n" in project.page("llms.txt")
    project.write("docs/llms.txt", "Ours")
    project.build()
    assert project.page("llms.txt") == "Ours"
