"""A card that uses an app's own templates, where they are."""

import json

import pytest
from jinja2 import (
    ChainableUndefined,
    ChoiceLoader,
    DictLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    ModuleLoader,
    StrictUndefined,
    UndefinedError,
    pass_context,
    pass_environment,
)
from jinja2.ext import Extension
from jinja2.sandbox import SandboxedEnvironment, SecurityError
from markupsafe import Markup

from fable_gallery import Component, Registry, Renderer, Tool
from tests.support import ONE_CELL, part

MADE = """
from jinja2 import Environment, FileSystemLoader
env = Environment(loader=FileSystemLoader("shop/templates"))
"""
WEB = """
from shop.made import env
env.filters["shout"] = str.upper
env.add_extension("jinja2.ext.do")
previews = {"url_for": lambda name: f"#{name}"}
"""
APPS = """
from flask import Flask
from starlette.templating import Jinja2Templates
flask, templates = Flask(__name__), Jinja2Templates("shop/templates")
"""


@pytest.fixture
def project(project):
    project.add(template=None, files={"samples.yaml": "a:\n  input: {text: <b>}\n"})
    project.edit("gallery/note/component.py", "view.html.jinja", "cards/note.html")
    card = '{% from "ui.html" import link %}{% do [] %}{{ link(text | shout) }}'
    project.write("shop/templates/cards/note.html", card)
    project.write("shop/templates/cards/ui.html", "Not the one that the app would find.")
    macro = '{% macro link(text) %}<a href="{{ url_for("home") }}">{{ text }}</a>{% endmacro %}'
    project.write("shop/templates/ui.html", macro)
    project.write("shop/web.py", WEB)
    project.write(
        "gallery/gallery.yml", "environment: shop.web:env\nstand_ins: shop.web:previews\n"
    )
    return project


def test_previews_use_the_apps_templates_and_escape(project):
    project.write("shop/made.py", MADE)
    url = project.build()["note"]["previews"][0]["url"]
    assert '<a href="#home">&lt;B&gt;</a>' in project.page(url)
    assert project.command("check").returncode == 0


def test_the_app_keeps_its_environment_and_gets_no_stand_ins(project):
    env = Environment(
        loader=FileSystemLoader(project.root / "shop/templates"), extensions=["jinja2.ext.do"]
    )
    env.filters["shout"], env.globals["url_for"] = str.upper, lambda name: f"/{name}"
    html = Registry.from_folder(project.gallery, environment=env).render(
        part(input={"text": "<b>"})
    )
    assert '<a href="/home">&lt;B&gt;</a>' in html
    assert env.get_template("cards/note.html").render(text="<b>") == '<a href="/home"><B></a>'


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("shop.made:evn", "gallery.yml:1: module 'shop.made' has no attribute 'evn'"),
        ("shop.made", "gallery.yml:1: `shop.made` cannot be imported"),
        ("shop.web:previews", "gallery.yml:1: `shop.web:previews` is a `dict`"),
        ("shop.apps:templates", "Write `shop.apps:templates.env`"),
        ("shop.apps:flask", "Write `shop.apps:flask.jinja_env`"),
        ("shop.broken:env", "shop/broken.py:1: ZeroDivisionError"),
    ],
)
def test_a_wrong_environment_is_a_mistake_with_its_line(project, name, said):
    project.write("shop/made.py", MADE)
    project.write("shop/apps.py", APPS)
    project.write("shop/broken.py", "1 / 0\n")
    project.write("gallery/gallery.yml", f"environment: {name}\n")
    assert said in project.mistakes()


@pytest.mark.parametrize(("meant", "typed"), [("shout", "shuot"), ("ui.html", "ui.htm")])
def test_the_apps_own_names_are_suggested(project, meant, typed):
    project.write("shop/made.py", MADE)
    project.edit("shop/templates/cards/note.html", meant, typed)
    assert f"Did you mean `{meant}`?" in project.mistakes()


def test_a_template_that_the_app_cannot_read_is_a_mistake(project):
    project.write("shop/made.py", MADE)
    project.write("shop/templates/cards/note.html", b"<p>\xe9</p>")
    assert "(while loading the template)" in project.mistakes()


def test_a_macro_that_would_lack_the_request_in_the_app_lacks_it_in_a_preview(project):
    made = "from starlette.templating import Jinja2Templates as T\nenv = T('shop/templates').env"
    project.write("shop/made.py", made)
    said = project.mistakes()
    assert "shop/templates/ui.html:1: this needs a request" in said
    assert "`with context`" in said
    project.edit("shop/templates/cards/note.html", "import link", "import link with context")
    assert 'href="#home"' in project.page(project.build()["note"]["previews"][0]["url"])
    project.write("chat.json", json.dumps(part(input={"text": "a"})))
    assert 'href="#home"' in project.command("render", "chat.json").stdout


@pytest.fixture
def draw(tmp_path):
    """Draw a card's own template, whose `text` is markup, with an app's environment."""

    def draw_with(env, template='{% include "ui.html" %}'):
        (file := tmp_path / "view.html.jinja").write_text(template)
        card = Component(name="note", schema=dict, tool=Tool("Show."), renderer=Renderer(str(file)))
        registry = Registry([card], environment=env)
        registry.assets()
        drawn = registry.draw(part(input={"text": "<b>", "nothing": None}))
        return drawn.failure or str(drawn.html).partition("\n")[2].removesuffix("\n</div>")

    return draw_with


class Signature(Extension):
    def preprocess(self, source, name, filename=None):
        return source.replace("SIGNED", self.environment.signature)


class Relative(Environment):
    def join_path(self, template, parent):
        return template.replace("./", parent.removesuffix(".html") + "/")


@pytest.mark.parametrize(
    ("options", "source"),
    [
        ({}, "{{ text }} {{ absent }} {{ nothing }} {{ text.absent or 1 }}"),
        ({"undefined": ChainableUndefined}, "{{ text }}{{ absent.deep.down }}"),
        ({"variable_start_string": "[[", "variable_end_string": "]]"}, "[[ text ]] {{ vue }}"),
        ({"block_start_string": "<%", "block_end_string": "%>"}, "<% if 1 %>{{ text }}<% endif %>"),
        ({"line_statement_prefix": "#"}, "# if text\n{{ text }}\n# endif\n."),
        ({"trim_blocks": True, "lstrip_blocks": True}, "a\n  {% if 1 %}\nb\n  {% endif %}\nc"),
        ({"finalize": lambda value: value or "-"}, "{{ nothing }}{{ text }}"),
        ({"finalize": pass_context(lambda names, value: value or names["text"])}, "{{ nothing }}"),
        (
            {"extensions": ["jinja2.ext.loopcontrols"]},
            "{% for c in text %}{{ c }}{% break %}{% endfor %}",
        ),
        ({"enable_async": True}, "{{ text }}"),
    ],
)
def test_its_templates_draw_as_in_the_app_but_escape(draw, options, source):
    options = {"loader": DictLoader({"ui.html": source}), **options}
    expected = Environment(**options | {"autoescape": True, "enable_async": False}).get_template(
        "ui.html"
    )
    assert draw(Environment(**options)) == expected.render(text="<b>", nothing=None)


def test_the_card_is_strict_and_the_app_is_as_strict_as_it_chose(draw):
    macros = DictLoader({"ui.html": "{{ absent }}{% macro m(x) %}{{ x or 1 }}{% endmacro %}"})
    lenient, strict = (
        Environment(loader=macros),
        Environment(loader=macros, undefined=StrictUndefined),
    )
    assert isinstance(draw(lenient, '{% include "ui.html" %}{{ absent }}'), UndefinedError)
    assert isinstance(draw(lenient, '{% from "ui.html" import m %}{{ m(typo) }}'), UndefinedError)
    assert isinstance(draw(strict), UndefinedError)


def test_a_card_extends_a_layout_in_another_syntax_that_uses_the_building_blocks(draw):
    layout = (
        '<% import "fable/ui.html.jinja" as ui %>{{ ui.badge(text) }}<% block a %><% endblock %>'
    )
    env = Environment("<%", "%>", loader=DictLoader({"ui.html": layout}))
    html = draw(env, '{% extends "ui.html" %}{% block a %}{{ text }}{{ nothing }}{% endblock %}')
    assert html.endswith("&lt;b&gt;</span>&lt;b&gt;")


def test_the_environments_class_and_its_extensions_settings_are_kept(draw):
    env = Relative(
        loader=DictLoader({"ui.html": '{% include "./a" %}', "ui/a": "SIGNED"}),
        extensions=[Signature],
    )
    env.signature = "Yours"
    assert draw(env, '{% include "ui.html" %} SIGNED') == "Yours Yours"
    sandbox = SandboxedEnvironment(loader=DictLoader({"ui.html": "{{ text.__class__.mro() }}"}))
    assert isinstance(draw(sandbox), SecurityError)


def test_translations_and_helpers_that_load_templates_work_on_both_sides(draw):
    source = '{% trans %}\n A {{ text }}\n{% endtrans %} {{ partial("row.html", text=text) }}'
    loader = DictLoader({"ui.html": source, "row.html": "{{ text }}{{ absent }}"})
    env = Environment(loader=loader, extensions=["jinja2.ext.i18n"])
    env.install_gettext_callables(lambda text: text.replace("A", "Een"), None, newstyle=True)
    env.policies["ext.i18n.trimmed"] = True
    env.globals["partial"] = pass_environment(
        lambda env, name, **names: Markup(env.get_template(name).render(names))
    )
    assert draw(env) == draw(env, source) == "Een &lt;b&gt; &lt;b&gt;"


def test_any_loader_works(draw, tmp_path):
    sources = {"ui.html": '{% include "inner.html" %}', "inner.html": "{{ text }}"}
    for escapes in (True, False):
        compiler = Environment(loader=DictLoader(sources), autoescape=escapes)
        compiler.compile_templates(tmp_path / str(escapes), zip=None)
    assert draw(Environment(loader=FunctionLoader(sources.get))) == "&lt;b&gt;"
    compiled = ChoiceLoader([DictLoader({}), ModuleLoader(tmp_path / "True")])
    assert draw(Environment(loader=compiled, autoescape=True)) == "&lt;b&gt;"
    assert "without escaping" in str(draw(Environment(loader=ModuleLoader(tmp_path / "False"))))


def test_a_template_of_the_apps_that_is_in_the_gallery_is_not_passed_unseen(project):
    project.write("shop/made.py", MADE.replace("shop/templates", "gallery/_shared/app"))
    project.write("gallery/_shared/app/cards/note.html", "{% if late %}\nLate{% endif %}{{ text }}")
    project.write("gallery/gallery.yml", f"{ONE_CELL}environment: shop.web:env")
    project.approve("note")
    project.edit("gallery/_shared/app/cards/note.html", "Late", "Tardy")
    assert [each["line"] for each in project.test().json["unseen"]] == [2]


def test_a_template_with_no_file_is_shown_and_checked(project):
    card = '<img src="{{ fable.asset("a.png") }}">{{ optional }}\n{{ text }}'
    made = f"import jinja2\nenv = jinja2.Environment(loader=jinja2.DictLoader({{'cards/note.html': {card!r}}}))"
    project.write("shop/made.py", made.encode())
    project.write("gallery/note/a.png", "")
    project.build()
    assert "{{ optional }}" in project.page("components/note")
    assert list(project.site.rglob("a.png"))
    assert project.command("check").returncode == 0
    project.edit("shop/made.py", "{{ text }}", "{{ text.a.b }}")
    assert "has no attribute 'a', in cards/note.html:2" in project.mistakes()
    project.edit("shop/made.py", "{{ text.a.b }}", "{{ text.upper }}")
    assert "this prints the function `upper`" in project.mistakes()
