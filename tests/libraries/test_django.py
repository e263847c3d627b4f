"""Django's template language and django-cotton, through a function."""

import pytest

from tests.libraries import harness
from tests.live import served

ENGINE = """
from pathlib import Path
from django.template import Context, Engine
engine = Engine(dirs=[Path(__file__).parent / "templates"])

def render_to_string(name, names):
    return engine.get_template(name).render(Context(names))
"""
PROJECT = """
from pathlib import Path
import django
from django.conf import settings
from django.template.loader import render_to_string

folder = Path(__file__).parent
settings.configure(
    INSTALLED_APPS=["django_cotton"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": [folder / "templates"]}],
)
django.setup()
"""
DRAW = """from shop.web import render_to_string

def draw(names):
    save = names["fable"].on("save", {"text": names["text"]})
    return render_to_string("cards/note.html", names | {"save": save})

class Note"""
CARD, TITLE = "shop/templates/cards/note.html", "shop/templates/title.html"


@pytest.fixture
def project(project):
    project.add(template=None, renderer="handlers=['save']")
    project.edit("gallery/note/component.py", '"view.html.jinja"', "draw")
    project.edit("gallery/note/component.py", "class Note", DRAW)
    project.write("shop/web.py", ENGINE)
    project.write(CARD, '{% include "title.html" %}\n<button {{ save }}>Save</button>\n')
    project.write(TITLE, "{# The title #}\n<h3>{{ text }}</h3>\n")
    return project


def test_a_card(project, page):
    assert "<h3>Hello</h3>" in harness.built(project)
    shown = project.page("components/note")
    assert "note.html" in shown
    assert "{{ save }}" in shown
    text = """<b>"a" & 'b'"""
    with harness.streamed(project, page, {"text": text}) as card:
        assert card.get_by_role("heading").inner_text() == text
        card.get_by_role("button").click()
        assert page.evaluate("fired") == [["save", {"text": text}]]
    assert "pixels" in harness.catches(project, lambda: project.edit(TITLE, "h3", "h2"))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("{{ text|safe }}", "title.html:2: the text of `input.text` reaches the page as markup"),
        (
            "<script>a = '{{ text }}'</script>",
            "title.html:2: the text of `input.text` reaches the page in",
        ),
        ("{{ text|shout }}", "title.html:2: TemplateSyntaxError: Invalid filter: 'shout'"),
        ("{{ text|divisibleby:2 }}", "title.html:2: ValueError"),
    ],
)
def test_a_mistake_has_the_templates_line(project, written, said):
    project.edit(TITLE, "{{ text }}", written)
    assert said in project.command("check").stdout


def test_cottons_components_are_followed_while_serving(project):
    project.write("shop/web.py", PROJECT)
    project.write(CARD, '<c-big-button :attrs="save">{{ text }}</c-big-button>')
    button = "shop/templates/cotton/big_button.html"
    project.write(button, "<button {{ attrs }}>{{ slot }}</button>")
    with served(project) as site:
        assert """data-fable-payload='{"text":"Hello"}'>Hello</button>""" in site.preview()
        with site.one_rebuild():
            project.edit(button, "{{ slot }}", '{{ slot }}{% include "mark.html" %}')
        assert "mark.html" in site.log
        with site.one_rebuild():
            project.write("shop/templates/mark.html", "!")
        assert "Hello!</button>" in site.preview()
