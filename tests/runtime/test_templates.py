"""What a template is given, and what a registry serves."""

from datetime import UTC, datetime

import pytest

from fable_gallery import GalleryError, Registry
from tests.support import Project, part

HELLO = part(input={"text": "Hello"})


def body(html):
    return html.partition("\n")[2].removesuffix("\n</div>")


@pytest.mark.parametrize(
    ("schema", "template", "payload", "expected"),
    [
        ("Wire", "{{ order_id }} {{ twice }} [{{ items }}]", {"orderId": "A"}, "A AA []"),
        ("Plain", "{{ size }}", {"size": 2}, "2"),
        ("dict[str, int]", "{{ a }} {{ fable.view }}", {"a": 1, "fable": 2}, "1 ready"),
        ("list[int]", "{{ value | sum }}", [1, 2], "3"),
        ("RootModel[list[int]]", "{{ value | sum }}", [1, 2], "3"),
        ("str", "{{ value }}", "<b>", "&lt;b&gt;"),
    ],
)
def test_default_props(project, schema, template, payload, expected):
    source = f"""\
        from dataclasses import dataclass
        from pydantic import BaseModel, Field, RootModel, computed_field
        from fable_gallery import Component, Renderer, Tool
        class Wire(BaseModel):
            order_id: str = Field(alias="orderId")
            items: str | None = None
            @computed_field
            def twice(self) -> str:
                return self.order_id * 2
        @dataclass
        class Plain:
            size: int
        card = Component(
            name="note", schema={schema}, tool=Tool("Show."), renderer=Renderer("view.html.jinja")
        )
    """
    project.add(template=template, files={"component.py": source})
    assert body(project.registry().render(part(input=payload))) == expected


def test_each_view_gets_its_own_props(project):
    renderer = """
        loading_props={"text": "Wait"}, empty_props={"text": "None"},
        error_props=lambda text: {"text": text.upper()},
        streaming_props=lambda partial: {"text": partial.get("text", "...")}"""
    project.add(template="{{ fable.view }} {{ text }}", renderer=renderer)
    draw = project.registry().render
    assert body(draw(part(state="input-streaming"))) == "loading ..."
    assert body(draw(part(state="input-streaming", input={"text": "He"}))) == "loading He"
    assert body(draw(HELLO | {"toolMetadata": {"fableState": "loading"}})) == "loading Wait"
    assert body(draw(HELLO | {"toolMetadata": {"fableState": "empty"}})) == "empty None"
    assert body(draw(part(state="output-error", errorText="no"))) == "error NO"
    assert body(draw(HELLO, disabled=True)) == "disabled Hello"


def test_the_fable_name(project):
    project.add(template="{{ fable.context.user }} {{ fable.now.year }} {{ fable.input.text }}")
    now = datetime(2001, 1, 1, tzinfo=UTC)
    assert body(project.registry().render(HELLO, context={"user": "u"}, now=now)) == "u 2001 Hello"


def test_card_error_asks_for_the_error_view_and_logs_nothing(project, caplog):
    project.add(renderer="to_props=lambda note: (_ for _ in ()).throw(CardError('No stock'))")
    assert "No stock" in project.registry().render(HELLO)
    assert caplog.records == []


@pytest.mark.parametrize("template", ["{{ secret_name }}", "{% if secret_name", None])
def test_a_broken_template_is_logged_and_drawn_as_an_error(project, caplog, template):
    project.add(template=template, renderer="error_props=lambda text: {}")
    html = project.registry().render(HELLO)
    assert 'data-fable-view="error"' in html
    assert "An error occurred." in html
    assert "secret_name" not in html
    assert caplog.records[0].exc_info


def test_a_gallery_shares_macros_and_replaces_built_in_cards(project):
    project.write("gallery/_shared/m.jinja", "{% macro b(x) %}<b>{{ x }}</b>{% endmacro %}")
    project.write("gallery/_shared/views/loading.html.jinja", "Hold on, {{ name }}")
    imports = '{% import "m.jinja" as a %}{% import "_shared/m.jinja" as b %}'
    project.add(template=imports + "{{ a.b(text) }}{{ b.b(1) }}")
    registry = project.registry()
    assert body(registry.render(HELLO)) == "<b>Hello</b><b>1</b>"
    assert body(registry.render(part(state="input-streaming"))) == "Hold on, note"


def test_two_galleries_in_one_process_never_collide(tmp_path):
    registries = {}
    for word in ("one", "two"):
        project = Project(tmp_path / word)
        project.write("shop/words.py", f"APP = '{word}'")
        files = {"near.py": f"NEAR = '{word}'"}
        props = "to_props=lambda note: {'text': APP + NEAR}"
        project.add(template=word + "{{ text }}", renderer=props, files=files)
        imports = "from shop.words import APP\nfrom .near import NEAR\nclass Note"
        project.edit("gallery/note/component.py", "class Note", imports)
        registries[word] = project.registry()
    for word, registry in registries.items():
        assert body(registry.render(HELLO)) == word * 3


def test_a_registry_of_components_refuses_a_repeated_name(project):
    project.add()
    first, second = project.registry()["note"], project.registry()["note"]
    assert body(Registry([first]).render(HELLO)) == "<p>Hello</p>"
    with pytest.raises(GalleryError, match="the tool name `note` is repeated"):
        Registry([first, second])


def test_assets_are_the_public_files_and_no_others(project):
    public = {
        "style.css": "p { background: url(../../brand/logo.svg?v=1), url('img/a b.png') }",
        "script.js": "fetch('words.json'); fetch(`./i18n/${l}.json`) // not 'customers.json'",
        "i18n/nl.json": "{}",
        "words.json": "[]",
        "img/a b.png": "",
    }
    private = {"customers.json": "[]", ".env": "", "scan.png": "", "scraped.html": ""}
    project.add(template='{# "customers.json" #} (customers.json) ".env"', files=public | private)
    project.write("brand/logo.svg", "")
    project.write("gallery/_shared/style.css", "")
    assets = project.registry().assets()
    assert set(assets.files) == {
        *(
            "_fable/fable.css",
            "_fable/fable.js",
            "_fable/chat.css",
            "_fable/chat.js",
            "gallery/_shared/style.css",
            "brand/logo.svg",
        ),
        *(f"gallery/note/{name}" for name in public),
    }
    assert assets.stylesheets[2:] == ("gallery/_shared/style.css", "gallery/note/style.css")
    assert '<script type="module" src="/s/gallery/note/script.js">' in assets.tags("/s/")


def test_a_cards_own_file_has_an_address_in_the_app_and_in_a_preview(project):
    project.add(template='<img src="{{ fable.asset("a b.png") }}">', files={"a b.png": ""})
    registry = Registry.from_folder(project.gallery, assets_url="/s")
    assert body(registry.render(HELLO)) == '<img src="/s/gallery/note/a%20b.png">'
    url = project.build()["note"]["previews"][0]["url"]
    assert 'src="../../gallery/note/a%20b.png"' in project.page(url)


def test_enums_print_their_value_and_models_become_json(project):
    project.add(template="{{ day }} {{ fable.input | tojson }}", fields="day: Day = Day.ONE")
    enum = "from enum import Enum\nDay = Enum('Day', {'ONE': 'Mon'})\nclass Note"
    project.edit("gallery/note/component.py", "class Note", enum)
    assert body(project.registry().render(HELLO)) == 'Mon {"text": "Hello", "day": "Mon"}'


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("{{ on }}", 'data-x="&lt;a&gt;" hx-boost'),
        (
            "{{ 'id=a ' ~ on }}|{{ on + ' id=a' }}",
            'id=a data-x="&lt;a&gt;" hx-boost|data-x="&lt;a&gt;" hx-boost id=a',
        ),
        (
            "{{ on | safe }}|{{ [on] | join }}",
            'data-x="&lt;a&gt;" hx-boost|data-x="&lt;a&gt;" hx-boost',
        ),
        ("{{ dict(on, id='a') | xmlattr }}", 'data-x="&lt;a&gt;" hx-boost="" id="a"'),
        ("{{ on is mapping }} {{ on.keys() | join(',') }}", "True data-x,hx-boost"),
    ],
)
def test_a_handlers_attributes_are_html_and_a_dict(project, written, expected):
    project.add(template='{% set on = fable.on("save") %}' + written)
    handlers = {"save": lambda call, payload: {"data-x": "<a>", "hx-boost": True, "hidden": False}}
    assert body(project.registry().render(HELLO, handlers=handlers)) == expected
