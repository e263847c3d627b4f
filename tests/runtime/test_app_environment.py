"""A card that uses an app's own templates, where they are."""

import json

import pytest
from jinja2 import Environment, FileSystemLoader

from fable_gallery import Registry
from tests.support import part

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
