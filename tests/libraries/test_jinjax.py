"""JinjaX, as tags in a card's template and as a function."""

import pytest

from tests.libraries import harness
from tests.support import part

APP = """
from pathlib import Path
import jinja2, jinjax
env = jinja2.Environment(extensions=[jinjax.JinjaX])
catalog = jinjax.Catalog(jinja_env=env)
catalog.add_folder(Path(__file__).parent / "components")
catalog.add_folder(Path(__file__).parent.parent / "gallery/_shared")
"""
CARD = """\
<Panel title={{ text }}>
  <Button title={{ text }} _attrs={{ fable.on("save", {"text": text}) }}>Save {{ text }}</Button>
</Panel>
"""
PANEL = "{#def title, wide=False #}\n<section><h3>{{ title }}</h3>{{ content }}</section>\n"


@pytest.fixture
def project(project):
    project.write("shop/web.py", APP)
    project.write("shop/components/Panel.jinja", PANEL)
    button = (
        "<button {{ attrs.render() }}>{{ content }}</button>\n{% if not content %}No{% endif %}"
    )
    project.write("gallery/_shared/Button.jinja", button)
    project.add(template=CARD, renderer="handlers=['save']")
    harness.configure(project, "environment: shop.web:env\n")
    return project


def test_a_card(project, page):
    assert "<h3>Hello</h3>" in harness.built(project)
    assert project.command("check").returncode == 0
    text = """<b>&quot;, "a": '"""
    with harness.streamed(project, page, {"text": text}) as card:
        assert card.get_by_role("heading").inner_text() == text
        card.get_by_role("button").click()
        assert page.evaluate("fired") == [["save", {"text": text}]]
    panel = "shop/components/Panel.jinja"
    assert "pixels" in harness.catches(project, lambda: project.edit(panel, "h3", "h2"))
    project.edit(panel, "h2", "h3")
    project.edit("gallery/_shared/Button.jinja", "No", "None")
    unseen = project.test("note").json["unseen"]
    assert [(each["file"], each["line"]) for each in unseen] == [
        ("gallery/_shared/Button.jinja", 2)
    ]


def test_the_apps_catalog_is_left_as_it_was(project):
    assert "<h3>&lt;b&gt;</h3>" in project.registry().render(part(input={"text": "<b>"}))
    from shop.web import catalog, env

    assert "<h3><b></h3>" in catalog.render("Panel", title="<b>")
    assert env.globals["catalog"] is catalog


def test_as_a_function_it_must_escape_for_itself(project):
    function = 'lambda names: catalog.render("Panel", title=names["text"])'
    project.edit("gallery/note/component.py", '"view.html.jinja"', function)
    project.edit(
        "gallery/note/component.py", "class Note", "from shop.web import catalog\nclass Note"
    )
    (project.gallery / "note/view.html.jinja").unlink()
    assert "component.py:16: the text of `input.text` reaches" in project.command("check").stdout
    project.edit("shop/web.py", "Environment(", "Environment(autoescape=True, ")
    assert project.command("check").returncode == 0
