"""Basecoat, whose Jinja macros take attributes as dicts."""

from tests.libraries import harness

APP = """
from jinja2 import Environment, FileSystemLoader
env = Environment(loader=FileSystemLoader("node_modules/basecoat-css/templates/jinja"))
"""
CARD = """\
{% from "dropdown-menu.html.jinja" import dropdown_menu %}
<div style="height: 100px">
{{ dropdown_menu("Actions", id=fable.id("menu"), trigger_attrs={"class": "btn"}, items=[
  {"label": text | e, "attrs": fable.on("pick", {"text": text})},
]) }}
</div>
"""
FILES = ("basecoat-css/dist/basecoat.cdn.min.css", "basecoat-css/dist/js/all.min.js")
VIEW = "gallery/note/view.html.jinja"


def test_a_card(project, page, node_modules, monkeypatch):
    harness.install(project, node_modules, "basecoat-css/templates/jinja", *FILES)
    project.write("shop/web.py", APP)
    project.add(template=CARD, renderer="handlers=['pick']")
    style, script = (f"../node_modules/{name}" for name in FILES)
    settings = f"environment: shop.web:env\nstylesheets: [{style}]\nscripts: [{script}]\n"
    harness.configure(project, settings)
    assert 'data-fable-on="pick"' in harness.built(project)
    monkeypatch.chdir(project.root)
    text = """<b>"a" & 'b'"""
    with harness.streamed(project, page, {"text": text}) as card:
        card.get_by_role("button", name="Actions").click()
        card.get_by_role("menuitem", name=text).click()
        assert page.evaluate("fired") == [["pick", {"text": text}]]
    found = harness.catches(project, lambda: project.edit(VIEW, '{"text": text}', '{"id": text}'))
    assert found == {"behaviour"}
    # Basecoat prints a label as HTML.
    project.edit(VIEW, "text | e", "text")
    assert f"{VIEW}:4: the text of `input.text` reaches" in project.command("check").stdout
