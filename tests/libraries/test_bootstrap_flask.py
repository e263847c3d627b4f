"""Bootstrap-Flask, whose macros rely on Jinja's lenient undefined."""

from tests.libraries import harness
from tests.support import part

APP = """
from flask import Flask
from flask_bootstrap import Bootstrap5
from wtforms import Form, StringField
app = Flask(__name__)
Bootstrap5(app)

class Reply(Form):
    text = StringField("Reply")
"""
CARD = """\
{% from "bootstrap5/form.html" import render_field %}
{{ render_field(form.text, **fable.on("edit")) }}"""


def test_render_field_draws_as_in_the_app(project):
    project.write("shop/web.py", APP)
    props = "to_props=lambda note: {'form': Reply(text=note.text)}, handlers=['edit']"
    project.add(template=CARD, renderer=props)
    project.edit(
        "gallery/note/component.py", "class Note", "from shop.web import Reply\nclass Note"
    )
    harness.configure(project, "environment: shop.web:app.jinja_env\n")
    assert project.command("check").returncode == 0
    html = project.registry().render(part(input={"text": "<b>"}))
    from shop.web import Reply, app

    attributes = {"data-fable-on": "edit", "data-fable-payload": "null"}
    macros = app.jinja_env.get_template("bootstrap5/form.html").module
    assert macros.render_field(Reply(text="<b>").text, **attributes).strip() in html
    assert 'value="&lt;b&gt;"' in html
